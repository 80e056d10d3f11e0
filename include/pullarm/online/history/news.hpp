// What another agent knows and this one does not.
#pragma once
#include <pullarm/online/decisions/shared_changes.hpp>
#include <pullarm/online/history/context_history.hpp>
#include <pullarm/online/model/rows.hpp>

namespace pullarm::detail {

inline void require_one_past(const Contribution& a, const Contribution& b) {
  const bool a_first = a.version < b.version;
  const std::vector<std::uint64_t>& earlier = (a_first ? a : b).digests;
  const std::vector<std::uint64_t>& later = (a_first ? b : a).digests;
  // The last digest is of the whole past, and the others of its first 1, 2, 4, ... rewards.
  const bool agree = a.version / 4 == b.version / 4 || earlier.empty()
                         ? earlier == later
                         : earlier.size() <= later.size() &&
                               std::equal(earlier.begin(), earlier.end() - 1, later.begin());
  if (!agree) {
    throw std::invalid_argument(
        "cannot merge two copies of one agent that learnt different things under pullarm 0.2 or "
        "earlier, which did not keep them apart");
  }
}

struct News {
  struct Receiver {
    std::uint64_t seed, rewards;
    double shift;
    std::size_t arms, sums_an_arm;
  };

  // These four start as the receiver's, and gather() brings them up to date.
  ContributionMap known;
  std::vector<double> others_recent;
  std::uint64_t others_open, forks;

  SparseRows sums{};  ///< To add to the model's.
  std::vector<SharedChange> changes{};
  ContextNews context{};

  void gather(const ContributionMap& theirs, const SharedChanges& their_changes,
              const Receiver& to) {
    const ContributionMap before = known;
    std::vector<std::pair<const Contribution*, const Contribution*>> later;
    known.take_from(theirs, [&](const Contribution* kept, const Contribution* offered) {
      if (kept != nullptr) require_one_past(*kept, *offered);
      if (kept == nullptr || kept->version < offered->version) later.emplace_back(kept, offered);
    });
    // Identities are random, and the order of additions shows in their rounding.
    std::sort(later.begin(), later.end(), [](const auto& a, const auto& b) {
      return std::tie(a.second->seed, a.second->version, a.second->sums.values) <
             std::tie(b.second->seed, b.second->version, b.second->sums.values);
    });
    std::vector<double> gained(to.arms * to.sums_an_arm);
    for (const auto& [kept, offered] : later) {
      for (const auto& [each, times] : {std::pair{kept, -1}, std::pair{offered, 1}}) {
        if (each == nullptr) continue;
        add_rows(gained, each->sums, times, each->shift - to.shift);
        count_pending(*each, times, to.shift);
      }
      context.add(kept, *offered);
      // An agent restored from an old file is not to repeat the random streams of its lost forks.
      if (offered->seed == to.seed) forks = std::max(forks, offered->forks);
      renew(*offered, to.rewards);
      if (kept != nullptr && !offered->context.in_basis.empty()) note_regular(offered->agent);
    }
    sums = nonzero_rows(gained, to.sums_an_arm);
    drop_lapsed(to);
    if (!later.empty()) find_changes(before, their_changes);
  }

 private:
  void count_pending(const Contribution& each, int times, double shift) {
    add_rows(others_recent, each.pending.recent, times, each.shift - shift);
    others_open += static_cast<std::uint64_t>(times) * each.pending.open;
  }

  void note_regular(std::uint64_t agent) {
    Contribution regular = *known.find(agent);
    if (!std::exchange(regular.is_regular, true)) known.put(std::move(regular));
  }

  /// A worker that reports and never listens has counted far fewer rewards than its receiver.
  void renew(const Contribution& heard, std::uint64_t rewards) {
    const Pending& pending = heard.pending;
    if (pending.lapses == 0 || pending.lapses > rewards + pending.patience / 2) return;
    Contribution renewed = heard;
    renewed.pending.lapses = rewards + pending.patience;
    known.put(std::move(renewed));
  }

  /// The decisions of a fork that has died or been discarded will never expire.
  void drop_lapsed(const Receiver& to) {
    while (const Contribution* const silent = known.lapsed_by(to.rewards)) {
      count_pending(*silent, -1, to.shift);
      Contribution lapsed = *silent;
      lapsed.version |= 3;
      lapsed.pending = {};
      known.put(std::move(lapsed));
    }
  }

  void find_changes(const ContributionMap& before, const SharedChanges& theirs) {
    const Contribution* author = nullptr;
    for (const SharedChange& change : theirs.list()) {
      if (author == nullptr || author->agent != change.author) author = before.find(change.author);
      if (author == nullptr || author->version < change.version) changes.push_back(change);
    }
  }
};

}  // namespace pullarm::detail
