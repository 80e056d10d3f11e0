// Asymptotically optimal UCB pulls the arm with the largest
//   mean + B * sqrt(ln f(t) / (2 pulls)),   f(t) = 1 + t ln(t)^2.
// Lattimore and Szepesvari (2020), "Bandit Algorithms", chapter 8, for rewards that are
// (B/2)-subgaussian; equations 6 and 7 of Qu's paper.
#pragma once
#include <pullarm/policies/ucb1.hpp>

namespace pullarm {

struct Aoucb {
  double scale = 1;  ///< Multiplies the bonus.
  Clock clock = Clock::round;
  std::optional<double> span{};  ///< Overrides B.

  static std::string name() { return "aoucb"; }
  void keys(auto&& key) {
    key("scale", scale);
    key("clock", clock);
    key("span", span);
  }

  // UCB1's terms, with another clock.
  struct Rule : Ucb1::Rule {
    using Monotone = Rule;

    PULLARM_HOST_DEVICE double clock_term(double t) const {
      const double log_time = math::log(time(t));
      return math::sqrt(math::log(1 + time(t) * log_time * log_time) / 2);
    }
  };

  Rule bind(const Problem& problem) const {
    return {{ClockedRule::bind(clock, problem, name()),
             require_positive("aoucb: scale", scale) * problem.span(span)}};
  }
};

}  // namespace pullarm
