// The fewest samples, on average, that any method needs to name the best arm with a confidence.
// Garivier and Kaufmann (2016), "Optimal Best Arm Identification with Fixed Confidence", Theorem 1.
#pragma once
#include <pullarm/arms/bernoulli_arms.hpp>
#include <pullarm/arms/gaussian_arms.hpp>
#include <pullarm/simulation/results/metrics.hpp>
#include <pullarm/statistics/optimal_split.hpp>
#include <variant>

namespace pullarm {

/// It is known for coins and normal arms with one best among at most 10,000, and no tolerance.
template <Arms A>
std::optional<double> least_samples(const A& arms, double confidence) {
  const double risk = 1 - require_confidence("`confidence`", confidence);
  if constexpr (AlternativeArms<A>) {
    return std::visit([&](const auto& chosen) { return least_samples(chosen, confidence); },
                      arms.alternatives());
  } else if constexpr (StationaryArms<A>) {
    if (arms.size() < 2 || arms.size() > 10'000) return {};
    std::vector<double> means(arms.size());
    for (std::size_t arm = 0; arm < means.size(); ++arm) means[arm] = arms.mean(arm);
    const auto best =
        static_cast<std::size_t>(std::max_element(means.begin(), means.end()) - means.begin());
    const auto is_best = [&](double mean) { return detail::RunTotals::tied(mean, means[best]); };
    if (std::count_if(means.begin(), means.end(), is_best) > 1) return {};
    const double needed = coin_divergence(risk, 1 - risk);
    if constexpr (std::same_as<A, GaussianArms>) {
      for (std::size_t arm = 0; arm < means.size(); ++arm) {
        if (arms.sd(arm) == 0) return {};
      }
      const auto divergences = [&](std::size_t arm, double ratio) {
        const double gap = (means[best] - means[arm]) / arms.sd(best);
        const double spread = arms.sd(arm) / arms.sd(best);
        const double pull = gap / (spread * spread + ratio);
        return Divergences{std::pow(pull * ratio, 2) / 2, std::pow(pull * spread, 2) / 2};
      };
      return needed / optimal_split(means.size(), best, divergences).evidence_a_pull;
    } else if (const Rewards range = arms.rewards(); range.levels() == 2) {
      for (double& mean : means) mean = (mean - range.low()) / range.span();
      // Coins that never differ from their means have no bound to speak of.
      const double least = needed / optimal_split_of_coins(means).evidence_a_pull;
      if (least > 1e-6) return least;
    }
  }
  return {};
}

}  // namespace pullarm
