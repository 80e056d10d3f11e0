// Gathers blocks of runs into results, and never lets one result mix two revisions of a rule.
#pragma once
#include <map>
#include <pullarm/simulation/schedule/workload.hpp>

namespace pullarm::detail {

class Collection {
 public:
  Collection(std::span<const Plan> plans, const RunOptions& options, std::vector<Result> empty)
      : plans_(plans),
        options_(options),
        results_(std::move(empty)),
        done_(plans.size(), std::vector<bool>(options.runs)) {}

  /// Which runs of each plan it holds.
  const std::vector<std::vector<bool>>& done() const { return done_; }

  void add(const Block& block) {
    const Plan& plan = plans_[require_count("a block's plan", block.plan, 0, plans_.size() - 1)];
    if (block.revision == plan.revision) return add(block, results_[block.plan], done_[block.plan]);
    SetAside& other =
        set_aside_.try_emplace({block.plan, block.revision}, options_, plan).first->second;
    add(block, other.result, other.done);
  }

  /// Another revision's runs are the result if they are all there, and are dropped otherwise.
  /// Returns a note on each case.
  std::vector<std::string> settle_revisions() {
    std::vector<std::string> notes;
    for (auto& [key, other] : set_aside_) {
      const Plan& plan = plans_[key.first];
      if (is_whole(done_[key.first])) continue;
      const bool same_arms = (key.second ^ plan.revision) >> arms_revision_shift == 0;
      const std::string runs = "the stored runs" + (plan.label.empty() ? "" : " of " + plan.label) +
                               " are from " +
                               (key.second < plan.revision ? "an older" : "a newer") +
                               (same_arms ? " rule" : " way of drawing the arms");
      if (!is_whole(other.done)) {
        notes.push_back(runs + ", and unfinished, so they will be played again");
        continue;
      }
      notes.push_back(runs + ", and are shown as they are; name another file to play them again");
      other.result.mark_from_older_rule();
      results_[key.first] = std::move(other.result);
      done_[key.first] = std::move(other.done);
    }
    set_aside_.clear();
    return notes;
  }

  std::vector<Result> results() && {
    if (!std::all_of(done_.begin(), done_.end(), is_whole))
      throw std::logic_error("some runs were never played");
    return std::move(results_);
  }

 private:
  struct SetAside {
    Result result;
    std::vector<bool> done;

    SetAside(const RunOptions& options, const Plan& plan)
        : result(empty_result(plan, options)), done(options.runs) {}
  };

  static bool is_whole(const std::vector<bool>& done) {
    return std::find(done.begin(), done.end(), false) == done.end();
  }

  static void add(const Block& block, Result& result, std::vector<bool>& done) {
    result.add(block);
    for (const std::uint64_t run : block.runs) {
      if (done[run]) refuse("each run", "recorded once", "one twice");
      done[run] = true;
    }
  }

  std::span<const Plan> plans_;
  const RunOptions& options_;
  std::vector<Result> results_;
  std::vector<std::vector<bool>> done_;
  std::map<std::pair<std::uint64_t, std::uint32_t>, SetAside>
      set_aside_;  ///< By plan and revision.
};

}  // namespace pullarm::detail
