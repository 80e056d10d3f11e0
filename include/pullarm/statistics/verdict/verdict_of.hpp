// Puts a verdict together, for a table and an agent alike.
#pragma once
#include <pullarm/statistics/verdict/chances.hpp>
#include <pullarm/statistics/verdict/judge.hpp>

namespace pullarm {

namespace detail {

/// The leader gets as many more as its hardest rival needs, and each other rival what it then
/// needs.
inline double observations_needed(const Observations& seen, const Judge& judge,
                                  const Verdict& verdict) {
  std::vector<Comparison> open;
  for (std::size_t arm = 0; arm < seen.size(); ++arm) {
    if (arm == verdict.leader || verdict.arms[arm].status == Status::out) continue;
    if (open.emplace_back(seen.compare(verdict.leader, arm)).is_empty() || !seen.scale())
      return std::nan("");
  }
  if (open.empty()) return std::nan("");
  const auto is_enough = [&](Comparison pair, double leaders, double own) {
    pair.first.count += leaders;
    pair.second.count += own;
    return judge.beats(pair, judge.tolerance());
  };
  const auto least = [](double too_few, double enough, auto suffices) {
    while (enough > 1.02 * too_few) {
      const double middle = std::sqrt(too_few * enough);
      (suffices(middle) ? enough : too_few) = middle;
    }
    return enough;
  };
  constexpr double most = 1e15;
  double leaders = 1;
  for (const Comparison& pair : open) {
    const auto suffices = [&](double each) { return is_enough(pair, each, each); };
    if (!suffices(most)) return infinity;
    if (!suffices(leaders)) leaders = least(leaders, most, suffices);
  }
  double total = leaders;
  for (const Comparison& pair : open)
    total += least(1, leaders, [&](double own) { return is_enough(pair, leaders, own); });
  return std::ceil(total);
}

}  // namespace detail

/// Throws std::invalid_argument if an option is not valid.
PULLARM_ON_USE Verdict verdict_of(const Observations& seen, const VerdictOptions& options = {},
                                  Better better = Better::higher) {
  require_count("the number of arms", seen.size(), 1, ~std::size_t{0});
  const detail::Judge judge(seen, options, better);
  Verdict verdict{std::vector<ArmVerdict>(seen.size()), judge.leader(), 0, judge.winner()};
  verdict.control =
      require_count("`control`", options.control.value_or(verdict.leader), 0, seen.size() - 1);
  const std::vector<double> chances = detail::chances_of_best(seen, verdict.leader, judge.sign());
  const bool coins = detail::are_coins(seen);
  const std::size_t challengers[] = {verdict.leader, judge.surest(verdict.leader), verdict.control};
  const Interval controls = judge.mean(seen.total(verdict.control));
  const Interval range = seen.scale().value_or(Scale{}).range;
  for (std::size_t arm = 0; arm < seen.size(); ++arm) {
    ArmVerdict& own = verdict.arms[arm];
    const SampleMoments sample = seen.total(arm);
    const Interval around = judge.mean(sample);
    own = {seen.total(arm).count, sample.count > 0 ? sample.mean : std::nan(""), around.low,
           around.high};
    own.probability_best = chances[arm];
    if (arm != verdict.control) {
      const Comparison pair = seen.compare(arm, verdict.control);
      const Interval apart = judge.difference(pair);
      own.difference = pair.is_empty() ? std::nan("") : pair.difference();
      own.difference_low = apart.low;
      own.difference_high = apart.high;
      own.p_value = detail::p_value_of(pair, coins);
      if (seen.periods() > 1 && !pair.is_empty()) {
        // What it would have earned on the control's traffic, so that good days count for no arm.
        own.mean =
            std::clamp(seen.total(verdict.control).mean + own.difference, range.low, range.high);
        own.low = std::max(controls.low + apart.low, range.low);
        own.high = std::min(controls.high + apart.high, range.high);
      }
    }
    const auto is_ahead = [&](std::size_t other) { return judge.beats(seen.compare(other, arm)); };
    if (arm != verdict.leader &&
        std::any_of(std::begin(challengers), std::end(challengers), is_ahead))
      own.status = Status::out;
    if (arm == verdict.winner) own.status = Status::best;
  }
  detail::share_out(verdict);
  if (!verdict.winner) verdict.more_needed = detail::observations_needed(seen, judge, verdict);
  return verdict;
}

/// Keeps only the statuses that another reading of the same test shares.
inline void keep_if_agreed(Verdict& verdict, const Verdict& other) {
  bool agreed = true;
  for (std::size_t arm = 0; arm < verdict.arms.size(); ++arm) {
    Status& status = verdict.arms[arm].status;
    if (status == Status::undecided || status == other.arms[arm].status) continue;
    status = Status::undecided;
    agreed = false;
  }
  if (verdict.winner != other.winner) verdict.winner.reset();
  if (!verdict.winner && !(other.more_needed <= verdict.more_needed))
    verdict.more_needed = other.more_needed;
  if (!agreed) detail::share_out(verdict);
}

}  // namespace pullarm
