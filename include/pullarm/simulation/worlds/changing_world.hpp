// The arms' side of a group of runs, where the means change. Regret is against each round's best.
#pragma once
#include <pullarm/simulation/worlds/pull_counts.hpp>

namespace pullarm::detail {

template <ChangingArms A>
class ChangingWorld : public PullCounts {
 public:
  PULLARM_NOINLINE ChangingWorld(const A& arms, const RunGroup& group)
      : PullCounts(group, arms.rewards()), arms_(arms), means_(group.arms()) {}

  PULLARM_NOINLINE void pull(std::uint64_t t, RoundPulls& round) {
    double best = -infinity;
    double even = 0;
    for (std::size_t arm = 0; arm < means_.size(); ++arm) {
      means_[arm] = require_finite("each arm's mean", arms_.mean(arm, t));
      best = std::max(best, means_[arm]);
      even += means_[arm];
    }
    even /= static_cast<double>(means_.size());
    for (std::size_t run = 0; run < group().runs(); ++run) {
      const std::size_t arm = group().arm_in(run, round.slots[run]);
      Engine engine = group().engine(run, Purpose::reward, arm, count_pull(run, round.slots[run]));
      round.rewards[run] = admitted(arm, arms_.pull(arm, t, engine));
      totals_[run].count(1, means_[arm], best);
      totals_[run].realised_regret += best - round.rewards[run];
      totals_[run].expected_reward += means_[arm];
      totals_[run].even_split_reward += even;
    }
  }

  RunTotals totals(std::size_t run) const { return totals_[run]; }

 private:
  const A& arms_;
  std::vector<double> means_;
  RunTotals totals_[most_runs_in_group];
};

}  // namespace pullarm::detail
