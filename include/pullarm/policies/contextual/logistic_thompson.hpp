// Linear Thompson sampling in log odds, for clicks, on the model of logistic-ucb.
// Chapelle and Li (2011), "An Empirical Evaluation of Thompson Sampling", Algorithm 3, keep only
// the covariance's diagonal; this keeps all of it.
#pragma once
#include <pullarm/policies/contextual/linear_thompson.hpp>

namespace pullarm {

struct LogisticThompson {
  double alpha = 1;  ///< 1 draws from the posterior.
  double ridge = 1;

  static std::string name() { return "logistic-thompson"; }
  void keys(auto&& key) {
    key("alpha", alpha);
    key("ridge", ridge);
  }

  SamplingRule<LogisticModel> bind(const Problem& problem) const {
    problem.range_for(name());
    return {{ridge}, require_non_negative("logistic-thompson: alpha", alpha)};
  }
};

}  // namespace pullarm
