// What auto gains by letting the arms teach each other, and what it must not lose by it.
#include <pullarm/pullarm.hpp>
#include <set>

#include "support/built_in.hpp"
#include "support/checks.hpp"
#include "support/live.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

double share_above(const Summary& regret, double limit) {
  const auto above = std::ranges::count_if(regret.values, [&](double x) { return x > limit; });
  return static_cast<double>(above) / static_cast<double>(regret.values.size());
}

/// Their log odds are normal.
BernoulliArms catalogue(std::size_t count, double centre, double spread) {
  Engine engine(count);
  const GaussianArms log_odds{{centre, spread}};
  std::vector<double> rates(count);
  for (double& rate : rates) rate = 1 / (1 + std::exp(-pull(log_odds, 0, engine)));
  return BernoulliArms(rates);
}

}  // namespace

TEST_SUITE("slow") {
  TEST_CASE("auto on MovieLens has low regret and no long tail") {
    const Summary regret = run("auto", movielens(), {.horizon = 50'000, .runs = 10'000}).regret();
    CHECK(regret.mean <= 330);
    CHECK(regret.quantile(0.99) <= 600);
    CHECK(share_above(regret, 3000) <= 0.002);
  }

  TEST_CASE("auto seldom locks on to a wrong coin, at low rates or near 1") {
    const BernoulliArms ten{0.1, 0.05, 0.05, 0.05, 0.02, 0.02, 0.02, 0.01, 0.01, 0.01};
    CHECK(share_above(run("auto", ten, {.horizon = 20'000, .runs = 4000}).regret(), 500) <= 0.005);
    const BernoulliArms servers{0.999, 0.99};
    CHECK(share_above(run("auto", servers, {.horizon = 20'000, .runs = 4000}).regret(), 90) <=
          0.005);
  }

  TEST_CASE("auto finds one good arm among many alike, and one far out in a heavy tail") {
    std::vector<double> rates(50, 0.4);
    rates[0] = 0.5;
    const RunOptions options{.horizon = 20'000, .runs = 400};
    CHECK(run("auto", BernoulliArms(rates), options).regret().mean <
          run("imed", BernoulliArms(rates), options).regret().mean);

    // Pulling each of these once, and then the best, would lose 80.
    rates.assign(200, 0.5);
    rates[0] = 0.9;
    CHECK(run("auto", BernoulliArms(rates), {.horizon = 5000, .runs = 200}).regret().mean < 500);

    std::vector<GaussianArms::Arm> heavy;
    for (int rank = 1; rank <= 500; ++rank) heavy.push_back({3 / std::sqrt(rank), 1});
    CHECK(run("auto", GaussianArms(heavy), {.horizon = 20'000, .runs = 64}).best_arm_share().mean >
          0.85);
  }

  TEST_CASE("auto beats epsilon-greedy where there are few pulls for each arm, late or not") {
    const std::pair<AnyArms, std::uint64_t> cases[] = {{movielens(), 300},
                                                       {catalogue(3000, -2, 0.7), 2000},
                                                       {catalogue(200, 0, 0.4), 3000},
                                                       {catalogue(1000, -3, 0.7), 30'000}};
    for (const auto& [arms, horizon] : cases) {
      for (const std::uint64_t batch : {std::uint64_t{1}, horizon / 30}) {
        const RunOptions options{.horizon = horizon, .runs = 64, .batch = batch};
        INFO(options.horizon, " rounds, in batches of ", batch);
        const Summary gap =
            paired_difference(run("auto", arms, options), run("epsilon-greedy", arms, options));
        CHECK(gap.mean < -2 * gap.se);
      }
    }
  }
}

TEST_CASE("auto pulls each arm about once where their gaps dwarf the noise") {
  for (const double sd : {0.01, 1e-6}) {
    const GaussianArms arms{{0, sd}, {1, sd}, {2, sd}, {3, sd}};
    for (const char* policy : {"auto", "auto:discount=0.9999"})
      CHECK(run(policy, arms, {.horizon = 5000, .runs = 64}).regret().max() <= 12);
  }
}

TEST_CASE("a live auto need not try every arm, and a new one starts from what the others taught") {
  const BernoulliArms arms = catalogue(2000, 0, 0.5);
  Agent agent({.arms = 2000, .rewards = {0, 1}, .horizon = 3000});
  const std::vector<std::size_t> chosen = play(agent, arms, 2000);
  CHECK(std::set(chosen.begin(), chosen.end()).size() < 1000);

  // Beside rates from 10% to 60%, a new arm is worth a look only if there is long to go.
  const auto newcomer_is_chosen = [](std::uint64_t rounds_left) {
    Agent late({.arms = 51, .rewards = {0, 1}, .horizon = 51'000 + rounds_left});
    std::vector<std::vector<Outcome>> history;
    for (int clicks = 100; clicks <= 600; clicks += 10)
      history.push_back({{1, 1.0 * clicks}, {0, 1000.0 - clicks}});
    late.warm_start(history);
    const std::size_t newcomer = late.add_arm();
    return late.select() == newcomer;
  };
  CHECK(newcomer_is_chosen(100'000));
  CHECK_FALSE(newcomer_is_chosen(100));
}

TEST_CASE("with no horizon, auto returns to an arm that began badly, and tries a new one") {
  std::vector<double> rates(20, 0.4);
  rates[0] = 0.6;
  for (const Rewards& declared : {Rewards{0, 1}, Rewards{}}) {
    Agent agent({.arms = 20, .rewards = declared});
    for (int miss = 0; miss < 15; ++miss) agent.observe(0, 0);
    play(agent, BernoulliArms(rates), 200'000);
    CHECK(std::ranges::count(play(agent, BernoulliArms(rates), 1000), 0U) > 900);
    const std::size_t newcomer = agent.add_arm();
    CHECK(agent.select() == newcomer);
  }
}
