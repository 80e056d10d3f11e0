// A decision that is open when an agent is copied, saved or merged can be settled by two agents.
// Each lists its changes to such decisions, so that a merge can count every decision once.
#pragma once
#include <map>
#include <pullarm/online/model/identity.hpp>
#include <pullarm/online/model/model_interface.hpp>
#include <tuple>

namespace pullarm::detail {

/// A number that const members may set, on any thread.
struct Watermark {
  mutable std::atomic<std::uint64_t> value{0};

  Watermark() = default;
  Watermark(const Watermark& other) noexcept : value(other.value.load()) {}
  Watermark& operator=(const Watermark& other) noexcept {
    value = other.value.load();
    return *this;
  }
};

class SharedChanges {
 public:
  explicit SharedChanges(std::deque<SharedChange> changes) : changes_(std::move(changes)) {}

  const std::deque<SharedChange>& list() const { return changes_; }

  void share_through(std::uint64_t round) const { shared_through_.value = round; }
  bool is_shared(const DecisionRecord& record, const Author& holder) const {
    return record.agent != holder.identity || record.round <= shared_through_.value;
  }

  void add(const SharedChange& change) { changes_.push_back(change); }

  /// The change that the sums now hold, if any is listed.
  const SharedChange* standing(std::uint64_t agent, std::uint64_t round) {
    // Only merges and other agents' decisions need the index, so it catches up here.
    for (; indexed_ < changes_.size(); ++indexed_) {
      const SharedChange& change = changes_[indexed_];
      std::size_t& place = index_.try_emplace({change.agent, change.round}, indexed_).first->second;
      if (outranks(change, changes_[place])) place = indexed_;
    }
    const auto found = index_.find({agent, round});
    return found == index_.end() ? nullptr : &changes_[found->second];
  }

  /// The learner has just been given the contribution that holds this change. This takes out what
  /// it now counts twice, and returns whether the change stands.
  bool reconcile(const SharedChange& change, Learner& learner) {
    const SharedChange* const known = standing(change.agent, change.round);
    const bool stands = known == nullptr || outranks(change, *known);
    if (known != nullptr) {
      const SharedChange& loser = stands ? *known : change;
      const DecisionKey key{change.agent, change.round};
      learner.recount(
          {change.arm, change.before, change.probability, change.t, 0, Lesson::average, key}, 1);
      learner.recount({loser.arm, loser.after, loser.probability, loser.t, 0, loser.uniform, key},
                      -1);
    }
    add(change);
    return stands;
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
    index_.clear();
    indexed_ = 0;
  }

 private:
  static bool outranks(const SharedChange& a, const SharedChange& b) {
    const auto rank = [](const SharedChange& x) {
      const bool open = x.stage <= Stage::presumed;
      return std::tuple(open ? Stage::presumed : x.stage, open ? x.turns : 0, x.after, x.uniform);
    };
    return rank(a) > rank(b);
  }

  std::deque<SharedChange> changes_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> index_;
  std::size_t indexed_ = 0;
  Watermark shared_through_;
};

}  // namespace pullarm::detail
