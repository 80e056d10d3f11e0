// The split of pulls that tells the best arm from the others soonest, and the evidence that each
// pull then brings. Garivier and Kaufmann (2016), "Optimal Best Arm Identification with Fixed
// Confidence", Theorem 5.
#pragma once
#include <algorithm>
#include <concepts>
#include <pullarm/numeric/number.hpp>
#include <span>
#include <vector>

namespace pullarm {

struct OptimalSplit {
  std::vector<double> shares;
  double evidence_a_pull;
};

/// How far the best arm and a rival are from their likeliest common mean, where the rival has
/// `ratio` times its pulls.
struct Divergences {
  double of_best, of_rival;
};

inline double coin_divergence(double p, double q) {
  const auto part = [](double own, double other) {
    return own > 0 ? own * std::log(own / other) : 0;
  };
  return std::max(part(p, q) + part(1 - p, 1 - q), 0.0);
}

/// divergences(rival, ratio) describes the arms, of which `best` must be the only best.
template <std::invocable<std::size_t, double> Divergence>
OptimalSplit optimal_split(std::size_t arms, std::size_t best, Divergence divergences) {
  /// Where a rising function of a positive number passes `target`, to nine digits.
  const auto solve = [](double low, double high, double target, auto rising) {
    while (high > low * (1 + 1e-9)) {
      const double middle = std::sqrt(low * high);
      (rising(middle) < target ? low : high) = middle;
    }
    return low;
  };
  std::vector<double> shares(arms, 1);
  // Every rival gives the same evidence for each pull of the best.
  const double level = solve(1e-40, 1e40, 1, [&](double evidence) {
    double balance = 0;
    for (std::size_t arm = 0; arm < arms; ++arm) {
      if (arm == best) continue;
      shares[arm] = solve(1e-40, 1e6, evidence, [&](double ratio) {
        const Divergences own = divergences(arm, ratio);
        return own.of_best + ratio * own.of_rival;
      });
      const Divergences own = divergences(arm, shares[arm]);
      if (own.of_rival == 0) return double{infinity};
      balance += own.of_best / own.of_rival;
    }
    return balance;
  });
  double total = 0;
  for (const double share : shares) total += share;
  for (double& share : shares) share /= total;
  return {std::move(shares), level / total};
}

inline OptimalSplit optimal_split_of_coins(std::span<const double> rates) {
  const auto best = std::max_element(rates.begin(), rates.end());
  return optimal_split(
      rates.size(), static_cast<std::size_t>(best - rates.begin()),
      [&](std::size_t arm, double ratio) {
        const double common = (*best + ratio * rates[arm]) / (1 + ratio);
        return Divergences{coin_divergence(*best, common), coin_divergence(rates[arm], common)};
      });
}

}  // namespace pullarm
