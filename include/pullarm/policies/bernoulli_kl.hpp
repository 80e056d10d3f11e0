// The Kullback-Leibler divergence of two coins,
//   kl(p, q) = p ln(p / q) + (1 - p) ln((1 - p) / (1 - q))
//            = -entropy(p) - p ln q - (1 - p) ln(1 - q).
#pragma once
#include <pullarm/numeric/math.hpp>

namespace pullarm::bernoulli {

/// ln(x), kept finite at 0.
template <Number Real>
PULLARM_INLINE Real floored_log(const Real& x) {
  return math::log(math::max(x, 1e-15));
}

template <Number Real>
PULLARM_INLINE Real entropy(const Real& p) {
  return -(p * floored_log(p) + (1.0 - p) * floored_log(1.0 - p));
}

/// In closed form, about the d >= 0 with kl(p, p + d) = level / per. It solves
/// d^2 = 2 (level / per) v(p + reach d), where v(x) = x (1 - x). The reach is 1 - slack for small
/// d, where kl's expansion has 2/3, and rises toward 1 to keep p + d near or under 1.
template <Number Real>
PULLARM_INLINE Real approximate_radius(const Real& p, const Real& level, const Real& per,
                                       const Real& slack) {
  const Real room = 1.0 - p;
  const Real reach = 1.0 - slack * (room * per) / (room * per + level + 1e-300);
  const Real square = math::fma(level * reach, 2.0 * reach, per);
  const Real skew = level * reach * (room - p);
  return (skew + math::sqrt(skew * skew + 2.0 * square * level * p * room)) / square;
}

/// The q >= p with kl(p, q) = level, for p < 1 and level > 0.
template <Number Real>
PULLARM_INLINE Real upper_bound(const Real& p, const Real& entropy_of_p, const Real& level) {
  // Newton's method in y = -ln(1 - q), where kl is convex and has no pole.
  const Real room = 1.0 - p;
  const Real target = level + entropy_of_p;
  const Real guess = math::max(room - approximate_radius(p, level, Real(1.0), Real(0.6)), 1e-300);
  Real y = math::min(-math::log(guess), target / room);
  Mask<Real> moving = y > 0.0;
  for (int step = 0; step < 30 && math::any<Real>(moving); ++step) {
    const Real q = 1.0 - math::exp(-y);
    const Real change = (room * y - p * floored_log(q) - target) * q / (q - p);
    moving = moving && (q > p);
    y = math::select(moving, y - change, y);
    moving = moving && (math::abs(change) > 1e-7 * y);
  }
  return math::max(1.0 - math::exp(-y), p);
}

}  // namespace pullarm::bernoulli
