// Qu's second open question: the weighted averages on arms that change, plain and with forgetting,
// against the usual specialists.
#include <pullarm/arms/movielens.hpp>
#include <pullarm/simulation/built_in.hpp>

#include "support/experiment.hpp"

using namespace pullarm;

namespace {

/// MovieLens' genres, dealt to the arms anew every 10,000 rounds.
std::vector<Phase<AnyStationaryArms>> reshuffled_genres() {
  RewardCounts counts = movielens_counts();
  counts.names.clear();
  std::vector<Phase<AnyStationaryArms>> phases;
  for (std::uint64_t round = 1; round <= 50'001; round += 10'000) {
    phases.push_back({round, CategoricalArms(counts)});
    std::rotate(counts.arms.begin(), counts.arms.begin() + 7, counts.arms.end());
  }
  return phases;
}

void compare(io::OutputFolder& output, const std::string& name, const AnyArms& arms,
             std::size_t runs) {
  Study study{arms};
  for (const std::string policy :
       {"qu-wa-ucb-tuned", "qu-wa-aoucb", "qu-ucb1", "gaussian-thompson", "auto"})
    add_built_in(study, {policy, policy + ":window=4000", policy + ":discount=0.9995",
                         policy + ":restart=0.2"});
  Ranking ranking = study.run({.horizon = 50'000,
                               .runs = runs,
                               .at = curve_rounds(50'000),
                               .progress = io::terminal_progress()});
  output.show(name, fmt::format("{} genres, 50,000 rounds, {} runs", name, runs),
              io::ranked_table(ranking));
  output.save(name + "_curves", io::results_table(ranking));
  std::erase_if(ranking.entries, [](const Entry& entry) {
    return !entry.label.starts_with("qu-wa-aoucb") && !entry.label.ends_with("window=4000");
  });
  output.draw(name, io::regret_curves(ranking, name + " genres"));
}

}  // namespace

int main(int argc, char** argv) {
  std::size_t runs = 100;
  const auto experiment = [&](io::OutputFolder& output) {
    compare(output, "switching", PiecewiseArms<AnyStationaryArms>(reshuffled_genres()), runs);
    compare(output, "drifting", DriftingArms<AnyStationaryArms>(reshuffled_genres()), runs);
  };
  return example::run(argc, argv, "Qu's policies on changing arms", {{"--runs", "Runs", &runs}},
                      experiment);
}
