// Arms redrawn under a prior that is learnt from the table.
#include <boost/random/binomial_distribution.hpp>
#include <map>

#include "support/built_in.hpp"
#include "support/checks.hpp"

using namespace pullarm;
using namespace pullarm::test;
using doctest::Approx;

namespace {

template <RandomArms A>
Summary drawn_means(const A& arms, std::size_t arm, std::uint64_t runs = 4000) {
  std::vector<double> means;
  for (std::uint64_t run = 0; run < runs; ++run) {
    Engine engine(1, run);
    means.push_back(arms.draw(engine).mean(arm));
  }
  return Summary(means);
}

RewardCounts coins(const std::vector<std::vector<double>>& misses_and_clicks) {
  return RewardCounts::from_table({0, 1}, misses_and_clicks);
}

double gain_of_auto(std::vector<Group<AnyArms>> groups) {
  const Study study = study_of(std::move(groups), {"auto"});
  return 100 * gain_of(study.run({.horizon = observed_horizon, .runs = 8})["auto"]).mean;
}

struct Gains {
  double truth, resampled;
};

/// 500 tests of 2 to 7 headlines, each shown about 3,000 times. lift(test, arm, normal) multiplies
/// the test's own rate.
template <class Lift>
Gains gains_where(Lift lift, double spread_of_tests = 0.6) {
  Engine engine(16);
  std::vector<Group<AnyArms>> truth;
  std::vector<RewardCounts> tables;
  for (std::size_t test = 0; test < 500; ++test) {
    const double rate = 0.012 * std::exp(spread_of_tests * normal_quantile(engine.uniform()));
    const auto views = static_cast<int>(1500 + engine.below(3000));
    std::vector<double> rates(2 + engine.below(6));
    std::vector<std::vector<double>> counts;
    for (double& own : rates) {
      own = rate * lift(test, counts.size(), normal_quantile(engine.uniform()));
      const double clicks = boost::random::binomial_distribution<>(views, own)(engine);
      counts.push_back({views - clicks, clicks});
    }
    tables.push_back(coins(counts));
    truth.push_back({{std::to_string(test), rates.size() * static_cast<std::size_t>(views)},
                     BernoulliArms(rates)});
  }
  std::vector<Group<AnyArms>> resampled;
  for (const PosteriorArms& arms : PosteriorArms::of_groups(tables))
    resampled.push_back({truth[resampled.size()].facts, arms});
  return {gain_of_auto(truth), gain_of_auto(resampled)};
}

}  // namespace

TEST_CASE("over 500 made-up tests the total gain is the true one" * doctest::test_suite("slow")) {
  using Size = std::size_t;
  const Gains equal = gains_where([](Size, Size, double) { return 1.0; });
  CHECK(std::abs(equal.resampled) < 1.5);
  const Gains cases[] = {
      gains_where([](Size, Size, double z) { return std::exp(0.25 * z); }),
      gains_where([](Size, Size, double z) { return std::exp(0.1 * z); }),
      gains_where([](Size test, Size, double z) { return test % 2 == 0 ? 1 : std::exp(0.4 * z); }),
      gains_where([](Size, Size arm, double) { return arm == 0 ? 1.5 : 1; }),
      gains_where([](Size, Size arm, double) { return arm == 0 ? 0.4 : 1; }),
      gains_where([](Size, Size, double z) { return std::exp(0.25 * z); }, 0)};
  for (const auto& [truth, resampled] : cases) {
    CHECK(truth > 3);
    CHECK(std::abs(resampled - truth) < 2);
  }
  // One pattern of large differences in every test is the prior's weak spot, as the manual says.
  for (const auto& [truth, resampled] :
       {gains_where([](Size, Size arm, double) { return arm == 0 ? 2 : 1; }, 0),
        gains_where([](Size, Size arm, double) { return 1 + 0.3 * static_cast<double>(arm); }, 0)})
    CHECK(std::abs(resampled - truth) < 3.5);
}

TEST_CASE("rare large purchases keep their level, and equal arms stay equal") {
  Engine engine(1);
  std::vector<RewardCounts> raw;
  std::vector<PosteriorGaussianArms::Observed> summaries;
  double observed = 0;
  for (int test = 0; test < 500; ++test) {
    RewardCounts& counts = raw.emplace_back(RewardCounts{std::vector<std::vector<Outcome>>(4)});
    std::vector<GaussianArms::Arm> arms;
    for (std::vector<Outcome>& arm : counts.arms) {
      for (int visitor = 0; visitor < 200; ++visitor)
        arm.push_back(
            {engine.uniform() < 0.02 ? std::exp(normal_quantile(engine.uniform())) : 0, 1});
      arms.push_back({counts.mean(arms.size()), counts.sd(arms.size())});
      observed += arms.back().mean;
    }
    summaries.push_back({GaussianArms(arms), {200, 200, 200, 200}});
  }
  const auto check = [&](const auto& groups) {
    double level = 0;
    double gaps = 0;
    for (std::size_t i = 0; i < 10 * groups.size(); ++i) {
      const auto drawn = groups[i / 10].draw(engine);
      for (std::size_t arm = 0; arm < 4; ++arm) level += drawn.mean(arm) / 10;
      gaps += std::abs(drawn.mean(0) - drawn.mean(1)) * 4 / 10;
    }
    CHECK(level == Approx(observed).scale(0).epsilon(0.05));
    // As observed, two arms differ by about three quarters of their level.
    CHECK(gaps < 0.2 * std::abs(observed));
  };
  check(PosteriorArms::of_groups(raw));
  check(PosteriorGaussianArms::of_groups(summaries));
  // The same as costs.
  for (PosteriorGaussianArms::Observed& group : summaries) {
    std::vector<GaussianArms::Arm> negated(4);
    for (std::size_t arm = 0; arm < 4; ++arm)
      negated[arm] = {-group.arms.mean(arm), group.arms.sd(arm)};
    group.arms = GaussianArms(negated);
  }
  observed = -observed;
  check(PosteriorGaussianArms::of_groups(summaries));
}

TEST_CASE("the logarithm of the beta function is the library's") {
  for (const double a : {1e-3, 0.4, 1.0, 7.5, 3e4}) {
    for (const double b : {0.06, 2.0, 900.0, 1e8}) {
      const double exact = std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b);
      CHECK(std::abs(detail::log_beta(a, b) - exact) < 2e-6);
    }
  }
}

TEST_CASE("a group's fit is the plain integral of its likelihood") {
  using detail::Pattern;
  const std::vector<detail::Shapes<>> arms{{30, 970}, {38, 962}, {71, 929}, {25, 475}};
  const auto chance = [](const detail::Shapes<>& arm, double log_odds, double spread) {
    const double mean = 1 / (1 + std::exp(-log_odds));
    const double a = 1 / (spread * spread * (1 - mean));
    const double b = 1 / (spread * spread * mean);
    return std::exp(std::lgamma(a + arm.a) + std::lgamma(b + arm.b) -
                    std::lgamma(a + b + arm.total()) - std::lgamma(a) - std::lgamma(b) +
                    std::lgamma(a + b) + 150);
  };
  for (const Pattern kind :
       {Pattern::spread, Pattern::outliers, Pattern::one_above, Pattern::one_below}) {
    double mass = 0;
    for (int step = 0; step < 6000; ++step) {
      const double x = -6 + step * 0.001;
      double product = 1;
      double any_one = 0;
      for (const detail::Shapes<>& arm : arms) {
        const double shift = kind == Pattern::one_above ? 0.5 : -0.5;
        product *= kind == Pattern::spread ? chance(arm, x, 0.5)
                   : kind == Pattern::outliers
                       ? 0.8 * chance(arm, x, 0.5 / 8) + 0.2 * chance(arm, x, 0.5)
                       : chance(arm, x, 0.5 / 32);
        any_one += chance(arm, x + shift, 0.5 / 4) / chance(arm, x, 0.5 / 32) / 4;
      }
      mass += 0.001 * product * (kind >= Pattern::one_above ? any_one : 1) / (2 + 2 * std::cosh(x));
    }
    CHECK(std::abs(detail::fit_group(arms, {0.5, kind}, {1, 1}, 0.05).log_likelihood -
                   (std::log(mass) - 600)) < 0.05);
  }
}

TEST_CASE("a ladder's likelihood and its draws are those of all the orders, one by one") {
  const std::vector<detail::Shapes<>> arms{{30, 970}, {38, 962}, {45, 955}};
  const detail::Hypothesis hypothesis{0.15, detail::Pattern::ladder};
  const detail::Ladder<double> ladder(arms, hypothesis, -3.2);
  std::map<std::vector<std::size_t>, double> drawn;
  Engine engine(1);
  std::vector<std::size_t> order(3);
  for (int draw = 0; draw < 20'000; ++draw) {
    ladder.draw([&] { return engine.uniform(); },
                [&](std::size_t arm, std::size_t rung) { order[arm] = rung; });
    drawn[order] += 1;
  }
  std::vector<double> counts;
  std::vector<double> chances;
  for (const auto& [rungs, count] : drawn) {
    double logs = -ladder.log_likelihood();
    for (std::size_t arm = 0; arm < 3; ++arm)
      logs += detail::RateLaw(0.15 / 8, -3.2 + 0.15 * (static_cast<double>(rungs[arm]) - 1))
                  .log_likelihood(arms[arm]);
    counts.push_back(count);
    chances.push_back(std::exp(logs) / 6);
  }
  REQUIRE(counts.size() == 6);
  CHECK(std::accumulate(chances.begin(), chances.end(), 0.0) == Approx(1));
  check_fit(counts, chances);
}

TEST_CASE("arms that plainly differ keep their own means, and their standard errors") {
  const PosteriorArms clicks(coins({{9000, 1000}, {7000, 3000}, {4000, 6000}}));
  const Summary first = drawn_means(clicks, 0);
  CHECK(first.mean == Approx(0.1).scale(0).epsilon(0.005));
  CHECK(first.sd == Approx(std::sqrt(0.1 * 0.9 / 10'000)).scale(0).epsilon(0.05));

  const auto normal = PosteriorGaussianArms::of_groups(
      {{GaussianArms{{100, 2}, {130, 8}, {90, 1}}, {400, 1600, 900}}});
  const Summary second = drawn_means(normal[0], 1);
  CHECK(std::abs(second.mean - 130) < 0.02);
  CHECK(second.sd == Approx(8.0 / 40).scale(0).epsilon(0.05));
}

TEST_CASE("one good arm among many alike is not shrunk to them, though a lucky one is") {
  std::vector<std::vector<double>> counts;
  for (int arm = 0; arm < 49; ++arm) {
    const double clicks = std::round(400 + 15.5 * normal_quantile((arm + 0.5) / 49));
    counts.push_back({1000 - clicks, clicks});
  }
  counts.push_back({500, 500});
  const PosteriorArms arms(coins(counts));
  CHECK(drawn_means(arms, 49, 300).mean > 0.485);
  CHECK(counts[48][1] > 435);
  CHECK(drawn_means(arms, 48, 300).mean < 0.41);
}

TEST_CASE("a thin group takes its level from the others") {
  std::vector<RewardCounts> groups;
  for (int group = 0; group < 40; ++group)
    groups.push_back(coins({{9900, 80.0 + group}, {9900, 85.0 + group}}));
  groups.push_back(coins({{3, 0}}));
  CHECK(drawn_means(PosteriorArms::of_groups(groups).back(), 0).mean ==
        Approx(0.01).scale(0).epsilon(0.1));
}

TEST_CASE("a redrawn arm pays its drawn mean, on the table's scale or within its range") {
  Engine engine(1);
  RewardCounts spend{std::vector<std::vector<Outcome>>(3)};
  for (int i = 0; i < 30'000; ++i)
    spend.arms[engine.below(3)].push_back({std::exp(normal_quantile(engine.uniform())), 1});
  const RewardCounts stars = RewardCounts::from_table(
      {1, 2, 3, 4, 5}, {{0, 0, 0, 0, 2}, {1, 0, 0, 0, 0}, {3, 0, 9, 4, 1}});
  for (const RewardCounts& counts : {spend, stars, coins({{9, 0}, {4, 0}}), coins({{0, 1}})}) {
    const PosteriorArms arms(counts);
    CHECK(arms.values_a_run() <= 80 * arms.size());
    const CategoricalArms drawn = arms.draw(engine);
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      double sum = 0;
      bool sound = true;
      for (int i = 0; i < 400'000; ++i) {
        const double reward = drawn.reward(arm, (i + 0.5) / 400'000);
        sound = sound && arms.rewards().admits(reward) &&
                (arms.rewards().levels() == 0 || reward == std::floor(reward));
        sum += reward;
      }
      CHECK(sound);
      CHECK(sum / 400'000 == Approx(drawn.mean(arm)).epsilon(1e-3));
    }
  }
}

TEST_CASE("an outline keeps the mean, and nearly all the variance, of a long tail") {
  RewardCounts both{{{}}};
  for (int i = 0; i < 20'000; ++i)
    both.arms[0].push_back({std::exp(2 * normal_quantile((i + 0.5) / 20'000)), 1});
  both.arms.push_back(detail::outline_of(both.arms[0], 64));
  CHECK(both.arms[1].size() == 64);
  CHECK(both.mean(1) == Approx(both.mean(0)).epsilon(1e-12));
  CHECK(both.sd(1) > 0.999 * both.sd(0));
}

TEST_CASE("a table with one reward, or none that varies, is resampled all the same") {
  CHECK(drawn_means(PosteriorArms(RewardCounts{{{{7, 5}}, {{7, 1}}}}), 0, 20).mean == 7);
  const Summary steady =
      drawn_means(PosteriorArms(RewardCounts{{{{1, 50}}, {{2, 50}}, {{4, 50}}}}), 1, 50);
  CHECK(steady.mean == Approx(2).epsilon(1e-4));
  const auto still = PosteriorGaussianArms::of_groups({{GaussianArms{{3, 0}, {3, 0}}, {1, 9}}});
  CHECK(drawn_means(still[0], 0, 20).mean == Approx(3));
}
