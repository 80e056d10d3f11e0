// A run's figures, worked out alike on the CPU and on a GPU.
#pragma once
#include <pullarm/core/arms.hpp>
#include <pullarm/engine/storage.hpp>
#include <pullarm/numeric/math.hpp>

namespace pullarm::detail {

/// Means that are equal on paper can differ by a rounding.
PULLARM_INLINE bool tied(double mean, double best) {
  return best - mean <= 4 * std::numeric_limits<double>::epsilon() * math::abs(best);
}

/// One run's totals so far.
struct RunTotals {
  double regret = 0;
  double realised_regret = 0;
  double best_arm_pulls = 0;

  PULLARM_INLINE void count(double pulls, double mean, double best) {
    regret += (best - mean) * pulls;
    if (tied(mean, best)) best_arm_pulls += pulls;
  }

  /// In the order of Metric.
  PULLARM_INLINE void write(std::uint64_t round, double sample_regret, std::size_t metrics,
                            double* figures) const {
    figures[0] = regret;
    figures[1] = realised_regret;
    figures[2] = best_arm_pulls / static_cast<double>(round);
    if (metrics > 3) figures[3] = sample_regret;
  }
};

/// Regret against the best sample mean after each round.
template <class Storage>
class SampleRegret {
 public:
  PULLARM_HOST_DEVICE SampleRegret(const Storage& storage, std::size_t arms)
      : pulls_(zeros<double>(storage, arms)), means_(zeros<double>(storage, arms)) {}

  PULLARM_HOST_DEVICE void add(std::size_t slot, double reward) {
    pulls_[slot] += 1;
    means_[slot] += (reward - means_[slot]) / pulls_[slot];
    double best = means_[slot];
    for (std::size_t other = 0; other < means_.size(); ++other) {
      if (pulls_[other] > 0) best = math::max(best, means_[other]);
    }
    total_ += best - reward;
  }

  PULLARM_HOST_DEVICE double total() const { return total_; }

 private:
  ArrayIn<Storage, double> pulls_, means_;
  double total_ = 0;
};

template <StationaryArms A>
double best_mean(const A& arms) {
  double best = -infinity;
  for (std::size_t arm = 0; arm < arms.size(); ++arm)
    best = std::max(best, require_finite("each arm's mean", arms.mean(arm)));
  return best;
}

inline void require_reward(const Rewards& range, std::size_t arm, double reward) {
  range.require("a reward from arm #" + std::to_string(arm + 1), reward);
}

}  // namespace pullarm::detail
