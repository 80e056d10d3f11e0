// An arm's interval, looked at again and again.
#include <pullarm/arms/heavy_tailed_arms.hpp>

#include <set>

#include "support/checks.hpp"
#include "support/late_clicks.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

bool covers(const ArmView& view, double mean) { return view.low <= mean && mean <= view.high; }

void check_rate_at_most(double failures, double runs, double rate) {
  INFO(failures, " of ", runs);
  CHECK(failures / runs <= rate + 2 * std::sqrt(rate * (1 - rate) / runs));
}

/// The average over the stakes of the wealth from betting that the mean is above m.
double wealth(const std::vector<double>& values, double m) {
  double total = 0, weights = 0;
  for (int i = 0; i < 32; ++i) {
    const double stake = 0.95 / std::pow(2, i);
    double own = i < 2 ? 2 : i < 15 ? 1 : 1.0 / 16;
    weights += own;
    for (const double value : values) own *= 1 - stake + stake * value / m;
    total += own;
  }
  return total / weights;
}

}  // namespace

TEST_CASE("a confidence sequence ends where the gambler's wealth reaches 1 / risk") {
  std::vector<double> coins(200);
  std::fill_n(coins.begin(), 30, 1);
  const Interval interval = bounded_sequence({200, 0.15, 0.15 * 0.85}, {0, 1});
  CHECK(wealth(coins, interval.low) == doctest::Approx(40).epsilon(2e-3));
  for (double& coin : coins) coin = 1 - coin;
  CHECK(wealth(coins, 1 - interval.high) == doctest::Approx(40).epsilon(2e-3));

  // Other values with the same moments can only have won more.
  std::vector<double> spread;
  for (int i = 0; i < 100; ++i) spread.push_back(i % 5 / 4.0);
  CHECK(wealth(spread, bounded_sequence({100, 0.5, 0.125}, {0, 1}).low) > 40);
  // sqrt((90 + 10) ln(100 / (10 * 0.05^2))) * 3 / 90.
  CHECK(normal_sequence({90, 1, 0}, 3).high == doctest::Approx(1.959980).epsilon(1e-6));
}

TEST_CASE("for clicks the interval is at most twice as wide as Wilson's for one look") {
  for (const double rate : {0.0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.5, 0.99}) {
    for (const double pulls : {1e3, 3e3, 1e4, 1e5, 1e6}) {
      AnyAgent agent = make_agent("auto", {.arms = 1, .rewards = {0, 1}});
      const double clicks = std::round(rate * pulls);
      agent.warm_start({{{1, clicks}, {0, pulls - clicks}}});
      const double wilson = 2 * 1.96 * std::sqrt(clicks * (1 - rate) + 0.96) / (pulls + 3.84);
      CHECK(agent.arm(0).high - agent.arm(0).low < 2 * wilson);
    }
  }
}

TEST_CASE("among identical arms, an interval holds at all of 50 looks, however late the clicks") {
  for (const std::uint64_t delay : {0U, 1000U}) {
    double failures = 0;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
      AnyAgent agent = make_agent("auto", {.arms = 3, .rewards = {0, 1}, .seed = seed});
      ClickService service{{0.2, 0.2, 0.2}, delay, delay, Engine(seed)};
      std::set<std::size_t> failed;
      for (int look = 0; look < 50; ++look) {
        service.serve(agent, 100);
        for (const std::size_t arm : agent.arm_ids()) {
          if (!covers(agent.arm(arm), 0.2)) failed.insert(arm);
        }
      }
      failures += static_cast<double>(failed.size());
    }
    check_rate_at_most(failures, 180, 0.05);
  }
}

TEST_CASE("clicks that come before any miss do not make a sure winner, here or after a merge") {
  AnyAgent root = make_agent("auto", {.arms = 1, .rewards = {0, 1}});
  AnyAgent agent = root.fork();
  for (int i = 0; i < 5000; ++i) {
    const Decision decision = agent.decide();
    if (i % 100 == 50) agent.update(decision, 1);
  }
  CHECK(covers(agent.arm(0), 0.01));
  agent.expire(20'000, 0);
  CHECK(agent.arm(0).mean == doctest::Approx(0.01).epsilon(1e-3));
  CHECK(agent.arm(0).high == 1);
  root.merge(agent);
  CHECK(root.arm(0).high == 1);
  AnyAgent restored = agent;
  restored.expire(0, 0);
  root.merge(restored);
  CHECK(root.arm(0).high == restored.arm(0).high);
  CHECK(root.arm(0).high < 0.02);
}

TEST_CASE("rewards that name only their arm do not hide the silent decisions") {
  AnyAgent agent = make_agent("auto", {.arms = 1, .rewards = {0, 1}});
  Engine engine(1);
  for (int t = 1; t <= 20'000; ++t) {
    agent.decide();
    if (engine.uniform() < 0.5) agent.update(0, engine.uniform());
    agent.expire(5000, 0);
    if (t % 1000 == 0) CHECK(covers(agent.arm(0), 0.25));
  }
}

TEST_CASE("with no range there is no bound without evidence, and revenue is then covered") {
  AnyAgent zeros = make_agent("auto", {.arms = 1});
  for (int i = 0; i < 53; ++i) zeros.update(0, 0);
  zeros.update(0, 7);
  CHECK(zeros.arm(0).low == -infinity);
  CHECK(zeros.arm(0).high == infinity);

  const HeavyTail basket = HeavyTail::lognormal(0, 1.5);
  for (const auto& [rate, between_looks] : {std::pair{1.0, 5}, {1.0, 25}, {0.1, 100}}) {
    double failures = 0, too_wide = 0;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
      AnyAgent agent = make_agent("auto", {.arms = 1});
      Engine engine(seed);
      std::vector<double> rewards;
      bool held = true;
      for (int i = 1; i <= 50 * between_looks; ++i) {
        agent.update(0, rewards.emplace_back(engine.uniform() < rate ? basket(engine) : 0));
        if (i % between_looks == 0) held = held && covers(agent.arm(0), rate * basket.mean());
      }
      failures += held ? 0 : 1;
      const ArmView last = agent.arm(0);
      if (rate * last.pulls >= 1000 && last.high - last.low > 3 * 3.92 * Summary(rewards).se)
        too_wide += 1;
    }
    check_rate_at_most(failures, 200, 0.1);
    check_rate_at_most(too_wide, 200, 0.002);
  }
}
