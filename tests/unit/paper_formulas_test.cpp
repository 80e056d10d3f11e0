// Each deterministic policy of the two papers against a transcription of its formula.
#include <set>

#include <pullarm/policies/presets.hpp>

#include "support/replay.hpp"

using namespace pullarm;
using namespace pullarm::test;
using std::log;
using std::pow;
using std::sqrt;

namespace {

constexpr std::uint64_t horizon = 6000;
constexpr Wide n = horizon;
constexpr Wide b = 4;

using Bonus = Wide (*)(const History& arm, Wide t);

Wide f(Wide t) { return 1 + t * log(t) * log(t); }

Wide ucb1(const History& a, Wide t) { return b * sqrt(2 * log(t) / a.pulls); }
Wide aoucb(const History& a, Wide t) { return b * sqrt(log(f(t)) / (2 * a.pulls)); }
Wide tuned(const History& a, Wide t) {
  const Wide bound = a.variance() / (b * b) + sqrt(2 * log(t) / a.pulls);
  return b * sqrt(log(t) / a.pulls * std::min(0.25L, bound));
}
Wide qu_ucb1(const History& a, Wide /*t*/) { return b / 2 * sqrt(2 * log(n) / a.pulls); }
Wide qu_aoucb(const History& a, Wide t) { return b / 2 * sqrt(2 * log(f(t)) / a.pulls); }
Wide qu_tuned(const History& a, Wide /*t*/) {
  const Wide bound = a.variance() + sqrt(2 * log(n) / a.pulls);
  return b / 2 * sqrt(log(n) / a.pulls * std::min(0.25L, bound));
}
Wide pi_ucb(const History& a, Wide t) { return b * sqrt(4 * log(t) / a.pulls); }

Formula plain(Bonus bonus) {
  return
      [=](const auto& arms, std::size_t i, Wide t) { return arms[i].mean() + bonus(arms[i], t); };
}

Formula weighted(Bonus bonus, Wide alpha, Wide m, Wide origin) {
  return [=](const auto& arms, std::size_t i, Wide t) {
    const Wide mean = std::max(arms[i].mean() - origin, 0.0L);
    return pow(alpha * pow(mean, m) + (1 - alpha) * pow(bonus(arms[i], t), m), 1 / m);
  };
}

}  // namespace

TEST_CASE("every pull maximises the paper's formula") {
  const std::pair<const char*, Formula> policies[] = {
      {"ucb1", plain(ucb1)},
      {"ucb-tuned", plain(tuned)},
      {"aoucb", plain(aoucb)},
      {"wa-ucb1", plain(ucb1)},
      {"wa-ucb-tuned", plain(tuned)},
      {"wa-aoucb", plain(aoucb)},
      {"wa-ucb1:alpha=0.2,m=0.5", weighted(ucb1, 0.2L, 0.5L, 1)},
      {"wa-ucb-tuned:alpha=0.3,m=1.7", weighted(tuned, 0.3L, 1.7L, 1)},
      {"wa-aoucb:alpha=0.6,m=3.8,origin=3.5", weighted(aoucb, 0.6L, 3.8L, 3.5L)},
      {"qu-ucb1", plain(qu_ucb1)},
      {"ucb1:span=2,clock=horizon", plain(qu_ucb1)},
      {"qu-ucb-tuned", plain(qu_tuned)},
      {"qu-aoucb", plain(qu_aoucb)},
      {"qu-wa-ucb-tuned", weighted(qu_tuned, 0.3L, 1.7L, 0)},
      {"qu-wa-aoucb", weighted(qu_aoucb, 0.4L, 2, 0)},
      {"pi-ucb", plain(pi_ucb)},
  };
  // On MovieLens the tuned policies' variance bound never matters; on these steady arms it does.
  const CategoricalArms steady({1, 2, 3, 4, 5},
                               {{0, 0, 5, 95, 0}, {0, 0, 8, 92, 0}, {1, 0, 2, 97, 0}});
  for (const auto& [policy, formula] : policies) {
    check_follows(policy, movielens(), horizon, formula);
    check_follows(policy, steady, horizon, formula);
  }
}

TEST_CASE("explore-then-commit goes round the arms, then keeps the best of its exploration") {
  const std::pair<const char*, std::size_t> cases[] = {
      {"pi-etc", 27}, {"etc", 27}, {"etc:explore=0", 1}, {"etc:explore=0.036", 10}};
  for (const auto& [policy, each] : cases) {
    for (std::size_t run = 0; run < 20; ++run) {
      const auto pulls = trace(policy, movielens(), {.horizon = 5000}, run);
      const auto arms = arms_of(pulls);
      std::vector<double> sums(18);
      for (std::size_t t = 0; t < 18 * each; ++t) sums[arms[t]] += pulls[t].reward;
      const auto commit = arms.begin() + static_cast<std::ptrdiff_t>(18 * each);
      CHECK(std::set(arms.begin(), arms.begin() + 18).size() == 18);
      CHECK(std::equal(arms.begin() + 18, commit, arms.begin()));
      CHECK(sums[*commit] == *std::max_element(sums.begin(), sums.end()));
      CHECK(std::set(commit, arms.end()).size() == 1);
    }
  }
}

TEST_CASE("Gaussian Thompson sampling picks with the posterior's probability") {
  // After one pull of arms that pay 1 and 5, the worse wins if N(0, 2 variance) exceeds 4.
  const CategoricalArms arms({1, 5}, {{1, 0}, {0, 1}});
  const std::pair<const char*, double> cases[] = {{"gaussian-thompson", 4},
                                                  {"gaussian-thompson:variance=9", 9},
                                                  {"gaussian-thompson:span=10", 25},
                                                  {"pi-ts:span=10", 10},
                                                  {"pi-ts:scale=2", 16}};
  for (const auto& [policy, variance] : cases) {
    const double worse = std::erfc(4 / std::sqrt(4 * variance)) / 2;
    check_mean(run(policy, arms, {.horizon = 3, .runs = 100'000}).regret(), 4 + 4 * worse);
  }
}

TEST_CASE("a preset's printed expansion is the same policy") {
  for (const CatalogueEntry& entry : catalogue()) {
    if (!entry.summary.empty()) continue;
    const std::string expansion = entry.policy.description();
    const RunOptions options{.horizon = 2000, .runs = 4};
    CHECK(run(expansion, movielens(), options) == run(entry.name, movielens(), options));
  }
  CHECK(describe(presets::qu_ucb1) == "ucb1:scale=0.5,clock=horizon");
}

TEST_CASE("bad parameters are refused by name") {
  const std::pair<const char*, const char*> cases[] = {
      {"ucb", "one of"},
      {"ucb1:alpha=1", "scale, clock, span"},
      {"ucb1:scale", "key=value"},
      {"ucb1:scale=1,scale=2", "given once"},
      {"ucb1:scale=0", "scale must be positive"},
      {"ucb1:scale=nan", "scale must be a finite number"},
      {"ucb1:clock=day", "round or horizon"},
      {"ucb1:span=-1", "span"},
      {"wa-ucb1:alpha=1.5", "alpha must be in [0, 1]"},
      {"wa-ucb1:m=0", "m must be"},
      {"wa-ucb1:m=2", "origin"},
      {"etc:explore=2", "explore"},
      {"gaussian-thompson:variance=0", "variance"},
  };
  for (const auto& bad : cases) {
    CHECK_REFUSED(run(bad.first, GaussianArms{{0, 1}}, {.horizon = 5}), bad.second);
  }
}
