// Gamma and Beta draws. Marsaglia and Tsang (2000), "A Simple Method for Generating Gamma
// Variables".
#pragma once
#include <pullarm/random/normal.hpp>

namespace pullarm {

/// The method's two constants for a shape of at least 1.
template <Number Real>
struct LargeGammaShape {
  Real d, c;

  static PULLARM_INLINE LargeGammaShape of(const Real& shape) {
    const Real less_third = shape - 1.0 / 3;
    return {less_third, 1.0 / math::sqrt(9.0 * less_third)};
  }

  /// Tries one candidate in each lane whose `drawn` is still 0.
  PULLARM_INLINE void attempt(const Real& normal, const Real& uniform, Real& drawn) const {
    const Real y = c * normal;
    const Real root = y + 1.0;
    const Real cube = root * root * root;
    // The log of the acceptance chance is 3d (ln(1 + y) - y + y^2/2 - y^3/3), which is at least
    // -3d y^4 / (4 min(1, 1 + y)). That squeeze is far tighter than the paper's for large shapes.
    const Real y2 = y * y;
    const Mask<Real> open = (drawn == 0.0) && (root > 0.0);
    Mask<Real> accepted = (1.0 - uniform) * math::min(root, 1.0) > 0.75 * d * y2 * y2;
    if (math::any<Real>(open && !accepted)) {
      const Real log_chance =
          0.5 * normal * normal + d * (1.0 - cube + math::log(math::max(cube, 1e-300)));
      accepted = accepted || (math::log(uniform) < log_chance);
    }
    drawn = math::select(open && accepted, d * cube, drawn);
  }
};

namespace detail {

template <Number Real>
PULLARM_HOST_DEVICE PULLARM_NOINLINE TwoDraws<Real> finish_gamma_pair(LargeGammaShape<Real> first,
                                                                      LargeGammaShape<Real> second,
                                                                      Stream<Real> random,
                                                                      TwoDraws<Real> drawn) {
  for (std::uint64_t block = 1; block < 256 && math::any<Real>(drawn.first * drawn.second == 0.0);
       ++block) {
    const auto draws = Draws<Real>::from(random, block);
    first.attempt(draws.normal.first, draws.uniform.first, drawn.first);
    second.attempt(draws.normal.second, draws.uniform.second, drawn.second);
  }
  return drawn;
}

}  // namespace detail

/// Two independent draws with unit scale. One block serves an attempt at both.
template <Number Real>
PULLARM_INLINE TwoDraws<Real> gamma_pair(const LargeGammaShape<Real>& first,
                                         const LargeGammaShape<Real>& second,
                                         const Draws<Real>& draws) {
  TwoDraws<Real> drawn{Real(0.0), Real(0.0)};
  first.attempt(draws.normal.first, draws.uniform.first, drawn.first);
  second.attempt(draws.normal.second, draws.uniform.second, drawn.second);
  if (!math::any<Real>(drawn.first * drawn.second == 0.0)) return drawn;
  return detail::finish_gamma_pair(first, second, draws.stream, drawn);
}

/// The constants for any positive shape. A rule can keep them in its terms.
template <Number Real>
struct GammaShape {
  LargeGammaShape<Real> large;
  Real power;  ///< Gamma(s) is Gamma(s + 1) * U^power, with power = 1 / s; 0 where s is at least 1.

  static PULLARM_INLINE GammaShape of(const Real& shape) {
    const Mask<Real> small = !(shape >= 1.0);
    const Real usable = math::select(shape > 0.0, shape, 0.0);
    // 0 / 0 passes a shape that is not positive on to the draw, as NaN.
    return {LargeGammaShape<Real>::of(math::select(small, usable + 1.0, usable)),
            math::select(small, math::indicator<Real>(shape > 0.0) / usable, 0.0)};
  }
};

/// The logarithms of two independent draws, which for small shapes would underflow.
template <Number Real>
PULLARM_INLINE TwoDraws<Real> log_gamma_pair(const GammaShape<Real>& first,
                                             const GammaShape<Real>& second,
                                             const Draws<Real>& draws) {
  const TwoDraws<Real> large = gamma_pair(first.large, second.large, draws);
  const TwoDraws<Real> uniform = draws.stream.part(128).uniforms();
  return {math::fma(math::log(uniform.first), first.power, math::log(large.first)),
          math::fma(math::log(uniform.second), second.power, math::log(large.second))};
}

template <Number Real>
PULLARM_INLINE TwoDraws<Real> gamma_pair(const GammaShape<Real>& first,
                                         const GammaShape<Real>& second, const Draws<Real>& draws) {
  const TwoDraws<Real> logs = log_gamma_pair(first, second, draws);
  return {math::exp(logs.first), math::exp(logs.second)};
}

/// With unit scale.
template <Number Real>
PULLARM_INLINE Real gamma_draw(const Real& shape, const Draws<Real>& draws) {
  const auto constants = GammaShape<Real>::of(shape);
  return gamma_pair(constants, constants, draws).first;
}

template <Number Real>
PULLARM_INLINE Real beta_draw(const Real& a, const Real& b, const Draws<Real>& draws) {
  const TwoDraws<Real> logs =
      log_gamma_pair(GammaShape<Real>::of(a), GammaShape<Real>::of(b), draws);
  return 1.0 / (1.0 + math::exp(logs.second - logs.first));
}

}  // namespace pullarm
