// Samples from [0, 1] as the coin tosses that would tell as much of their means. A sample's
// variance is a dispersion times mean (1 - mean), and it is worth its size over that dispersion.
#pragma once
#include <pullarm/statistics/interval.hpp>
#include <pullarm/statistics/learnt_prior.hpp>

namespace pullarm::detail {

struct GroupOfSamples {
  std::vector<SampleMoments> arms;
  double kurtosis = 3;  ///< The heavier the tails, the less an arm's own variance is trusted.
};

/// Unbiased sums whose ratio is the dispersion: exactly 1 for coins.
struct Dispersion {
  double squares = 0, room = 0;

  void add(const SampleMoments& sample) {
    if (sample.count < 2) return;
    const double variance = sample.variance * sample.count / (sample.count - 1);
    squares += sample.count * variance;
    room += sample.count * sample.mean * (1 - sample.mean) + variance;
  }

  double shrunk_to(double other, double more_room) const {
    return room + more_room > 0 ? (squares + other * more_room) / (room + more_room) : other;
  }
};

inline SampleMoments pooled(std::span<const SampleMoments> samples) {
  SampleMoments all;
  for (const SampleMoments& sample : samples) all.count += sample.count;
  for (const SampleMoments& sample : samples) all.mean += sample.mean * sample.count / all.count;
  for (const auto& [count, mean, variance] : samples)
    all.variance += (variance + (mean - all.mean) * (mean - all.mean)) * count / all.count;
  return all;
}

/// Each arm's dispersion is shrunk toward its group's, and that toward the table's.
PULLARM_ON_USE std::vector<RatePosterior> effective_counts(std::span<const GroupOfSamples> groups) {
  Dispersion within;
  Dispersion overall;
  for (const GroupOfSamples& group : groups) {
    for (const SampleMoments& arm : group.arms) within.add(arm);
    overall.add(pooled(group.arms));
  }
  // Where no arm has two observations, all differences may be noise.
  const double of_table = within.shrunk_to(overall.shrunk_to(1, 0), 0);
  std::vector<RatePosterior> counted;
  for (const GroupOfSamples& group : groups) {
    const double centre = pooled(group.arms).mean;
    const double room = std::max(centre * (1 - centre), 0.0);
    Dispersion of_arms;
    for (const SampleMoments& arm : group.arms) of_arms.add(arm);
    const double of_group = of_arms.shrunk_to(of_table, 5 * room);
    std::vector<Shapes<>>& counts = counted.emplace_back().arms;
    for (const SampleMoments& arm : group.arms) {
      Dispersion own;
      own.add(arm);
      const double tosses =
          arm.count / std::max(own.shrunk_to(of_group, 5 * group.kurtosis * room), 1e-18);
      counts.push_back({tosses * arm.mean, tosses * (1 - arm.mean)});
    }
  }
  return counted;
}

}  // namespace pullarm::detail
