// A few runs that advance together, round by round.
#pragma once
#include <algorithm>
#include <pullarm/core/arms.hpp>
#include <pullarm/core/policy.hpp>
#include <pullarm/engine/storage.hpp>

namespace pullarm::detail {

inline constexpr std::size_t most_runs_in_group = 32;

/// Each run meets the arms in its own random order, and an arm's place in that order is its slot.
template <class Storage>
class BasicRunGroup {
 public:
  PULLARM_HOST_DEVICE PULLARM_NOINLINE BasicRunGroup(std::uint64_t seed, std::size_t first_run,
                                                     std::size_t runs, std::size_t arms,
                                                     const Storage& storage = {})
      : seed_(seed),
        runs_(runs),
        arms_(arms),
        numbers_(zeros<std::uint32_t>(storage, runs)),
        order_(zeros<std::uint32_t>(storage, runs * arms)),
        slots_(zeros<std::uint32_t>(storage, runs * arms)) {
    for (std::size_t run = 0; run < runs; ++run) {
      numbers_[run] = static_cast<std::uint32_t>(first_run + run);
      engine(run, Purpose::arm_order).permute(order_, arms, run * arms);
      for (std::uint32_t slot = 0; slot < arms; ++slot)
        slots_[run * arms + arm_in(run, slot)] = slot;
    }
  }

  PULLARM_INLINE std::uint64_t seed() const { return seed_; }
  PULLARM_INLINE std::size_t first_run() const { return number_of(0); }
  PULLARM_INLINE std::size_t runs() const { return runs_; }
  PULLARM_INLINE std::size_t arms() const { return arms_; }

  /// `run` counts from the group's first, here and wherever a group is concerned.
  PULLARM_INLINE std::size_t number_of(std::size_t run) const { return numbers_[run]; }
  PULLARM_INLINE std::size_t arm_in(std::size_t run, std::size_t slot) const {
    return order_[run * arms_ + slot];
  }
  PULLARM_INLINE std::size_t slot_of(std::size_t run, std::size_t arm) const {
    return slots_[run * arms_ + arm];
  }
  ArmOrder order(std::size_t run) const { return {&order_[run * arms_], arms_}; }

  PULLARM_INLINE Engine engine(std::size_t run, Purpose purpose, std::size_t arm = 0,
                               std::uint64_t index = 0) const {
    return Engine(seed_, number_of(run), purpose, arm, index);
  }

  void take_run(std::size_t place, const BasicRunGroup& donor, std::size_t from) {
    numbers_[place] = donor.numbers_[from];
    std::copy_n(&donor.order_[from * arms_], arms_, &order_[place * arms_]);
    std::copy_n(&donor.slots_[from * arms_], arms_, &slots_[place * arms_]);
  }
  void drop_last() { --runs_; }

 private:
  std::uint64_t seed_;
  std::size_t runs_, arms_;
  ArrayIn<Storage, std::uint32_t> numbers_, order_, slots_;
};

using RunGroup = BasicRunGroup<Heap>;

/// What passes between the policy and the arms in a round: a slot and a reward for each run.
template <std::size_t Runs>
struct BasicRoundPulls {
  alignas(Runs > 1 ? 64 : 8) std::uint32_t slots[Runs]{};
  alignas(Runs > 1 ? 64 : 8) double rewards[Runs]{};
};

using RoundPulls = BasicRoundPulls<most_runs_in_group>;

}  // namespace pullarm::detail
