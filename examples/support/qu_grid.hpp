// Qu's search over alpha and m, which Experiments 1 and 2 apply to different inner policies.
#pragma once
#include <pullarm/arms/movielens.hpp>
#include <pullarm/policies/presets.hpp>
#include <pullarm/simulation/study.hpp>

#include "experiment.hpp"

namespace pullarm::example {

/// `optimum` is the paper's best cell.
template <class Inner>
int run_grid(int argc, char** argv, const std::string& name,
             const WeightedAverage<Inner>& optimum) {
  std::size_t runs = 100;
  std::size_t confirm = 4000;
  const auto experiment = [&](io::OutputFolder& output) {
    const auto cell = [&](double alpha, double m) {
      return WeightedAverage{optimum.inner, alpha, m, optimum.origin};
    };
    Study study{movielens()};
    study.sweep(name, cell, Axis{"alpha", steps(0, 1, 0.1)}, Axis{"m", steps(0.2, 3.8, 0.3)});
    study.add("unweighted", optimum.inner);
    RunOptions options{.horizon = 50'000, .runs = runs, .progress = io::terminal_progress()};
    const Ranking grid = study.run(options);
    output.save("grid", io::results_table(grid));
    output.draw("grid", io::regret_heat_map(grid, name));
    output.show("leaders", fmt::format("The best 12 of 143 cells, {} runs each", runs),
                io::ranked_table(grid, {}, 12));

    const std::string papers = fmt::format("{}:alpha={},m={}", name, optimum.alpha, optimum.m);
    std::size_t rank = 1;
    for (const Entry& entry : grid.entries) {
      if (!entry.parameters.empty() && entry.result.regret().mean < grid[papers].regret().mean)
        ++rank;
    }
    std::cout << fmt::format("The paper's optimum, {}, ranks {} of 143.\n\n", papers, rank);
    if (confirm == 0) return;
    options.runs = confirm;
    const Ranking again = study.confirm(grid, options, 10, {papers, "unweighted"});
    output.show("confirmed",
                fmt::format("The leaders and the paper's, {} fresh runs each", confirm),
                io::ranked_table(again));
  };
  return run(argc, argv, "Qu's grid of alpha and m for " + name + ", on MovieLens",
             {{"--runs", "Runs a cell", &runs},
              {"--confirm", "Fresh runs for each leader, or 0 for none", &confirm}},
             experiment);
}

}  // namespace pullarm::example
