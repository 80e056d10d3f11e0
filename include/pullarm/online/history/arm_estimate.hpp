// An arm's mean and its interval, as the policy sees rewards.
#pragma once
#include <pullarm/online/history/history.hpp>
#include <pullarm/statistics/confidence_sequence.hpp>

namespace pullarm::detail {

struct ArmEstimate {
  double pulls, mean;
  Interval interval;
};

inline ArmEstimate estimate_arm(std::size_t arm, const ModelInterface& model,
                                const DecisionBook& book, const History& history,
                                const Rewards& rewards) {
  const Interval extremes{model.extremes()[2 * arm], model.extremes()[2 * arm + 1]};
  const Interval range = rewards.bounded() ? Interval{rewards.low(), rewards.high()} : extremes;
  const auto estimate = [&](const std::array<double, moments_an_arm>& sums) -> ArmEstimate {
    const auto [pulls, sum, squares] = sums;
    const double above = sum / pulls;
    const SampleMoments seen{pulls, model.shift() + above,
                             std::max(squares / pulls - above * above, 0.0)};
    if (rewards.bounded()) return {pulls, seen.mean, bounded_sequence(seen, range)};
    const Interval interval = unbounded_sequence(seen, extremes);
    const bool go_by_noise = rewards.known() && interval.high == infinity;
    return {pulls, seen.mean, go_by_noise ? normal_sequence(seen, rewards.sigma()) : interval};
  };

  std::array<double, moments_an_arm> sums{};
  std::copy_n(&model.sums()[arm * model.traits().sums_an_arm], sums.size(), sums.begin());
  ArmEstimate all = estimate(sums);
  if (all.pulls == 0) all.mean = std::nan("");
  if (model.traits().forgets) return all;

  // A reward that names only its arm settles the oldest decision, so those left open are the
  // silent.
  const Silence& silence = book.silence();
  if (silence.state().answers_by_arm > 0 && silence.state().reward && !silence.is_ruled_out()) {
    const auto waiting = static_cast<double>(model.awaited(arm));
    const double above = silence.reward() - model.shift();
    const Interval if_silent =
        estimate({sums[0] + waiting, sums[1] + waiting * above, sums[2] + waiting * above * above})
            .interval;
    all.interval = {std::min(all.interval.low, if_silent.low),
                    std::max(all.interval.high, if_silent.high)};
  }

  // Among recent decisions, which rewards have come may depend on what they are.
  for (const std::span<const double> recent : {book.recent(), history.others_recent()}) {
    if (recent.size() <= arm * moments_an_arm || recent[arm * moments_an_arm] <= 0) continue;
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] -= recent[arm * moments_an_arm + i];
  }
  if (sums[0] == all.pulls) return all;
  const Interval complete = estimate(sums).interval;
  // If every open decision counts as the worst, or the best, late rewards move the mean one way.
  const bool presumed = silence.is_the_rule() && model.awaited(arm) == 0;
  if (!presumed || silence.reward() > range.low)
    all.interval.low = std::min(all.interval.low, complete.low);
  if (!presumed || silence.reward() < range.high)
    all.interval.high = std::max(all.interval.high, complete.high);
  return all;
}

}  // namespace pullarm::detail
