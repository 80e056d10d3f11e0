// A simulation with a checkpoint, other ranks, or both. They only supply blocks of runs, so neither
// shows in the results.
#pragma once
#include <pullarm/simulation/schedule/collection.hpp>
#include <pullarm/simulation/schedule/work_description.hpp>
#include <pullarm/simulation/schedule/workload.hpp>

namespace pullarm::detail {

inline WorkerShare share_of(Ranks* ranks, std::size_t threads) {
  if (ranks == nullptr) return {threads, 0, threads};
  WorkerShare share{0, 0, threads};
  const std::vector<std::string> all = ranks->gather(std::to_string(threads));
  for (std::size_t rank = 0; rank < all.size(); ++rank) {
    if (rank == ranks->rank()) share.first = share.workers;
    share.workers += std::stoul(all[rank]);
  }
  return share;
}

/// `done` says which runs of each plan are finished.
inline std::vector<Job> jobs_left(std::span<const Plan> plans,
                                  const std::vector<std::vector<bool>>& done,
                                  const WorkerShare& share) {
  JobCutter jobs(plans, share);
  for (std::size_t plan = 0; plan < plans.size(); ++plan) {
    const std::vector<bool>& finished = done[plan];
    for (std::size_t first = 0, end = 0; first < finished.size(); first = end + 1) {
      for (end = first; end < finished.size() && !finished[end];) ++end;
      jobs.cut(plan, first, end);
    }
  }
  return {jobs.own().begin(), jobs.own().end()};
}

inline std::vector<Result> restore_and_play(std::span<const Plan> plans,
                                            const RunOptions& options) {
  Ranks* const ranks = options.ranks;
  Journal* const journal = is_first(ranks) ? options.checkpoint : nullptr;
  Workload work(plans, options);
  const std::string description = describe_work(plans, options);
  if (ranks != nullptr) ranks->require_same(description + describe_build(plans));
  const WorkerShare own = share_of(ranks, work.threads());
  Collection collection(plans, options, work.empty_results());
  const auto share = [&](const std::function<void(const BlockSink&)>& make, const BlockSink& keep) {
    if (ranks == nullptr) return make(keep);
    ranks->share(make, keep, [&](const std::exception_ptr& error) { work.monitor().fail(error); });
  };

  const auto restore = [&](const BlockSink& sink) {
    if (journal != nullptr) journal->begin(description + describe_fingerprints(plans), sink);
  };
  share(restore, [&](const Block& block) { collection.add(block); });
  for (const std::string& note : collection.settle_revisions()) {
    if (journal != nullptr) journal->note(note);
  }

  const std::vector<Job> jobs = jobs_left(plans, collection.done(), own);
  std::mutex lock;
  const auto keep = [&](const Block& block) {
    const std::lock_guard guard(lock);
    collection.add(block);
    if (journal != nullptr) journal->add(block);
  };
  share([&](const BlockSink& finished) { work.play(jobs, finished); }, keep);
  if (journal != nullptr) journal->end();
  return std::move(collection).results();
}

template <class>
std::vector<Result> run_coordinated(std::span<const Plan> plans, const RunOptions& options) {
  return together(options.ranks, [&] { return restore_and_play(plans, options); });
}

}  // namespace pullarm::detail
