// What one GPU thread does: it plays one run, with the CPU's own player and loop. Nothing here
// needs CUDA, so the tests also run it on the host.
#pragma once
#include <pullarm/simulation/play/round_loop.hpp>
#include <pullarm/simulation/play/rule_player.hpp>
#include <pullarm/simulation/worlds/stationary_draws.hpp>

namespace pullarm::detail {

/// A set of stationary arms in a device's memory.
struct DeviceArms {
  const void* samplers;
  const double* means;
  double best_mean;
};

/// A kernel cannot throw, so each run leaves this for the host.
struct Fault {
  enum class Kind : std::uint8_t { none, nan_score, reward_outside_range };
  Kind kind;
  std::size_t arm;
  double reward;
};

/// One warp's runs.
struct DeviceJob {
  const void* rule;
  std::size_t first_run, runs;
  const DeviceArms* arms;  ///< One for each run if they are redrawn, and otherwise one.
  double* figures;
  std::uint64_t* pulls;
  Fault* faults;
};

/// What a kernel needs to know of the arms, besides their samplers.
struct DeviceProblem {
  std::size_t arms;
  double shift;
  double low, high;
  bool redrawn;
};

/// What all the jobs of one kernel launch share.
struct DeviceLaunch {
  std::uint64_t seed, horizon;
  DeviceProblem problem;
  Reporting reporting;
  const DeviceJob* jobs = nullptr;
  std::size_t job_count = 0;
  std::size_t bytes_a_warp = 0;                               ///< In the main memory.
  std::size_t chip_bytes_a_warp = 0, spilt_bytes_a_warp = 0;  ///< Scanned tables take one of these.
  std::byte* state = nullptr;
  std::uint64_t* played = nullptr;  ///< Rounds, over all runs. The host may set it to `stop`.

  static constexpr std::uint64_t stop = std::uint64_t{1} << 63;
};

/// The arms' side of one run. It draws a reward at a time, since threads pull different arms.
template <class Sampler, class Storage>
class DeviceWorld {
 public:
  PULLARM_INLINE DeviceWorld(const DeviceProblem& problem, const DeviceArms& arms,
                             const BasicRunGroup<Storage>& group, const Storage& storage)
      : problem_(problem),
        arms_(arms),
        group_(group),
        pulls_(zeros<std::uint64_t>(storage, problem.arms)) {}

  PULLARM_INLINE void pull(std::uint64_t /*t*/, BasicRoundPulls<1>& round) {
    const std::size_t arm = group_.arm_in(0, *round.slots);
    double reward = static_cast<const Sampler*>(arms_.samplers)[arm](
        reward_uniform(group_.seed(), group_.first_run(), arm, pulls_[*round.slots]++));
    if (!(reward >= problem_.low && reward <= problem_.high)) {
      fault_ = {Fault::Kind::reward_outside_range, arm, reward};
      reward = problem_.shift;
    }
    shortfall_ += arms_.best_mean - reward;
    *round.rewards = reward;
  }

  PULLARM_INLINE std::uint64_t pulls(std::size_t /*run*/, std::size_t slot) const {
    return pulls_[slot];
  }
  PULLARM_INLINE RunTotals totals(std::size_t /*run*/) const {
    return stationary_totals(
        problem_.arms, [&](std::size_t arm) { return pulls_[group_.slot_of(0, arm)]; },
        [&](std::size_t arm) { return arms_.means[arm]; }, arms_.best_mean, shortfall_);
  }
  PULLARM_INLINE const Fault& fault() const { return fault_; }

 private:
  DeviceProblem problem_;
  DeviceArms arms_;
  const BasicRunGroup<Storage>& group_;
  ArrayIn<Storage, std::uint64_t> pulls_;
  double shortfall_ = 0;
  Fault fault_{};
};

/// Makes one run's state, and calls use(player, world, recorder). As members of one struct they
/// would point into it, and a kernel could then keep none of them in registers.
template <class Sampler, class Rule, class Storage, class Use>
PULLARM_INLINE void with_device_run(const Rule& rule, const DeviceLaunch& launch, std::size_t run,
                                    const DeviceArms& arms, const GroupOutput& to,
                                    const Storage& storage, Use use) {
  const BasicRunGroup<Storage> group(launch.seed, run, 1, launch.problem.arms, storage);
  RulePlayer<Rule, RunsInLanes<double, Storage>> player(rule, group, 0, launch.problem.shift,
                                                        launch.horizon, storage);
  DeviceWorld<Sampler, Storage> world(launch.problem, arms, group, storage);
  Recorder<Storage> recorder(group, launch.reporting, to, storage);
  use(player, world, recorder);
}

/// Tells the host of its progress after each stretch, and hears whether to stop.
template <class Warp>
struct WarpPace {
  std::uint64_t* total;
  std::size_t runs, lane;

  static PULLARM_INLINE std::uint64_t stretch() { return std::uint64_t{1} << 15; }
  PULLARM_INLINE bool played(std::uint64_t rounds) const {
    return Warp::add_once(*total, rounds * runs, lane) < DeviceLaunch::stop;
  }
};

/// Lanes past the job's end repeat its last run and report nothing, so the whole warp stays in
/// step. `Warp::Add` adds to a total that other threads add to, and `Warp::add_once` does so for a
/// whole warp and gives what was there before.
template <class Rule, class Sampler, class Warp>
PULLARM_INLINE void play_device_run(const DeviceLaunch& launch, const DeviceJob& job,
                                    std::size_t lane, std::byte* memory, std::byte* chip) {
  const bool reports = lane < job.runs;
  const std::size_t own = reports ? lane : job.runs - 1;
  double* const figures = job.figures + own * launch.reporting.figures_a_run();
  const auto play = [&](auto& player, auto& world, auto& recorder) {
    typename Warp::template Clock<RoundClock<ClockOf<Rule>>> clock;
    BasicRoundPulls<1> round;
    WarpPace<Warp> pace{launch.played, job.runs, lane};
    const auto stretch = [&](std::uint64_t first, std::uint64_t last) {
      play_rounds(&player, 1, world, recorder, round, clock, first, last);
    };
    if (!play_to_horizon(stretch, world, recorder, pace) || !reports) return;
    recorder.add_pulls(world, typename Warp::Add{});
    job.faults[lane] = world.fault();
    if (world.fault().kind == Fault::Kind::none && player.met_nan(launch.horizon))
      job.faults[lane].kind = Fault::Kind::nan_score;
  };
  // Scanned tables that do not fit on the chip come first in the main memory.
  std::byte* scanned = launch.chip_bytes_a_warp > 0 ? chip : memory;
  std::byte* rest = memory + launch.spilt_bytes_a_warp;
  const Arena arena{&rest, &scanned, lane};
  with_device_run<Sampler>(*static_cast<const Rule*>(job.rule), launch, job.first_run + own,
                           job.arms[launch.problem.redrawn ? own : 0],
                           {reports ? figures : nullptr, job.pulls}, arena, play);
}

}  // namespace pullarm::detail
