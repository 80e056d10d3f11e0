// One simulation's plans, and the playing of their jobs on this process's threads or GPU.
#pragma once
#include <pullarm/engine/free_memory.hpp>
#include <pullarm/simulation/results/result.hpp>
#include <pullarm/simulation/schedule/jobs.hpp>
#include <pullarm/simulation/schedule/ranks.hpp>
#include <pullarm/simulation/schedule/threads.hpp>

namespace pullarm::detail {

/// Results do not depend on the threads, so short of memory there are fewer.
PULLARM_COLD inline std::size_t threads_for(std::span<const Plan> plans,
                                            const RunOptions& options) {
  options.check();
  std::size_t cells = 0;
  for (const Plan& plan : plans) cells += options.runs * plan.rounds.size();
  require_count("policies times runs times reported rounds", cells, 1, limits::result_cells);
  double results = 8 * static_cast<double>(cells * MetricSet(options).size());
  double job = 1;
  for (const Plan& plan : plans) {
    results += 8 * static_cast<double>(plan.arms.count);
    job = std::max(job, static_cast<double>(plan.bytes_a_run *
                                            std::min(most_runs_in_job(plan), options.runs)));
  }
  const std::size_t wanted = options.threads > 0 ? options.threads : default_threads();
  const bool alone = options.ranks != nullptr && !options.ranks->allows_threads();
  return threads_that_fit(plans[0].on_device || alone ? 1 : wanted, results, job,
                          "try fewer arms, policies, runs or reported rounds");
}

inline Result empty_result(const Plan& plan, const RunOptions& options) {
  return {options, plan.rounds, plan.arms.count, plan.seed};
}

class Workload {
 public:
  /// Throws if it is past a limit or cannot fit in memory.
  PULLARM_COLD Workload(std::span<const Plan> plans, const RunOptions& options)
      : plans_(plans),
        options_(options),
        threads_(threads_for(plans, options)),
        monitor_(options.progress) {}

  std::size_t threads() const { return threads_; }
  PULLARM_COLD std::vector<Result> empty_results() const {
    std::vector<Result> results;
    for (const Plan& plan : plans_) results.push_back(empty_result(plan, options_));
    return results;
  }
  Monitor& monitor() { return monitor_; }

  /// `finished` is called from any thread.
  PULLARM_COLD void play(std::span<const Job> jobs, const BlockSink& finished) {
    for (const Job& job : jobs)
      monitor_.expect(static_cast<double>(job.runs) *
                      static_cast<double>(plans_[job.plan].horizon()));
    if (const auto& device = plans_[0].on_device)
      return device->play_all(plans_, jobs, MetricSet(options_), monitor_, finished);
    play_on_threads(plans_, jobs, MetricSet(options_), threads_, monitor_, finished);
    monitor_.rethrow();
  }

 private:
  std::span<const Plan> plans_;
  const RunOptions& options_;
  std::size_t threads_;
  Monitor monitor_;
};

}  // namespace pullarm::detail
