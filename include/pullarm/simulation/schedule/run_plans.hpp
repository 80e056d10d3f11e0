// Carries out a list of plans. Threads, a GPU, other ranks and a checkpoint only supply blocks of
// runs, so none of them shows in the results.
#pragma once
#include <pullarm/simulation/schedule/collection.hpp>
#include <pullarm/simulation/schedule/free_memory.hpp>
#include <pullarm/simulation/schedule/jobs.hpp>
#include <pullarm/simulation/schedule/ranks.hpp>
#include <pullarm/simulation/schedule/threads.hpp>
#include <pullarm/simulation/schedule/work_description.hpp>

namespace pullarm {
namespace detail {

/// Results do not depend on the threads, so short of memory there are fewer.
inline std::size_t threads_for(std::span<const Plan> plans, const RunOptions& options,
                               std::size_t reported_rounds) {
  const std::size_t cells = plans.size() * options.runs * reported_rounds;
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

inline WorkerShare share_of(Ranks* ranks, std::size_t threads) {
  if (ranks == nullptr) return {threads, 0, threads};
  WorkerShare own_share{0, 0, threads};
  const std::vector<std::string> all = ranks->gather(std::to_string(threads));
  for (std::size_t rank = 0; rank < all.size(); ++rank) {
    if (rank == ranks->rank()) own_share.first = own_share.workers;
    own_share.workers += std::stoul(all[rank]);
  }
  return own_share;
}

inline std::vector<Result> collect(std::span<const Plan> plans, const RunOptions& options) {
  Ranks* const ranks = options.ranks;
  Journal* const journal = is_first(ranks) ? options.checkpoint : nullptr;
  const std::vector<std::uint64_t> rounds = options.reported_rounds();
  const Reporting reporting{rounds.data(), rounds.size(), MetricSet(options)};
  const std::size_t threads = threads_for(plans, options, rounds.size());
  const std::string description =
      ranks != nullptr || journal != nullptr ? describe_work(plans, options, reporting) : "";
  if (ranks != nullptr) ranks->require_same(description + describe_build(plans));
  const WorkerShare own_share = share_of(ranks, threads);
  Collection collection(plans, options, rounds);
  Monitor monitor(options.progress);
  const auto share = [&](const std::function<void(const BlockSink&)>& work, const BlockSink& keep) {
    if (ranks == nullptr) return work(keep);
    ranks->share(work, keep, [&](const std::exception_ptr& error) { monitor.fail(error); });
  };

  const auto restore = [&](const BlockSink& sink) {
    if (journal != nullptr)
      journal->begin(description + describe_fingerprints(plans, options.horizon), sink);
  };
  share(restore, [&](const Block& block) { collection.add(block); });
  for (const std::string& note : collection.settle_revisions()) {
    if (journal != nullptr) journal->note(note);
  }

  const std::vector<Job> jobs = jobs_left(plans, collection.done(), own_share);
  for (const Job& job : jobs)
    monitor.expect(static_cast<double>(job.runs) * static_cast<double>(options.horizon));
  const auto play = [&](const BlockSink& finished) {
    if (const auto& device = plans[0].on_device)
      return device->play_all(plans, jobs, reporting, options.seed, monitor, finished);
    play_on_threads(plans, jobs, reporting, options.seed, threads, monitor, finished);
    monitor.rethrow();
  };
  std::mutex lock;
  share(play, [&](const Block& block) {
    const std::lock_guard guard(lock);
    collection.add(block);
    if (journal != nullptr) journal->add(block);
  });
  if (journal != nullptr) journal->end();
  return std::move(collection).results();
}

}  // namespace detail

/// One result for each plan, on every rank. The plans share their back end.
/// An exception on any thread or rank stops the rest and reaches the caller.
inline std::vector<Result> run_plans(std::span<const Plan> plans, const RunOptions& options) {
  return together(options.ranks, [&] { return detail::collect(plans, options); });
}

/// Every pull of one run, exactly as run_plans plays it.
inline std::vector<Pull> trace_plan(const Plan& plan, const RunOptions& options, std::size_t run) {
  require_count("run", run, 0, limits::runs - 1);
  const auto horizon = static_cast<double>(options.horizon);
  detail::threads_that_fit(1, horizon * sizeof(Pull), static_cast<double>(plan.bytes_a_run),
                           "trace a shorter horizon");
  std::vector<Pull> pulls(options.horizon);
  std::vector<std::uint64_t> totals(plan.arms.count);
  const detail::RunGroup group(options.seed, run, 1, plan.arms.count);
  detail::Recorder<detail::Heap> recorder(group,
                                          {&options.horizon, 1, detail::MetricSet(RunOptions{})},
                                          {nullptr, totals.data(), pulls.data()});
  detail::Monitor monitor(options.progress);
  monitor.expect(horizon);
  plan.play(plan, group, recorder, monitor);
  return pulls;
}

}  // namespace pullarm
