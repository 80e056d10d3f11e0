// Misses that are never reported, and outcomes that are only late.
#include <boost/random/beta_distribution.hpp>

#include "support/checks.hpp"
#include "support/late_clicks.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

const AgentOptions clicks_of_two{.arms = 2, .rewards = {0, 1}, .probability_draws = 0};

/// Five ads at 0.5% to 3%, one of which is replaced each day.
struct Campaign {
  static constexpr std::uint64_t day = 30'000, days = 10, batch = 1000;
  Engine engine;
  std::vector<double> rates{0.005, 0.01, 0.015, 0.02, 0.03};
  std::vector<std::size_t> live{0, 1, 2, 3, 4};
  double regret = 0;

  /// Returns the ad that goes.
  std::size_t replace_one() {
    rates.push_back(0.005 + 0.025 * engine.uniform());
    return std::exchange(live[engine.below(5)], rates.size() - 1);
  }

  bool is_clicked(std::size_t ad) {
    double best = 0;
    for (const std::size_t each : live) best = std::max(best, rates[each]);
    regret += best - rates[ad];
    return engine.uniform() < rates[ad];
  }
};

/// Counts each impression as a miss until its click comes, and learns after every one.
double plain_thompson_regret(std::uint64_t seed, std::uint64_t window) {
  Campaign campaign{Engine(seed)};
  Engine engine(seed, 1);
  std::vector<double> shown(20), clicked(20);
  InFlight<std::size_t> clicks;
  for (std::uint64_t t = 0; t < Campaign::day * Campaign::days; ++t) {
    if (t > 0 && t % Campaign::day == 0) campaign.replace_one();
    std::pair<double, std::size_t> best;
    for (const std::size_t ad : campaign.live) {
      const boost::random::beta_distribution<> belief(1 + clicked[ad], 1 + shown[ad] - clicked[ad]);
      best = std::max(best, {belief(engine), ad});
    }
    shown[best.second] += 1;
    if (campaign.is_clicked(best.second)) clicks.send(t + engine.below(window + 1), best.second);
    clicks.deliver(t, [&](std::size_t ad) { clicked[ad] += 1; });
  }
  return campaign.regret;
}

/// Four forks take the impressions in turn. Clicks, expiry and merges wait for a batch's end.
double forked_regret(const std::string& policy, std::uint64_t seed, std::uint64_t window) {
  Campaign campaign{Engine(seed)};
  Engine engine(seed, 1);
  AnyAgent root =
      make_agent(policy, {.arms = 5, .rewards = {0, 1}, .seed = seed, .probability_draws = 0});
  std::vector<AnyAgent> forks;
  while (forks.size() < 4) forks.push_back(root.fork());
  InFlight<std::pair<std::size_t, Decision>> clicks;
  for (std::uint64_t t = 0; t < Campaign::day * Campaign::days; ++t) {
    if (t > 0 && t % Campaign::batch == 0) {
      clicks.deliver(t - 1, [&](const auto& click) { forks[click.first].update(click.second, 1); });
      for (AnyAgent& fork : forks) {
        fork.expire(window / 4, 0);
        root.merge(fork);
      }
      if (t % Campaign::day == 0) {
        root.remove_arm(campaign.replace_one());
        root.add_arm();
      }
      for (AnyAgent& fork : forks) fork.merge(root);
    }
    const Decision decision = forks[t % 4].decide();
    if (campaign.is_clicked(decision.arm))
      clicks.send(t + engine.below(window + 1), {t % 4, decision});
  }
  return campaign.regret;
}

/// Every outcome is reported, after `least` to `most` rounds.
template <StationaryArms A>
double reported_regret(const std::string& policy, const A& arms, std::uint64_t least,
                       std::uint64_t most, bool tidies, std::uint64_t seed) {
  AnyAgent agent = make_agent(
      policy, {.arms = 3, .rewards = arms.rewards(), .seed = seed, .probability_draws = 0});
  Engine delays(seed, 1);
  // Both of a pair of runs meet the same rewards.
  std::vector by_arm{Engine(seed, 2), Engine(seed, 3), Engine(seed, 4)};
  InFlight<Outturn> outcomes;
  double regret = 0;
  for (std::uint64_t t = 0; t < 3000; ++t) {
    const Decision decision = agent.decide();
    regret += arms.mean(2) - arms.mean(decision.arm);
    outcomes.send(t + least + delays.below(most - least + 1),
                  {decision, pull(arms, decision.arm, by_arm[decision.arm])});
    outcomes.deliver(t, [&](const Outturn& late) { agent.update(late.decision, late.reward); });
    if (tidies) agent.expire(most + 30, 0);
  }
  return regret;
}

}  // namespace

TEST_CASE("a poor new ad does not take the traffic while its misses have yet to expire") {
  for (const std::string policy :
       {"auto", "thompson", "kl-ucb", "thompson:discount=0.9999", "auto:window=20000"}) {
    for (const std::uint64_t delay : {0U, 500U}) {
      INFO(policy, " with delays up to ", delay);
      AnyAgent agent = make_agent(policy, {.arms = 1, .rewards = {0, 1}, .probability_draws = 0});
      ClickService service{{0.03, 0.005}, 20'000, delay};
      service.serve(agent, 5000);
      CHECK(std::abs(agent.arm(0).mean - 0.03) < 4 * std::sqrt(0.03 / 5000));
      agent.add_arm();
      CHECK(service.serve(agent, 20'000)[1] < 1200);
    }
  }
}

TEST_CASE("a service with forks, batches and changing ads keeps up with plain Thompson sampling" *
          doctest::test_suite("slow")) {
  constexpr std::uint64_t seeds = 3;
  for (const std::uint64_t window : {0U, 20'000U}) {
    std::vector<double> plain(seeds);
    for (std::uint64_t seed = 0; seed < seeds; ++seed)
      plain[seed] = plain_thompson_regret(seed, window);
    for (const std::string policy : {"auto", "thompson"}) {
      std::vector<double> excess(seeds);
      for (std::uint64_t seed = 0; seed < seeds; ++seed)
        excess[seed] = forked_regret(policy, seed, window) - 1.2 * plain[seed];
      const Summary summary(excess);
      INFO(policy, " at ", window, ": ", summary.mean, " over 1.2 times ", Summary(plain).mean);
      CHECK(summary.mean < 2 * summary.se);
    }
  }
}

TEST_CASE("an agent whose every outcome is reported is no worse for tidying up") {
  const auto check = [](const std::string& policy, const auto& arms) {
    for (const std::uint64_t least : {0U, 150U, 280U, 300U}) {
      std::vector<double> added(24);
      double without = 0;
      for (std::uint64_t seed = 0; seed < added.size(); ++seed) {
        const double regret = reported_regret(policy, arms, least, 300, false, seed);
        added[seed] = reported_regret(policy, arms, least, 300, true, seed) - regret;
        without += regret / static_cast<double>(added.size());
      }
      const Summary summary(added);
      INFO(policy, " from ", least, ": ", summary.mean, " more than ", without);
      CHECK(summary.mean <= std::min(3 * summary.se, 0.1 * without) + 0.01 * without);
    }
  };
  check("thompson", BernoulliArms{0.7, 0.8, 0.9});
  check("auto", BernoulliArms{0.1, 0.2, 0.3});
  check("auto", GaussianArms{{10, 1}, {10.5, 1}, {11, 1}});
}

TEST_CASE("the first reported miss takes back what early successes had suggested") {
  AnyAgent agent = make_agent("auto", clicks_of_two);
  std::vector<Decision> made(200);
  for (Decision& decision : made) decision = agent.decide({0});
  for (const std::size_t i : {20U, 40U, 60U}) agent.update(made[i], 1);
  agent.expire(20'000, 0);
  CHECK(agent.arm(0).pulls == 61);
  agent.update(made[80], 0);
  agent.expire(20'000, 0);
  CHECK(agent.arm(0).pulls == 4);
}

TEST_CASE(
    "silence is still presumed where most decisions pay, in any amount, or a miss is reported") {
  for (const bool amounts_vary : {false, true}) {
    AnyAgent agent = make_agent("auto", {.arms = 1, .rewards = {0, 1}});
    Engine engine(1);
    InFlight<Outturn> paid;
    double new_arms = 0;
    for (std::uint64_t t = 0; t < 20'000; ++t) {
      if (t == 12'000) agent.add_arm();
      const Decision decision = agent.decide();
      new_arms += static_cast<double>(decision.arm);
      const bool pays = engine.uniform() < (decision.arm == 0 ? 0.6 : 0.1);
      if (pays || t % 1000 == 0)
        paid.send(t + engine.below(3000), {decision, !pays          ? 0
                                                     : amounts_vary ? engine.uniform()
                                                                    : 1});
      paid.deliver(t, [&](const Outturn& late) { agent.update(late.decision, late.reward); });
      agent.expire(4000, 0);
    }
    CHECK(new_arms < 300);
  }
}

TEST_CASE("with `unreported`, leaving out the misses changes no choice") {
  const BernoulliArms coins{0.1, 0.3, 0.2};
  for (const std::string& policy : every_policy()) {
    // A restart's test sees a miss and then a correction, and a discount rounds them differently.
    if (contains(policy, "restart") || contains(policy, "discount")) continue;
    INFO(policy);
    AgentOptions options{.arms = 3, .rewards = {0, 1}, .horizon = 400, .probability_draws = 0};
    AnyAgent told = make_agent(policy, options);
    const std::vector<std::size_t> expected = play(told, coins, 400);
    options.unreported = 0;
    for (const bool decides : {false, true}) {
      AnyAgent agent = make_agent(policy, options);
      Engine engine(1);
      std::vector<std::size_t> chosen(400);
      for (std::size_t& arm : chosen) {
        const Decision decision = decides ? agent.decide() : Decision{agent.select()};
        arm = decision.arm;
        if (pull(coins, arm, engine) == 0) continue;
        CHECK((decides ? agent.update(decision, 1) : agent.update(arm, 1)));
      }
      CHECK(chosen == expected);
    }
  }
}

TEST_CASE("a late click corrects what is remembered of its impression") {
  const auto after_click = [](const std::string& policy, int later) {
    AnyAgent agent = make_agent(policy, {.arms = 1, .rewards = {0, 1}, .unreported = 0});
    const Decision first = agent.decide();
    for (int i = 0; i < later; ++i) agent.decide();
    CHECK(agent.update(first, 1));
    return agent.arm(0);
  };
  // The first miss has a weight of 1/4 by then, beside 1/2 and 1.
  CHECK(after_click("ucb1:discount=0.5", 2).mean == doctest::Approx(0.4));
  CHECK(after_click("ucb1:window=4", 3).mean == 0.25);
  CHECK(after_click("ucb1:window=4", 4).mean == 0.25);
  CHECK(after_click("ucb1:restart=0.5", 3).mean == 0.25);

  AnyAgent costs =
      make_agent("ucb1", {.arms = 1, .rewards = {0, 9}, .minimise = true, .unreported = 8});
  for (int i = 0; i < 3; ++i) costs.select();
  costs.update(0, 2);
  CHECK(costs.cancel(0));
  CHECK(costs.arm(0).pulls == 2);
  CHECK(costs.arm(0).mean == 5);
  CHECK_REFUSED(make_agent("ucb1", {.arms = 1, .rewards = {1, 5}, .unreported = 0}), "unreported");
}

TEST_CASE("expiry hands over its decisions, and can go by the caller's clock") {
  AnyAgent agent = make_agent("pi-ts", clicks_of_two);
  const std::vector<Decision> made{agent.decide(), agent.decide_at(100), agent.decide_at(100.5),
                                   agent.decide_at(130, {1}), agent.decide()};
  agent.update(made[1], 1);
  std::vector<Decision> expired;
  const auto log = [&](const Decision& decision) { expired.push_back(decision); };
  CHECK(agent.expire_until(99, 0, log) == 0);
  CHECK(agent.expire_until(100.5, 0, log) == 2);
  CHECK(agent.expire_until(1e9, 0, log) == 1);
  CHECK(agent.expire(0, 0, log) == 1);
  CHECK(expired == std::vector{made[0], made[2], made[3], made[4]});
  CHECK_FALSE(agent.update(made[0], 1));
  CHECK(agent.ignored_rewards() == 1);
  agent.decide_at(1e12);
  agent.decide_at(200);
  CHECK(agent.expire_until(200, 0) == 2);
  CHECK_REFUSED(agent.decide_at(std::nan("")), "the time");
}
