// UCB-V pulls the arm with the largest
//   mean + sqrt(2 variance E / pulls) + 3 c B E / pulls,   E = zeta ln(t).
// Audibert, Munos and Szepesvari (2009), "Exploration-exploitation tradeoff using variance
// estimates in multi-armed bandits". The defaults are the ones their regret bound is stated for.
#pragma once
#include <pullarm/core/policy.hpp>

namespace pullarm {

struct UcbV {
  double zeta = 1.2;
  double c = 1;
  std::optional<double> span{};  ///< Overrides B.

  static std::string name() { return "ucb-v"; }
  void keys(auto&& key) {
    key("zeta", zeta);
    key("c", c);
    key("span", span);
  }

  template <Number Real>
  struct Terms {
    Real mean, spread, slack;
  };

  struct Rule {
    static constexpr bool rising_score = true;
    using Monotone = Rule;
    double zeta, range_weight;

    template <Number Real>
    PULLARM_HOST_DEVICE Terms<Real> arm_terms(const ArmStats<Real>& arm) const {
      return {arm.mean(), math::sqrt(2.0 * arm.variance() / arm.pulls), range_weight / arm.pulls};
    }
    PULLARM_HOST_DEVICE double clock_term(double t) const {
      return math::sqrt(zeta * math::log(t));
    }

    template <Number Real>
    PULLARM_HOST_DEVICE Real bonus(const Terms<Real>& arm, double root_e) const {
      return math::fma(arm.slack, root_e, arm.spread) * root_e;
    }
  };

  Rule bind(const Problem& problem) const {
    return {require_positive("ucb-v: zeta", zeta),
            3 * require_non_negative("ucb-v: c", c) * problem.span(span)};
  }
};

}  // namespace pullarm
