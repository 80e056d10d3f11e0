// Cuts the runs that are left into jobs, and picks out one rank's share of them.
#pragma once
#include <pullarm/simulation/schedule/plan.hpp>

namespace pullarm::detail {

/// This rank has `own` of all the ranks' `workers`, starting from `first`.
struct WorkerShare {
  std::size_t workers, first, own;

  /// Jobs are dealt in turn. Each deal starts one further on, or a sweep that alternates cheap and
  /// costly cells would give one rank all the costly ones.
  bool takes(std::size_t job) const {
    const std::size_t worker = (job + job / workers) % workers;
    return worker >= first && worker < first + own;
  }
};

/// Few enough for their state to stay in cache.
inline std::size_t most_runs_in_job(const Plan& plan) {
  return std::clamp<std::size_t>(4096 / plan.rows, plan.width, most_runs_in_group);
}

/// `done` says which runs of each plan are finished. A job is whole batches, and each stretch of
/// runs makes a number of jobs that the workers can share evenly.
inline std::vector<Job> jobs_left(std::span<const Plan> plans,
                                  const std::vector<std::vector<bool>>& done,
                                  const WorkerShare& own_share) {
  // With many plans to share out, each can keep its jobs full.
  const std::size_t sharing = plans.size() >= 16 * own_share.workers ? 1 : own_share.workers;
  std::vector<Job> jobs;
  std::size_t dealt = 0;
  for (std::size_t plan = 0; plan < plans.size(); ++plan) {
    const std::size_t width = plans[plan].width;
    const std::size_t at_once = most_runs_in_job(plans[plan]) / width * sharing;
    const std::vector<bool>& finished = done[plan];
    for (std::size_t first = 0, end = 0; first < finished.size(); first = end + 1) {
      for (end = first; end < finished.size() && !finished[end];) ++end;
      const std::size_t batches = (end - first + width - 1) / width;
      const std::size_t parts = std::min(batches, (batches + at_once - 1) / at_once * sharing);
      const auto start = [&](std::size_t part) {
        return std::min(end, first + batches * part / parts * width);
      };
      for (std::size_t part = 0; part < parts; ++part) {
        if (own_share.takes(dealt++))
          jobs.push_back({plan, start(part), start(part + 1) - start(part)});
      }
    }
  }
  return jobs;
}

}  // namespace pullarm::detail
