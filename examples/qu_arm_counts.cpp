// Qu's Experiment 3, Figures 9 to 12: five policies on 2, 8, 32 and 128 simulated arms.
#include <pullarm/simulation/built_in.hpp>

#include "support/experiment.hpp"

int main(int argc, char** argv) {
  using namespace pullarm;
  std::size_t runs = 100;
  const auto experiment = [&](io::OutputFolder& output) {
    io::Table gains{
        {"arms", "weighted", "its regret", "plain", "its regret ", "difference", "its se"}};
    for (const std::size_t arms : {2U, 8U, 32U, 128U}) {
      const Study study =
          study_of(RandomRatingArms(arms),
                   {"qu-ucb1", "qu-ucb-tuned", "qu-wa-ucb-tuned", "qu-aoucb", "qu-wa-aoucb"});
      const Ranking ranking = study.run({.horizon = 50'000,
                                         .runs = runs,
                                         .at = curve_rounds(50'000),
                                         .progress = io::terminal_progress()});
      const std::string name = fmt::format("arms_{}", arms);
      const std::string title = fmt::format("random-ratings:{}", arms);
      output.show(name, fmt::format("{}, 50,000 rounds, {} runs", title, runs),
                  io::ranked_table(ranking));
      output.save(name + "_curves", io::results_table(ranking));
      output.draw(name, io::regret_curves(ranking, title));
      for (const char* inner : {"ucb-tuned", "aoucb"}) {
        const std::string weighted = fmt::format("qu-wa-{}", inner);
        const std::string plain = fmt::format("qu-{}", inner);
        const Summary difference = paired_difference(ranking[weighted], ranking[plain]);
        gains.rows.push_back({std::uint64_t{arms}, weighted, ranking[weighted].regret().mean, plain,
                              ranking[plain].regret().mean, difference.mean, difference.se});
      }
    }
    output.show("gains", "Each weighted average against its plain form, paired", gains);
    std::cout
        << "The paper does not specify its simulated arms. These pay 1 + Binomial(4, p), with\n"
           "each p uniform on [0, 1] and drawn again for each run.\n";
  };
  return example::run(argc, argv, "Qu's policies on 2 to 128 arms", {{"--runs", "Runs", &runs}},
                      experiment);
}
