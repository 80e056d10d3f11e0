// The shortcuts for many arms, against the plain rule.
#include <pullarm/engine/tournament.hpp>

#include "support/live.hpp"
#include "support/property.hpp"
#include "support/replay.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

BernoulliArms coins(std::size_t count) {
  Engine engine(count);
  return RandomBernoulliArms(count).draw(engine);
}

}  // namespace

TEST_CASE("property: the tournament gives the first largest score") {
  check_property(200, [] {
    const auto score =
        rc::gen::element(-infinity, -2.5, -1e-300, -0.0, 0.0, 1.0, 1.0 + 0x1p-52, infinity);
    auto scores = *rc::gen::nonEmpty(rc::gen::container<std::vector<double>>(score));
    detail::Tournament tournament;
    tournament.build(scores);
    for (int change = 0; change < 50; ++change) {
      RC_ASSERT(scores.begin() + static_cast<std::ptrdiff_t>(tournament.best()) ==
                std::max_element(scores.begin(), scores.end()));
      const std::size_t slot = *rc::gen::inRange<std::size_t>(0, scores.size());
      tournament.set(slot, scores[slot] = *score);
    }
  });
}

TEST_CASE("with many arms every pull still maximises the formula") {
  constexpr std::uint64_t horizon = 3000;
  const BernoulliArms arms = coins(739);
  check_follows("ucb1:scale=0.1", arms, horizon, [](const auto& all, std::size_t i, Wide t) {
    return all[i].mean() + 0.1L * std::sqrt(2 * std::log(t) / all[i].pulls);
  });
  check_follows("moss", arms, horizon, [](const auto& all, std::size_t i, Wide) {
    return all[i].mean() +
           std::sqrt(std::max(0.0L, std::log(horizon / (739 * all[i].pulls))) / all[i].pulls);
  });
}

TEST_CASE("with many arms results depend on neither threads nor runs") {
  for (const std::string& policy : every_policy()) {
    if (contains(policy, "window")) continue;
    INFO(policy);
    const Result nine = run(policy, coins(257), {.horizon = 600, .runs = 9, .threads = 1});
    CHECK(run(policy, coins(257), {.horizon = 600, .runs = 9, .threads = 7}) == nine);
    CHECK(run(policy, coins(257), {.horizon = 600, .runs = 1}).regret().mean ==
          nine.regret().values[0]);
  }
}

TEST_CASE("the engines for few and for many arms, and the agent, agree in distribution") {
  const BernoulliArms arms = coins(257);
  double best = 0;
  for (std::size_t arm = 0; arm < arms.size(); ++arm) best = std::max(best, arms.mean(arm));
  const RunOptions options{.horizon = 1200, .runs = 100};
  for (const std::string policy :
       {"auto", "imed", "thompson", "gaussian-thompson", "epsilon-greedy"}) {
    INFO(policy);
    const Summary wide = run(policy, arms, options).regret();
    // A window as long as the game forgets nothing, and keeps runs in lanes.
    check_same_mean(wide, run(policy + ":window=1200", arms, options).regret());
    std::vector<double> regrets(options.runs);
    for (std::size_t seed = 0; seed < regrets.size(); ++seed) {
      AnyAgent agent =
          make_agent(policy, {.arms = 257, .rewards = {0, 1}, .seed = seed, .horizon = 1200});
      for (const std::size_t arm : play(agent, arms, 1200, seed + 1000))
        regrets[seed] += best - arms.mean(arm);
    }
    check_same_mean(wide, Summary(regrets));
  }
}
