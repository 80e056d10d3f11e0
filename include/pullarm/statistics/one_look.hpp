// 95% intervals for a mean, for one look at a sample that is not empty.
#pragma once
#include <algorithm>
#include <pullarm/numeric/number.hpp>
#include <pullarm/statistics/distributions.hpp>
#include <pullarm/statistics/interval.hpp>

namespace pullarm {

/// Two values at each end of the range are added first, which for coins is Agresti and Coull's
/// interval and is never of zero width.
inline Interval bounded_interval(const SampleMoments& seen, const Interval& range) {
  const double below = range.low - seen.mean;
  const double above = range.high - seen.mean;
  const double count = seen.count + 4;
  const double moved = 2 * (below + above) / count;
  const double variance =
      (seen.count * seen.variance + 2 * (below * below + above * above)) / count - moved * moved;
  const double width = 1.96 * std::sqrt(std::max(variance, 0.0) / count);
  return {seen.mean + std::clamp(moved - width, std::min(below, 0.0), 0.0),
          seen.mean + std::clamp(moved + width, 0.0, std::max(above, 0.0))};
}

/// Clopper and Pearson's, which is never short of 95%.
inline Interval exact_rate_interval(double successes, double trials) {
  return {successes > 0 ? beta_quantile(successes, trials - successes + 1, 0.975) : 0,
          successes < trials ? beta_quantile(successes + 1, trials - successes, 0.025) : 1};
}

inline Interval student_interval(const SampleMoments& seen) {
  if (seen.count < 2) return {-infinity, infinity};
  const double freedom = seen.count - 1;
  const double width = student_quantile(freedom, 0.025) * std::sqrt(seen.variance / freedom);
  return {seen.mean - width, seen.mean + width};
}

}  // namespace pullarm
