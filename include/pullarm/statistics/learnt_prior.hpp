// Empirical Bayes for groups of rates. How far the rates within a group differ has a prior over a
// grid of hypotheses, whose weights are learnt from all the other groups; the groups' centres have
// a Beta prior, learnt from their totals. docs/many-tests.md describes the model.
#pragma once
#include <numeric>
#include <pullarm/random/engine.hpp>
#include <pullarm/random/gamma.hpp>
#include <pullarm/statistics/group_fit.hpp>
#include <vector>

namespace pullarm::detail {

/// More would tell no hypothesis from another, and would drown the likelihood in rounding.
inline Shapes<> capped(const Shapes<>& counts) {
  const double kept = std::min(1e9 / counts.total(), 1.0);
  return {counts.a * kept, counts.b * kept};
}

struct DrawnRate {
  double rate;
  double borrowed;  ///< The prior's share in the arm's posterior.
};

/// What is known of one group's rates.
struct RatePosterior {
  struct Case {
    Hypothesis hypothesis;
    Fit fit;
    double chance;
  };

  std::vector<Shapes<>> arms;
  std::vector<Case> cases{};

  PULLARM_ON_USE std::vector<DrawnRate> draw(Engine& engine) const {
    const Case* chosen = cases.data();
    for (double left = engine.uniform(); chosen != &cases.back() && (left -= chosen->chance) > 0;)
      ++chosen;
    const auto [up, down] = log_gamma_pair(
        GammaShape<double>::of(chosen->fit.centre.a), GammaShape<double>::of(chosen->fit.centre.b),
        Draws<double>::from(Stream<double>::at(engine(), 0, Purpose::instance, 0, 0)));
    const double centre = up - down;
    const std::vector<Shapes<>> priors = draw_priors(chosen->hypothesis, centre, engine);
    const std::uint64_t seed = engine();
    std::vector<DrawnRate> rates;
    rates.reserve(arms.size());
    for (const Shapes<>& arm : arms) {
      const Shapes<>& prior = priors[rates.size()];
      const auto random = Stream<double>::at(seed, 0, Purpose::instance, 0, rates.size());
      rates.push_back({beta_draw(prior.a + arm.a, prior.b + arm.b, Draws<double>::from(random)),
                       prior.total() / (prior.total() + arm.total())});
    }
    return rates;
  }

  /// Each arm's law, by the part that it is drawn to play in the pattern.
  PULLARM_ON_USE std::vector<Shapes<>> draw_priors(const Hypothesis& hypothesis, double centre,
                                                   Engine& engine) const {
    const RateLaw<double> usual = hypothesis.usual(centre);
    std::vector<Shapes<>> priors(arms.size(), usual.shapes());
    if (hypothesis.pattern == Pattern::spread) return priors;
    std::vector<Shapes<>> counts(arms.size());
    std::transform(arms.begin(), arms.end(), counts.begin(), capped);
    if (hypothesis.pattern == Pattern::ladder) {
      Ladder<double>(counts, hypothesis, centre)
          .draw([&] { return engine.uniform(); },
                [&](std::size_t arm, std::size_t rung) {
                  priors[arm] = hypothesis.rung(rung, arms.size(), centre).shapes();
                });
      return priors;
    }
    const RateLaw<double> outlier = hypothesis.outlier(centre);
    std::pair<double, std::size_t> the_one{-infinity, 0};
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      const double log_odds =
          outlier.log_likelihood(counts[arm]) - usual.log_likelihood(counts[arm]);
      const double uniform = engine.uniform();
      if (hypothesis.has_just_one()) {
        // Gumbel noise picks one in proportion to its odds.
        the_one = std::max(the_one, {log_odds - std::log(-std::log(uniform)), arm});
      } else if (uniform * (1 + static_cast<double>(arms.size()) * std::exp(-log_odds)) < 1) {
        priors[arm] = outlier.shapes();
      }
    }
    if (hypothesis.has_just_one()) priors[the_one.second] = outlier.shapes();
    return priors;
  }
};

inline constexpr double widest_spread = 4;

/// From far below what any arm's counts could show, in steps of about a fifth.
PULLARM_ON_USE std::vector<double> spreads_for(std::span<const RatePosterior> groups) {
  double least_noise = 1;
  for (const RatePosterior& group : groups) {
    for (const Shapes<>& arm : group.arms)
      least_noise =
          std::min(least_noise, std::sqrt(1 / (capped(arm).a + 1) + 1 / (capped(arm).b + 1)));
  }
  const double width = std::log(widest_spread / (0.1 * least_noise));
  const int steps = std::min(static_cast<int>(width / 0.2), 60);
  std::vector<double> spreads;
  for (int step = 0; step <= steps; ++step)
    spreads.push_back(widest_spread * std::exp(-width * step / steps));
  return spreads;
}

/// The fit of each hypothesis.
PULLARM_ON_USE std::vector<RatePosterior::Case> fit_all(std::vector<Shapes<>> arms,
                                                        const std::vector<double>& spreads,
                                                        const Shapes<>& prior,
                                                        std::initializer_list<Pattern> kinds) {
  for (Shapes<>& arm : arms) arm = capped(arm);
  const auto smoothed = [](const Shapes<>& arm) { return (arm.a + 0.5) / (arm.total() + 1); };
  std::vector<double> rates(arms.size());
  std::transform(arms.begin(), arms.end(), rates.begin(), smoothed);
  const auto median = rates.begin() + std::ssize(rates) / 2;
  std::nth_element(rates.begin(), median, rates.end());
  const bool has_ladder =
      arms.size() >= Ladder<double>::fewest && arms.size() <= Ladder<double>::most;
  std::vector<RatePosterior::Case> cases;
  for (const double spread : spreads) {
    for (const Pattern pattern : kinds) {
      const Hypothesis hypothesis{
          spread, arms.size() == 1 || (pattern == Pattern::ladder && !has_ladder) ? Pattern::spread
                                                                                  : pattern};
      cases.push_back({hypothesis, fit_group(arms, hypothesis, prior, *median), 0});
    }
  }
  double best = -infinity;
  for (const auto& own : cases) best = std::max(best, own.fit.log_likelihood);
  for (auto& own : cases) own.chance = std::exp(own.fit.log_likelihood - best);
  return cases;
}

/// The weakest that the groups' totals do not tell from the best, and uniform for a few groups.
/// It is never tight: totals that are all alike would then pass for arms that are all alike.
PULLARM_ON_USE Shapes<> prior_of_centres(std::span<const RatePosterior> groups) {
  const Shapes<> uniform{1, 1};
  if (groups.size() < 5) return uniform;
  std::vector<Shapes<>> totals;
  for (const RatePosterior& group : groups) {
    Shapes<>& total = totals.emplace_back(Shapes<>{0, 0});
    for (const Shapes<>& arm : group.arms) total = {total.a + arm.a, total.b + arm.b};
  }
  const auto cases = fit_all(std::move(totals), {widest_spread, 3, 2.4, 2, 1.7, 1.4, 1.2, 1},
                             uniform, {Pattern::spread});
  const auto weakest = std::find_if(cases.begin(), cases.end(),
                                    [](const auto& own) { return own.chance > std::exp(-2.0); });
  if (weakest == cases.end()) return uniform;
  const Shapes<> shapes =
      weakest->hypothesis.usual(std::log(weakest->fit.centre.a / weakest->fit.centre.b)).shapes();
  return {std::max(shapes.a, 0.5), std::max(shapes.b, 0.5)};
}

/// The groups expected under each hypothesis, by expectation maximisation. One more group, spread
/// evenly over them all, is the prior of a lone group.
PULLARM_ON_USE std::vector<double> groups_by_hypothesis(std::span<const RatePosterior> groups) {
  const std::size_t count = groups[0].cases.size();
  const double even = 1 / static_cast<double>(count);
  std::vector<double> likelihoods;
  for (const RatePosterior& group : groups) {
    for (const auto& own : group.cases) likelihoods.push_back(own.chance < 1e-100 ? 0 : own.chance);
  }
  std::vector<double> weights(count, even);
  std::vector<double> support(count);
  for (int pass = 0; pass < 500; ++pass) {
    std::fill(support.begin(), support.end(), 0);
    for (const double* row = likelihoods.data(); row != std::to_address(likelihoods.end());
         row += count) {
      const double inverse = 1 / std::transform_reduce(row, row + count, weights.data(), 0.0);
      for (std::size_t i = 0; i < count; ++i) support[i] += row[i] * inverse;
    }
    for (std::size_t i = 0; i < count; ++i) weights[i] = even + weights[i] * support[i];
  }
  return weights;
}

/// Fills in each group's cases from its arms' counts. `related` says that their rates are on one
/// scale, so that the centres of some tell of the others'.
PULLARM_ON_USE void learn_posteriors(std::span<RatePosterior> groups, bool related) {
  const std::vector<double> spreads = spreads_for(groups);
  const Shapes<> centres = related ? prior_of_centres(groups) : Shapes<>{1, 1};
  for (RatePosterior& group : groups)
    group.cases = fit_all(group.arms, spreads, centres,
                          {Pattern::spread, Pattern::outliers, Pattern::one_above,
                           Pattern::one_below, Pattern::ladder});
  const std::vector<double> weights = groups_by_hypothesis(groups);
  const double even = 1 / static_cast<double>(weights.size());
  for (RatePosterior& group : groups) {
    const auto total_under = [&](auto weight_of) {
      double total = 0;
      for (std::size_t i = 0; i < weights.size(); ++i)
        total += group.cases[i].chance * weight_of(i);
      return total;
    };
    // The group's own part in the weights is taken out, or its counts would be used twice.
    const double all = total_under([&](std::size_t i) { return weights[i]; });
    const auto others = [&](std::size_t i) {
      return std::max(weights[i] * (1 - group.cases[i].chance / all), even);
    };
    const double total = total_under(others);
    for (std::size_t i = 0; i < weights.size(); ++i) group.cases[i].chance *= others(i) / total;
    std::erase_if(group.cases, [](const auto& own) { return own.chance < 1e-9; });
  }
}

}  // namespace pullarm::detail
