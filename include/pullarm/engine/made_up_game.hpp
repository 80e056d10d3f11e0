// A few arms with histories of the caller's choosing, scored by the rule with no shortcut.
#pragma once
#include <array>
#include <pullarm/engine/scan.hpp>
#include <pullarm/engine/sums.hpp>

namespace pullarm::detail {

template <class Rule>
struct MadeUpGame {
  static constexpr std::size_t most_arms = 3;
  using ArmSums = SumsOf<Rule, double, true>;
  using Scores = std::array<double, most_arms>;

  const Rule& rule;
  std::size_t arms;
  double shift;
  std::array<ArmSums, most_arms> sums{};

  StatsOf<Rule, double> stats(std::size_t arm) const {
    return sums[arm].template stats<Rule>(static_cast<double>(arm), shift);
  }

  PoolOf<Rule, double> pool(double time) const {
    const EveryArm all{arms};
    return pool_of(rule, time,
                   all_arms<double>(all, [this](std::size_t arm) { return stats(arm); }));
  }

  /// Scores, or weights, with the pool of one round and the clock of another. A rule that draws
  /// gets the same draws for the same `draw`.
  PULLARM_NOINLINE Scores scores(double pool_time, double clock_time,
                                 std::uint64_t draw = 0) const {
    const EveryArm all{arms};
    const auto pooled = pool(pool_time);
    const auto terms = [&](std::size_t arm) { return terms_of(rule, stats(arm), pooled); };
    const auto shared = context_of(rule, clock_of(rule, clock_time), all_arms<double>(all, terms));
    Scores found{};
    for (std::size_t arm = 0; arm < arms; ++arm) {
      if constexpr (has_weight<Rule>) {
        found[arm] = rule.weight(terms(arm), shared);
      } else if constexpr (has_perturbed_score<Rule>) {
        found[arm] = rule.perturbed_score(terms(arm), shared, draws_for(arm, draw).normal.first);
      } else if constexpr (has_sampled_score<Rule>) {
        found[arm] = rule.sampled_score(terms(arm), shared, draws_for(arm, draw));
      } else {
        found[arm] = score_of(rule, terms(arm), shared);
      }
    }
    return found;
  }

  static Draws<double> draws_for(std::size_t arm, std::uint64_t draw) {
    return Draws<double>::from(Stream<double>::at(1, 0, Purpose::score, arm, draw));
  }
};

}  // namespace pullarm::detail
