// Ends a run after so many pulls, waits for their rewards, and names the arm with the largest
//   mean - sd / sqrt(pulls),
// where sd is pooled over the arms. That is the best mean under an even split, and under any other
// it passes over an arm that has only had a few lucky pulls.
#pragma once
#include <pullarm/core/stopping.hpp>

namespace pullarm {

struct Budget {
  std::uint64_t pulls;

  std::string name() const { return std::string("budget ").append(std::to_string(pulls)); }
  Goal goal() const { return {.budget = require_count("`budget`", pulls, 1, limits::horizon)}; }

  template <Number Real>
  static Mask<Real> stops(const Standings<Real>& /*arms*/) {
    return Mask<Real>(false);
  }

  static std::size_t recommend(const Standings<double>& arms) {
    double squares = 0;
    for (std::size_t place = 0; place < arms.size(); ++place)
      squares += arms[place].count * arms[place].variance;
    const double variance = squares / arms.pulls();
    return best_by(
        arms, [&](const SampleMoments& arm) { return arm.mean - std::sqrt(variance / arm.count); });
  }
};

}  // namespace pullarm
