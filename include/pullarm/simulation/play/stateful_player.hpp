// A rule with its own select() and update(), playing one run. It hears of each reward when that
// comes, and what it makes of the wait is its own affair.
#pragma once
#include <pullarm/simulation/play/calendar.hpp>
#include <pullarm/simulation/play/recorder.hpp>
#include <pullarm/simulation/play/timetable.hpp>

namespace pullarm::detail {

template <StatefulRule Rule>
class StatefulPlayer {
 public:
  using Now = std::uint64_t;
  using Lanes = double;
  static constexpr std::size_t width = 1;
  static constexpr bool may_wait = true, prepares = false;

  StatefulPlayer(const Rule& rule, const RunGroup& group, std::size_t run, double /*shift*/,
                 std::uint64_t horizon, const Delivery& delivery, double /*top*/)
      : rule_(rule),
        group_(group),
        run_(run),
        late_(delivery.is_late()),
        timetable_(delivery, horizon, group.seed(), group.number_of(run)),
        calendar_(timetable_.reach(), 0) {}

  static Now clock(std::uint64_t t) { return t; }

  void select(std::uint64_t t, std::uint32_t* slot) {
    Engine engine = group_.engine(run_, Purpose::choice, 0, t);
    const std::size_t arm = selection_of(rule_, t, engine, group_.order(run_));
    require_count("the arm that select() returns", arm, 0, group_.arms() - 1);
    *slot = static_cast<std::uint32_t>(group_.slot_of(run_, arm));
  }

  void update(std::uint64_t t, const std::uint32_t* slot, const double* reward) {
    const Pull pull{group_.arm_in(run_, *slot), *reward};
    const auto tell = [this](const Pull& come) { rule_.update(come.arm, come.reward); };
    if (!late_) return tell(pull);
    const double due = timetable_.handover_for(t);
    if (due <= timetable_.last()) calendar_.post(static_cast<std::uint64_t>(due), pull);
    if (const std::uint64_t handover = timetable_.handover_after(t))
      calendar_.hand_over(handover, tell);
  }

  static bool met_nan(std::uint64_t /*horizon*/) { return false; }

 private:
  Rule rule_;
  const RunGroup& group_;
  std::size_t run_;
  bool late_;
  Timetable<double> timetable_;
  Calendar<Pull> calendar_;
};

}  // namespace pullarm::detail
