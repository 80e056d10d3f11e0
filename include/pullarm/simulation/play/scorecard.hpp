// What a stopping rule goes by in one batch of runs: each arm's sums, of every reward and of those
// that have come. They are kept apart from the policy's, which may forget, presume or not exist.
#pragma once
#include <pullarm/simulation/play/calendar.hpp>
#include <pullarm/simulation/play/moment_table.hpp>
#include <pullarm/simulation/play/reward_queue.hpp>
#include <pullarm/simulation/play/timetable.hpp>

namespace pullarm::detail {

/// A reward comes when it is due, reported or not: to count a miss any sooner would set the arms
/// that were pulled lately at a disadvantage.
class Scorecard {
 public:
  PULLARM_NOINLINE Scorecard(std::size_t arms, double shift, const Delivery& delivery,
                             std::uint64_t horizon, std::uint64_t seed, const Bits<Batch>& runs)
      : late_(delivery.is_late()),
        in_step_(!delivery.delay.is_geometric()),
        earned_(arms, shift),
        come_(late_ ? arms : 0, shift),
        timetable_(delivery, horizon, seed, runs),
        queue_(delivery, late_ && in_step_ ? horizon : 1),
        calendar_(in_step_ ? 0 : timetable_.reach(), 0) {}

  /// Returns whether any rewards were handed over after that round.
  PULLARM_HOST_INLINE bool note(std::uint64_t t, const std::uint32_t* slots,
                                const double* rewards) {
    earned_.add({slots}, NumberOps<Batch>::load(rewards));
    return !late_ || note_late(t, slots, rewards);
  }

  bool is_late() const { return late_; }
  const MomentTable& earned() const { return earned_; }
  MomentTable& known() { return late_ ? come_ : earned_; }

  PULLARM_NOINLINE void take_lane(const LaneMove& move, const Scorecard& donor) {
    earned_.take_lane(move, donor.earned_);
    if (!late_) return;
    come_.take_lane(move, donor.come_);
    timetable_.take_lane(move, donor.timetable_);
    queue_.take_lane(move, donor.queue_);
    calendar_.take_lane(move, donor.calendar_);
  }

 private:
  struct Slip {
    Place place;
    double reward;
  };

  PULLARM_NOINLINE PULLARM_FLATTEN bool note_late(std::uint64_t t, const std::uint32_t* slots,
                                                  const double* rewards) {
    if (in_step_) {
      queue_.post(t, slots, NumberOps<Batch>::load(rewards));
    } else {
      const auto due = lanes_of(timetable_.handover_for(t));
      for (std::uint32_t lane = 0; lane < lanes<Batch>; ++lane) {
        if (due[lane] <= timetable_.last())
          calendar_.post(static_cast<std::uint64_t>(due[lane]),
                         {{slots[lane], lane}, rewards[lane]});
      }
    }
    const std::uint64_t handover = timetable_.handover_after(t);
    if (handover == 0) return false;
    if (in_step_) {
      queue_.hand_over(t, [&](std::uint64_t /*round*/, RowPerLane pulled, const Batch& reward)
                              PULLARM_INLINE_LAMBDA { come_.add(pulled, reward); });
    } else {
      calendar_.hand_over(handover, [&](const Slip& slip) { come_.add(slip.place, slip.reward); });
    }
    return true;
  }

  bool late_, in_step_;
  MomentTable earned_, come_;
  Timetable<Batch> timetable_;
  RewardQueue<Batch, Batch> queue_;
  Calendar<Slip> calendar_;
};

}  // namespace pullarm::detail
