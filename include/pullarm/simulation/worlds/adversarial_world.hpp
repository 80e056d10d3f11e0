// The arms' side of a group of runs against an adversary. Regret is against the best fixed arm in
// hindsight, so it can be negative.
#pragma once
#include <pullarm/simulation/worlds/pull_counts.hpp>
#include <pullarm/simulation/worlds/typical_reward.hpp>

namespace pullarm::detail {

template <class A>
struct MoveOf {
  using type = std::nullptr_t;
};
template <AdaptiveArms A>
struct MoveOf<A> {
  using type = decltype(std::declval<const A&>().adversary());
};

template <class A>
class AdversarialWorld : public PullCounts {
 public:
  PULLARM_NOINLINE AdversarialWorld(const A& arms, const RunGroup& group)
      : PullCounts(group, arms.rewards()),
        arms_(arms),
        shift_(arms.rewards().bounded() ? arms.rewards().low()
                                        : typical_reward(arms, group.seed())),
        totals_(AdaptiveArms<A> ? group.runs() : 1, std::vector<double>(group.arms())) {
    if constexpr (AdaptiveArms<A>) {
      for (std::size_t run = 0; run < group.runs(); ++run) {
        games_.push_back({arms.adversary(), std::vector<std::uint64_t>(group.arms())});
      }
      offered_.resize(group.arms());
    }
  }

  PULLARM_NOINLINE void pull(std::uint64_t t, RoundPulls& round) {
    std::span<const double> rewards;
    for (std::size_t run = 0; run < group().runs(); ++run) {
      const std::size_t pulled = group().arm_in(run, round.slots[run]);
      // An oblivious adversary's rewards are the same in every run.
      if (run < totals_.size()) {
        rewards = rewards_for(run, t, pulled);
        for (std::size_t arm = 0; arm < rewards.size(); ++arm)
          totals_[run][arm] += admitted(arm, rewards[arm]) - shift_;
      }
      count_pull(run, round.slots[run]);
      round.rewards[run] = rewards[pulled];
      earned_[run] += rewards[pulled] - shift_;
    }
  }

  RunTotals totals(std::size_t run) const {
    const std::vector<double>& totals = totals_[AdaptiveArms<A> ? run : 0];
    const double best = *std::max_element(totals.begin(), totals.end());
    RunTotals so_far{best - earned_[run], best - earned_[run]};
    double shifts = 0;
    for (std::size_t slot = 0; slot < totals.size(); ++slot) {
      if (RunTotals::tied(totals[group().arm_in(run, slot)], best))
        so_far.best_arm_pulls += static_cast<double>(pulls(run, slot));
      shifts += shift_ * static_cast<double>(pulls(run, slot));
      so_far.even_split_reward += totals[slot] / static_cast<double>(totals.size());
    }
    so_far.expected_reward = earned_[run] + shifts;
    so_far.even_split_reward += shifts;
    return so_far;
  }

 private:
  struct RunningGame {
    typename MoveOf<A>::type move;
    std::vector<std::uint64_t> pulls;
    std::optional<std::size_t> last_arm{};
  };

  std::span<const double> rewards_for(std::size_t run, std::uint64_t t, std::size_t pulled) {
    if constexpr (AdaptiveArms<A>) {
      RunningGame& game = games_[run];
      Engine engine = group().engine(run, Purpose::reward, 0, t);
      // A reward left unset is refused, rather than carried over from another run.
      std::fill(offered_.begin(), offered_.end(), std::numeric_limits<double>::quiet_NaN());
      game.move(Game{t, game.last_arm, game.pulls}, std::span(offered_), engine);
      game.last_arm = pulled;
      ++game.pulls[pulled];
      return offered_;
    } else {
      const std::span<const double> row = arms_.rewards_in(t);
      require_count("the number of rewards in a round", row.size(), group().arms(), group().arms());
      return row;
    }
  }

  const A& arms_;
  double shift_;
  std::vector<std::vector<double>> totals_;
  std::vector<RunningGame> games_;
  std::vector<double> offered_;
  double earned_[most_runs_in_group]{};
};

}  // namespace pullarm::detail
