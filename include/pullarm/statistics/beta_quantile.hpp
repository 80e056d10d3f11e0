// The upper quantile of a Beta law, over the number type, to within 1e-5 standard deviations.
//
// Halley's method solves for the logarithm of the tail, which is concave in the log odds. It starts
// from Abramowitz and Stegun (1964), "Handbook of Mathematical Functions", 26.5.22, and takes each
// tail from their continued fraction 26.5.8.
#pragma once
#include <pullarm/random/normal.hpp>
#include <pullarm/statistics/beta_binomial.hpp>

namespace pullarm::detail {

/// A chance in (0, 1], in the forms that every arm's quantile needs.
struct UpperTail {
  double log, normal_quantile;

  static PULLARM_INLINE UpperTail of(double chance) {
    return {math::log(chance), chance < 1 ? -pullarm::normal_quantile(chance) : 0};
  }
};

/// I_y(p, q) over y^p (1 - y)^q / (p B(p, q)). It converges for y below (p + 1) / (p + q + 2).
template <Number Real>
PULLARM_INLINE Real beta_fraction(const Real& p, const Real& q, const Real& y, Mask<Real> open) {
  // The last two convergents are value / 1 and numerator / denominator.
  Real value = 1.0 / (1.0 - (p + q) * y / (p + 1.0));
  Real numerator = value;
  Real denominator = value;
  for (int term = 1; term < 1'000'000 && math::any<Real>(open); ++term) {
    const double k = term;
    const Real middle = p + 2 * k;
    const Real common = y / ((middle - 1.0) * middle * (middle + 1.0));
    const Real even = k * (q - k) * (middle + 1.0) * common;
    const Real odd = -(p + k) * (p + q + k) * (middle - 1.0) * common;
    numerator = math::fma(even, numerator, value);
    denominator = math::fma(even, denominator, 1.0);
    const Real scale = 1.0 / (denominator + odd);
    const Real next = math::fma(odd, value, numerator) * scale;
    numerator *= scale;
    denominator *= scale;
    const Mask<Real> moved = math::abs(next - value) > 1e-10 * value;
    value = math::select(open, next, value);
    open = open && moved;
  }
  return value;
}

/// `log_scale` is log_beta(a, b). It is long enough to gain nothing by being inlined.
template <Number Real>
PULLARM_HOST_DEVICE PULLARM_NOINLINE Real upper_beta_quantile(Real a, Real b, Real log_scale,
                                                              const UpperTail& tail) {
  if (tail.log == 0) return Real(0.0);
  const double z = tail.normal_quantile;
  const Real first = 1.0 / (2.0 * math::max(a, 1.0) - 1.0);
  const Real second = 1.0 / (2.0 * math::max(b, 1.0) - 1.0);
  const Real inverse = (first + second) / 2.0;
  const double bend = (z * z - 3) / 6;
  Real x = math::log(a / b) + 2 * z * math::sqrt(1.0 / inverse + bend) * inverse +
           2.0 * (second - first) * (bend + 5.0 / 6 - 2.0 / 3 * inverse);
  const Real sd = math::sqrt(1.0 / a + 1.0 / b);
  // Past these log odds the quantile rounds to 0 or 1.
  const auto clamped = [](const Real& log_odds) { return math::clamp(log_odds, -700, 40); };
  x = clamped(x);
  Mask<Real> open(true);
  for (int step = 0; step < 200 && math::any<Real>(open); ++step) {
    const Real odds = math::exp(x);
    const Real rest = 1.0 / (1.0 + odds);
    const Real m = odds * rest;
    const Real log_density = a * math::log(m) + b * math::log(rest) - log_scale;
    const Mask<Real> low = m * (a + b + 2.0) < a + 1.0;
    const Real own = math::select(low, a, b);
    const Real ratio =
        beta_fraction<Real>(own, math::select(low, b, a), math::select(low, m, rest), open) / own;
    Real log_tail = log_density + math::log(ratio);
    Real hazard = 1.0 / ratio;
    if (math::any<Real>(low)) {
      const Real above = math::max(1.0 - math::exp(log_tail), 1e-300);
      hazard = math::select(low, math::max(math::exp(log_density), 1e-300) / above, hazard);
      log_tail = math::select(low, math::log(above), log_tail);
    }
    const Real newton = (log_tail - tail.log) / hazard;
    const Real curve = 0.5 * newton * (hazard + a * rest - b * m);
    const Real halley = math::select(math::abs(curve) < 0.5, newton / (1.0 + curve), newton);
    const Real next = clamped(x + math::min(math::max(halley, -8.0 * sd), 8.0 * sd));
    const Mask<Real> moved = math::abs(next - x) > 3e-4 * math::min(sd, 1.0);
    x = math::select(open, next, x);
    open = open && moved;
  }
  return 1.0 / (1.0 + math::exp(-x));
}

}  // namespace pullarm::detail
