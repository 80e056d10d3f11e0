// Defines what run_plans.hpp declares.
#pragma once
#include <pullarm/simulation/schedule/journal.hpp>
#include <pullarm/simulation/schedule/run_plans.hpp>
#include <pullarm/simulation/schedule/workload.hpp>

namespace pullarm {

template <class>
void check_plans(std::span<const Plan> plans, const RunOptions& options) {
  detail::threads_for(plans, options);
}

template <class>
std::vector<Result> run_plans(std::span<const Plan> plans, const RunOptions& options) {
  if (options.ranks != nullptr) return options.ranks->run(plans, options);
  if (options.checkpoint != nullptr) return options.checkpoint->run(plans, options);
  detail::Workload work(plans, options);
  std::vector<Result> results = work.empty_results();
  detail::JobCutter jobs(plans, {work.threads(), 0, work.threads()});
  for (std::size_t plan = 0; plan < plans.size(); ++plan) jobs.cut(plan, 0, options.runs);
  std::mutex lock;
  work.play(jobs.own(), [&](const Block& block) {
    const std::lock_guard guard(lock);
    results[block.plan].add(block);
  });
  return results;
}

template <class>
std::vector<Pull> trace_plan(const Plan& plan, const RunOptions& options, std::size_t run) {
  require_count("run", run, 0, limits::runs - 1);
  const auto horizon = static_cast<double>(options.horizon);
  detail::threads_that_fit(1, horizon * sizeof(Pull), static_cast<double>(plan.bytes_a_run),
                           "trace a shorter horizon");
  std::vector<Pull> pulls(options.horizon);
  std::vector<std::uint64_t> totals(plan.arms.count);
  const detail::RunGroup group(plan.seed, run, 1, plan.arms.count);
  detail::Recorder<detail::Heap> recorder(group,
                                          {&options.horizon, 1, detail::MetricSet(RunOptions{})},
                                          {nullptr, totals.data(), pulls.data()});
  detail::Monitor monitor(options.progress);
  monitor.expect(horizon);
  plan.play(plan, group, recorder, monitor);
  return pulls;
}

}  // namespace pullarm
