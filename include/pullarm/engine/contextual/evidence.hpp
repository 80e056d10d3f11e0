// What one reward, or a correction to one, tells a regression.
#pragma once
#include <algorithm>
#include <pullarm/numeric/number.hpp>

namespace pullarm::detail {

/// A change to the count, the sum and the squares of one context's rewards.
struct Evidence {
  double count = 0, sum = 0, squares = 0;

  static Evidence of(double reward, double times = 1) {
    return {times, times * reward, times * reward * reward};
  }
  Evidence operator+(const Evidence& other) const {
    return {count + other.count, sum + other.sum, squares + other.squares};
  }
  Evidence operator*(double times) const { return {count * times, sum * times, squares * times}; }

  /// For rewards measured from `origin`, in units of 1 / scale.
  Evidence measured(double origin, double scale) const {
    const double above = sum - count * origin;
    return {count, above * scale, (squares - origin * (sum + above)) * scale * scale};
  }
};

/// The posterior at one context.
struct Belief {
  double mean, variance;
};

/// Evidence as a normal likelihood: the precision gains weight * x x', and the precision times the
/// coefficients gains pull * x.
struct Site {
  double weight, pull;
};

inline Site linear_site(const Evidence& seen) { return {seen.count, seen.sum}; }

/// How far doubt about the log odds flattens the logistic curve. MacKay (1992), "The Evidence
/// Framework Applied to Classification Networks".
inline double flattening(const Belief& fit) {
  return 1 / std::sqrt(1 + 0.39269908169872414 * fit.variance);
}

inline double logistic_chance(const Belief& fit) {
  return 1 / (1 + std::exp(std::min(-flattening(fit) * fit.mean, 700.0)));
}

/// Matches the mean and variance of the posterior, for rewards in [0, 1]. What an earlier reward
/// weighed is not known, so one that is withdrawn moves the mean back and leaves the variance.
inline Site logistic_site(const Evidence& seen, const Belief& fit, double chance) {
  const double slope = flattening(fit);
  const double curvature = slope * slope * chance * (1 - chance);
  const double weight = std::max(seen.count, 0.0) * curvature / (1 - curvature * fit.variance);
  return {weight, weight * fit.mean +
                      slope * (seen.sum - seen.count * chance) * (1 + weight * fit.variance)};
}

}  // namespace pullarm::detail
