// Intervals for a mean that hold at every look at once, whatever decides when to sample.
//
// To test that the mean is m, a gambler stakes a share u of their wealth on each value x, measured
// from the bottom of the range, which multiplies the wealth by 1 - u + u x / m. If the mean is m
// the game is fair, and the wealth ever reaches 1 / risk with probability at most `risk` (Ville's
// inequality). So the lower limit is the m at which it does, averaged over a fixed grid of stakes.
// Only the count, mean and variance are kept, so the wealth is that of the least favourable values
// with those moments: some at the bottom, and the rest at one point. For coins that is exact.
#pragma once
#include <algorithm>
#include <array>
#include <numeric>
#include <pullarm/numeric/batch.hpp>
#include <pullarm/statistics/interval.hpp>

namespace pullarm {

namespace detail {

struct Stakes {
  static constexpr std::size_t size = 32;
  std::array<double, size> share{}, log_kept{}, weight{};

  // The best stake shrinks with the root of the count. Those that suit up to about 10^8 values
  // have equal weights, which keeps the width near 1.8 times that of one look. The boldest two
  // have more, as they alone serve where rewards are rare.
  Stakes() {
    double total = 0;
    for (std::size_t i = 0; i < size; ++i) {
      share[i] = std::ldexp(0.95, -static_cast<int>(i));
      log_kept[i] = std::log1p(-share[i]);
      total += weight[i] = i < 2 ? 2 : i < 15 ? 1 : 1.0 / 16;
    }
    for (double& each : weight) each /= total;
  }
};

/// The values' count if all that are not at the bottom were equal, with the same mean and variance.
inline double count_above(const SampleMoments& seen, double height) {
  return height > 0 ? seen.count / (1 + seen.variance / height / height) : 0;
}

/// Whether the mean rests on more than a few values away from each extreme.
inline bool fills(const SampleMoments& seen, const Interval& extremes) {
  constexpr double enough = 12;
  return seen.count > 0 && std::min(count_above(seen, seen.mean - extremes.low),
                                    count_above(seen, extremes.high - seen.mean)) >= enough;
}

/// How far the true mean may lie below a sample mean that is `height` above the bottom.
inline double reach_below(const SampleMoments& seen, double height, double risk) {
  static const Stakes stakes;
  const double above = count_above(seen, height);
  if (above == 0) return std::max(height, 0.0);
  const auto wealth = [&](double ratio) {
    const double odds = seen.count / above * ratio;
    std::array<double, Stakes::size> each{};
    for (std::size_t i = 0; i < Stakes::size; i += lanes<Batch>) {
      const Batch share = NumberOps<Batch>::load(&stakes.share[i]);
      const Batch lost = (seen.count - above) * NumberOps<Batch>::load(&stakes.log_kept[i]);
      NumberOps<Batch>::store(&each[i],
                              math::exp(above * math::log(1.0 + share * (odds - 1)) + lost));
    }
    return std::inner_product(each.begin(), each.end(), stakes.weight.begin(), 0.0);
  };
  // Bisects the logarithm of (mean - m) / m, for the same relative precision at every count.
  double accepted = -32;
  double rejected = 32;
  for (int step = 0; step < 20; ++step) {
    const double middle = (accepted + rejected) / 2;
    (wealth(1 + std::exp(middle)) * risk >= 1 ? rejected : accepted) = middle;
  }
  return rejected == 32 ? height : height / (1 + std::exp(-rejected));
}

}  // namespace detail

/// For values within `range`. With probability 1 - risk, the mean is inside at every count.
inline Interval bounded_sequence(const SampleMoments& seen, const Interval& range,
                                 double risk = 0.05) {
  if (seen.count <= 0) return range;
  const double mean = std::clamp(seen.mean, range.low, range.high);
  return {std::max(range.low, mean - detail::reach_below(seen, mean - range.low, risk / 2)),
          std::min(range.high, mean + detail::reach_below(seen, range.high - mean, risk / 2))};
}

/// For noise with tails no heavier than a normal's of deviation sigma: Robbins's normal mixture.
inline Interval normal_sequence(const SampleMoments& seen, double sigma, double risk = 0.05) {
  if (seen.count <= 0) return {-infinity, infinity};
  constexpr double prior_count = 10;
  const double both = seen.count + prior_count;
  const double reach =
      sigma * std::sqrt(both * std::log(both / (prior_count * risk * risk))) / seen.count;
  return {seen.mean - reach, seen.mean + reach};
}

/// With no range, no interval can be guaranteed. This takes the extremes seen for the range, and
/// gives no bounds while the mean rests on a few values far from the rest.
inline Interval unbounded_sequence(const SampleMoments& seen, const Interval& extremes,
                                   double risk = 0.05) {
  if (!detail::fills(seen, extremes)) return {-infinity, infinity};
  return bounded_sequence(seen, extremes, risk);
}

}  // namespace pullarm
