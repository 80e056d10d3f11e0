// Plays jobs on this machine's threads.
#pragma once
#include <sched.h>

#include <chrono>
#include <pullarm/simulation/schedule/play_group.hpp>
#include <thread>

namespace pullarm::detail {

/// The cores that this process may use, which mpirun, Slurm or taskset may have narrowed.
inline std::size_t default_threads() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return static_cast<std::size_t>(CPU_COUNT(&allowed));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

/// Calls work(), which must not throw, on this thread and on as many more as the system will start.
template <class Work>
void on_threads(std::size_t threads, const Work& work) {
  const std::unique_ptr<std::thread[]> helpers(new std::thread[threads - 1]);
  std::size_t started = 0;
  try {
    for (; started + 1 < threads; ++started) helpers[started] = std::thread(work);
  } catch (const std::exception&) {  // Results do not depend on how many there are.
  }
  work();
  while (started > 0) helpers[--started].join();
}

/// An exception on any thread stops the rest, and is left in the monitor.
inline void play_on_threads(std::span<const Plan> plans, std::span<const Job> jobs,
                            MetricSet metrics, std::size_t threads, Monitor& monitor,
                            const BlockSink& finished) {
  using Time = std::chrono::steady_clock;
  std::atomic<std::size_t> next = 0;
  const auto work = [&]() PULLARM_COLD {
    for (std::size_t job = next++; job < jobs.size() && !monitor.failed();) {
      const Plan& plan = plans[jobs[job].plan];
      const Reporting reporting = plan.reporting(metrics);
      Block block{.plan = jobs[job].plan,
                  .pulls = std::vector<std::uint64_t>(plan.arms.count),
                  .revision = plan.revision};
      // A block has a count for every arm, so quick jobs share one to keep checkpoints small.
      const auto due = Time::now() + std::chrono::microseconds(50 * plan.arms.count);
      do {
        const auto [index, first, runs] = jobs[job];
        const RunGroup group(plan.seed, first, runs, plan.arms.count);
        Recorder<Heap> recorder(
            group, reporting,
            {block.add_runs(first, runs, reporting.figures_a_run()), block.pulls.data()});
        play_group({plan, group, recorder, monitor});
        if (monitor.failed()) return;
        job = next++;
      } while (job < jobs.size() && jobs[job].plan == block.plan && Time::now() < due);
      finished(block);
    }
  };
  on_threads(std::clamp<std::size_t>(jobs.size(), 1, threads), [&] {
    try {
      work();
    } catch (...) {
      monitor.fail(std::current_exception());
    }
  });
}

}  // namespace pullarm::detail
