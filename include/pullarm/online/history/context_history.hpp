// The contextual sums in each agent's contribution. They are as large as a model, so those of old
// contributions are let go, and a merge that would need them is refused.
#pragma once
#include <pullarm/online/history/contribution_map.hpp>
#include <stdexcept>

namespace pullarm::detail {

/// Keeps those of the 8 latest contributions that a copy or load has carried on from. Of the
/// others, which may be at work still, it keeps the latest 8 or 2^24 values, whichever is more.
inline void let_old_sums_go(ContributionMap& all) {
  std::vector<const Contribution*> held;
  all.for_each([&](const Contribution& each) {
    if (!each.context.pulls.empty()) held.push_back(&each);
  });
  std::sort(held.begin(), held.end(), [](const Contribution* a, const Contribution* b) {
    return std::tie(a->rewards, a->seed, a->version) > std::tie(b->rewards, b->seed, b->version);
  });
  const ContributionMap alive = all;
  std::size_t counts[2] = {};
  std::size_t values = 0;
  for (const Contribution* const each : held) {
    const bool carried_on = each->version % 4 == 1;
    if (!carried_on) values += each->context.size();
    if (++counts[carried_on ? 1 : 0] <= 8 || (!carried_on && values <= 1 << 24)) continue;
    Contribution lighter = *each;
    lighter.context = {};
    lighter.context_is_gone = true;
    all.put(std::move(lighter));
  }
}

class ContextNews {
 public:
  ContextNews() = default;
  explicit ContextNews(std::uint64_t basis) : gained_{.basis = basis} {}

  const ContextSums& gained() const { return gained_; }

  void add(const Contribution* kept, const Contribution& offered) {
    if (kept != nullptr && kept->version / 4 == offered.version / 4) return;
    if (kept != nullptr && (kept->context_is_gone || offered.context_is_gone)) refuse_merge();
    lacks_some_ = lacks_some_ || offered.context_is_gone;
    if (kept != nullptr) gained_.add(kept->context, -1);
    gained_.add(offered.context, 1);
  }

  /// All that they have let go is what their total has beyond the rest. So it serves a receiver
  /// that has heard of none of it.
  template <class TheirTotal>
  void complete(const ContributionMap& before, const ContributionMap& theirs, TheirTotal total) {
    if (!lacks_some_) return;
    gained_.add(total(), 1);
    theirs.for_each([&](const Contribution& each) {
      if (each.context_is_gone && before.find(each.agent) != nullptr) refuse_merge();
      gained_.add(each.context, -1);
    });
  }

 private:
  [[noreturn]] static void refuse_merge() {
    throw std::invalid_argument(
        "cannot merge contextual agents that share a past and have since been apart for so many "
        "restarts or forks; fork one afresh from the other");
  }

  ContextSums gained_;
  bool lacks_some_ = false;
};

}  // namespace pullarm::detail
