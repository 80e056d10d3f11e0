// Linear Thompson sampling pulls the arm with the largest   theta . x + alpha * sqrt(x' V x) * z,
// with theta and V as in LinUCB, and a standard normal z for each arm. That is the law of x times a
// draw from N(theta, alpha^2 V). Agrawal and Goyal (2013), "Thompson Sampling for Contextual
// Bandits with Linear Payoffs", draw once for a shared model; here each arm has a z of its own.
#pragma once
#include <pullarm/core/contextual_policy.hpp>

namespace pullarm {

/// mean + alpha * width * z, under any model.
template <class Model>
struct SamplingRule {
  Model model;
  double alpha;

  template <Number Real>
  PULLARM_HOST_INLINE Real perturbed_score(const Prediction<Real>& arm, const Real& normal) const {
    return arm.mean + alpha * arm.width * normal;
  }
};

struct LinearThompson {
  double alpha = 1;  ///< In the rewards' units; the noise's sd gives the true posterior.
  double ridge = 1;

  static std::string name() { return "linear-thompson"; }
  void keys(auto&& key) {
    key("alpha", alpha);
    key("ridge", ridge);
  }

  SamplingRule<LinearModel> bind(const Problem& /*problem*/) const {
    return {{ridge}, require_non_negative("linear-thompson: alpha", alpha)};
  }
};

}  // namespace pullarm
