// UCB1 pulls the arm with the largest   mean + B * sqrt(2 ln(t) / pulls),
// where t is the round being decided and B the span of the rewards. Auer, Cesa-Bianchi and Fischer
// (2002), "Finite-time Analysis of the Multiarmed Bandit Problem", Figure 1, has B = 1.
#pragma once
#include <pullarm/policies/clock.hpp>

namespace pullarm {

struct Ucb1 {
  double scale = 1;  ///< Multiplies the bonus; larger explores more.
  Clock clock = Clock::round;
  std::optional<double> span{};  ///< Overrides B.

  static std::string name() { return "ucb1"; }
  void keys(auto&& key) {
    key("scale", scale);
    key("clock", clock);
    key("span", span);
  }

  // The root splits into an arm's part and the clock's, so a score is a multiply and an add.
  struct Rule : ClockedRule {
    static constexpr bool ignores_variance = true;
    static constexpr bool rising_score = true;
    using Monotone = Rule;
    double width;

    template <Number Real>
    PULLARM_HOST_DEVICE MeanAndBonus<Real> arm_terms(const ArmStats<Real>& arm) const {
      return {.mean = arm.mean(), .bonus = width / math::sqrt(arm.pulls)};
    }
    PULLARM_HOST_DEVICE double clock_term(double t) const {
      return math::sqrt(2 * math::log(time(t)));
    }
  };

  Rule bind(const Problem& problem) const {
    return {ClockedRule::bind(clock, problem, name()),
            require_positive("ucb1: scale", scale) * problem.span(span)};
  }
};

}  // namespace pullarm
