// A rule playing one run, a streak at a time. An ordinary choice finds the leader, which then takes
// all the rewards through which it is sure to stay ahead. The pulls are exactly those of the
// ordinary loop, so it may guess freely at when to look ahead and how far.
#pragma once
#include <pullarm/engine/lookahead.hpp>
#include <pullarm/simulation/play/rule_player.hpp>
#include <pullarm/simulation/worlds/world.hpp>

namespace pullarm::detail {

template <MayHaveStreaks Rule, Number Real>
class StreakPlayer : public RulePlayer<Rule, ArmsInLanes<Real>> {
  using Base = RulePlayer<Rule, ArmsInLanes<Real>>;
  using Base::state;

 public:
  using Base::Base;

  bool plays_alone() { return has_streaks(state().rule()); }

  /// The world must be one that can show its rewards ahead.
  template <class World>
  PULLARM_NOINLINE void play_alone(World& world, std::size_t run, std::uint64_t first,
                                   std::uint64_t last) {
    inlined_if_simd<Real>([&, run, first, last] {
      for (std::uint64_t t = first; t <= last;) t += play_streak(world, run, t, last);
    });
  }

 private:
  static constexpr std::uint64_t least_reach = 16;
  static_assert(rewards_in_set <= Lookahead<Rule, Real>::most_rewards);

  /// Returns the rounds played.
  template <class World>
  PULLARM_HOST_INLINE std::uint64_t play_streak(World& world, std::size_t run, std::uint64_t t,
                                                std::uint64_t last) {
    const typename Base::Now now = this->clock(t);
    std::uint32_t slot = 0;
    this->select(now, &slot);
    const bool again = std::exchange(leader_, slot) == slot;
    const auto before = state().sums().load(Row{slot});
    const bool is_scored = StartsFromPrior<Rule> || t > this->order().size();
    // Where most streaks are of one pull, looking ahead costs more than it saves.
    if (!is_scored || !(again || promise_ > 0)) {
      const double reward = rewards_ahead_in(world, run, slot)[0];
      take_rewards_in(world, run, slot, 1);
      this->update(now, &slot, &reward);
      return 1;
    }
    // The rivals were bounded too far ahead if the leader was only thought to have lost.
    if (again)
      reach_ = was_cut_short_ ? std::max(reach_ / 4, least_reach) : std::min(2 * reach_, t);
    const Rule& rule = state().rule();
    std::uint64_t end = std::min(last, state().last_steady_round());
    auto clock = now.term;
    auto last_clock = now.term;
    if (!ignores_clock(rule)) {
      end = std::min(end, t + reach_);
      clock = clock_of(rule, now.time);
      last_clock = clock_of(rule, time_of(rule, end));
    }
    Lookahead<Rule, Real> streak{
        rule,
        state().pool(),
        clock,
        this->order().id_at(Row{slot}),
        state().shift(),
        beyond_rounding(state().rivals_at_most(this->offer(), slot, last_clock)),
        before};
    while (streak.holds && t + streak.taken <= end) {
      const std::span<const double> rewards = rewards_ahead_in(world, run, slot);
      const std::uint64_t left = std::min(end + 1 - t - streak.taken, streak.appetite());
      take_rewards_in(world, run, slot,
                      streak.take(rewards.first(std::min<std::uint64_t>(rewards.size(), left))));
    }
    state().learn(this->order(), RowPerLane{&slot}, streak.sums, decltype(before)::zero());
    was_cut_short_ = !streak.holds;
    promise_ = std::clamp(promise_ + static_cast<int>(std::min<std::size_t>(streak.taken, 16)) - 3,
                          -16, 16);
    return streak.taken;
  }

  std::uint32_t leader_ = 0;
  int promise_ = 0;  ///< By how much recent streaks have been longer than the least that pays.
  std::uint64_t reach_ = least_reach;
  bool was_cut_short_ = false;
};

}  // namespace pullarm::detail
