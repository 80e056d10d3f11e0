// The chance of an arm's counts, where its rate is drawn at random.
//
// Rates are Beta with a mean m, the centre, and shapes 1 / (s^2 (1 - m)) and 1 / (s^2 m), so
// that the spread s is about the standard deviation of their log odds.
#pragma once
#include <pullarm/numeric/math.hpp>

namespace pullarm::detail {

/// Successes and failures, or a Beta distribution's shapes.
template <Number Real = double>
struct Shapes {
  Real a, b;

  PULLARM_HOST_INLINE Real total() const { return a + b; }
  PULLARM_HOST_INLINE Real mean() const { return a / (a + b); }
};

/// By Stirling's series, four steps up, where it is good to 1e-10.
template <Number Real>
PULLARM_INLINE Real log_beta(const Real& a, const Real& b) {
  const auto stirling = [](const Real& shape) PULLARM_INLINE_LAMBDA {
    const Real x = shape + 4.0;
    const Real inverse = 1.0 / x;
    return (x - 0.5) * math::log(x) +
           inverse * math::polynomial(inverse * inverse, 1.0 / 12, -1.0 / 360, 1.0 / 1260,
                                      -1.0 / 1680, 1.0 / 1188, -691.0 / 360360, 1.0 / 156);
  };
  const auto steps = [](const Real& x)
                         PULLARM_INLINE_LAMBDA { return x * (x + 1.0) * (x + 2.0) * (x + 3.0); };
  return stirling(a) + stirling(b) - stirling(a + b) +
         math::log(steps(a + b) / (steps(a) * steps(b))) + (0.9189385332046727 - 4);
}

/// The law of an arm's rate, given the centre.
template <Number Real>
class RateLaw {
 public:
  RateLaw(double spread, const Real& centre_log_odds)
      : shapes_(shapes_for(spread, centre_log_odds)), scale_(log_beta(shapes_.a, shapes_.b)) {}

  const Shapes<Real>& shapes() const { return shapes_; }

  /// Up to a constant of the counts.
  PULLARM_HOST_INLINE Real log_likelihood(const Shapes<>& counts) const {
    return log_beta<Real>(shapes_.a + counts.a, shapes_.b + counts.b) - scale_;
  }

 private:
  static Shapes<Real> shapes_for(double spread, const Real& log_odds) {
    const Real odds = math::exp(math::clamp(log_odds, -40, 40));
    const Shapes<Real> exact{(1.0 + odds) / (spread * spread),
                             (1.0 + 1.0 / odds) / (spread * spread)};
    // Any larger, and rounding would drown the differences of log_beta.
    const Real kept = math::min(1e11 / exact.total(), 1.0);
    return {exact.a * kept, exact.b * kept};
  }

  Shapes<Real> shapes_;
  Real scale_;
};

}  // namespace pullarm::detail
