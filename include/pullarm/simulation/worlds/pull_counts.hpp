// What every kind of world keeps: each run's pulls by slot, and a check on each reward.
#pragma once
#include <algorithm>
#include <pullarm/simulation/results/metrics.hpp>
#include <pullarm/simulation/worlds/run_group.hpp>

namespace pullarm::detail {

inline void require_reward(const Rewards& range, std::size_t arm, double reward) {
  range.require("a reward from arm #" + std::to_string(arm + 1), reward);
}

class PullCounts {
 public:
  PullCounts(const RunGroup& group, const Rewards& rewards)
      : group_(group), rewards_(rewards), pulls_(group.runs() * group.arms()) {}

  std::uint64_t pulls(std::size_t run, std::size_t slot) const {
    return pulls_[run * group_.arms() + slot];
  }

 protected:
  const RunGroup& group() const { return group_; }
  const Rewards& range() const { return rewards_; }
  std::uint64_t* all_pulls() { return pulls_.data(); }

  /// Returns the number of earlier pulls.
  std::uint64_t count_pull(std::size_t run, std::size_t slot) {
    return pulls_[run * group_.arms() + slot]++;
  }

  double admitted(std::size_t arm, double reward) const {
    if (!rewards_.admits(reward)) refuse_reward(arm, reward);
    return reward;
  }

 private:
  PULLARM_NOINLINE PULLARM_COLD void refuse_reward(std::size_t arm, double reward) const {
    require_reward(rewards_, arm, reward);
  }

  const RunGroup& group_;
  Rewards rewards_;
  HeapArray<std::uint64_t> pulls_;
};

}  // namespace pullarm::detail
