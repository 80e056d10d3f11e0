// What an interval for a mean is worked out from, and what it is.
#pragma once
#include <pullarm/numeric/number.hpp>

namespace pullarm {

struct Interval {
  double low, high;
};

template <Number Real>
struct Moments {
  Real count{0.0}, mean{0.0};
  Real variance{0.0};  ///< Divided by the count.
};

using SampleMoments = Moments<double>;

/// Both samples as one.
inline SampleMoments pooled(const SampleMoments& a, const SampleMoments& b) {
  if (a.count <= 0 || b.count <= 0) return a.count > 0 ? a : b;
  const double share = b.count / (a.count + b.count);
  const double apart = b.mean - a.mean;
  return {a.count + b.count, a.mean + share * apart,
          a.variance + share * (b.variance - a.variance + (1 - share) * apart * apart)};
}

/// What is known of the values beforehand: their range, or else a bound on their standard
/// deviation, or neither.
struct Scale {
  Interval range{-infinity, infinity};
  double sigma = infinity;

  bool bounded() const { return range.high < infinity; }
};

}  // namespace pullarm
