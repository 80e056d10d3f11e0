// Bayes-UCB pulls the arm with the largest quantile of order 1 - 1/t of
//   Beta(prior_a + successes, prior_b + pulls - successes),
// where successes sums the rewards mapped onto [0, 1]. Kaufmann, Cappe and Garivier (2012), "On
// Bayesian Upper Confidence Bounds for Bandit Problems", with c = 0.
#pragma once
#include <pullarm/policies/unit_scale.hpp>
#include <pullarm/statistics/beta_quantile.hpp>

namespace pullarm {

struct BayesUcb {
  double prior_a = 1, prior_b = 1;

  static std::string name() { return "bayes-ucb"; }
  void keys(auto&& key) {
    key("prior_a", prior_a);
    key("prior_b", prior_b);
  }

  template <Number Real>
  struct Posterior {
    Real a, b, log_scale;
  };

  struct Rule {
    static constexpr bool ignores_variance = true;
    static constexpr bool starts_from_prior = true;
    static constexpr bool costly_rising_score = true;
    UnitScale unit;
    double prior_a, prior_b;

    template <Number Real>
    PULLARM_HOST_DEVICE Posterior<Real> arm_terms(const ArmStats<Real>& arm) const {
      const Real successes = math::select(arm.pulls > 0.0, arm.pulls * unit.mean(arm), 0.0);
      const Real a = prior_a + successes;
      const Real b = prior_b + (arm.pulls - successes);
      return {a, b, detail::log_beta(a, b)};
    }
    PULLARM_HOST_DEVICE static detail::UpperTail clock_term(double t) {
      return detail::UpperTail::of(1 / t);
    }

    template <Number Real>
    PULLARM_HOST_DEVICE static Real score(const Posterior<Real>& arm,
                                          const detail::UpperTail& tail) {
      return detail::upper_beta_quantile(arm.a, arm.b, arm.log_scale, tail);
    }
  };

  Rule bind(const Problem& problem) const {
    return {UnitScale::of(problem, name()),
            require_within("bayes-ucb: prior_a", prior_a, 0.01, 1e9),
            require_within("bayes-ucb: prior_b", prior_b, 0.01, 1e9)};
  }
};

}  // namespace pullarm
