// Plays a group of runs on one thread.
#pragma once
#include <pullarm/simulation/schedule/plan.hpp>

namespace pullarm::detail {

/// What a thread has to play, and whom it tells.
struct Assignment {
  const Plan& plan;
  const RunGroup& group;
  Recorder<Heap>& recorder;
  Monitor& monitor;
};

/// Stops now and then to show progress, and to hear of another thread's error.
struct ThreadPace {
  const RunGroup& group;
  Monitor& monitor;

  std::uint64_t stretch() const { return 1 + (std::uint64_t{1} << 20) / group.arms(); }
  bool played(std::uint64_t rounds) const {
    return monitor.advance(static_cast<double>(rounds * group.runs()));
  }
};

/// To the recorder's last round.
inline void play_in_step([[maybe_unused]] const Assignment& work) {
// nvcc's pass for the device would find the recorder, which kernels share, calling a squad.
#ifndef __CUDA_ARCH__
  const std::unique_ptr<Squad> squad(work.plan.new_squad(work.plan, work.group));
  ThreadPace pace{work.group, work.monitor};
  const auto play = [&](std::uint64_t first, std::uint64_t last) {
    squad->play(work.recorder, first, last);
  };
  if (!play_to_horizon(play, *squad, work.recorder, pace)) return;
  if (squad->met_nan(work.recorder.reporting().horizon())) refuse_nan_score();
  work.recorder.add_pulls(*squad,
                          [](std::uint64_t& total, std::uint64_t count) { total += count; });
#endif
}

inline void play_group(const Assignment& work) {
  (work.plan.stop.rule ? work.plan.stop.play : play_in_step)(work);
}

}  // namespace pullarm::detail
