// LinUCB in log odds, for clicks: each arm has a Bayesian logistic regression, and the arm with the
// largest   theta . x + alpha * sqrt(x' V x)   is pulled. Li, Lu and Zhou (2017), "Provably Optimal
// Algorithms for Generalized Linear Contextual Bandits", refit after every reward. Here the
// posterior is kept normal by matching its moments, at the cost of one linear update.
#pragma once
#include <pullarm/policies/contextual/linucb.hpp>

namespace pullarm {

struct LogisticUcb {
  double alpha = 1;  ///< In posterior standard deviations.
  double ridge = 1;

  static std::string name() { return "logistic-ucb"; }
  void keys(auto&& key) {
    key("alpha", alpha);
    key("ridge", ridge);
  }

  OptimisticRule<LogisticModel> bind(const Problem& problem) const {
    problem.range_for(name());
    return {{ridge}, require_non_negative("logistic-ucb: alpha", alpha)};
  }
};

}  // namespace pullarm
