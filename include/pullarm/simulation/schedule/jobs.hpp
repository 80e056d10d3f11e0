// Cuts runs into jobs, and picks out one rank's share of them.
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

/// Where runs end at different times, the more there are the smaller the share of idle lanes.
inline std::size_t most_runs_in_job(const Plan& plan) {
  const bool ends_vary = plan.stop.rule && plan.stop.goal.budget == 0 && plan.width > 1;
  const std::size_t squad = most_runs_in_squad(plan);
  return ends_vary ? std::clamp<std::size_t>(16'384 / plan.rows, squad, 512) : squad;
}

class JobCutter {
 public:
  JobCutter(std::span<const Plan> plans, const WorkerShare& share)
      : plans_(plans),
        share_(share),
        // With many plans to share out, each can keep its jobs full.
        sharing_(plans.size() >= 16 * share.workers ? 1 : share.workers) {}

  /// Cuts a stretch of runs into jobs of whole batches, as many as the workers can share evenly.
  PULLARM_COLD void cut(std::size_t plan, std::size_t first, std::size_t end) {
    const std::size_t width = plans_[plan].width;
    const std::size_t at_once = most_runs_in_job(plans_[plan]) / width * sharing_;
    const std::size_t batches = (end - first + width - 1) / width;
    const std::size_t parts = std::min(batches, (batches + at_once - 1) / at_once * sharing_);
    const auto start = [&](std::size_t part) {
      return std::min(end, first + batches * part / parts * width);
    };
    for (std::size_t part = 0; part < parts; ++part) {
      if (!share_.takes(dealt_++)) continue;
      own_.resize(own_.size() + 1);
      own_[own_.size() - 1] = {plan, start(part), start(part + 1) - start(part)};
    }
  }

  std::span<const Job> own() const { return {own_.data(), own_.size()}; }

 private:
  std::span<const Plan> plans_;
  WorkerShare share_;
  std::size_t sharing_, dealt_ = 0;
  HeapArray<Job> own_;
};

}  // namespace pullarm::detail
