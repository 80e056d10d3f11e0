// Writes down a group's figures, and watches every round where that was asked for.
#pragma once
#include <pullarm/simulation/results/metrics.hpp>
#include <pullarm/simulation/worlds/run_group.hpp>

namespace pullarm {

/// One round of one run.
struct Pull {
  std::size_t arm;
  double reward;
  bool operator==(const Pull&) const = default;
};

namespace detail {

/// Which figures are reported in which rounds.
struct Reporting {
  const std::uint64_t* rounds;
  std::size_t columns;
  MetricSet metrics;
  std::size_t metric_count = metrics.size();

  PULLARM_INLINE std::uint64_t horizon() const { return rounds[columns - 1]; }
  PULLARM_INLINE std::size_t figures_a_run() const { return columns * metric_count; }
};

/// Gets a row of pulls for each round: all of it from a group, or one column from a lone run.
struct PullLog {
  static constexpr std::size_t most_rounds = 64;
  RoundPulls* next = nullptr;
  std::size_t column = 0;

  PULLARM_INLINE void add(const RoundPulls& round, std::size_t runs) {
    RoundPulls& row = *next++;
    if (runs > 1) {
      row = round;
    } else {
      row.slots[column] = round.slots[0];
      row.rewards[column] = round.rewards[0];
    }
  }
};

/// Where a group's results go, laid out as in a Block.
struct GroupOutput {
  double* figures;  ///< Null if none are wanted.
  std::uint64_t* pulls;
  Pull* trace = nullptr;  ///< Gets every pull of the group's first run.
  PullLog log{};
};

template <class Storage>
class Recorder {
 public:
  PULLARM_HOST_DEVICE PULLARM_NOINLINE Recorder(const BasicRunGroup<Storage>& group,
                                                const Reporting& reporting, const GroupOutput& to,
                                                const Storage& storage = {})
      : group_(group),
        reporting_(reporting),
        to_(to),
        samples_(reporting.metrics.has(Metric::sample_regret) ? group.runs() : 0),
        pulls_(zeros<double>(storage, samples_ * group.arms())),
        means_(zeros<double>(storage, samples_ * group.arms())),
        sample_regrets_(zeros<double>(storage, samples_)) {}

  PULLARM_INLINE const Reporting& reporting() const { return reporting_; }
  PULLARM_INLINE bool watches_rounds() const {
    return to_.trace != nullptr || to_.log.next != nullptr || samples_ > 0;
  }

  template <std::size_t Runs>
  PULLARM_HOST_DEVICE PULLARM_NOINLINE void watch(const BasicRoundPulls<Runs>& round) {
    const auto& [slots, rewards] = round;
    if constexpr (Runs == most_runs_in_group) {
      if (to_.log.next != nullptr) return to_.log.add(round, group_.runs());
    }
    if (to_.trace != nullptr) *to_.trace++ = {group_.arm_in(0, slots[0]), rewards[0]};
    for (std::size_t run = 0; run < samples_; ++run)
      sample_regrets_[run] += best_sample_mean_after(run, slots[run], rewards[run]) - rewards[run];
  }

  template <class World>
  PULLARM_HOST_DEVICE PULLARM_NOINLINE void report(std::size_t column, const World& world) {
    for (std::size_t run = 0; to_.figures != nullptr && run < group_.runs(); ++run) {
      RunTotals totals = world.totals(run);
      totals.rounds = static_cast<double>(reporting_.rounds[column]);
      if (samples_ > 0) totals.sample_regret = sample_regrets_[run];
      report(run, column, totals);
    }
  }
  PULLARM_INLINE void report(std::size_t run, std::size_t column, const RunTotals& totals) {
    reporting_.metrics.write(
        totals, to_.figures + run * reporting_.figures_a_run() + column * reporting_.metric_count);
  }

  void add_pulls(std::size_t arm, std::uint64_t count) { to_.pulls[arm] += count; }

  /// add(total, count) adds to a total that other runs may be adding to.
  template <class World, class Add>
  PULLARM_HOST_DEVICE PULLARM_NOINLINE void add_pulls(const World& world, Add add) {
    for (std::size_t run = 0; run < group_.runs(); ++run) {
      for (std::size_t slot = 0; slot < group_.arms(); ++slot)
        add(to_.pulls[group_.arm_in(run, slot)], world.pulls(run, slot));
    }
  }

 private:
  PULLARM_INLINE double best_sample_mean_after(std::size_t run, std::size_t slot, double reward) {
    const std::size_t first = run * group_.arms();
    const std::size_t own = first + slot;
    pulls_[own] += 1;
    means_[own] += (reward - means_[own]) / pulls_[own];
    double best = means_[own];
    for (std::size_t other = first; other < first + group_.arms(); ++other) {
      if (pulls_[other] > 0) best = math::max(best, means_[other]);
    }
    return best;
  }

  const BasicRunGroup<Storage>& group_;
  Reporting reporting_;
  GroupOutput to_;
  std::size_t samples_;  ///< The runs whose sample means are followed: all or none.
  ArrayIn<Storage, double> pulls_, means_, sample_regrets_;
};

}  // namespace detail
}  // namespace pullarm
