// Plays jobs on this machine's threads.
#pragma once
#include <chrono>
#include <future>
#include <pullarm/simulation/schedule/plan.hpp>
#include <thread>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace pullarm::detail {

// OpenMP needs a compiler flag, which pullarm does not impose. Threads are the default regardless.
#ifdef _OPENMP
inline std::size_t default_threads() { return static_cast<std::size_t>(omp_get_max_threads()); }

inline void on_threads(std::size_t threads, const std::function<void()>& work) {
#pragma omp parallel num_threads(static_cast <int>(threads))
  work();
}
#else
inline std::size_t default_threads() { return std::max(1U, std::thread::hardware_concurrency()); }

inline void on_threads(std::size_t threads, const std::function<void()>& work) {
  // These futures wait for their threads when they are destroyed. libc++ has had std::jthread only
  // since version 20.
  std::vector<std::future<void> > helpers;
  while (helpers.size() + 1 < threads) helpers.push_back(std::async(std::launch::async, work));
  work();
}
#endif

/// An exception on any thread stops the rest, and is left in the monitor.
inline void play_on_threads(std::span<const Plan> plans, std::span<const Job> jobs,
                            const RunOptions& options, std::size_t threads, Monitor& monitor,
                            const BlockSink& finished) {
  using Time = std::chrono::steady_clock;
  const std::vector<std::uint64_t> rounds = options.reported_rounds();
  const std::size_t metrics = metric_count(options);
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t job = next++; job < jobs.size() && !monitor.failed();) {
      const Plan& plan = plans[jobs[job].plan];
      Block block{.plan = jobs[job].plan, .pulls = std::vector<std::uint64_t>(plan.arms)};
      // A block has a count for every arm, so quick jobs share one to keep checkpoints small.
      const auto due = Time::now() + std::chrono::microseconds(50 * plan.arms);
      do {
        const auto [index, first, runs] = jobs[job];
        double* const figures = block.add_runs(first, runs, rounds.size() * metrics);
        plan.play({options.seed, first, runs, plan.arms},
                  {rounds, metrics, figures, block.pulls.data()}, monitor);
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
