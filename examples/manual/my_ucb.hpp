// mean + scale * B * sqrt(ln(t) / pulls)
#pragma once
#include <pullarm/core/policy.hpp>

struct MyUcb {
  double scale = 1;

  struct Rule {
    static constexpr bool rising_score = true;
    double width;

    template <pullarm::Number Real>
    PULLARM_HOST_DEVICE pullarm::MeanAndBonus<Real> arm_terms(
        const pullarm::ArmStats<Real>& arm) const {
      return {arm.mean(), width / pullarm::math::sqrt(arm.pulls)};
    }
    PULLARM_HOST_DEVICE static double clock_term(double t) {
      return pullarm::math::sqrt(pullarm::math::log(t));
    }
  };

  Rule bind(const pullarm::Problem& problem) const {
    return {pullarm::require_positive("my-ucb: scale", scale) * problem.span()};
  }
};
