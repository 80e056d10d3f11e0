// Thompson sampling pulls the arm with the largest draw from
//   Beta(prior_a + successes, prior_b + failures).
// A reward x, mapped onto [0, 1], is a success with probability x. Agrawal and Goyal (2012),
// "Analysis of Thompson Sampling for the Multi-armed Bandit Problem", Algorithm 2.
#pragma once
#include <pullarm/policies/unit_scale.hpp>
#include <pullarm/random/gamma.hpp>

namespace pullarm {

struct Thompson {
  double prior_a = 1, prior_b = 1;

  static std::string name() { return "thompson"; }
  void keys(auto&& key) {
    key("prior_a", prior_a);
    key("prior_b", prior_b);
  }

  template <Number Real>
  struct Posterior {
    LargeGammaShape<Real> a, b;
  };

  struct Rule {
    static constexpr bool ignores_variance = true;
    static constexpr bool starts_from_prior = true;
    UnitScale unit;
    double prior_a, prior_b;
    double boost;  ///< 1 where a prior is under 1, which the gamma sampler cannot take; else 0.

    template <Number Real>
    PULLARM_HOST_DEVICE Real tally(const Observation<Real>& seen) const {
      return math::indicator<Real>(seen.uniform < unit.reward(seen));
    }

    template <Number Real>
    PULLARM_HOST_DEVICE Posterior<Real> arm_terms(const ArmStats<Real, Real>& arm) const {
      return {LargeGammaShape<Real>::of(arm.tally + (prior_a + boost)),
              LargeGammaShape<Real>::of(math::max(arm.pulls - arm.tally, 0.0) + (prior_b + boost))};
    }

    /// Of the draw that ranks the arms. The engine can then tell how often each would win.
    template <Number Real>
    TwoDraws<Real> beta_shapes(const ArmStats<Real, Real>& arm) const {
      return {arm.tally + prior_a, math::max(arm.pulls - arm.tally, 0.0) + prior_b};
    }

    // A beta draw is x / (x + y) for gamma draws x and y, and x / y ranks the arms the same way.
    template <Number Real>
    PULLARM_HOST_DEVICE Real sampled_score(const Posterior<Real>& arm, double /*clock*/,
                                           const Draws<Real>& random) const {
      const TwoDraws<Real> gamma = gamma_pair(arm.a, arm.b, random);
      if (boost == 0) return gamma.first / gamma.second;
      // Gamma(s) is Gamma(s + 1) * U^(1/s), which only logarithms keep from underflowing.
      const TwoDraws<Real> uniform = random.stream.part(1).uniforms();
      return math::log(gamma.first / gamma.second) +
             math::log(uniform.first) / (arm.a.d - 2.0 / 3) -
             math::log(uniform.second) / (arm.b.d - 2.0 / 3);
    }
  };

  Rule bind(const Problem& problem) const {
    return {UnitScale::of(problem, name()),
            require_within("thompson: prior_a", prior_a, 1e-9, 1e12),
            require_within("thompson: prior_b", prior_b, 1e-9, 1e12),
            prior_a < 1 || prior_b < 1 ? 1.0 : 0.0};
  }
};

}  // namespace pullarm
