// Writes down a group's figures, and watches every round where that was asked for.
#pragma once
#include <pullarm/simulation/results/result.hpp>
#include <pullarm/simulation/worlds/run_group.hpp>
#include <pullarm/simulation/worlds/run_totals.hpp>

namespace pullarm {

/// One round of one run.
struct Pull {
  std::size_t arm;
  double reward;
  bool operator==(const Pull&) const = default;
};

namespace detail {

/// Where a group's figures go, laid out as in a Block.
struct Destination {
  std::span<const std::uint64_t> rounds;
  std::size_t metrics;
  double* figures;
  std::uint64_t* pulls;
  std::vector<Pull>* trace = nullptr;  ///< Gets the pulls of the group's first run.
};

class Recorder {
 public:
  Recorder(const RunGroup& group, const Destination& to) : group_(group), to_(to) {
    if (to.metrics > 3) samples_.assign(group.runs(), {Heap{}, group.arms()});
  }

  bool watches_rounds() const { return to_.trace != nullptr || !samples_.empty(); }

  PULLARM_NOINLINE void watch(const RoundPulls& round) {
    if (to_.trace != nullptr) {
      to_.trace->push_back({group_.arm_in(0, round.slots[0]), round.rewards[0]});
    }
    for (std::size_t run = 0; run < samples_.size(); ++run)
      samples_[run].add(round.slots[run], round.rewards[run]);
  }

  template <class World>
  PULLARM_NOINLINE void report(std::size_t column, const World& world) {
    for (std::size_t run = 0; run < group_.runs(); ++run) {
      world.totals(run).write(to_.rounds[column], samples_.empty() ? 0 : samples_[run].total(),
                              to_.metrics,
                              to_.figures + (run * to_.rounds.size() + column) * to_.metrics);
    }
  }

  template <class World>
  PULLARM_NOINLINE void add_pulls(const World& world) {
    for (std::size_t run = 0; run < group_.runs(); ++run) {
      for (std::size_t slot = 0; slot < group_.arms(); ++slot)
        to_.pulls[group_.arm_in(run, slot)] += world.pulls(run, slot);
    }
  }

 private:
  const RunGroup& group_;
  Destination to_;
  std::vector<SampleRegret<Heap>> samples_;
};

}  // namespace detail
}  // namespace pullarm
