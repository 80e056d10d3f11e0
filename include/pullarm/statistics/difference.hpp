// The evidence that one mean is above another, and how much is enough however often one looks and
// whatever decides which to sample.
//
// The evidence is a log likelihood ratio: of the means as seen, against the likeliest pair in which
// the first is not above. For coins and for normal noise it is the usual one. Other values in a
// range count as the least favourable with their mean and variance, as in confidence_sequence.hpp.
#pragma once
#include <algorithm>
#include <pullarm/numeric/math.hpp>
#include <pullarm/statistics/interval.hpp>
#include <utility>

namespace pullarm {

/// Evidence above this is ever seen for a false claim with probability at most exp(-surprise).
///
/// A gambler stakes l (1 - s) on each of one arm's values and l s against each of the other's.
/// Their wealth, averaged over a prior, passes exp(surprise) that rarely by Ville's inequality. The
/// prior has log(s / (1 - s)) Cauchy with scale 0.6, and v = -2 log l with density in proportion to
/// 1 / (1 + ((v - 6.6) / 4.2)^4), which suits even splits of 10^3 to 10^6 each. This formula is
/// above the evidence at which normal values bring that wealth, as a test integrates. For other
/// values it is a large-sample bound, and simulations test it.
template <Number Real>
PULLARM_HOST_INLINE Real enough_evidence(const Real& count, const Real& other, double surprise) {
  const Real size =
      (math::log(count * other / ((count + other) * (surprise + 2.5))) - 7.2) * (1 / 3.68);
  const Real tilt = math::log(count / other) * math::log(count / other);
  const Real unevenness = math::sqrt(1.0 + tilt * (2.75 + tilt * (0.025 + 5.8 / (tilt + 0.8))));
  const Real rarity = 1.0 + (size * size) * (size * size);
  return 1.021 * surprise + math::log(1.13 * (surprise + 5.7) * rarity * unevenness);
}

/// At most enough_evidence for any two counts with that total.
inline double least_enough_evidence(double total, double surprise) {
  const double each = std::min(total / 2, 2 * (surprise + 2.5) * std::exp(7.2));
  return enough_evidence(each, each, surprise);
}

/// At most what enough_evidence adds to that because the counts are uneven.
template <Number Real>
PULLARM_INLINE Real extra_for_uneven(const Real& count, const Real& other) {
  const Real tilt = (count - other) / (count + other);
  return 2.55 * tilt * tilt;
}

namespace detail {

/// A sample in a range, whose true mean is supposed to lie some way toward one end. It counts as a
/// coin with one face at that end, and the other as far `behind` the mean as gives its variance.
template <Number Real>
struct Slide {
  static constexpr double nearest = 1e-25;  ///< To the end, so that every ratio is defined.
  Real count, variance, ahead, behind;

  PULLARM_HOST_INLINE Slide(const Moments<Real>& seen, const Real& to_end)
      : count(seen.count),
        variance(math::max(seen.variance, 1e-60)),
        ahead(math::max(to_end, double{nearest})),
        behind(math::min(seen.variance / ahead, 1.0)) {}

  /// Were the true mean that far along.
  PULLARM_HOST_INLINE Real variance_at(const Real& moved) const {
    return math::max((ahead - moved) * (behind + moved), 1e-60);
  }

  /// As a numerator and a denominator. The evidence is the integral of count * x / variance_at(x),
  /// whose last factor is convex. With next to no variance, the integrand stays under count /
  /// (ahead - x).
  PULLARM_HOST_INLINE std::pair<Real, Real> evidence_at_most(const Real& moved) const {
    const Real last = variance_at(moved);
    const Real first = math::max(variance, 0.2 * ahead * moved);
    return {count * moved * moved * (last + 2.0 * first), 6.0 * first * last};
  }

  /// The most that price * distance can exceed the evidence against that distance.
  PULLARM_HOST_INLINE Real surplus(const Real& price) const {
    const Real bias = count / price - ahead + behind;
    const Real root = math::sqrt(bias * bias + 4.0 * ahead * behind) + math::abs(bias);
    const Real moved = math::min(math::select(bias > 0.0, 2.0 * ahead * behind / root, 0.5 * root),
                                 ahead * (1 - 1e-15));
    const Real evidence = behind * math::log((behind + 1e-300) / (behind + 1e-300 + moved)) -
                          ahead * math::log(1.0 - moved / ahead);
    return price * moved - count * evidence / (ahead + behind);
  }
};

/// The first sample's mean would have to fall, and the second's to rise. Distances are in spans.
template <Number Real>
struct Slides {
  double per_span;
  Slide<Real> down, up;

  PULLARM_HOST_INLINE Slides(const Moments<Real>& a, const Moments<Real>& b, const Interval& range)
      : per_span(1 / (range.high > range.low ? range.high - range.low : 1)),
        down({a.count, a.mean, a.variance * per_span * per_span}, (a.mean - range.low) * per_span),
        up({b.count, b.mean, b.variance * per_span * per_span}, (range.high - b.mean) * per_span) {}

  PULLARM_HOST_INLINE Real surplus(const Real& price) const {
    return down.surplus(price) + up.surplus(price);
  }

  /// The evidence is least where a further step costs the same of either mean. This is that cost.
  PULLARM_HOST_INLINE Real price_of(const Real& distance) const {
    Real least = math::max(distance - up.ahead, 0.0);
    Real most = math::min(distance, down.ahead);
    for (int step = 0; step < 24; ++step) {
      const Real falls = 0.5 * (least + most);
      const Real rises = distance - falls;
      const Mask<Real> too_far =
          down.count * falls * up.variance_at(rises) > up.count * rises * down.variance_at(falls);
      least = math::select(too_far, least, falls);
      most = math::select(too_far, falls, most);
    }
    // Each is above the cost, and one may be far above it if its mean has hardly moved.
    const Real rises = math::max(distance - least, double{Slide<Real>::nearest});
    return math::min(down.count * most / down.variance_at(most),
                     up.count * rises / up.variance_at(rises));
  }
};

/// Fewer values with no scale say too little of their variance.
inline constexpr double least_unscaled_count = 10;

/// The variance of the difference, for values with no range.
template <Number Real>
PULLARM_HOST_INLINE Real uncertainty_of_difference(const Moments<Real>& a, const Moments<Real>& b,
                                                   double sigma) {
  const auto own = [sigma](const Moments<Real>& seen) PULLARM_INLINE_LAMBDA {
    // The bound counts as so many values that the estimate's own noise is of no account.
    constexpr double prior = 100;
    return sigma < infinity
               ? (seen.variance + prior * sigma * sigma / seen.count) / (seen.count + (prior - 1))
               : seen.variance / (seen.count - 1.0);
  };
  if (sigma < infinity) return own(a) + own(b);
  // A small sample of skewed values usually understates its variance, so it borrows the other's.
  const Real both = a.count + b.count;
  return math::max(own(a) + own(b),
                   (a.variance / b.count + b.variance / a.count) * both / (both - 2.0));
}

}  // namespace detail

/// Against the claim that a's true mean, less b's, is `gap` or more under the difference seen.
template <Number Real>
PULLARM_HOST_INLINE Real evidence_of_gap(const Moments<Real>& a, const Moments<Real>& b,
                                         const Real& gap, const Scale& scale) {
  Real evidence(0.0);
  if (scale.bounded()) {
    // Any price gives a lower bound, so the search's own error is on the safe side.
    const detail::Slides<Real> slides(a, b, scale.range);
    const Real distance = math::max(gap * slides.per_span, 1e-100);
    const Real price = slides.price_of(distance);
    evidence = math::select(distance < slides.down.ahead + slides.up.ahead,
                            price * distance - slides.surplus(price), double{infinity});
  } else {
    evidence = 0.5 * gap * gap / detail::uncertainty_of_difference(a, b, scale.sigma);
    if (scale.sigma == infinity) {
      const Real freedom = math::min(a.count, b.count) - 1.0;
      evidence = math::select(freedom >= detail::least_unscaled_count - 1,
                              0.5 * freedom * math::log(1.0 + 2.0 * evidence / freedom), 0.0);
    }
  }
  return math::select(gap > 0.0, evidence, 0.0);
}

/// False only where evidence_of_gap is at most `level`. It is seldom true unless the evidence is
/// near, and takes no logarithm.
template <Number Real>
PULLARM_HOST_INLINE Mask<Real> may_be_evident(const Moments<Real>& a, const Moments<Real>& b,
                                              const Real& gap, const Scale& scale,
                                              const Real& level) {
  if (!scale.bounded())
    return gap * gap > 2.0 * level * detail::uncertainty_of_difference(a, b, scale.sigma);
  // Any way to share out the distance gives an upper bound.
  const detail::Slides<Real> slides(a, b, scale.range);
  const Real distance = gap * slides.per_span;
  const Real midway = 0.25 * distance * distance;
  const Real own = (slides.down.variance + midway) * b.count;
  const Real falls = distance * (own / (own + (slides.up.variance + midway) * a.count));
  const auto [down, over_down] = slides.down.evidence_at_most(falls);
  const auto [up, over_up] = slides.up.evidence_at_most(distance - falls);
  return down * over_up + up * over_down > level * over_down * over_up;
}

/// The gap whose evidence is `level`.
inline double gap_for_evidence(const SampleMoments& a, const SampleMoments& b, double level,
                               const Scale& scale) {
  if (!scale.bounded()) {
    const double freedom = std::min(a.count, b.count) - 1;
    if (scale.sigma == infinity && freedom < detail::least_unscaled_count - 1) return infinity;
    const double uncertainty = detail::uncertainty_of_difference(a, b, scale.sigma);
    // Values that have all been the same may only be waiting for a rare other.
    if (scale.sigma == infinity && uncertainty == 0 && a.mean == b.mean) return infinity;
    const double squared =
        scale.sigma < infinity ? 2 * level : freedom * std::expm1(2 * level / freedom);
    return std::sqrt(squared * uncertainty);
  }
  const detail::Slides<double> slides(a, b, scale.range);
  const auto gap_at = [&](double log_price) {
    const double price = std::exp(log_price);
    return (level + slides.surplus(price)) / price;
  };
  // Any price gives an upper bound. A golden section finds the least.
  double low = std::log(level / 2);
  double high = std::log(a.count + b.count) + 20;
  constexpr double golden = 0.6180339887498949;
  double best = high - golden * (high - low);
  double least = gap_at(best);
  while (high - low > 1e-3) {
    const double other = low + high - best;
    const double gap = gap_at(other);
    const double worse = gap < least ? std::exchange(best, other) : other;
    least = std::min(least, gap);
    (worse < best ? low : high) = worse;
  }
  return std::min(least, slides.down.ahead + slides.up.ahead) / slides.per_span;
}

}  // namespace pullarm
