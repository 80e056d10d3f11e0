#include <boost/math/distributions/binomial.hpp>
#include <boost/random/exponential_distribution.hpp>
#include <pullarm/arms/distribution_arms.hpp>
#include <pullarm/policies/uniform.hpp>
#include <pullarm/simulation/simulator.hpp>
#include <random>

#include "support/built_in.hpp"
#include "support/checks.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

std::vector<double> rewards_of(const std::vector<Pull>& pulls, std::size_t arm) {
  std::vector<double> rewards;
  for (const Pull& pull : pulls) {
    if (pull.arm == arm) rewards.push_back(pull.reward);
  }
  return rewards;
}

std::vector<double> star_counts(const std::vector<double>& ratings) {
  std::vector<double> counts(5);
  for (const double rating : ratings) counts.at(static_cast<std::size_t>(rating) - 1) += 1;
  return counts;
}

}  // namespace

TEST_CASE("MovieLens has the published best and worst genres") {
  const CategoricalArms arms = movielens();
  REQUIRE(arms.size() == 18);
  CHECK(arms.names()[9] == "Film-Noir");
  CHECK(arms.mean(9) == doctest::Approx(4.075188).epsilon(1e-6));
  CHECK(arms.names()[10] == "Horror");
  CHECK(arms.mean(10) == doctest::Approx(3.215013).epsilon(1e-6));
  CHECK(arms.rewards() == Rewards(1, 5, 5));
}

TEST_CASE("the simulator's rewards have each arm's distribution") {
  const RunOptions options{.horizon = 400'000};
  const auto ratings = trace("uniform", movielens(), options);
  check_fit(star_counts(rewards_of(ratings, 9)), {266, 829, 3224, 6889, 7053});
  check_fit(star_counts(rewards_of(ratings, 10)), {8928, 11970, 21400, 21926, 12162});

  const auto clicks = trace("uniform", BernoulliArms{0, 0.02, 1}, options);
  CHECK(Summary(rewards_of(clicks, 0)).mean == 0);
  check_mean(Summary(rewards_of(clicks, 1)), 0.02);
  CHECK(Summary(rewards_of(clicks, 2)).mean == 1);

  const auto noisy = rewards_of(trace("uniform", GaussianArms{{0, 1}, {-3, 2}}, options), 1);
  check_distribution(noisy, [](double x) { return std::erfc(-(x + 3) / std::sqrt(8.0)) / 2; });
  for (const std::size_t lag : {1U, 16U, 32U}) {
    std::vector<double> products;
    for (std::size_t i = lag; i < noisy.size(); ++i) {
      products.push_back((noisy[i] + 3) * (noisy[i - lag] + 3));
    }
    check_mean(Summary(products), 0);
  }
}

TEST_CASE("binomial ratings are 1 + Binomial(4, p)") {
  const BinomialArms arms({0.7});
  Engine engine(1);
  std::vector<double> ratings(100'000);
  for (double& rating : ratings) rating = pull(arms, 0, engine);
  std::vector<double> exact;
  for (const double k : {0, 1, 2, 3, 4}) exact.push_back(pdf(boost::math::binomial(4, 0.7), k));
  check_fit(star_counts(ratings), exact);
  CHECK(arms.mean(0) == doctest::Approx(3.8));
}

TEST_CASE("random arms are drawn again for each run") {
  // The largest of K uniforms has mean K / (K + 1), and uniform play earns 1/2.
  const RunOptions options{.horizon = 10, .runs = 20'000};
  check_mean(run("uniform", RandomBernoulliArms(3), options).regret(), 10 * 0.25);
  check_mean(run("uniform", RandomRatingArms(3), options).realised_regret(), 10 * 4 * 0.25);
}

TEST_CASE("a Boost.Random distribution is an arm") {
  using Exponential = boost::random::exponential_distribution<>;
  const DistributionArms arms(std::vector{Exponential(1), Exponential(0.5)}, {1, 2},
                              Rewards::noise(2));
  const auto pulls = Simulator{Uniform{}, arms}.trace({.horizon = 100'000});
  check_distribution(rewards_of(pulls, 1), [](double x) { return 1 - std::exp(-x / 2); });
}

TEST_CASE("callables are arms, and a cached draw never passes between runs") {
  const DistributionArms<AnySource> arms(
      {std::normal_distribution<>(0, 1), [](Engine& engine) { return engine.uniform(); }}, {0, 0.5},
      Rewards::noise(1));
  const Simulator simulator{Uniform{}, arms};
  const Result result = simulator.run({.horizon = 101, .runs = 500, .threads = 1});
  CHECK(result == simulator.run({.horizon = 101, .runs = 500, .threads = 7}));
  check_mean(result.realised_regret(), 101 * 0.25);

  const DistributionArms<AnySource> wild({[](Engine&) { return 2.0; }}, {0.5}, {0, 1});
  CHECK_REFUSED((Simulator{Uniform{}, wild}.run({.horizon = 5})),
                "arm #1 must be in [0, 1]; got 2");
}

TEST_CASE("bad arms are refused by name") {
  const double nan = std::nan("");
  CHECK_REFUSED(BernoulliArms(std::vector<double>{}), "number of arms must be from 1");
  CHECK_REFUSED((BernoulliArms{0.5, 1.5}), "probability must be in [0, 1]; got 1.5");
  CHECK_REFUSED((BernoulliArms{nan}), "probability");
  CHECK_REFUSED((GaussianArms{{0, -1}}), "sd");
  CHECK_REFUSED((GaussianArms{{nan, 1}}), "mean");
  CHECK_REFUSED(CategoricalArms({1, 2}, {{3, -1}}), "count");
  CHECK_REFUSED(CategoricalArms({1, 2}, {{3, 1}, {0, 0}}), "arm #2");
  CHECK_REFUSED(CategoricalArms({1, 2}, {{3}}), "row of counts");
  CHECK_REFUSED(CategoricalArms({1, nan}, {{3, 1}}), "reward value");
  CHECK_REFUSED(RandomRatingArms(0), "number of arms");
  CHECK_REFUSED(Rewards(5, 1), "high");
}
