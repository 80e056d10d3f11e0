// LinUCB pulls the arm with the largest   theta . x + alpha * sqrt(x' V x),
// where theta is the arm's ridge regression of its rewards on the contexts x, and V the inverse of
// that regression's matrix. There is no intercept unless a feature is constant.
// Li, Chu, Langford and Schapire (2010), "A Contextual-Bandit Approach to Personalized News Article
// Recommendation", Algorithm 1.
#pragma once
#include <pullarm/core/contextual_policy.hpp>

namespace pullarm {

/// mean + alpha * width, under any model.
template <class Model>
struct OptimisticRule {
  Model model;
  double alpha;

  template <Number Real>
  PULLARM_HOST_INLINE Real score(const Prediction<Real>& arm) const {
    return arm.mean + alpha * arm.width;
  }
};

struct LinUcb {
  double alpha = 1;  ///< In the rewards' units; larger explores more.
  double ridge = 1;

  static std::string name() { return "linucb"; }
  void keys(auto&& key) {
    key("alpha", alpha);
    key("ridge", ridge);
  }

  OptimisticRule<LinearModel> bind(const Problem& /*problem*/) const {
    return {{ridge}, require_non_negative("linucb: alpha", alpha)};
  }
};

}  // namespace pullarm
