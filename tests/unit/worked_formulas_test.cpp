// Formulas whose errors would hide in the noise of a regret, against transcriptions and worked
// values.
#include <pullarm/io/arms_spec.hpp>
#include <pullarm/pullarm.hpp>
#include <pullarm/statistics/one_look.hpp>

#include "support/replay.hpp"

using namespace pullarm;
using namespace pullarm::test;
using doctest::Approx;

namespace {

Approx exactly(double value) { return Approx(value).epsilon(1e-9).scale(0); }

}  // namespace

TEST_CASE("the rates of the exponential policies are their papers', with and without a horizon") {
  const Problem known{4, 100, {1, 5}};
  const Problem open{4, {}, {1, 5}};
  const double k_log_k = 4 * std::log(4);
  CHECK(Exp3{}.bind(known).exploration(9) == exactly(std::sqrt(k_log_k / (1.718281828459 * 100))));
  CHECK(Exp3{}.bind(open).exploration(9) == exactly(std::sqrt(k_log_k / (1.718281828459 * 9))));
  const double eta = std::sqrt(2 * std::log(4) / (4 * 100));
  CHECK(Exp3Ix{}.bind(known).clock_term(9) == exactly(eta));
  CHECK(Exp3Ix{}.bind(open).clock_term(9) == exactly(std::sqrt(std::log(4) / (4 * 9))));
  // A rating of 2 is a loss of 3/4.
  const Observation<double> seen{2, 1, 0, 0.2, 0.5, 9};
  CHECK(Exp3Ix{}.bind(known).tally(seen) == exactly(0.75 / (0.2 + eta / 2)));
  CHECK(BayesUcb::Rule::clock_term(8).log == exactly(std::log(0.125)));
}

TEST_CASE("Gaussian Thompson sampling's spread is B / 2 over the root of the pulls") {
  const auto rule = GaussianThompson{}.bind({2, {}, {1, 5}});
  CHECK(rule.perturbed_score(rule.arm_terms(ArmStats<double>{4, 8, 0, {}, 0, 1}), 1, 1.5) ==
        3 + 1.5);
}

TEST_CASE("a restart's evidence is a two-sided CUSUM, with the documented constants") {
  const auto rule = Restarting{EpsilonGreedy{0.5}, 0.25}.bind({2, 999, {1, 5}});
  // A change of B / 4 is half of sigma = 2. After 3 pulls with mean 2, a reward of 5 has residual
  // 3 sqrt(3/4), and the log likelihood ratio is 0.5 * residual / 2 - 0.5^2 / 2.
  const auto evidence = rule.forgetting.add_evidence<double>({1, 2}, 3, 6, 5);
  CHECK(evidence.risen == exactly(1 + 0.75 * std::sqrt(0.75) - 0.125));
  CHECK(evidence.fallen == exactly(2 - 0.75 * std::sqrt(0.75) - 0.125));
  CHECK(rule.forgetting.detects<double>({0, 6.91}));
  CHECK_FALSE(rule.forgetting.detects<double>({6.90, 0}));
  CHECK(detail::exploration_of(rule, 1) == exactly(0.5 + 0.5 * 0.02));
}

TEST_CASE("a policy that uses the horizon gets the length of a discount's memory") {
  CHECK(Discounted{Moss{}, 0.875}.bind({2, 1000, {0, 1}}).horizon == 8);
}

TEST_CASE("an arm's interval is Agresti and Coull's for coins, and Student's without a range") {
  // 3 successes in 16 become 5 in 20.
  const auto [low, high] = bounded_interval({16, 3.0 / 16, 3 * 13 / 256.0}, {0, 1});
  CHECK(low == exactly(0.25 - 1.96 * std::sqrt(0.25 * 0.75 / 20)));
  CHECK(high == exactly(0.25 + 1.96 * std::sqrt(0.25 * 0.75 / 20)));
  // 1 to 5, with t = 2.776 for four degrees of freedom.
  CHECK(student_interval({5, 3, 2}).high == Approx(3 + 2.776445 * std::sqrt(0.5)));
}

TEST_CASE("heavy-tailed arms have their textbook moments") {
  CHECK(HeavyTail::student_t(0, 2, 4).sd() == exactly(2 * std::sqrt(2)));
  CHECK(HeavyTail::pareto(2, 3).mean() == exactly(3));
  CHECK(HeavyTail::pareto(2, 3).sd() == exactly(std::sqrt(3)));
  CHECK(HeavyTail::lognormal(0, 1).mean() == Approx(1.648721));
  CHECK(HeavyTail::lognormal(0, 1).sd() == Approx(2.161197));
}

TEST_CASE("an entry is behind from the Bonferroni-corrected t on") {
  const auto behind = [](double gap) {
    Ranking ranking;
    // Differences of gap -1, gap and gap + 1 have a standard error of 1 / sqrt(3).
    for (const double entry : {0.0, 1.0, 100.0}) {
      Result result({.horizon = 1, .runs = 3}, 1);
      for (std::uint64_t run = 0; run < 3; ++run)
        result.add({0, {run}, {entry * (gap + static_cast<double>(run) - 1), 0, 0}, {1}});
      ranking.entries.push_back({"", {}, result});
    }
    return ranking.placings()[1].behind;
  };
  // With two degrees of freedom, t exceeds 7.649 with chance 0.05 / 6, and there are 6 ordered
  // pairs.
  CHECK(behind(7.65 / std::sqrt(3)));
  CHECK_FALSE(behind(7.64 / std::sqrt(3)));
}

TEST_CASE("the estimators of a fixed policy are their formulas where weights do not average 1") {
  Log log{.arms = 2, .has_propensities = true};
  for (std::size_t i = 0; i < 41; ++i)
    log.events.push_back(
        {i % 3 == 0 ? 1U : 0U, static_cast<double>(i * i % 7), i % 3 == 0 ? 0.4 : 0.6});
  const double policy[] = {0.1, 0.9};
  const auto model = [&](std::size_t arm, std::size_t event) {
    std::vector<double> others;
    for (std::size_t i = 0; i < 41; ++i) {
      if (i % 5 != event % 5 && log.events[i].arm == arm) others.push_back(log.events[i].reward);
    }
    return Summary(others).mean;
  };
  std::vector<double> weights, weighted, robust, residuals;
  for (std::size_t i = 0; i < 41; ++i) {
    const auto [arm, reward, propensity] = log.events[i];
    weights.push_back(policy[arm] / propensity);
    weighted.push_back(weights[i] * reward);
    robust.push_back(0.1 * model(0, i) + 0.9 * model(1, i) + weights[i] * (reward - model(arm, i)));
  }
  const double ratio = Summary(weighted).mean / Summary(weights).mean;
  for (std::size_t i = 0; i < 41; ++i) residuals.push_back(weighted[i] - weights[i] * ratio);
  const auto [ips, snips, dr] = evaluate_fixed(log, policy);
  CHECK(snips.value == exactly(ratio));
  CHECK(snips.se == exactly(Summary(residuals).se / Summary(weights).mean));
  CHECK(dr.value == exactly(Summary(robust).mean));
  // t = 2.021 for 40 degrees of freedom.
  CHECK(ips.high == Approx(Summary(weighted).mean + 2.021075 * Summary(weighted).se));
}

TEST_CASE("explore-then-commit keeps its arm although later rewards drag that arm's mean down") {
  const auto arms = io::parse_arms("piecewise:gaussian:1/0,0/0@11:gaussian:-9/0,0/0");
  CHECK(run("etc", arms, {.horizon = 100, .runs = 9}).mean_pulls() == std::vector<double>{95, 5});
}

TEST_CASE("B is the width of the range, twice the largest sd, or 1 where those are 0") {
  CHECK(Rewards(1, 5).span() == 4);
  CHECK(GaussianArms{{0, 1}, {0, 3}}.rewards().span() == 6);
  CHECK(Rewards(2, 2).span() == 1);
}

TEST_CASE("drifting coins pay their blended mean, and realised regret counts what they paid") {
  // Over rounds 1 to 20 the chance is (t - 1) / 100, which adds up to 1.9.
  const auto arms = io::parse_arms("drifting:bernoulli:0@101:bernoulli:1");
  const Result result = run("fixed", arms, {.horizon = 20, .runs = 2000});
  check_mean(result.realised_regret(), 0);
  double paid = 0;
  for (const Pull& pull : trace("fixed", arms, {.horizon = 20})) paid += pull.reward;
  CHECK(result.realised_regret().values[0] == exactly(1.9 - paid));
}

TEST_CASE("regret against an adversary does not depend on where its range starts") {
  const RewardMatrix rewards(2, {11, 15, 12, 11, 11, 14});
  CHECK(run("fixed", rewards, {.horizon = 3}).regret().mean == 40 - 34);
}
