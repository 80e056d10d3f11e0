// Several policies' results under one seed, and which of them can be told from the best.
#pragma once

#include <numeric>
#include <pullarm/policies/keys.hpp>
#include <pullarm/simulation/results/result.hpp>
#include <pullarm/statistics/distributions.hpp>

namespace pullarm {

/// One policy, or one cell of a sweep.
struct Entry {
  std::string label;
  std::vector<Key> parameters;  ///< The swept ones.
  Result result;
};

/// Regret; or under a stopping rule, errors if there is a budget and otherwise samples.
inline Metric ranking_metric(const RunOptions& options) {
  if (!options.stop) return Metric::regret;
  return options.stop.goal().budget > 0 ? Metric::error : Metric::samples;
}

struct Placing {
  const Entry* entry;
  std::size_t rank;  ///< From 1.
  Summary regret;
  Summary difference;  ///< Its figure in the ranking's metric minus the leader's, run by run.
  bool behind;         ///< False where it cannot be told from the leader.
};

struct Ranking {
  std::vector<Entry> entries;  ///< In the order they were added. With groups, the totals over them.
  std::vector<Ranking> groups{};
  std::string name{};  ///< Of a group.

  /// That round, or a group's horizon if it is earlier.
  std::uint64_t last_round_by(std::uint64_t round) const {
    return name.empty() ? round : std::min(round, entries.at(0).result.horizon());
  }

  /// By that round, in all the groups together.
  std::uint64_t rounds_played(std::uint64_t round) const {
    std::uint64_t played = groups.empty() ? round : 0;
    for (const Ranking& group : groups) played += group.last_round_by(round);
    return played;
  }

  const Result& operator[](std::string_view label) const {
    for (const Entry& entry : entries) {
      if (entry.label == label) return entry.result;
    }
    refuse("the label", "one that was added", in_quotes(label));
  }

  /// The best mean first. The chance that any best entry is called `behind` is at most 5%.
  /// The leader is chosen from the same runs, so it could be any entry: the paired t-test is
  /// Bonferroni-corrected for every pair of them, not only for those with the leader.
  PULLARM_ON_USE std::vector<Placing> placings(Result::Round round = {},
                                               Metric by = Metric::regret) const& {
    const double worse = info_of(by).kind == MetricInfo::Kind::loss ? 1 : -1;
    std::vector<double> means;
    for (const Entry& entry : entries)
      means.push_back(worse * entry.result.summary(by, round).mean);
    std::vector<std::size_t> order(entries.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t a, std::size_t b) { return means[a] < means[b]; });
    std::vector<Placing> placings;
    const double threshold = standard_errors_to_tell();
    for (const std::size_t index : order) {
      const Result& result = entries[index].result;
      Summary difference = paired_difference(result, entries[order[0]].result, by, round);
      const bool behind = worse * difference.mean > threshold * difference.se;
      placings.push_back({&entries[index], placings.size() + 1, result.regret(round),
                          std::move(difference), behind});
    }
    return placings;
  }
  /// Placings point into the ranking, so it must outlive them.
  PULLARM_ON_USE std::vector<Placing> placings(Result::Round round = {},
                                               Metric by = Metric::regret) const&& = delete;

 private:
  PULLARM_ON_USE double standard_errors_to_tell() const {
    if (entries.size() < 2 || entries[0].result.runs() < 2) return infinity;
    const auto count = static_cast<double>(entries.size());
    return student_quantile(static_cast<double>(entries[0].result.runs() - 1),
                            0.05 / (count * (count - 1)));
  }
};

}  // namespace pullarm
