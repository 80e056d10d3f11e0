// Many runs that share the round, and end at different times. Each has a seat: a lane in a player,
// and in a scorecard. When one ends the last takes its seat, so only one batch has idle lanes.
#pragma once
#include <pullarm/simulation/play/scorecard.hpp>
#include <pullarm/simulation/schedule/play_group.hpp>

namespace pullarm::detail {

class Field {
 public:
  static constexpr std::size_t width = lanes<Batch>;

  PULLARM_COLD Field(const Plan& plan, const RunGroup& all)
      : live_(all.runs()),
        squad_size_(plan.width == 1 ? 1 : most_runs_in_squad(plan)),
        log_(PullLog::most_rounds) {
    for (std::size_t first = 0; first < live_; first += squad_size_) {
      Unit& unit = units_.emplace_back();
      unit.group = std::make_unique<RunGroup>(plan.seed, all.first_run() + first,
                                              std::min(squad_size_, live_ - first), all.arms());
      unit.squad.reset(plan.new_squad(plan, *unit.group));
    }
    for (std::size_t first = 0; first < live_; first += width) {
      // Under a budget every reward is waited for.
      cards_.emplace_back(all.arms(), plan.arms.shift,
                          plan.stop.goal.budget > 0 ? Delivery{} : plan.delivery, plan.horizon(),
                          plan.seed, NumberOps<Batch>::generate_bits([&](std::size_t lane) {
                            return all.first_run() + first + lane;
                          }));
    }
  }

  std::size_t live() const { return live_; }

  /// Plays those rounds, a few squads at a time. After each few it calls judge(first seat, its
  /// scorecard, log, column) for each of their batches, whose pulls start in that column.
  template <class Judge>
  void play(const Reporting& reporting, std::uint64_t first, std::uint64_t last, Judge judge) {
    const std::size_t together = std::max(squad_size_, width);
    for (std::size_t start = 0; start < live_; start += together) {
      const std::size_t end = std::min(start + together, live_);
      for (std::size_t seat = start; seat < end; seat += squad_size_) {
        const Unit& unit = unit_of(seat);
        Recorder<Heap> recorder(*unit.group, reporting,
                                {nullptr, nullptr, nullptr, {log_.data(), seat - start}});
        unit.squad->play(recorder, first, last);
      }
      for (std::size_t seat = start; seat < end; seat += width)
        judge(seat, cards_[seat / width], log_.data(), seat - start);
    }
  }

  std::size_t run_in(std::size_t seat) const {
    return unit_of(seat).group->number_of(seat % squad_size_);
  }
  std::size_t arm_in(std::size_t seat, std::size_t slot) const {
    return unit_of(seat).group->arm_in(seat % squad_size_, slot);
  }
  double mean_in(std::size_t seat, std::size_t slot) const {
    return unit_of(seat).squad->mean(seat % squad_size_, arm_in(seat, slot));
  }

  bool met_nan(std::size_t seat, std::uint64_t t) const { return unit_of(seat).squad->met_nan(t); }

  PULLARM_NOINLINE void vacate(std::size_t seat) {
    const std::size_t last = --live_;
    Unit& own = units_[seat / squad_size_];
    Unit& donor = units_.back();
    if (seat != last) {
      cards_[seat / width].take_lane({width, seat % width, last % width}, cards_.back());
      if (squad_size_ == 1) {
        std::swap(own, donor);
      } else {
        own.squad->take_run(seat % squad_size_, *donor.squad, last % squad_size_);
        own.group->take_run(seat % squad_size_, *donor.group, last % squad_size_);
      }
    }
    donor.group->drop_last();
    if (last % squad_size_ == 0) units_.pop_back();
    if (last % width == 0) cards_.pop_back();
  }

 private:
  struct Unit {
    std::unique_ptr<RunGroup> group;
    std::unique_ptr<Squad> squad;
  };

  const Unit& unit_of(std::size_t seat) const { return units_[seat / squad_size_]; }

  std::size_t live_, squad_size_;
  std::vector<Unit> units_;
  std::vector<Scorecard> cards_;
  HeapArray<RoundPulls> log_;
};

}  // namespace pullarm::detail
