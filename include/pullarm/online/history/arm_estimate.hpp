// An arm's mean and its interval, as the policy sees rewards.
#pragma once
#include <pullarm/online/history/history.hpp>
#include <pullarm/statistics/confidence_sequence.hpp>

namespace pullarm::detail {

struct ArmEstimate {
  double pulls, mean;
  Interval interval;
};

/// An arm's rewards as they stand, and where that may mislead, as they might better be taken.
struct ArmReadings {
  SampleMoments all;
  /// A reward that names only its arm settles the oldest decision, so those left open may be
  /// silent.
  std::optional<SampleMoments> if_silent{};
  /// Among recent decisions, which rewards have come may depend on what they are. This is the rest.
  std::optional<SampleMoments> complete{};
};

inline ArmReadings readings_of(std::size_t arm, const ModelInterface& model,
                               const DecisionBook& book, const History& history) {
  const auto moments = [&](const std::array<double, moments_an_arm>& sums) -> SampleMoments {
    const auto [pulls, sum, squares] = sums;
    const double above = sum / pulls;
    return {pulls, model.shift() + above, std::max(squares / pulls - above * above, 0.0)};
  };
  std::array<double, moments_an_arm> sums{};
  std::copy_n(&model.sums()[arm * model.traits().sums_an_arm], sums.size(), sums.begin());
  ArmReadings readings{moments(sums)};
  if (model.traits().forgets) return readings;

  const Silence& silence = book.silence();
  if (silence.state().answers_by_arm > 0 && silence.state().reward && !silence.is_ruled_out()) {
    const auto waiting = static_cast<double>(model.awaited(arm));
    const double above = silence.reward() - model.shift();
    readings.if_silent =
        moments({sums[0] + waiting, sums[1] + waiting * above, sums[2] + waiting * above * above});
  }
  for (const std::span<const double> recent : {book.recent(), history.others_recent()}) {
    if (recent.size() <= arm * moments_an_arm || recent[arm * moments_an_arm] <= 0) continue;
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] -= recent[arm * moments_an_arm + i];
  }
  if (sums[0] != readings.all.count) readings.complete = moments(sums);
  return readings;
}

inline ArmEstimate estimate_arm(std::size_t arm, const ModelInterface& model,
                                const DecisionBook& book, const History& history,
                                const Rewards& rewards) {
  const Interval extremes{model.extremes()[2 * arm], model.extremes()[2 * arm + 1]};
  const Interval range = rewards.bounded() ? Interval{rewards.low(), rewards.high()} : extremes;
  const auto interval_of = [&](const SampleMoments& seen) {
    if (rewards.bounded()) return bounded_sequence(seen, range);
    const Interval interval = unbounded_sequence(seen, extremes);
    const bool go_by_noise = rewards.known() && interval.high == infinity;
    return go_by_noise ? normal_sequence(seen, rewards.sigma()) : interval;
  };
  const auto [all, if_silent, complete] = readings_of(arm, model, book, history);
  Interval around = interval_of(all);
  if (if_silent) {
    const Interval other = interval_of(*if_silent);
    around = {std::min(around.low, other.low), std::max(around.high, other.high)};
  }
  if (complete) {
    // If every open decision counts as the worst, or the best, late rewards move the mean one way.
    const Silence& silence = book.silence();
    const bool presumed = silence.is_the_rule() && model.awaited(arm) == 0;
    const Interval other = interval_of(*complete);
    if (!presumed || silence.reward() > range.low) around.low = std::min(around.low, other.low);
    if (!presumed || silence.reward() < range.high) around.high = std::max(around.high, other.high);
  }
  return {all.count, all.count == 0 ? std::nan("") : all.mean, around};
}

}  // namespace pullarm::detail
