// A distribution's shape in a few values, and that shape moved to another mean.
#pragma once
#include <algorithm>
#include <pullarm/random/discrete.hpp>

namespace pullarm::detail {

/// In ascending order, each value once, and none with no weight.
PULLARM_ON_USE std::vector<Outcome> tidied(std::vector<Outcome> outcomes) {
  const auto by_value = [](const Outcome& a, const Outcome& b) { return a.value < b.value; };
  if (!std::is_sorted(outcomes.begin(), outcomes.end(), by_value))
    std::sort(outcomes.begin(), outcomes.end(), by_value);
  std::vector<Outcome> tidy;
  for (const Outcome& outcome : outcomes) {
    if (!tidy.empty() && tidy.back().value == outcome.value) {
      tidy.back().weight += outcome.weight;
    } else if (outcome.weight > 0) {
      tidy.push_back(outcome);
    }
  }
  return tidy;
}

/// At most that many values, with the same mean. The stretch of neighbours with the most variance
/// is split at its mean until there are enough, and each then becomes its mean.
PULLARM_ON_USE std::vector<Outcome> outline_of(const std::vector<Outcome>& outcomes,
                                               std::size_t most) {
  std::vector<Outcome> all = tidied(outcomes);
  if (all.size() <= most) return all;
  struct Stretch {
    std::span<const Outcome> values;
    double weight = 0, mean = 0, squares = 0;

    explicit Stretch(std::span<const Outcome> own) : values(own) {
      for (const auto& [value, count] : values)
        weight += count, mean += count * (value - own[0].value);
      mean = std::min(own[0].value + mean / weight, own.back().value);
      for (const auto& [value, count] : values) squares += count * (value - mean) * (value - mean);
      if (values.size() == 1) squares = -1;
    }
  };
  std::vector<Stretch> stretches(1, Stretch(all));
  while (stretches.size() < most) {
    Stretch& widest =
        *std::max_element(stretches.begin(), stretches.end(),
                          [](const Stretch& a, const Stretch& b) { return a.squares < b.squares; });
    const std::span<const Outcome> values = widest.values;
    const auto above =
        std::partition_point(values.begin() + 1, values.end() - 1,
                             [&](const Outcome& own) { return own.value < widest.mean; });
    widest = Stretch({values.begin(), above});
    stretches.emplace_back(std::span(above, values.end()));
  }
  std::vector<Outcome> outline;
  for (const Stretch& stretch : stretches) outline.push_back({stretch.mean, stretch.weight});
  return tidied(std::move(outline));
}

/// Scales the weights below `mean` by one factor and those above by another, so that it becomes
/// their mean. Where one side has no value, it gets that end of the range.
inline void move_mean(std::vector<Outcome>& outcomes, double mean, double low, double high) {
  double lack = 0;
  double excess = 0;
  for (const auto& [value, weight] : outcomes)
    (value < mean ? lack : excess) += weight * std::abs(value - mean);
  if (lack == 0 && excess == 0) return;
  if (lack == 0 && mean > low)
    outcomes.insert(outcomes.begin(), {low, (lack = excess) / (mean - low)});
  if (excess == 0 && mean < high) outcomes.push_back({high, (excess = lack) / (high - mean)});
  if (lack == 0 || excess == 0) return outcomes.assign(1, {mean, 1});
  for (auto& [value, weight] : outcomes) weight *= (value < mean ? excess : lack) / (lack + excess);
}

}  // namespace pullarm::detail
