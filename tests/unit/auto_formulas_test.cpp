// auto's index and prior, against a transcription of docs/which-policy.md and against known laws.
#include <pullarm/pullarm.hpp>

#include "support/checks.hpp"

using namespace pullarm;
using doctest::Approx;

namespace {

using Samples = std::vector<std::vector<double>>;

struct Moments {
  double pulls = 0, mean = 0, squares = 0;  ///< The squares are about the mean.

  double say() const { return std::min(1.0, 30 / pulls); }
};

Moments moments_of(const std::vector<double>& rewards) {
  Moments arm{static_cast<double>(rewards.size())};
  for (const double reward : rewards) arm.mean += reward / arm.pulls;
  for (const double reward : rewards) arm.squares += std::pow(reward - arm.mean, 2);
  return arm;
}

struct Tried {
  std::vector<Moments> arms;

  explicit Tried(const Samples& rewards) {
    for (const auto& own : rewards) {
      if (!own.empty()) arms.push_back(moments_of(own));
    }
  }

  double count() const { return static_cast<double>(arms.size()); }
  template <class F>
  double total(F of_arm) const {
    double sum = 0;
    for (const Moments& arm : arms) sum += of_arm(arm);
    return sum;
  }
  double between() const {
    const double centre = total([](const Moments& arm) { return arm.mean; }) / count();
    return total([&](const Moments& arm) { return std::pow(arm.mean - centre, 2); }) / count();
  }
  double variance() const {
    return between() + total([](const Moments& arm) { return arm.squares / arm.pulls; }) / count();
  }
  double squares() const {
    return total([](const Moments& arm) { return arm.say() * arm.squares; });
  }
};

detail::CommonPrior<double> prior_of(const Tried& all, bool bounded) {
  const double squares = all.squares() + 3 * 0.6 * all.variance();
  const double freedom = all.total([](const Moments& arm) { return arm.say() * (arm.pulls - 1); });
  const double start = all.between() / (squares / (freedom + 3));
  const auto w = [&](const Moments& arm) { return 1 / (start + 1 / arm.pulls); };
  const double weight = all.total(w);
  const double centre = all.total([&](const Moments& arm) { return w(arm) * arm.mean; }) / weight;
  const auto spread = [&](int power) {
    return all.total([&](const Moments& arm) {
      return std::pow(w(arm), power) * std::pow(arm.mean - centre, 2);
    });
  };
  const double noise = (squares + spread(1)) / (freedom + 3 + all.count() - 1);
  const double twice = all.total([&](const Moments& arm) { return w(arm) * w(arm); });
  const double information = twice * (1 - twice / weight / weight);
  const double step = (spread(2) / noise - (weight - twice / weight)) / information;
  double ratio = std::max(start + step, 0.0) + std::sqrt(2 / information);
  for (const Moments& arm : all.arms) {
    const double shown = std::pow(std::max(arm.mean - centre, 0.0), 2) / noise - 1 / arm.pulls;
    ratio = std::max(ratio, shown / (1 + std::log(all.count()) / 4));
  }
  return {(bounded ? std::min(noise, 0.25) : noise) / (ratio * noise),
          centre + 1.3 * std::sqrt(noise / weight)};
}

/// The first arm's index, in a game of `whole` rounds with `left` to go.
double auto_index(const Samples& rewards, bool bounded, double whole, double left) {
  const auto room_of = [&](const Moments& arm) {
    return bounded ? arm.pulls * arm.mean * (1 - arm.mean) : std::max(arm.pulls - 1, 0.0);
  };
  const Tried all(rewards);
  const auto arms = static_cast<double>(rewards.size());
  auto prior = prior_of(all, bounded);
  prior.pulls = std::min(prior.pulls, 2 + whole / (40 * arms));
  const Moments arm = moments_of(rewards[0]);
  const double pulls = arm.pulls + prior.pulls;
  const double mean = (arm.pulls * arm.mean + prior.pulls * prior.mean) / pulls;
  const double leisure = whole / (whole + 170 * arms);
  const double surprise = std::log1p(left / ((4 - 3.55 * leisure) * arms * pulls));

  const double worst = bounded ? 0.25 : all.variance();
  const double most_room = bounded ? 0.25 : 1;
  const double doubt = (bounded ? 0.4 : 0.6) * surprise;
  const double lent = (bounded ? 12 : 5) /
                      (all.total([](const Moments& each) { return each.say() * each.pulls; }) + 5);
  const double room = all.total([&](const Moments& each) { return each.say() * room_of(each); });
  const double dispersion = (arm.squares + lent * (all.squares() + 5 * worst) + doubt * worst) /
                            (room_of(arm) + lent * (room + 5 * most_room) + doubt * most_room);
  const double level = (bounded ? 0.85 : 1.15) * dispersion * surprise / pulls;
  if (!bounded) {
    const Moments leader = *std::ranges::max_element(all.arms, {}, &Moments::mean);
    const double like = leader.squares / leader.pulls * (arm.squares == 0 ? 4 : 1);
    return mean + std::sqrt(2 * level * std::max(1.0, 0.3 + 0.7 * like / dispersion));
  }
  // d^2 = 2 level x (1 - x) at x = mean + reach d, by bisection.
  double slack = std::max(std::pow(mean, 4) / 2, 0.3 * leisure);
  for (const Moments& each : all.arms)
    slack = std::max(slack, 0.6 * leisure * std::pow(each.mean * each.pulls / (each.pulls + 1), 4));
  const double reach = 1 - slack * (1 - mean) / (1 - mean + level);
  double low = 0, high = 1;
  for (int step = 0; step < 60; ++step) {
    const double d = (low + high) / 2;
    const double x = mean + reach * d;
    (d * d > 2 * level * x * (1 - x) ? high : low) = d;
  }
  return mean + low + 1e-9 / pulls;
}

ArmStats<double> stats_of(const std::vector<double>& rewards) {
  return {static_cast<double>(rewards.size()),
          std::accumulate(rewards.begin(), rewards.end(), 0.0),
          std::inner_product(rewards.begin(), rewards.end(), rewards.begin(), 0.0),
          {},
          0,
          0};
}

Auto::Pool<double> pool_of(const Auto::Rule& rule, const Samples& rewards, double t) {
  const auto load = [&](std::size_t arm) { return stats_of(rewards[arm]); };
  const detail::EveryArm every_arm{rewards.size()};
  return rule.pool(t, detail::all_arms<double>(every_arm, load));
}

double pooled_index(const Auto::Rule& rule, const Samples& rewards, double t) {
  return rule.arm_terms(stats_of(rewards[0]), pool_of(rule, rewards, t));
}

Approx exactly(double value) { return Approx(value).epsilon(1e-9).scale(0); }

}  // namespace

TEST_CASE("auto's index is its formula, with a range and a horizon and with neither") {
  Samples rewards{{0.1, 0.3, 0.2, 0.6}, {0.9, 0.5}, {}, {}};
  for (int i = 0; i < 50; ++i) rewards[2].push_back(i % 5 / 5.0);
  CHECK(pooled_index(Auto::bind({4, 1000, {0, 1}}), rewards, 57) ==
        exactly(auto_index(rewards, true, 1000, 944)));
  CHECK(pooled_index(Auto::bind({4}), rewards, 57) ==
        exactly(auto_index(rewards, false, 228, 228)));
  // Past the horizon, and under a window, whose end never comes nearer.
  CHECK(pooled_index(Auto::bind({4, 56, {0, 1}}), rewards, 57) ==
        exactly(auto_index(rewards, true, 228, 228)));
  CHECK(pooled_index(SlidingWindow{Auto{}, 57}.bind({4, 1000, {0, 1}}), rewards, 57) ==
        exactly(auto_index(rewards, true, 57, 57)));

  // Beside a leader that varies far more, for an arm that has varied and one that has not.
  rewards[1] = {0, 0, 3, 0, 7, 1};
  for (const std::vector<double>& first : {std::vector{0.0, 0.5, 0.0}, {0.0, 0.0, 0.0}}) {
    rewards[0] = first;
    rewards[0].resize(12);
    CHECK(pooled_index(Auto::bind({4}), rewards, 57) ==
          exactly(auto_index(rewards, false, 228, 228)));
  }
}

TEST_CASE("auto's index is its formula on random histories, for pulled arms and new ones") {
  Engine engine(1);
  for (int trial = 0; trial < 300; ++trial) {
    Samples rewards(3 + engine.below(30));
    const double spread = engine.uniform();
    for (std::size_t arm = 0; arm < rewards.size(); ++arm) {
      const double least = 0.2 + 0.6 * spread * engine.uniform();
      rewards[arm].resize(engine.below(trial % 2 == 0 ? 4 : 60) + (arm == 1 || arm == 2 ? 2 : 0));
      for (double& reward : rewards[arm]) reward = least + (1 - least) * engine.uniform();
    }
    const std::uint64_t horizon = 100 + engine.below(20'000);
    const auto whole = static_cast<double>(horizon);
    CHECK(pooled_index(Auto::bind({rewards.size(), horizon, {0, 1}}), rewards, 100) ==
          exactly(auto_index(rewards, true, whole, whole - 99)));
  }
}

TEST_CASE("auto narrows a range to what the rewards use") {
  const auto rule_up_to = [](double high) { return Auto::bind({2, 10'000, {0, high}}); };
  const auto scaled = [](Samples rewards, double top) {
    for (auto& own : rewards) {
      for (double& reward : own) reward /= top;
    }
    return auto_index(rewards, true, 10'000, 9901);
  };
  Samples rewards{{2}, {2, 2, 2}};
  for (auto& own : rewards) own.resize(50);
  // 1.5 times the one size of reward.
  CHECK(pooled_index(rule_up_to(1000), rewards, 100) == Approx(scaled(rewards, 3)));
  // 4 times (4 + 4 + 36) / (2 + 2 + 6), with several sizes.
  rewards[1][2] = 6;
  CHECK(pooled_index(rule_up_to(1000), rewards, 100) == Approx(scaled(rewards, 17.6)));
  // 10 times the largest mean.
  rewards[1].assign(50, 2);
  CHECK(pooled_index(rule_up_to(1000), rewards, 100) == Approx(scaled(rewards, 20)));
  // An arm that has never varied may have a jackpot of 300 times a steady arm's reward.
  rewards[0][0] = 0;
  const auto pool = pool_of(rule_up_to(1000), rewards, 100);
  const double pulls = 50 + pool.prior.pulls;
  const double level = 0.85 * std::log1p(pool.fair_share / pulls) / pulls;
  CHECK(pooled_index(rule_up_to(1000), rewards, 100) ==
        Approx(scaled(rewards, 20) + (600.0 - 20) / 20 * level));
}

TEST_CASE("auto's prior finds the arms' centre, and is never tighter than their true law") {
  // Means are uniform on [0.3, 0.7], so a coin's noise is worth (1/4 - 1/75) / (1/75) pulls.
  constexpr double true_pulls = 17.75;
  Engine engine(2);
  for (const bool follows_luck : {false, true}) {
    Samples rewards(4000);
    for (auto& own : rewards) {
      const double rate = 0.3 + 0.4 * engine.uniform();
      double hits = 0;
      do {
        hits += own.emplace_back(engine.uniform() < rate ? 1 : 0);
      } while (own.size() < 30 &&
               (!follows_luck || 2 * hits + 2 > static_cast<double>(own.size())));
    }
    const auto prior = pool_of(Auto::bind({4000, {}, {0, 1}}), rewards, 1e7).prior;
    INFO(follows_luck);
    CHECK(prior.pulls < true_pulls);
    CHECK(prior.pulls > true_pulls / 10);
    CHECK(std::abs(prior.mean - 0.5) < (follows_luck ? 0.08 : 0.01));
  }
}
