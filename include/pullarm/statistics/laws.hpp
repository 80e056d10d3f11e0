// The laws that Thompson sampling draws from, on axes where their log densities are concave.
//
// Both have the same members. The first few serve a sampler, and the rest ChanceOfBest.
#pragma once
#include <pullarm/random/gamma.hpp>
#include <pullarm/statistics/beta_binomial.hpp>

namespace pullarm::detail {

/// Between these, a density is within 21 log units of its peak.
template <Number Real>
struct Support {
  Real bottom, top;
};

/// A Beta variable's log odds.
template <Number Real>
struct BetaLaw {
  /// Outside these, the tails are too long or the densities too rounded.
  static constexpr double least_shape = 0.25, most_shape = 1e9;
  template <Number Other>
  using Over = BetaLaw<Other>;

  Real a, b;
  Real log_scale{0.0};

  PULLARM_HOST_INLINE BetaLaw normalised() const { return {a, b, log_beta(a, b)}; }
  PULLARM_HOST_INLINE Mask<Real> has_usable_density() const {
    return (math::min(a, b) > 1e-9) && (a + b <= most_shape);
  }
  PULLARM_HOST_INLINE Mask<Real> is_integrable() const {
    return has_usable_density() && (math::min(a, b) >= least_shape);
  }
  PULLARM_HOST_INLINE Real mode() const { return math::log(a / b); }

  /// What all the arms' densities share at x.
  static PULLARM_HOST_INLINE Real for_density(const Real& x) {
    return math::max(x, 0.0) + math::log(1.0 + math::exp(-math::abs(x)));
  }
  PULLARM_HOST_INLINE Real log_density(const Real& x, const Real& shared) const {
    return a * x - (a + b) * shared - log_scale;
  }

  /// How fast the log density falls at x.
  static PULLARM_HOST_INLINE Real for_fall(const Real& x) { return 1.0 / (1.0 + math::exp(-x)); }
  PULLARM_HOST_INLINE Real fall(const Real& shared) const { return (a + b) * shared - a; }

  PULLARM_HOST_INLINE Real draw(const Draws<Real>& random) const {
    const auto first = GammaShape<Real>::of(a);
    const auto second = GammaShape<Real>::of(b);
    const TwoDraws<Real> gamma = gamma_pair(first.large, second.large, random);
    const Real log_odds = math::log(gamma.first / gamma.second);
    if (!math::any<Real>(first.power + second.power > 0.0)) return log_odds;
    const TwoDraws<Real> uniform = random.stream.part(128).uniforms();
    return log_odds +
           (math::log(uniform.first) * first.power - math::log(uniform.second) * second.power);
  }

  PULLARM_HOST_INLINE Support<Real> support() const {
    constexpr double depth = 21;
    const Real peak = mode();
    const Real sd = math::sqrt(1.0 / a + 1.0 / b);
    const Real floor = log_density(peak, for_density(peak)) - depth;
    // The log density is concave, so Newton's method stays on the far side.
    Real top = peak + math::min(6.5 * sd, 3.0);
    for (int step = 0; step < 2; ++step)
      top += (log_density(top, for_density(top)) - floor) / fall(for_fall(top));
    return {peak - 6.5 * sd - depth / a, top};
  }

  /// m (1 - m), for the m with those log odds. Times a + b, it is a log density's curvature.
  static PULLARM_HOST_INLINE Real for_width(const Real& x) {
    const Real odds = math::exp(x);
    return odds / ((1.0 + odds) * (1.0 + odds));
  }
  /// The densities have poles at 0 +- i pi.
  static PULLARM_HOST_INLINE Real widest(const Real& x, double stride) {
    return 0.55 * stride + 0.25 * math::max(math::abs(x) - 8.0, 0.0);
  }
  /// That many local standard deviations.
  PULLARM_HOST_INLINE Real width(const Real& x, const Real& shared, double stride) const {
    const Real reach = stride / math::sqrt((a + b) * shared);
    // Above 0, the curvature grows on the way down.
    return math::select(x > 0.0, reach / (1.0 + 0.3 * reach), reach);
  }
};

template <Number Real>
struct NormalLaw {
  template <Number Other>
  using Over = NormalLaw<Other>;

  Real mean, sd;
  Real log_scale{0.0};

  PULLARM_HOST_INLINE NormalLaw normalised() const {
    return {mean, sd, math::log(2.5066282746310002 * sd)};
  }
  PULLARM_HOST_INLINE Mask<Real> has_usable_density() const {
    return (sd > 1e-10 * math::abs(mean)) && (sd > 1e-150) && (sd < 1e150);
  }
  PULLARM_HOST_INLINE Mask<Real> is_integrable() const { return has_usable_density(); }
  PULLARM_HOST_INLINE Real mode() const { return mean; }

  static PULLARM_HOST_INLINE Real for_density(const Real& /*x*/) { return Real(0.0); }
  PULLARM_HOST_INLINE Real log_density(const Real& x, const Real& /*shared*/) const {
    const Real z = (x - mean) / sd;
    return -0.5 * z * z - log_scale;
  }

  static PULLARM_HOST_INLINE Real for_fall(const Real& x) { return x; }
  PULLARM_HOST_INLINE Real fall(const Real& x) const { return (x - mean) / (sd * sd); }

  PULLARM_HOST_INLINE Real draw(const Draws<Real>& random) const {
    return math::fma(sd, random.normal.first, mean);
  }

  PULLARM_HOST_INLINE Support<Real> support() const { return {mean - 6.5 * sd, mean + 6.5 * sd}; }

  static PULLARM_HOST_INLINE Real for_width(const Real& /*x*/) { return Real(0.0); }
  static PULLARM_HOST_INLINE Real widest(const Real& /*x*/, double /*stride*/) {
    return Real(infinity);
  }
  PULLARM_HOST_INLINE Real width(const Real& /*x*/, const Real& /*shared*/, double stride) const {
    return 0.75 * stride * sd;
  }
};

}  // namespace pullarm::detail
