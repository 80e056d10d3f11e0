// How well one group's counts fit a hypothesis about how its arms' rates differ.
#pragma once
#include <algorithm>
#include <array>
#include <pullarm/numeric/batch.hpp>
#include <pullarm/statistics/hypothesis.hpp>
#include <span>

namespace pullarm::detail {

struct Fit {
  double log_likelihood;
  Shapes<> centre;  ///< The Beta distribution with its posterior's mean and variance.
};

/// In log odds.
struct Guess {
  double centre, sd;
};

/// Roughly where the centre lies, from a mean weighted by precision that discounts outliers.
PULLARM_ON_USE Guess guess_centre(std::span<const Shapes<>> arms, const Hypothesis& hypothesis,
                                  const Shapes<>& prior, double median) {
  const auto lead = [&](const Shapes<>& arm) {
    return hypothesis.outlier_shift() * (arm.mean() - median) * std::sqrt(arm.total());
  };
  const Shapes<>* furthest = hypothesis.has_just_one() ? arms.data() : nullptr;
  for (const Shapes<>& arm : arms) {
    if (furthest != nullptr && lead(arm) > lead(*furthest)) furthest = &arm;
  }
  Shapes<> pooled{median, 1 - median};
  for (int pass = 0; pass < 3; ++pass) {
    const double centre = pooled.mean();
    const double room = centre * (pooled.b / pooled.total());
    const auto weight_of = [&](const Shapes<>& arm, double spread) {
      return 1 / (1 / arm.total() + 1 / (1 + 1 / (spread * spread * room)));
    };
    pooled = prior;
    for (const Shapes<>& arm : arms) {
      double weight = weight_of(arm, hypothesis.usual_spread());
      double moved = 1;
      if (&arm == furthest) {
        moved = std::exp(-hypothesis.outlier_shift());
        weight = weight_of(arm, hypothesis.outlier_spread()) * std::min(1 / moved, 1.0);
      } else if (hypothesis.pattern == Pattern::outliers) {
        const double less = weight_of(arm, hypothesis.outlier_spread());
        const double gap = (arm.mean() - centre) * (arm.mean() - centre) / (2 * room);
        const double against = static_cast<double>(arms.size()) * std::sqrt(weight / less) *
                               std::exp(gap * (less - weight));
        weight += (less - weight) / (1 + against);
      }
      weight /= arm.a * moved + arm.b;
      pooled = {pooled.a + weight * arm.a * moved, pooled.b + weight * arm.b};
    }
  }
  double centre = std::log(pooled.a / pooled.b);
  // A ladder's centre is that of its log odds.
  if (hypothesis.pattern == Pattern::ladder) {
    double mean = 0;
    for (std::size_t rung = 0; rung < arms.size(); ++rung)
      mean += hypothesis.rung(rung, arms.size(), centre).shapes().mean() /
              static_cast<double>(arms.size());
    centre -= std::log(mean / (1 - mean)) - centre;
  }
  return {centre, std::sqrt(1 / pooled.a + 1 / pooled.b)};
}

template <Number Real>
PULLARM_HOST_INLINE Real log_of_sum(const Real& log_a, const Real& log_b) {
  return math::max(log_a, log_b) + math::log(1.0 + math::exp(-math::abs(log_a - log_b)));
}

/// The log of the likelihood times the prior's density, at those log odds of the centre.
template <Number Real>
PULLARM_NOINLINE PULLARM_FLATTEN Real log_posterior(std::span<const Shapes<>> arms,
                                                    const Hypothesis& hypothesis,
                                                    const Shapes<>& prior, const Real& centre) {
  const RateLaw<Real> usual = hypothesis.usual(centre);
  const RateLaw<Real> outlier = hypothesis.outlier(centre);
  const auto count = static_cast<double>(arms.size());
  const double log_count = std::log(count);
  Real sum = prior.a * centre - prior.total() * math::log(1.0 + math::exp(centre));
  if (hypothesis.pattern == Pattern::ladder)
    return sum + Ladder<Real>(arms, hypothesis, centre).log_likelihood();
  Real for_any(-1e300);
  for (const Shapes<>& arm : arms) {
    const Real own = usual.log_likelihood(arm);
    sum += own;
    if (hypothesis.pattern == Pattern::spread) continue;
    // The odds are 1 to `count` on each arm, or with just one outlier, each has that share.
    const Real for_it = outlier.log_likelihood(arm) - own - log_count;
    if (hypothesis.has_just_one()) {
      for_any = log_of_sum(for_any, for_it);
    } else {
      sum += log_of_sum(Real(0.0), for_it);
    }
  }
  if (hypothesis.pattern == Pattern::outliers) return sum - count * std::log1p(1 / count);
  return hypothesis.has_just_one() ? sum + for_any : sum;
}

/// Integrates over the centre, whose prior is Beta. `median` is near that of the arms' rates.
PULLARM_ON_USE Fit fit_group(std::span<const Shapes<>> arms, const Hypothesis& hypothesis,
                             const Shapes<>& prior, double median) {
  constexpr std::size_t nodes = 16;
  const Guess guess = guess_centre(arms, hypothesis, prior, median);
  double middle = guess.centre;
  const double step = 0.6 * guess.sd;
  std::array<double, nodes> places{};
  std::array<double, nodes> logs{};
  std::size_t peak = 0;
  for (int move = 0; move < 4 && (peak < 3 || peak >= nodes - 3); ++move) {
    for (std::size_t i = 0; i < nodes; ++i)
      places[i] = std::clamp(middle + (static_cast<double>(i) - 7.5) * step, -100.0, 100.0);
    for (std::size_t i = 0; i < nodes; i += lanes<Batch>) {
      NumberOps<Batch>::store(&logs[i], log_posterior<Batch>(arms, hypothesis, prior,
                                                             NumberOps<Batch>::load(&places[i])));
    }
    peak = static_cast<std::size_t>(std::max_element(logs.begin(), logs.end()) - logs.begin());
    middle = places[peak] + (peak == 0 ? -5 * step : peak == nodes - 1 ? 5 * step : 0);
  }
  double mass = 0;
  double first = 0;
  double second = 0;
  // From the nearer end, where a rate keeps its digits.
  const double side = places[peak] > 0 ? 1 : -1;
  const double at_peak = 1 / (1 + std::exp(side * places[peak]));
  for (std::size_t i = 0; i < nodes; ++i) {
    const double weight = std::exp(logs[i] - logs[peak]);
    const double offset = 1 / (1 + std::exp(side * places[i])) - at_peak;
    mass += weight;
    first += weight * offset;
    second += weight * offset * offset;
  }
  const double mean = at_peak + first / mass;
  const double variance = std::max((second - first * first / mass) / mass, 1e-20 * mean * mean);
  const double total = std::max(mean * (1 - mean) / variance - 1, 0.1);
  const Shapes<> near{total * mean, total * (1 - mean)};
  return {logs[peak] + std::log(mass * step), side < 0 ? near : Shapes<>{near.b, near.a}};
}

}  // namespace pullarm::detail
