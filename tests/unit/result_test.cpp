#include <pullarm/engine/sums.hpp>
#include <pullarm/policies/ucb_tuned.hpp>

#include "support/built_in.hpp"
#include "support/checks.hpp"

using namespace pullarm;
using namespace pullarm::test;

TEST_CASE("a summary has NumPy's mean, sd and quantiles") {
  const Summary summary({7, 1, 10, 2, 5});
  CHECK(summary.mean == 5);
  CHECK(summary.sd == doctest::Approx(3.6742346141747673));
  CHECK(summary.se == doctest::Approx(1.6431676725154984));
  CHECK(summary.median() == 5);
  CHECK(summary.quantile(0) == 1);
  CHECK(summary.quantile(0.3) == doctest::Approx(2.6));
  CHECK(summary.quantile(0.99) == doctest::Approx(9.88));
  CHECK(summary.quantile(1) == 10);
  CHECK(std::isnan(Summary({3}).sd));
  CHECK_REFUSED(summary.quantile(99), "level");
}

TEST_CASE("sums stay exact past 2^32 pulls and accurate near 1e9") {
  using Sums = detail::SumsOf<UcbTuned::Rule, double>;
  const double shift = 1e9 - 1;
  const auto one = [&](double reward) {
    return Sums::of(UcbTuned::Rule{}, {reward, reward - shift, 0, 1, 0.5, 1});
  };
  const auto stats =
      ((one(1e9 - 1) + one(1e9 + 1)) * 0x1p32 + one(1e9)).template stats<UcbTuned::Rule>(0, shift);
  CHECK(stats.pulls == 0x1p33 + 1);
  CHECK(stats.mean() == 1e9);
  CHECK(stats.variance() == doctest::Approx(1).epsilon(1e-9));

  const RunOptions options{.horizon = 3000, .runs = 300};
  check_same_mean(run("ucb-tuned", GaussianArms{{0, 1}, {0.25, 0.2}}, options).regret(),
                  run("ucb-tuned", GaussianArms{{1e9, 1}, {1e9 + 0.25, 0.2}}, options).regret());
}

TEST_CASE("a curve reads one run part-way") {
  const Result whole = run("ucb1", movielens(), {.horizon = 1000, .at = {500, 100, 500}});
  CHECK(whole.rounds() == std::vector<std::uint64_t>{100, 500, 1000});
  CHECK(whole.curve()[1].values == run("ucb1", movielens(), {.horizon = 500}).regret().values);
  CHECK_REFUSED(whole.regret(200), "round");
  CHECK_REFUSED(whole.sample_regret(), "sample_regret");
  CHECK(curve_rounds(3) == std::vector<std::uint64_t>{1, 2, 3});
  CHECK(curve_rounds(50'000).size() == 200);
  CHECK(curve_rounds(1000, Spacing::logarithmic, 3) == std::vector<std::uint64_t>{10, 100, 1000});
}

TEST_CASE("uniform play has its exact regret, share and pulls") {
  const Result result =
      run("uniform", BernoulliArms{0.3, 0.7, 0.7, 0.5}, {.horizon = 100, .runs = 4000});
  check_mean(result.regret(), 15);
  check_mean(result.realised_regret(), 15);
  check_mean(result.best_arm_share(), 0.5);
  for (const double pulls : result.mean_pulls()) {
    CHECK(std::abs(pulls - 25) < 4 * std::sqrt(100 * 0.25 * 0.75 / 4000));
  }
}

TEST_CASE("pulls are reported by arm, not by each run's order") {
  const auto pulls = run("ucb1", BernoulliArms{0, 1, 0}, {.horizon = 1000}).mean_pulls();
  CHECK(pulls[1] > 950);
}

TEST_CASE("progress rises to one") {
  std::vector<double> shares;
  run("ucb1", movielens(),
      {.horizon = 200'000, .runs = 9, .progress = [&](double done) { shares.push_back(done); }});
  CHECK(std::is_sorted(shares.begin(), shares.end()));
  CHECK(shares.size() > 2);
  CHECK(shares.back() == 1);
}

TEST_CASE("bad options are refused by name") {
  const BernoulliArms arms{0.5};
  CHECK_REFUSED(run("ucb1", arms, {}), "horizon must be from 1");
  CHECK_REFUSED(run("ucb1", arms, {.horizon = 5, .runs = 0}), "runs must be from 1");
  CHECK_REFUSED(run("ucb1", arms, {.horizon = 5, .at = {6}}), "at must be from 1 to 5");
  CHECK_REFUSED(run("ucb1", arms, {.horizon = 999, .runs = limits::runs, .at = curve_rounds(999)}),
                "runs times reported rounds");
  CHECK_REFUSED(paired_difference(run("ucb1", arms, {.horizon = 5}),
                                  run("ucb1", arms, {.horizon = 5, .seed = 2})),
                "same runs, seed");
}
