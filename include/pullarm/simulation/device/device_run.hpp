// What one GPU thread does: it plays one run, with the CPU's own player. Nothing here needs CUDA,
// so the tests also run it on the host.
#pragma once
#include <pullarm/simulation/play/lane_player.hpp>
#include <pullarm/simulation/worlds/run_totals.hpp>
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

/// What all the jobs of one kernel launch share.
struct DeviceLaunch {
  std::uint64_t seed, horizon;
  std::size_t arms, columns, metrics;
  double shift, low, high;
  bool redrawn;
  const std::uint64_t* rounds = nullptr;
  const DeviceJob* jobs = nullptr;
  std::size_t job_count = 0, bytes_a_warp = 0;
  std::byte* state = nullptr;  ///< Null if each warp's state is in the chip's shared memory.
};

template <class Rule, class Storage>
struct DeviceRun {
  BasicRunGroup<Storage> group;
  LanePlayer<Rule, double, Storage> player;
  ArrayIn<Storage, std::uint64_t> pulls;
  SampleRegret<Storage> sample_regret;

  PULLARM_INLINE DeviceRun(const Rule& rule, const DeviceLaunch& launch, std::size_t run,
                           const Storage& storage)
      : group(launch.seed, run, 1, launch.arms, storage),
        player(rule, group, 0, launch.shift, launch.horizon, storage),
        pulls(zeros<std::uint64_t>(storage, launch.arms)),
        sample_regret(storage, launch.metrics > 3 ? launch.arms : 0) {}
};

/// Lanes past the job's end repeat its last run and report nothing, so the whole warp stays in
/// step. `Warp::Clock` gives each round's tick, and `Warp::add` adds to a total that others add to.
template <class Rule, class Sampler, class Warp>
PULLARM_INLINE void play_device_run(const DeviceLaunch& launch, const DeviceJob& job,
                                    std::size_t lane, std::byte* memory) {
  const bool reports = lane < job.runs;
  const std::size_t own = reports ? lane : job.runs - 1;
  const DeviceArms arms = job.arms[launch.redrawn ? own : 0];
  DeviceRun<Rule, Arena> run(*static_cast<const Rule*>(job.rule), launch, job.first_run + own,
                             {&memory, lane});
  typename Warp::template Clock<typename decltype(run.player)::Tick> clock;
  Fault fault{};
  double shortfall = 0;
  std::uint64_t t = 0;
  for (std::size_t column = 0; column < launch.columns; ++column) {
    for (const std::uint64_t last = launch.rounds[column]; t < last;) {
      const auto tick = clock.tick(++t, run.player);
      std::uint32_t slot = 0;
      run.player.select(tick, &slot);
      const std::size_t arm = run.group.arm_in(0, slot);
      double reward = static_cast<const Sampler*>(arms.samplers)[arm](
          reward_uniform(launch.seed, job.first_run + own, arm, run.pulls[slot]++));
      if (!(reward >= launch.low && reward <= launch.high)) {
        fault = {Fault::Kind::reward_outside_range, arm, reward};
        reward = launch.shift;
      }
      shortfall += arms.best_mean - reward;
      run.player.update(tick, &slot, &reward);
      if (launch.metrics > 3) run.sample_regret.add(slot, reward);
    }
    if (!reports) continue;
    RunTotals so_far{0, shortfall};
    for (std::size_t arm = 0; arm < launch.arms; ++arm) {
      so_far.count(static_cast<double>(run.pulls[run.group.slot_of(0, arm)]), arms.means[arm],
                   arms.best_mean);
    }
    so_far.write(t, run.sample_regret.total(), launch.metrics,
                 job.figures + (lane * launch.columns + column) * launch.metrics);
  }
  if (!reports) return;
  for (std::size_t arm = 0; arm < launch.arms; ++arm)
    Warp::add(job.pulls + arm, run.pulls[run.group.slot_of(0, arm)]);
  if (fault.kind == Fault::Kind::none && run.player.met_nan(t, 1))
    fault.kind = Fault::Kind::nan_score;
  job.faults[lane] = fault;
}

}  // namespace pullarm::detail
