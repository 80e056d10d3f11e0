// SquareCB gives an arm whose predicted reward is a gap below the best the chance
//   1 / (K + gamma * sqrt(K t) * gap / B),   and the best arm the rest.
// The predictions are LinUCB's, and t is the number of rewards so far. Every chance is exact and
// above 0, which suits a log. Foster and Rakhlin (2020), "Beyond UCB: Optimal and Efficient
// Contextual Bandits with Regression Oracles", Algorithm 1, have the horizon in place of t.
#pragma once
#include <pullarm/core/contextual_policy.hpp>

namespace pullarm {

struct SquareCb {
  double gamma = 10;  ///< Larger explores less.
  double ridge = 1;
  std::optional<double> span{};

  static std::string name() { return "squarecb"; }
  void keys(auto&& key) {
    key("gamma", gamma);
    key("ridge", ridge);
    key("span", span);
  }

  struct Rule {
    LinearModel model;
    double greed;

    template <Number Real>
    PULLARM_HOST_INLINE Real chance(const Prediction<Real>& arm, const Real& gap) const {
      return 1.0 / (arm.arms + greed * math::sqrt(arm.arms * math::max(arm.all, 0.0)) * gap);
    }
  };

  /// Rewards that are not described are taken to span 1, as LinUCB's alpha takes them.
  Rule bind(const Problem& problem) const {
    const double width = span || problem.rewards.known() ? problem.span(span) : 1;
    return {{ridge}, require_non_negative("squarecb: gamma", gamma) / width};
  }
};

}  // namespace pullarm
