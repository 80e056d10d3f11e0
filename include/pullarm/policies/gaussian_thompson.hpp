// Gaussian Thompson sampling pulls the arm with the largest draw from N(mean, variance / pulls):
// the posterior of a normal mean under a flat prior. Equation 2 of Pi, "Optimization strategy for
// the pull arm function in the Multi-Armed Bandit algorithm", has variance = B.
#pragma once
#include <array>
#include <pullarm/core/policy.hpp>

namespace pullarm {

/// The variance where none is given: B^2 / 4, the most that the range allows, or B as Pi has it.
enum class Noise : std::uint8_t { bound, span };

constexpr std::array<std::string_view, 2> spellings(Noise /*noise*/) { return {"bound", "span"}; }

struct GaussianThompson {
  std::optional<double> variance{};  ///< Of one reward.
  Noise noise = Noise::bound;
  double scale = 1;              ///< Multiplies the standard deviation.
  std::optional<double> span{};  ///< Overrides B.

  static std::string name() { return "gaussian-thompson"; }
  void keys(auto&& key) {
    key("variance", variance);
    key("noise", noise);
    key("scale", scale);
    key("span", span);
  }

  template <Number Real>
  struct Posterior {
    Real mean, sd;
  };

  struct Rule {
    static constexpr bool ignores_variance = true;

    double sd;

    template <Number Real>
    PULLARM_HOST_DEVICE Posterior<Real> arm_terms(const ArmStats<Real>& arm) const {
      return {arm.mean(), sd / math::sqrt(arm.pulls)};
    }
    template <Number Real>
    TwoDraws<Real> mean_and_sd(const ArmStats<Real>& arm) const {
      const Posterior<Real> posterior = arm_terms(arm);
      return {posterior.mean, posterior.sd};
    }
    template <Number Real>
    PULLARM_HOST_DEVICE Real perturbed_score(const Posterior<Real>& arm, double /*clock*/,
                                             const Real& normal) const {
      return math::fma(arm.sd, normal, arm.mean);
    }
  };

  Rule bind(const Problem& problem) const {
    require_positive("gaussian-thompson: scale", scale);
    if (variance)
      return {scale * std::sqrt(require_positive("gaussian-thompson: variance", *variance))};
    const double b = problem.span(span);
    return {scale * (noise == Noise::span ? std::sqrt(b) : b / 2)};
  }
};

}  // namespace pullarm
