// Qu's preliminary experiment, Figure 2: four policies on MovieLens for 10,000 rounds.
#include <pullarm/arms/movielens.hpp>
#include <pullarm/simulation/built_in.hpp>

#include "support/experiment.hpp"

int main(int argc, char** argv) {
  using namespace pullarm;
  std::size_t runs = 100;
  const auto experiment = [&](io::OutputFolder& output) {
    const Study study = study_of(movielens(), {"qu-ucb1", "qu-aoucb", "qu-ucb-tuned", "pi-ts"});
    const Ranking ranking =
        study.run({.horizon = 10'000, .runs = runs, .at = curve_rounds(10'000)});
    output.show("ranking", fmt::format("MovieLens, 10,000 rounds, {} runs", runs),
                io::ranked_table(ranking));
    output.save("figure_2", io::results_table(ranking));
    output.draw("figure_2", io::regret_curves(ranking, "MovieLens"));
    std::cout << "The paper does not specify its Thompson sampling; pi-ts stands in for it.\n";
  };
  return example::run(argc, argv, "Qu's preliminary experiment", {{"--runs", "Runs", &runs}},
                      experiment);
}
