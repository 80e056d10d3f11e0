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
  std::vector<std::uint64_t> totals(plan.arms.count);
  const detail::RunGroup group(plan.seed, run, 1, plan.arms.count);
  std::uint64_t rounds = plan.horizon();
  if (plan.stop.rule) {
    const detail::MetricSet metrics(options);
    std::vector<double> figures(metrics.size());
    detail::Recorder<detail::Heap> recorder(group, plan.reporting(metrics),
                                            {figures.data(), totals.data()});
    detail::Monitor unheard({});
    detail::play_group({plan, group, recorder, unheard});
    rounds = static_cast<std::uint64_t>(figures[metrics.position(Metric::samples)]);
  }
  detail::threads_that_fit(1, static_cast<double>(rounds) * sizeof(Pull),
                           static_cast<double>(plan.bytes_a_run), "trace a shorter horizon");
  std::vector<Pull> pulls(rounds);
  detail::Recorder<detail::Heap> recorder(group, {&rounds, 1, detail::MetricSet(RunOptions{})},
                                          {nullptr, totals.data(), pulls.data()});
  detail::Monitor monitor(options.progress);
  monitor.expect(static_cast<double>(rounds));
  detail::play_in_step({plan, group, recorder, monitor});
  return pulls;
}

}  // namespace pullarm
