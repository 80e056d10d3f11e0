// Whether a run is quicker alone, with its arms in the SIMD lanes, than in a lane beside others.
// The two layouts round differently, so this must depend on neither runs, threads nor the seed. The
// limits are where the two broke even on coins and ratings.
#pragma once
#include <pullarm/engine/lookahead.hpp>
#include <pullarm/engine/rule_law.hpp>
#include <pullarm/simulation/schedule/plan.hpp>

namespace pullarm::detail {

/// About the share of pulls that go to the best arm's rivals, if every arm pays just its mean: each
/// is pulled until its score is down to the one on which the best ends.
template <MayHaveStreaks Rule>
PULLARM_COLD double rivals_share(const Rule& rule, std::span<const ArmMoments> arms, double shift,
                                 double horizon) {
  const auto stats = [&](std::size_t arm, double pulls) {
    const double above = arms[arm].mean - shift;
    return StatsOf<Rule, double>{pulls,
                                 pulls * above,
                                 pulls * (arms[arm].variance + above * above),
                                 {},
                                 static_cast<double>(arm),
                                 shift};
  };
  const double midway = std::ceil(horizon / 2);
  const double each = std::ceil(midway / static_cast<double>(arms.size()));
  const EveryArm all{arms.size()};
  const auto pool = pool_of(
      rule, midway, all_arms<double>(all, [&](std::size_t arm) { return stats(arm, each); }));
  const auto score = [&, clock = clock_of(rule, horizon)](std::size_t arm, double pulls) {
    return score_of(rule, terms_of(rule, stats(arm, pulls), pool), clock);
  };
  std::size_t best = 0;
  for (std::size_t arm = 0; arm < arms.size(); ++arm)
    best = arms[arm].mean > arms[best].mean ? arm : best;
  const double level = score(best, horizon);
  double total = 0;
  for (std::size_t arm = 0; arm < arms.size(); ++arm) {
    double pulls = arm == best ? 0 : 1;
    while (arm != best && pulls < horizon && !(score(arm, pulls) < level)) pulls *= 2;
    total += 0.7 * pulls;
  }
  return total / (horizon + total);
}

/// A change of leader costs as much as ten rounds in lanes, and rivals seldom lead for long.
template <MayHaveStreaks Rule>
PULLARM_COLD bool streaks_pay(const Rule& rule, const Plan& plan) {
  const std::size_t arms = plan.arms.count;
  // A round in lanes costs more with each arm, and less with each lane.
  const double rows = static_cast<double>(arms) / double{lanes<WidestFor<Rule>>};
  const bool costly = CostlyRisingScore<Rule>;
  const double most_share = ignores_clock(rule) ? (costly ? 0.15 : 0.02) + rows / 90
                            : costly            ? 0.18 + rows / 40
                                                : 0.015 + rows / 400;
  // Unless the score is monotone, the leader is still scored after every pull, which leaves little
  // to gain.
  const std::uint64_t least_each = MonotoneScore<Rule> || arms >= 50 ? 50 : 2000;
  if (plan.horizon() < least_each * arms) return most_share >= 1;
  const std::vector<ArmMoments> specimens = plan.arms.specimens(plan.arms);
  double shares = 0;
  double sets = 0;
  for (std::span<const ArmMoments> rest(specimens); !rest.empty();
       rest = rest.subspan(arms), ++sets)
    shares +=
        rivals_share(rule, rest.first(arms), plan.arms.shift, static_cast<double>(plan.horizon()));
  return shares < most_share * sets;
}

template <class Rule>
bool is_quicker_alone(const Rule& rule, const Plan& plan) {
  const std::size_t arms = plan.arms.count;
  if (arms >= (IndexRule<Rule> && ignores_clock(rule) ? 150 : 256)) return true;
  if (plan.delivery.is_late() || plan.stop.rule) return false;
  if constexpr (MayHaveStreaks<Rule>) return has_streaks(rule) && streaks_pay(rule, plan);
  if constexpr (HasLaw<Rule>) return arms >= OverLawOf<TailSampler, Rule>::least_arms;
  return false;
}

}  // namespace pullarm::detail
