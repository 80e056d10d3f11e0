// A decision that is open when an agent is copied, saved or merged can be settled by two agents.
// Each lists its changes to such decisions, so that a merge can count every decision once.
#pragma once
#include <map>
#include <pullarm/online/detail/identity.hpp>
#include <pullarm/online/detail/model_interface.hpp>
#include <tuple>

namespace pullarm::detail {

class SharedChanges {
 public:
  explicit SharedChanges(std::deque<SharedChange> changes) : changes_(std::move(changes)) {}

  const std::deque<SharedChange>& list() const { return changes_; }

  void add(const SharedChange& change) { changes_.push_back(change); }

  bool has_settled(const Decision& decision) const {
    return std::any_of(changes_.rbegin(), changes_.rend(), [&](const SharedChange& change) {
      return change.round == decision.round && change.agent == decision.agent &&
             change.stage > Stage::presumed;
    });
  }

  /// The learner has just been given the contributions that hold `arrived`. This takes out what it
  /// now counts twice, and calls prevails(change) for each change that stands for the time being.
  template <class Prevails>
  void reconcile(std::span<const SharedChange> arrived, Learner& learner, Prevails prevails) {
    if (arrived.empty()) return;
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::optional<SharedChange>> standing;
    for (const SharedChange& change : arrived) standing[{change.agent, change.round}];
    for (const SharedChange& change : changes_) {
      const auto found = standing.find({change.agent, change.round});
      if (found != standing.end() && outranks(change, found->second)) found->second = change;
    }
    for (const SharedChange& change : arrived) {
      changes_.push_back(change);
      std::optional<SharedChange>& known = standing[{change.agent, change.round}];
      const bool stands = outranks(change, known);
      if (known) {
        learner.recount(before(change), 1);
        learner.recount(after(stands ? *known : change), -1);
      }
      if (!stands) continue;
      known = change;
      prevails(change);
    }
  }

  /// Keeps at least the latest `limit` changes by the decisions' makers, and as many by others,
  /// which are the likelier to meet a rival and would otherwise be pushed out by the first kind.
  void trim(std::size_t limit) {
    if (changes_.size() <= 3 * limit) return;
    std::size_t counts[2] = {};
    const auto count_for = [&](const SharedChange& change) -> std::size_t& {
      return counts[change.author == change.agent ? 0 : 1];
    };
    for (const SharedChange& change : changes_) ++count_for(change);
    std::erase_if(changes_,
                  [&](const SharedChange& change) { return count_for(change)-- > limit; });
  }

 private:
  static bool outranks(const SharedChange& change, const std::optional<SharedChange>& known) {
    const auto rank = [](const SharedChange& x) { return std::tie(x.stage, x.after, x.uniform); };
    return !known || rank(change) > rank(*known);
  }

  static Lesson before(const SharedChange& change) {
    return {change.arm, change.before, change.probability, change.t, 0};
  }
  static Lesson after(const SharedChange& change) {
    return {change.arm, change.after, change.probability, change.t, 0, change.uniform};
  }

  std::deque<SharedChange> changes_;
};

}  // namespace pullarm::detail
