// The contexts of the decisions that may yet be settled, here or by a merge.
#pragma once
#include <map>
#include <pullarm/online/data/agent_state.hpp>
#include <span>

namespace pullarm::detail {

class KeptContexts {
  using Map = std::map<DecisionKey, KeptContext>;

 public:
  KeptContexts() = default;
  KeptContexts(const KeptContexts& other) : kept_(other.kept_), next_sweep_(other.next_sweep_) {}
  KeptContexts& operator=(const KeptContexts&) = delete;
  ~KeptContexts() = default;

  const KeptContext* find(const DecisionKey& key) const {
    const auto found = kept_.find(key);
    return found == kept_.end() ? nullptr : &found->second;
  }

  /// It takes over the room of one that has been swept out, so a steady service allocates nothing.
  void keep(const DecisionKey& key, std::span<const double> values, std::size_t arms,
            std::span<const std::size_t> available) {
    auto place = kept_.end();
    if (spare_.empty()) {
      place = kept_.try_emplace(place, key);
    } else {
      spare_.back().key() = key;
      place = kept_.insert(place, std::move(spare_.back()));
      spare_.pop_back();
    }
    place->second.decision = key;
    place->second.arms = arms;
    place->second.values.assign(values.begin(), values.end());
    place->second.available.assign(available.begin(), available.end());
  }

  void add(const KeptContext& context) { kept_.try_emplace(context.decision, context); }
  void add_all(const KeptContexts& other) { kept_.insert(other.kept_.begin(), other.kept_.end()); }

  std::vector<KeptContext> list() const {
    std::vector<KeptContext> all;
    for (const auto& [key, context] : kept_) all.push_back(context);
    return all;
  }

  bool is_due_a_sweep() const { return kept_.size() >= next_sweep_; }

  /// `work` is what it took to know which are needed. The next sweep waits for as much again.
  template <class IsNeeded>
  void sweep(IsNeeded is_needed, std::size_t work) {
    for (auto each = kept_.begin(); each != kept_.end();) {
      const auto here = each++;
      if (!is_needed(here->first)) spare_.push_back(kept_.extract(here));
    }
    next_sweep_ = kept_.size() + kept_.size() / 2 + work / 4 + 16;
    spare_.resize(std::min(spare_.size(), next_sweep_ - kept_.size()));
  }

 private:
  Map kept_;
  std::vector<Map::node_type> spare_;
  std::size_t next_sweep_ = 16;
};

}  // namespace pullarm::detail
