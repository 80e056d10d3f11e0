// The figures of a verdict that carry no guarantee under repeated looks.
#pragma once
#include <pullarm/statistics/chance_of_best.hpp>
#include <pullarm/statistics/distributions.hpp>
#include <pullarm/statistics/verdict/observations.hpp>
#include <pullarm/statistics/verdict/verdict.hpp>

namespace pullarm::detail {

/// Whether every reward is at one end of the range or the other.
inline bool are_coins(const Observations& seen) {
  const std::optional<Scale> scale = seen.scale();
  if (!scale || !scale->bounded() || scale->range.high == scale->range.low) return false;
  const auto [low, high] = scale->range;
  const SampleMoments& all = seen.all();
  return all.count == 0 || all.variance >= (all.mean - low) * (high - all.mean) * (1 - 1e-7);
}

/// For coins, Pearson's test, or by period Mantel and Haenszel's. Otherwise Welch's.
PULLARM_ON_USE double p_value_of(const Comparison& pair, bool coins) {
  const auto& [a, b, null_variance] = pair;
  if (pair.is_empty() || (!coins && std::min(a.count, b.count) <= 1)) return std::nan("");
  const double first = a.variance / (a.count - 1);
  const double second = b.variance / (b.count - 1);
  const double variance = coins ? null_variance : first + second;
  if (pair.difference() == 0 || variance == 0) return pair.difference() == 0 ? 1 : 0;
  const double size = std::abs(pair.difference()) / std::sqrt(variance);
  if (coins) return std::erfc(size / std::sqrt(2.0));
  const double part = first / variance;
  return 2 * student_tail(
                 1 / (part * part / (a.count - 1) + (1 - part) * (1 - part) / (b.count - 1)), size);
}

template <class Law>
std::vector<double> chances_under(const std::vector<Law>& laws) {
  std::vector<double> chances(laws.size());
  ChancesOfArms<Law>().work_out(laws, chances);
  return chances;
}

/// Each coin's rate has a uniform prior. Any other mean is taken to be normal about the one seen,
/// or by period about its difference from the leader.
PULLARM_ON_USE std::vector<double> chances_of_best(const Observations& seen, std::size_t leader,
                                                   double sign) {
  if (are_coins(seen) && seen.periods() <= 1 && seen.all().count < BetaLaw<double>::most_shape) {
    const auto [low, high] = seen.scale().value_or(Scale{}).range;
    std::vector<BetaLaw<double>> laws(seen.size());
    for (std::size_t arm = 0; arm < laws.size(); ++arm) {
      const auto [count, mean, variance] = seen.total(arm);
      const double good =
          count * std::clamp((sign > 0 ? mean - low : high - mean) / (high - low), 0.0, 1.0);
      laws[arm] = {1 + good, 1 + count - good};
    }
    return chances_under(laws);
  }
  // An arm's variance is one value short, which that of all the rewards makes up.
  const double unit = seen.all().variance > 0 ? seen.all().variance : 1;
  const auto law_of = [&](double ahead, const SampleMoments& own) {
    const double count = std::max(own.count, 1.0);
    return NormalLaw<double>{sign * ahead / std::sqrt(unit),
                             std::sqrt(own.variance / unit / count + 1 / (count * count))};
  };
  std::vector<NormalLaw<double>> laws(seen.size(), law_of(0, {}));
  for (std::size_t arm = 0; arm < laws.size(); ++arm) {
    const Comparison pair = seen.compare(arm, leader);
    if (arm == leader || pair.is_empty()) continue;
    laws[arm] = law_of(pair.difference(), pair.first);
    laws[leader].sd = std::min(laws[leader].sd, law_of(0, pair.second).sd);
  }
  return chances_under(laws);
}

/// Top-two Thompson sampling among the arms that are not out: Russo (2016), "Simple Bayesian
/// Algorithms for Best Arm Identification". A fifth of the traffic goes to a challenger, since a
/// leader that took it all could never be shown to win.
inline void share_out(Verdict& verdict) {
  constexpr double to_challenger = 0.2;
  double left = 0;
  for (const ArmVerdict& arm : verdict.arms) left += arm.status == Status::out ? 0 : 1;
  double total = 0;
  for (ArmVerdict& arm : verdict.arms) {
    const bool is_in = verdict.winner ? arm.status == Status::best : arm.status != Status::out;
    // The floor is above the quadrature's error.
    total += arm.share = is_in ? arm.probability_best + 1e-4 / left : 0;
  }
  double odds = 0;
  for (ArmVerdict& arm : verdict.arms) {
    if ((arm.share /= total) == 1) return;
    odds += arm.share / (1 - arm.share);
  }
  for (ArmVerdict& arm : verdict.arms)
    arm.share *= 1 - to_challenger + to_challenger * (odds - arm.share / (1 - arm.share));
}

}  // namespace pullarm::detail
