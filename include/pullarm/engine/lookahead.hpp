// How long a leader holds, given the rewards that it would get. Its scores after each of them
// depend on no other arm, so they go in SIMD lanes side by side.
#pragma once
#include <pullarm/core/forgetting.hpp>
#include <pullarm/engine/layouts.hpp>
#include <pullarm/engine/sums.hpp>

namespace pullarm::detail {

/// Each choice follows from the sums of the rewards, with no draw.
template <class Rule>
concept MayHaveStreaks = IndexRule<Rule> && !has_tally<Rule> && !MayExplore<Rule>;

/// Its rivals' scores can be bounded for some rounds to come.
template <MayHaveStreaks Rule>
bool has_streaks(const Rule& rule) {
  return RisingScore<Rule> || ignores_clock(rule);
}

template <MayHaveStreaks Rule, Number Lanes>
struct Lookahead {
  using ArmSums = SumsOf<Rule, double>;
  static constexpr std::size_t most_rewards = 32;

  const Rule& rule;
  const PoolOf<Rule, double>& pool;
  ClockOf<Rule> clock;  ///< Of the streak's first round, where the leader's score is least.
  double id, shift;
  double bar;  ///< Above every rival's score throughout.
  ArmSums sums;
  std::size_t taken = 0;
  bool holds = true;

  /// The most rewards worth giving it next. Most streaks end within a few.
  std::uint64_t appetite() const { return taken < young ? young : most_rewards; }

  /// Adds rewards to the sums, as far as the first that may cost the arm its lead. Returns how
  /// many.
  PULLARM_HOST_INLINE std::size_t take(std::span<const double> rewards) {
    // One at a time and in order, so that the sums are rounded as they would be round by round.
    Totals totals;
    ArmSums running = sums;
    std::size_t count = 0;
    PULLARM_UNROLL(4)
    for (const double reward : rewards) {
      running = running + ArmSums::of(rule, {reward, reward - shift, 0, 1, 0, 0});
      totals.set(count++, running);
    }
    if (!holds_throughout(totals, count)) {
      for (std::size_t spare = count; spare % step != 0; ++spare) totals.set(spare, running);
      count = first_to_fail(totals, count);
    }
    sums = make_record<ArmSums, double>([&](std::size_t index) {
      return index == 0 ? sums.pulls() + static_cast<double>(static_cast<std::int64_t>(count))
                        : totals.after[index - 1][count - 1];
    });
    taken += count;
    return count;
  }

 private:
  static constexpr std::size_t step = lanes<Lanes>, young = 8;

  /// The sums after each reward, but for the pulls.
  struct Totals {
    alignas(64) double after[ArmSums::size - 1][most_rewards];

    PULLARM_HOST_INLINE void set(std::size_t place, const ArmSums& all) {
      for (std::size_t index = 1; index < ArmSums::size; ++index)
        after[index - 1][place] = all.value[index];
    }
  };

  PULLARM_HOST_INLINE StatsOf<Rule, Lanes> stats_from(const Totals& totals,
                                                      std::size_t first) const {
    const double pulls = sums.pulls() + static_cast<double>(static_cast<std::int64_t>(first + 1));
    const auto row = make_record<SumsOf<Rule, Lanes>, Lanes>([&](std::size_t index) {
      return index == 0 ? ArmsInLanes<Lanes>::first_slots() + pulls
                        : NumberOps<Lanes>::load(totals.after[index - 1] + first);
    });
    return row.template stats<Rule>(Lanes(id), shift);
  }

  /// By one score, of the least mean and variance with the most pulls.
  PULLARM_HOST_INLINE bool holds_throughout(const Totals& totals, std::size_t count) const {
    if constexpr (MonotoneScore<Rule>) {
      if (count < most_rewards) return false;
      Lanes means(infinity);
      Lanes variances(infinity);
      for (std::size_t first = 0; first < most_rewards; first += step) {
        const auto stats = stats_from(totals, first);
        means = math::min(stats.sum / stats.pulls, means);
        if constexpr (!IgnoresVariance<Rule>) variances = math::min(stats.variance(), variances);
      }
      const double mean = -ArmsInLanes<Lanes>::fold(-means, math::Larger{});
      const double variance = -ArmsInLanes<Lanes>::fold(-variances, math::Larger{});
      const double pulls = sums.pulls() + most_rewards;
      // A little less, so that no rounding makes a variance out of none.
      const double square = IgnoresVariance<Rule> ? 0 : (variance + mean * mean) * (1 - 1e-14);
      const StatsOf<Rule, double> worst{pulls, mean * pulls, square * pulls, {}, id, shift};
      return score_of(rule, terms_of(rule, worst, pool), clock) > bar;
    }
    return false;
  }

  PULLARM_HOST_INLINE std::size_t first_to_fail(const Totals& totals, std::size_t count) {
    const auto shared = in_every_lane<PoolOf<Rule, Lanes>, Lanes>(pool);
    for (std::size_t first = 0; first < count; first += step) {
      const Lanes score = score_of(rule, terms_of(rule, stats_from(totals, first), shared), clock);
      const std::size_t failed = first + NumberOps<Lanes>::first_lane(!(score > Lanes(bar)));
      if (failed < std::min(first + step, count)) {
        holds = false;
        return failed + 1;
      }
    }
    return count;
  }
};

}  // namespace pullarm::detail
