// Bayes-UCB pulls the arm with the largest quantile of order 1 - 1/t of
//   Beta(prior_a + successes, prior_b + pulls - successes),
// where successes sums the rewards mapped onto [0, 1]. Kaufmann, Cappe and Garivier (2012), "On
// Bayesian Upper Confidence Bounds for Bandit Problems", with c = 0.
#pragma once
#include <pullarm/policies/unit_scale.hpp>
#include <pullarm/statistics/distributions.hpp>

namespace pullarm {

struct BayesUcb {
  double prior_a = 1, prior_b = 1;

  static std::string name() { return "bayes-ucb"; }
  void keys(auto&& key) {
    key("prior_a", prior_a);
    key("prior_b", prior_b);
  }

  struct Posterior {
    double a, b;
  };

  // For double alone, because the quantile is Boost.Math's.
  struct Rule {
    static constexpr bool ignores_variance = true;
    static constexpr bool starts_from_prior = true;
    static constexpr bool costly_rising_score = true;
    UnitScale unit;
    Posterior prior;

    Posterior arm_terms(const ArmStats<double>& arm) const {
      const double successes = arm.pulls > 0 ? arm.pulls * unit.mean(arm) : 0;
      return {prior.a + successes, prior.b + (arm.pulls - successes)};
    }
    static double clock_term(double t) { return 1 / t; }

    PULLARM_ON_USE static double score(const Posterior& arm, double tail) {
      return beta_quantile(arm.a, arm.b, tail);
    }
  };

  Rule bind(const Problem& problem) const {
    return {UnitScale::of(problem, name()),
            {require_within("bayes-ucb: prior_a", prior_a, 0.01, 1e9),
             require_within("bayes-ucb: prior_b", prior_b, 0.01, 1e9)}};
  }
};

}  // namespace pullarm
