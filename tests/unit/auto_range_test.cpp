// auto on rare rewards, when it is told no range or a cap far too high.
#include <pullarm/pullarm.hpp>

#include "support/checks.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

/// Each arm pays at its own rate: 1, or with `baskets` one of eight lognormal-like amounts.
struct SparseArms {
  static constexpr double amounts[] = {0.22, 0.41, 0.61, 0.85, 1.17, 1.63, 2.43, 6.68};
  std::vector<double> rates;
  bool baskets;
  Rewards declared;

  std::size_t size() const { return rates.size(); }
  Rewards rewards() const { return declared; }
  double mean(std::size_t arm) const { return rates[arm] * (baskets ? 1.75 : 1); }
  double pull(std::size_t arm, Engine& engine) const {
    if (engine.uniform() >= rates[arm]) return 0;
    return baskets ? amounts[engine.below(8)] : 1;
  }
};

}  // namespace

TEST_CASE("auto learns sparse clicks and revenue with no range, or a cap 100 times too high" *
          doctest::test_suite("slow")) {
  const RunOptions options{.horizon = 30'000, .runs = 200};
  for (const bool baskets : {false, true}) {
    for (const std::vector<double>& rates :
         {std::vector{0.001, 0.002, 0.004}, {0.02, 0.03, 0.05}}) {
      const auto play_with = [&](const Rewards& declared) {
        return Simulator{Auto{}, SparseArms{rates, baskets, declared}}.run(options);
      };
      const double top = baskets ? 6.68 : 1;
      const double informed = play_with({0, top}).regret().mean;
      for (const Rewards& declared : {Rewards{}, Rewards{0, 100 * top}}) {
        INFO(rates[0], baskets ? " with baskets up to " : " up to ", declared.high());
        const Result result = play_with(declared);
        CHECK(result.regret().mean < 1.5 * informed);
        const std::vector<double> shares = result.best_arm_share().values;
        CHECK(std::count_if(shares.begin(), shares.end(), [](double x) { return x < 0.05; }) <= 2);
      }
    }
  }
}

TEST_CASE("auto still finds a rare jackpot that the range allows for, beside steady arms") {
  const CategoricalArms arms({0, 1, 100}, {{0, 1, 0}, {1, 9, 0}, {98, 0, 2}});
  CHECK(Simulator{Auto{}, arms}.run({.horizon = 10'000}).best_arm_share().mean > 0.9);
}
