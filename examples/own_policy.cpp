// Extending Qu's paper: a new policy, wrapped in the weighted average, swept, and plotted beside
// the paper's. usage: examples/run own_policy [OUTPUT FOLDER]
#include <pullarm/io/output_folder.hpp>
#include <pullarm/pullarm.hpp>

using namespace pullarm;

// mean + B * sqrt(ln(ln t + 1) / pulls): a bonus that grows as the iterated logarithm does.
struct LogLogUcb {
  struct Rule {
    double span;

    // Called when an arm is pulled. Being a template over Real is what puts it on SIMD.
    template <Number Real>
    PULLARM_HOST_DEVICE MeanAndBonus<Real> arm_terms(const ArmStats<Real>& arm) const {
      return {.mean = arm.mean(), .bonus = span / math::sqrt(arm.pulls)};
    }
    // Called once a round. An arm's score is mean + bonus * clock_term(t).
    PULLARM_HOST_DEVICE static double clock_term(double t) {
      return math::sqrt(math::log(math::log(t) + 1));
    }
  };

  static Rule bind(const Problem& problem) { return {problem.span()}; }
};

int main(int argc, char** argv) try {
  io::OutputFolder output(argc > 1 ? argv[1] : "output/own_policy");
  const auto weighted = [](double alpha, double m) {
    return WeightedAverage{LogLogUcb{}, alpha, m};
  };

  Study sweep{movielens()};
  sweep.sweep("wa-loglog", weighted, Axis{"alpha", steps(0.2, 0.8, 0.1)},
              Axis{"m", steps(1, 2.5, 0.5)});
  const Ranking cells = sweep.run({.horizon = 50'000, .runs = 200});
  output.show("cells", "The best cells", io::ranked_table(cells, {}, 5));
  output.draw("cells", io::regret_heat_map(cells, "wa-loglog"));

  // A fresh seed, because the best of many noisy cells flatters itself.
  const Entry& best = *cells.placings().front().entry;
  const double alpha = std::stod(best.parameters[0].value);
  const double m = std::stod(best.parameters[1].value);
  Study final_round{movielens()};
  final_round.add("loglog", LogLogUcb{})
      .add(best.label, weighted(alpha, m))
      .add("qu-wa-ucb-tuned", presets::qu_wa_ucb_tuned)
      .add("qu-wa-aoucb", presets::qu_wa_aoucb);
  const Ranking ranking =
      final_round.run({.horizon = 50'000, .runs = 1000, .seed = 2, .at = curve_rounds(50'000)});
  output.show("ranking", "Beside the paper's", io::ranked_table(ranking));
  output.draw("curves", io::regret_curves(ranking, "MovieLens"));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
