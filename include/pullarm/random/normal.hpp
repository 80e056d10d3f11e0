// Standard normal draws from uniform ones.
#pragma once
#include <pullarm/numeric/math.hpp>
#include <pullarm/random/stream.hpp>

namespace pullarm {

/// normal_pair, given the logarithm of its first uniform.
template <Number Real>
PULLARM_INLINE TwoDraws<Real> normal_pair_from_log(const Real& log_uniform, const Real& for_angle) {
  const Real radius = math::sqrt(-2.0 * log_uniform);
  // Half the angle lies within pi/2 of zero, where the series need no range reduction. xsimd's
  // reduction branches on all lanes together, which would make one run depend on its neighbours.
  const Real half = (for_angle - 0.5) * 3.141592653589793;
  const Real square = half * half;
  const Real sine =
      half * math::polynomial(square, 1.0, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880,
                              -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000);
  const Real cosine = math::polynomial(square, 1.0, -1.0 / 2, 1.0 / 24, -1.0 / 720, 1.0 / 40320,
                                       -1.0 / 3628800, 1.0 / 479001600, -1.0 / 87178291200);
  const Real twice = (radius + radius) * sine;
  return {twice * cosine, radius - twice * sine};
}

/// Two independent normals from two uniforms. Box and Muller (1958), "A Note on the Generation of
/// Random Normal Deviates".
template <Number Real>
PULLARM_INLINE TwoDraws<Real> normal_pair(const Real& for_radius, const Real& for_angle) {
  return normal_pair_from_log(math::log(for_radius), for_angle);
}

/// What one block of a stream gives, and the stream for any more that are needed.
template <Number Real>
struct Draws {
  TwoDraws<Real> normal, uniform;
  Stream<Real> stream;

  static PULLARM_INLINE Draws from(const Stream<Real>& stream, std::uint64_t block = 0) {
    const FourDraws<Real> four = stream.coarse_uniforms(block);
    return {normal_pair(four.first, four.second), {four.third, four.fourth}, stream};
  }

  /// Another, independent set, for each number from 1 to 127.
  PULLARM_INLINE Draws part(std::uint64_t number) const { return from(stream.part(number)); }
};

/// The normal quantile of p in (0, 1), to about 1e-16. Wichura (1988), "Algorithm AS 241: The
/// Percentage Points of the Normal Distribution".
template <Number Real>
PULLARM_INLINE Real normal_quantile(const Real& p) {
  using math::polynomial;
  const Real q = p - 0.5;
  const Real r = 0.180625 - q * q;
  const Real central =
      q *
      polynomial(r, 3.3871328727963666080, 133.14166789178437745, 1971.5909503065514427,
                 13731.693765509461125, 45921.953931549871457, 67265.770927008700853,
                 33430.575583588128105, 2509.0809287301226727) /
      polynomial(r, 1.0, 42.313330701600911252, 687.18700749205790830, 5394.1960214247511077,
                 21213.794301586595867, 39307.895800092710610, 28729.085735721942674,
                 5226.4952788528545610);
  const Real depth = math::sqrt(-math::log(math::min(p, 1.0 - p)));
  const Real near = depth - 1.6;
  Real tail =
      polynomial(near, 1.42343711074968357734, 4.63033784615654529590, 5.76949722146069140550,
                 3.64784832476320460504, 1.27045825245236838258, 0.241780725177450611770,
                 0.0227238449892691845833, 7.74545014278341407640e-4) /
      polynomial(near, 1.0, 2.05319162663775882187, 1.67638483018380384940, 0.689767334985100004550,
                 0.148103976427480074590, 0.0151986665636164571966, 5.47593808499534494600e-4,
                 1.05075007164441684324e-9);
  if (math::any<Real>(depth > 5.0)) {
    const Real far = depth - 5.0;
    const Real far_tail =
        polynomial(far, 6.65790464350110377720, 5.46378491116411436990, 1.78482653991729133580,
                   0.296560571828504891230, 0.0265321895265761230930, 1.24266094738807843860e-3,
                   2.71155556874348757815e-5, 2.01033439929228813265e-7) /
        polynomial(far, 1.0, 0.599832206555887937690, 0.136929880922735805310,
                   0.0148753612908506148525, 7.86869131145613259100e-4, 1.84631831751005468180e-5,
                   1.42151175831644588870e-7, 2.04426310338993978564e-15);
    tail = math::select(depth > 5.0, far_tail, tail);
  }
  return math::select(r >= 0.0, central, math::select(q < 0.0, -tail, tail));
}

}  // namespace pullarm
