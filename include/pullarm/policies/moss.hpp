// MOSS pulls the arm with the largest   mean + B * sqrt(max(0, ln(n / (K pulls))) / pulls).
// Audibert and Bubeck (2009), "Minimax policies for adversarial and stochastic bandits", has B = 1.
// With clock=round, t stands in for the horizon n.
#pragma once
#include <pullarm/policies/clock.hpp>

namespace pullarm {

struct Moss {
  double scale = 1;  ///< Multiplies the bonus.
  Clock clock = Clock::horizon;
  std::optional<double> span{};  ///< Overrides B.

  static std::string name() { return "moss"; }
  void keys(auto&& key) {
    key("scale", scale);
    key("clock", clock);
    key("span", span);
  }

  template <Number Real>
  struct Terms {
    Real mean, log_pulls, width_squared;
  };

  struct Rule : ClockedRule {
    static constexpr bool ignores_variance = true;
    static constexpr bool rising_score = true;
    using Monotone = Rule;
    double width, arms;

    template <Number Real>
    PULLARM_HOST_DEVICE Terms<Real> arm_terms(const ArmStats<Real>& arm) const {
      return {arm.mean(), math::log(arm.pulls), width * width / arm.pulls};
    }
    PULLARM_HOST_DEVICE double clock_term(double t) const { return math::log(time(t) / arms); }

    template <Number Real>
    PULLARM_HOST_DEVICE Real bonus(const Terms<Real>& arm, double log_share) const {
      return math::sqrt(math::max(log_share - arm.log_pulls, 0.0) * arm.width_squared);
    }
  };

  Rule bind(const Problem& problem) const {
    return {ClockedRule::bind(clock, problem, name()),
            require_positive("moss: scale", scale) * problem.span(span),
            static_cast<double>(problem.arms)};
  }
};

}  // namespace pullarm
