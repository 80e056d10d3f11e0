// Qu's tuned policies with enough runs to show their rare lock-ins on a wrong arm, and whether
// UCB-tuned's variance bound ever acts on MovieLens.
#include <pullarm/arms/movielens.hpp>
#include <pullarm/policies/presets.hpp>
#include <pullarm/simulation/built_in.hpp>

#include "support/experiment.hpp"

using namespace pullarm;

namespace {

/// The least V of the paper's equation 5 after any pull of one run.
double least_variance_bound(const std::vector<Pull>& pulls, std::size_t arms) {
  std::vector<ArmStats<double>> stats(arms);
  const double log_horizon = std::log(static_cast<double>(pulls.size()));
  double least = infinity;
  for (const auto& [index, reward] : pulls) {
    ArmStats<double>& arm = stats[index];
    arm.pulls += 1;
    arm.sum += reward;
    arm.squares += reward * reward;
    least = std::min(least, arm.variance() + std::sqrt(2 * log_horizon / arm.pulls));
  }
  return least;
}

void experiment(io::OutputFolder& output, std::size_t runs) {
  const Study study = study_of(
      movielens(), {"qu-ucb1", "qu-ucb-tuned", "qu-wa-ucb-tuned", "qu-aoucb", "qu-wa-aoucb"});
  const RunOptions options{.horizon = 50'000, .runs = runs, .progress = io::terminal_progress()};
  const Ranking ranking = study.run(options);
  output.show("ranking", fmt::format("MovieLens, 50,000 rounds, {} runs", runs),
              io::ranked_table(ranking));
  io::LinePlot tails = io::regret_distribution(ranking, "MovieLens, 50,000 rounds");
  tails.log_x = true;
  output.draw("distribution", tails);

  io::Table lock_ins{{"policy", "median regret", "runs that mostly miss the best arm"}};
  for (const auto& [label, parameters, result] : ranking.entries) {
    const std::vector<double> shares = result.best_arm_share().values;
    const auto stuck =
        std::count_if(shares.begin(), shares.end(), [](double share) { return share < 0.5; });
    lock_ins.rows.push_back({label, result.regret().median(), static_cast<std::uint64_t>(stuck)});
  }
  output.show("lock_ins", "Lock-ins", lock_ins);

  const Simulator tuned{presets::qu_ucb_tuned, movielens()};
  const std::size_t traced = std::min<std::size_t>(runs, 200);
  double least = infinity;
  for (std::size_t run = 0; run < traced; ++run) {
    least = std::min(least, least_variance_bound(tuned.trace({.horizon = 50'000}, run), 18));
  }
  std::cout << fmt::format(
      "In {} runs of qu-ucb-tuned the least V was {:.3f}; it acts below 0.25.\n", traced, least);
}

}  // namespace

int main(int argc, char** argv) {
  std::size_t runs = 4000;
  return example::run(argc, argv, "The tail of regret for Qu's policies",
                      {{"--runs", "Runs", &runs}},
                      [&](io::OutputFolder& output) { experiment(output, runs); });
}
