// The contextual sums in each agent's contribution. They are as large as a model, so those of old
// contributions are let go, and a merge that would need them is refused.
#pragma once
#include <map>
#include <pullarm/online/history/contribution_map.hpp>
#include <stdexcept>

namespace pullarm::detail {

/// What is kept, latest first:
/// - of those that a copy or load has carried on from, 8 for each fork or 2^16 values in all;
/// - of the others, which may be at work still, 8 or 2^23 values, whichever is more;
/// - of those heard from only once, as a fork for one task is, the sums in a basis of only 8. They
///   are the bulk, and without them a merge merely learns less.
inline void let_old_sums_go(ContributionMap& all) {
  std::vector<const Contribution*> held;
  const ContributionMap before = all;
  before.for_each([&](const Contribution& each) {
    if (!each.context.pulls.empty()) held.push_back(&each);
  });
  std::sort(held.begin(), held.end(), [](const Contribution* a, const Contribution* b) {
    return std::tie(a->rewards, a->seed, a->version) > std::tie(b->rewards, b->seed, b->version);
  });
  std::map<std::uint64_t, std::size_t> carried_on;
  std::size_t others = 0;
  std::size_t values[2] = {};
  std::size_t passing = 0;
  for (const Contribution* const each : held) {
    const bool is_past = each->version % 4 == 1;
    const std::size_t so_far = values[is_past ? 1 : 0] += each->context.size();
    const bool is_gone = is_past ? ++carried_on[each->seed] > 8 && so_far > 1 << 16
                                 : ++others > 8 && so_far > 1 << 23;
    const bool is_thinned = !each->is_regular && !each->context.in_basis.empty() && ++passing > 8;
    if (!is_gone && !is_thinned) continue;
    Contribution lighter = *each;
    lighter.context.in_basis = std::vector<double>();
    if (is_gone) lighter.context = {};
    lighter.context_is_gone = is_gone;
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
    const bool in_basis =
        kept == nullptr || kept->context.in_basis.empty() == offered.context.in_basis.empty();
    if (kept != nullptr) gained_.add(kept->context, -1, in_basis);
    gained_.add(offered.context, 1, in_basis);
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
