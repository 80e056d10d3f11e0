// Carries out a list of plans. Threads, a GPU, other ranks and a checkpoint only supply blocks of
// runs, so none of them shows in the results.
#pragma once
#include <pullarm/simulation/schedule/collection.hpp>
#include <pullarm/simulation/schedule/free_memory.hpp>
#include <pullarm/simulation/schedule/jobs.hpp>
#include <pullarm/simulation/schedule/journal.hpp>
#include <pullarm/simulation/schedule/ranks.hpp>
#include <pullarm/simulation/schedule/threads.hpp>

namespace pullarm {
namespace detail {

/// What must agree between ranks, and with a checkpoint. Checkpoints store this text.
inline std::string describe_work(std::span<const Plan> plans, const RunOptions& options) {
  std::string text;
  const auto line = [&](const char* name, std::uint64_t value) {
    text.append(name).append(" ").append(std::to_string(value)).append("\n");
  };
  line("horizon", options.horizon);
  line("runs", options.runs);
  line("seed", options.seed);
  line("metrics", metric_count(options));
  line("arms", plans[0].arms);
  text.append(plans[0].on_device ? "device cuda\n" : "device cpu\n");
  for (const std::uint64_t round : options.reported_rounds()) line("reported round", round);
  for (const Plan& plan : plans) text.append("policy ").append(plan.label).append("\n");
  return text;
}

inline std::string describe_fingerprints(std::span<const Plan> plans) {
  std::string text(Journal::fingerprints_heading);
  if (plans[0].identity.arms) text.append(plans[0].identity.arms()).append("\n");
  for (const Plan& plan : plans) text.append(plan.identity.policy).append("\n");
  return text;
}

/// Ranks of different builds would play other rules, or cut the runs into different jobs.
inline std::string describe_build(std::span<const Plan> plans) {
  std::string text;
  for (const Plan& plan : plans)
    text.append(std::to_string(plan.identity.revision))
        .append(" ")
        .append(std::to_string(plan.width))
        .append(" ")
        .append(std::to_string(plan.rows))
        .append("\n");
  return text;
}

/// Results do not depend on the threads, so short of memory there are fewer.
inline std::size_t threads_for(std::span<const Plan> plans, const RunOptions& options) {
  const std::size_t cells = plans.size() * options.runs * options.reported_rounds().size();
  require_count("policies times runs times reported rounds", cells, 1, limits::result_cells);
  double results = 8 * static_cast<double>(cells * metric_count(options));
  double job = 1;
  for (const Plan& plan : plans) {
    results += 8 * static_cast<double>(plan.arms);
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
  Journal* const journal = ranks == nullptr || ranks->first() ? options.checkpoint : nullptr;
  const std::size_t threads = threads_for(plans, options);
  if (ranks != nullptr) ranks->require_same(describe_work(plans, options) + describe_build(plans));
  const WorkerShare own_share = share_of(ranks, threads);
  Collection collection(plans, options);
  Monitor monitor(options.progress);
  const auto share = [&](const std::function<void(const BlockSink&)>& work, const BlockSink& keep) {
    if (ranks == nullptr) return work(keep);
    ranks->share(work, keep, [&](const std::exception_ptr& error) { monitor.fail(error); });
  };

  const auto restore = [&](const BlockSink& sink) {
    if (journal != nullptr)
      journal->begin(describe_work(plans, options) + describe_fingerprints(plans), sink);
  };
  share(restore, [&](const Block& block) { collection.add(block); });
  for (const std::string& note : collection.settle_revisions()) {
    if (journal != nullptr) journal->note(note);
  }

  const std::vector<Job> jobs = jobs_left(plans, collection.done(), own_share);
  for (const Job& job : jobs)
    monitor.expect(static_cast<double>(job.runs) * static_cast<double>(options.horizon));
  const auto play = [&](const BlockSink& finished) {
    const BlockSink sink = [&](Block block) {
      block.revision = plans[block.plan].identity.revision;
      finished(block);
    };
    if (plans[0].on_device) return plans[0].play_on_device(plans, jobs, options, monitor, sink);
    play_on_threads(plans, jobs, options, threads, monitor, sink);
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

/// One result for each plan, on every rank. The plans share their arms and their back end.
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
  std::vector<Pull> pulls;
  pulls.reserve(options.horizon);
  std::vector<std::uint64_t> totals(plan.arms);
  double figures[3];
  detail::Monitor monitor(options.progress);
  monitor.expect(horizon);
  plan.play({options.seed, run, 1, plan.arms},
            {{&options.horizon, 1}, std::size(figures), figures, totals.data(), &pulls}, monitor);
  return pulls;
}

}  // namespace pullarm
