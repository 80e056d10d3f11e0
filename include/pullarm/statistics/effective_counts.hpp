// Samples from [0, 1] as the coin tosses that would tell as much of their means. A sample's
// variance is a dispersion times mean (1 - mean), and it is worth its size over that dispersion.
#pragma once
#include <pullarm/statistics/interval.hpp>
#include <pullarm/statistics/learnt_prior.hpp>

namespace pullarm::detail {

struct GroupOfSamples {
  std::vector<SampleMoments> arms;
  double kurtosis = 3;  ///< The heavier the tails, the less a sample says of its variance.
  double scale = 1;     ///< Of [0, 1], in units that all groups share.
};

/// Unbiased sums whose ratio is the dispersion: exactly 1 for coins.
struct Dispersion {
  double squares = 0, room = 0, freedom = 0;

  void add(const SampleMoments& sample) {
    if (sample.count < 2) return;
    const double variance = sample.variance * sample.count / (sample.count - 1);
    squares += sample.count * variance;
    freedom += sample.count - 1;
    room += sample.count * sample.mean * (1 - sample.mean) + variance;
  }

  double ratio_or(double other) const { return room > 0 ? squares / room : other; }
};

/// How far dispersions differ from a common one, beyond what sampling explains.
class Scatter {
 public:
  void add(const Dispersion& own, double common, double noise) {
    if (own.room == 0 || common == 0) return;
    const double gap = own.ratio_or(0) / common - 1;
    excess_ += own.freedom * gap * gap - noise;
    freedom_ += own.freedom;
  }

  /// Geometrically, as dispersions may differ by orders of magnitude.
  double shrink(const Dispersion& own, double common, double kurtosis) const {
    const double variance = std::max(excess_ / std::max(freedom_, 1.0), 1e-3);
    const double borrowed = 1 / (1 + own.freedom * variance / (kurtosis - 1));
    const double ratio = own.ratio_or(common);
    return ratio > 0 ? ratio * std::pow(common / ratio, borrowed) : borrowed * common;
  }

 private:
  double excess_ = 0, freedom_ = 0;
};

inline SampleMoments pooled(std::span<const SampleMoments> samples) {
  SampleMoments all;
  for (const SampleMoments& sample : samples) all.count += sample.count;
  for (const SampleMoments& sample : samples) all.mean += sample.mean * sample.count / all.count;
  for (const auto& [count, mean, variance] : samples)
    all.variance += (variance + (mean - all.mean) * (mean - all.mean)) * count / all.count;
  return all;
}

inline Dispersion dispersion_of(std::span<const SampleMoments> samples, double scale = 1) {
  Dispersion sums;
  for (const SampleMoments& sample : samples) sums.add(sample);
  sums.squares *= scale * scale;
  return sums;
}

/// Each group's, shrunk toward the table's.
PULLARM_ON_USE std::vector<double> dispersions_by_group(std::span<const GroupOfSamples> groups) {
  Dispersion within;
  Dispersion overall;
  double fourths = 0;
  for (const auto& [arms, kurtosis, scale] : groups) {
    const SampleMoments whole = pooled(arms);
    const Dispersion own = dispersion_of(arms, scale);
    const Dispersion all = dispersion_of({&whole, 1}, scale);
    within = {within.squares + own.squares, within.room + own.room, within.freedom + own.freedom};
    overall = {overall.squares + all.squares, overall.room + all.room};
    if (own.freedom > 0) fourths += kurtosis * own.squares * own.squares / own.freedom;
  }
  // Where no arm has two observations, all differences may be noise.
  const double of_table = within.ratio_or(overall.ratio_or(1));
  const double kurtosis =
      fourths > 0 ? fourths * within.freedom / (within.squares * within.squares) : 3;
  Scatter scatter;
  for (const GroupOfSamples& group : groups)
    scatter.add(dispersion_of(group.arms, group.scale), of_table, kurtosis - 1);
  std::vector<double> shrunk;
  for (const GroupOfSamples& group : groups) {
    shrunk.push_back(scatter.shrink(dispersion_of(group.arms, group.scale), of_table, kurtosis) /
                     (group.scale * group.scale));
  }
  return shrunk;
}

/// An arm's dispersion is shrunk toward its group's, as far as arms are found to be alike in that.
/// With skewed rewards a lucky sample also varies more, and its luck would be discounted twice.
PULLARM_ON_USE std::vector<RatePosterior> effective_counts(std::span<const GroupOfSamples> groups) {
  const std::vector<double> by_group = dispersions_by_group(groups);
  Scatter scatter;
  for (const auto& [arms, kurtosis, scale] : groups) {
    const double common = dispersion_of(arms).ratio_or(0);
    const double free_share = 1 - 1 / static_cast<double>(arms.size());
    for (const SampleMoments& arm : arms)
      scatter.add(dispersion_of({&arm, 1}), common, free_share * (kurtosis - 1));
  }
  std::vector<RatePosterior> counted(groups.size());
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const SampleMoments& arm : groups[group].arms) {
      const double dispersion =
          scatter.shrink(dispersion_of({&arm, 1}), by_group[group], groups[group].kurtosis);
      const double tosses = arm.count / std::max(dispersion, 1e-18);
      counted[group].arms.push_back({tosses * arm.mean, tosses * (1 - arm.mean)});
    }
  }
  return counted;
}

}  // namespace pullarm::detail
