// Counts rewards and numbers arms as rows stream past, in memory that grows only with distinct
// ones.
#pragma once
#include <pullarm/arms/categorical_arms.hpp>
#include <unordered_map>

namespace pullarm::io::detail {

class RewardTally {
 public:
  void add(double value, double count = 1) {
    const auto end = outcomes_.begin() + static_cast<std::ptrdiff_t>(sorted_);
    // Counting has no branch to mispredict, which wins while there are few values.
    const auto below = [&](const Outcome& outcome) { return outcome.value < value; };
    const auto found = sorted_ <= 16
                           ? outcomes_.begin() + std::count_if(outcomes_.begin(), end, below)
                           : std::partition_point(outcomes_.begin(), end, below);
    if (found != end && found->value == value) {
      found->weight += count;
      return;
    }
    outcomes_.push_back({value, count});
    if (outcomes_.size() > 2 * sorted_) compact();
  }

  /// In ascending order.
  std::vector<Outcome> finish() {
    compact();
    return std::move(outcomes_);
  }

 private:
  void compact() {
    const auto by_value = [](const Outcome& a, const Outcome& b) { return a.value < b.value; };
    const auto tail = outcomes_.begin() + static_cast<std::ptrdiff_t>(sorted_);
    std::sort(tail, outcomes_.end(), by_value);
    std::inplace_merge(outcomes_.begin(), tail, outcomes_.end(), by_value);
    sorted_ = 0;
    for (const Outcome outcome : outcomes_) {
      if (sorted_ > 0 && outcomes_[sorted_ - 1].value == outcome.value) {
        outcomes_[sorted_ - 1].weight += outcome.weight;
      } else {
        outcomes_[sorted_++] = outcome;
      }
    }
    outcomes_.resize(sorted_);
  }

  std::vector<Outcome> outcomes_;
  std::size_t sorted_ = 0;  ///< So many come first, sorted and distinct.
};

/// Numbers names in the order they first appear.
class NameIndex {
 public:
  // Every row looks up its arm, and a second name in a bucket costs a mispredicted branch.
  NameIndex() { index_.max_load_factor(0.25); }

  std::size_t operator[](std::string_view name) {
    const auto found = index_.find(name);
    if (found != index_.end()) return found->second;
    require_arm_count(names_.size() + 1);
    index_.emplace(names_.emplace_back(name), index_.size());
    return names_.size() - 1;
  }

  const std::vector<std::string>& names() const { return names_; }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  std::unordered_map<std::string, std::size_t, Hash, std::equal_to<>> index_;
  std::vector<std::string> names_;
};

}  // namespace pullarm::io::detail
