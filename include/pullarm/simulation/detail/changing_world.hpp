// The arms' side of a group of runs, where the means change. Regret is against each round's best.
#pragma once
#include <pullarm/simulation/detail/ledger.hpp>

namespace pullarm::detail {

template <ChangingArms A>
class ChangingWorld : public Ledger {
 public:
  ChangingWorld(const A& arms, const RunGroup& group)
      : Ledger(group, arms.rewards()), arms_(arms), means_(group.arms()) {}

  PULLARM_NOINLINE void pull(std::uint64_t t, Exchange& exchange) {
    double best = -infinity;
    for (std::size_t arm = 0; arm < means_.size(); ++arm) {
      means_[arm] = require_finite("each arm's mean", arms_.mean(arm, t));
      best = std::max(best, means_[arm]);
    }
    for (std::size_t run = 0; run < group().runs(); ++run) {
      const std::size_t arm = group().arm_in(run, exchange.slots[run]);
      Engine engine =
          group().engine(run, Purpose::reward, arm, count_pull(run, exchange.slots[run]));
      exchange.rewards[run] = admitted(arm, arms_.pull(arm, t, engine));
      standings_[run].count(1, means_[arm], best);
      standings_[run].realised_regret += best - exchange.rewards[run];
    }
  }

  Standing standing(std::size_t run) const { return standings_[run]; }

 private:
  const A& arms_;
  std::vector<double> means_;
  Standing standings_[most_runs_in_group];
};

}  // namespace pullarm::detail
