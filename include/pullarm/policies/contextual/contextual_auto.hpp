// The default with contexts. Under AdaptiveModel, it pulls the arm with the largest
//   mean + width * sqrt(1.25 + max(0, ln(t / (K (pulls + 1))))).
// The logarithm is MOSS's: an arm that has had less than its share is doubted more, so that none is
// given up for good. docs/contextual.md says how the constants were chosen. No regret bound is
// claimed.
#pragma once
#include <pullarm/core/contextual_policy.hpp>

namespace pullarm {

struct ContextualAuto {
  static std::string name() { return "contextual-auto"; }
  void keys(auto&& /*key*/) {}

  struct Rule {
    AdaptiveModel model{};

    template <Number Real>
    PULLARM_HOST_INLINE Real score(const Prediction<Real>& arm) const {
      const Real neglect = math::max(arm.all / (arm.arms * (arm.pulls + 1.0)), 1.0);
      return arm.mean + arm.width * math::sqrt(1.25 + math::log(neglect));
    }
  };

  static Rule bind(const Problem& /*problem*/) { return {}; }
};

}  // namespace pullarm
