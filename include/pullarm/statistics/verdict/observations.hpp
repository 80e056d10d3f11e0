// What has been seen of each arm, period by period, and the samples by which two are compared.
#pragma once
#include <algorithm>
#include <optional>
#include <pullarm/numeric/require.hpp>
#include <pullarm/statistics/confidence_sequence.hpp>
#include <vector>

namespace pullarm {

/// Two arms as if each had had one sample, in the same conditions.
struct Comparison {
  SampleMoments first, second;
  double null_variance;  ///< Of the difference of their means, were their rewards alike.

  double difference() const { return first.mean - second.mean; }
  bool is_empty() const { return first.count == 0 || second.count == 0; }
};

class Observations {
 public:
  explicit Observations(std::size_t arms, const Scale& scale = {})
      : scale_(scale), totals_(arms), cells_(arms) {}

  /// One reward. Arms are compared only within a period, and periods count from 0.
  void add(std::size_t arm, double reward, std::size_t period = 0) {
    require_finite("a reward", reward);
    add(arm, {1, reward, 0}, period);
    note_extremes({reward, reward});
  }

  void add(std::size_t arm, const SampleMoments& seen, std::size_t period = 0) {
    require_count("the arm", arm, 0, size() - 1);
    if (require_non_negative("a count", seen.count) == 0) return;
    require_non_negative("a variance", seen.variance);
    require_finite("a mean", seen.mean);
    const double slack = 1e-9 * (scale_.range.high - scale_.range.low);
    if (seen.mean < scale_.range.low - slack || seen.mean > scale_.range.high + slack)
      require_within("a reward", seen.mean, scale_.range.low, scale_.range.high);
    periods_ = std::max(periods_, period + 1);
    std::vector<Cell>& cells = cells_[arm];
    auto cell = std::partition_point(cells.begin(), cells.end(),
                                     [&](const Cell& own) { return own.period < period; });
    if (cell == cells.end() || cell->period != period) cell = cells.insert(cell, {period, {}});
    for (SampleMoments* sum : {&cell->seen, &totals_[arm], &all_}) *sum = pooled(*sum, seen);
  }

  /// Of single rewards. Where there is no scale, they stand in for a range.
  void note_extremes(const Interval& seen) {
    extremes_ = {std::min(extremes_.low, seen.low), std::max(extremes_.high, seen.high)};
  }

  std::size_t size() const { return totals_.size(); }
  std::size_t periods() const { return periods_; }
  const SampleMoments& total(std::size_t arm) const { return totals_[arm]; }
  const SampleMoments& all() const { return all_; }

  /// None while extremes must stand in for a range, and the mean rests on a few far rewards.
  std::optional<Scale> scale() const {
    if (scale_.bounded() || scale_.sigma < infinity || extremes_.low > extremes_.high)
      return scale_;
    const bool are_coins = extremes_.low == 0 && extremes_.high == 1;
    if (!are_coins && !detail::fills(all_, extremes_)) return {};
    return Scale{extremes_};
  }

  /// Periods are weighted as by Mantel and Haenszel, by how much each says of the difference.
  Comparison compare(std::size_t first, std::size_t second) const {
    if (periods() <= 1) {
      const SampleMoments &a = totals_[first], &b = totals_[second];
      return {a, b, pooled(a, b).variance * (1 / a.count + 1 / b.count)};
    }
    Weighted of_first;
    Weighted of_second;
    double null_variance = 0;
    auto other = cells_[second].begin();
    for (const auto& [period, a] : cells_[first]) {
      while (other != cells_[second].end() && other->period < period) ++other;
      if (other == cells_[second].end() || other->period != period) continue;
      const SampleMoments both = pooled(a, other->seen);
      const double weight = a.count * other->seen.count / both.count;
      of_first.add(weight, a, both);
      of_second.add(weight, other->seen, both);
      null_variance += weight * unbiased_variance(both);
    }
    return {of_first.as_one_sample(scale()), of_second.as_one_sample(scale()),
            null_variance / (of_first.weights * of_first.weights)};
  }

 private:
  struct Cell {
    std::size_t period;
    SampleMoments seen;
  };

  static double unbiased_variance(const SampleMoments& seen) {
    return seen.count > 1 ? seen.variance * seen.count / (seen.count - 1) : 0;
  }

  /// A weighted mean of one arm's periods.
  struct Weighted {
    double weights = 0, mean = 0;
    double leverage = 0, own_noise = 0, borrowed_noise = 0;

    /// A cell's variance is one value short, which the `wider` sample around it makes up.
    void add(double weight, const SampleMoments& seen, const SampleMoments& wider) {
      weights += weight;
      mean += (seen.mean - mean) * (weight / weights);
      const double own = weight * weight / seen.count;
      leverage += own;
      own_noise += own * seen.variance;
      borrowed_noise += own * unbiased_variance(wider) / seen.count;
    }

    /// One whose mean is as uncertain.
    SampleMoments as_one_sample(const std::optional<Scale>& scale) const {
      if (weights == 0) return {};
      SampleMoments one{weights * weights / leverage, mean,
                        (own_noise + borrowed_noise) / leverage};
      if (!scale || !scale->bounded()) return one;
      const double most = std::max((mean - scale->range.low) * (scale->range.high - mean), 0.0);
      if (own_noise > most * leverage) one.count *= most * leverage / own_noise;
      one.variance = std::min(one.variance, most);
      return one;
    }
  };

  Scale scale_;
  Interval extremes_{infinity, -infinity};
  SampleMoments all_;
  std::vector<SampleMoments> totals_;
  std::size_t periods_ = 0;
  std::vector<std::vector<Cell>> cells_;  ///< By arm, in order of period.
};

}  // namespace pullarm
