// Rewards on their way where the delay is fixed, so that a whole batch of runs gets a round's
// rewards together, and in order.
#pragma once
#include <pullarm/engine/record_table.hpp>
#include <pullarm/simulation/results/delivery.hpp>

namespace pullarm::detail {

/// A Record is what is kept of a round besides its slots.
template <class Record, Number Real>
class RewardQueue {
 public:
  PULLARM_NOINLINE RewardQueue(const Delivery& delivery, std::uint64_t horizon)
      : delay_(static_cast<std::uint64_t>(delivery.delay.mean())),
        size_(delivery.in_flight(horizon)),
        last_handover_((horizon - 1) / delivery.batch * delivery.batch),
        records_({}, size_),
        slots_(size_ * lanes<Real>) {}

  PULLARM_HOST_INLINE void post(std::uint64_t t, const std::uint32_t* slots, const Record& record) {
    if (t + delay_ > last_handover_) return;
    memcpy(&slots_[back_ * lanes<Real>], slots, sizeof *slots * lanes<Real>);
    records_.store(Row{back_}, record);
    if (++back_ == size_) back_ = 0;
  }

  /// Calls read(round, slots, record) for each round that is due after round t.
  template <class Read>
  PULLARM_HOST_INLINE void hand_over(std::uint64_t t, Read read) {
    while (handed_ + delay_ < t) {
      read(++handed_, RowPerLane{&slots_[front_ * lanes<Real>]}, records_.load(Row{front_}));
      if (++front_ == size_) front_ = 0;
    }
  }

  PULLARM_NOINLINE void take_lane(const LaneMove& move, const RewardQueue& donor) {
    records_.take_lane(move, donor.records_);
    move(slots_.data(), donor.slots_.data(), slots_.size());
  }

 private:
  std::uint64_t delay_, size_, last_handover_, handed_ = 0;
  std::size_t front_ = 0, back_ = 0;
  RecordTable<Record, Real> records_;
  HeapArray<std::uint32_t> slots_;
};

}  // namespace pullarm::detail
