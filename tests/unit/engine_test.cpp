// The shared engine's shortcuts against none.
#include <deque>
#include <pullarm/policies/kl_ucb.hpp>
#include <pullarm/policies/ucb1.hpp>

#include "support/live.hpp"
#include "support/property.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

template <class P>
struct WithoutShortcuts {
  struct Rule : RuleOf<P> {
    static constexpr bool rising_score = false, costly_rising_score = false;
    static bool ignores_clock() { return false; }
  };
  P policy;
  Rule bind(const Problem& problem) const { return {policy.bind(problem)}; }
};

/// One of its terms is NaN after a single pull, where the score does not use it.
struct Unbiased {
  struct Terms {
    double mean, error, pulls;
  };
  struct Rule {
    static constexpr bool rising_score = true;
    double last_sound;

    static Terms arm_terms(const ArmStats<double>& arm) {
      return {arm.mean(), std::sqrt(arm.variance() / (arm.pulls - 1)), arm.pulls};
    }
    static double clock_term(double t) { return t; }
    double score(const Terms& arm, double t) const {
      if (t > last_sound && arm.pulls > 100 && arm.mean < 2) return std::nan("");
      return arm.pulls < 200 ? 1000 - arm.pulls : arm.mean + arm.error;
    }
  };
  double last_sound = infinity;
  Rule bind(const Problem& /*problem*/) const { return {last_sound}; }
};

struct Traffic {
  std::size_t arms;
  std::uint64_t seed;
  bool coins;
};

/// With late rewards, withdrawn choices, and arms that come, go and are unavailable.
std::vector<std::size_t> busy_choices(const AnyPolicy& policy, const Traffic& traffic) {
  const std::size_t count = traffic.arms;
  AnyAgent agent(policy, {.arms = count, .rewards = {0, 1}, .seed = traffic.seed, .horizon = 4000});
  Engine engine(traffic.seed);
  std::deque<std::size_t> open;
  std::vector<std::size_t> chosen;
  for (std::size_t t = 1; t <= 4500; ++t) {
    if (t == 2500) agent.remove_arm(agent.add_arm() - 1);
    std::vector<std::size_t> available;
    for (std::size_t id = t % 3; t % 500 < 20 && id < count; id += 2) available.push_back(id);
    const Except lacking = t % 900 > 600 ? Except{0, engine.below(count)} : Except{};
    open.push_back(
        chosen.emplace_back(available.empty() ? agent.select(lacking) : agent.select(available)));
    for (; open.size() > (t / 700 % 2) * 9; open.pop_front()) {
      const double rate = 0.9 / static_cast<double>(1 + open.front() % 50);
      const double draw = engine.uniform();
      if (engine.uniform() < 0.02) {
        agent.cancel(open.front());
      } else {
        agent.update(open.front(), traffic.coins ? (draw < rate ? 1 : 0) : draw * rate);
      }
    }
  }
  return chosen;
}

AnyArms random_problem(std::size_t count) {
  Engine engine(*rc::gen::arbitrary<std::uint64_t>());
  const int kind = *rc::gen::element(0, 1, 2, 3);
  RewardCounts counts{std::vector<std::vector<Outcome>>(count)};
  for (std::vector<Outcome>& outcomes : counts.arms) {
    const double rate = engine.uniform();
    const double rounded = std::round(4 * rate) / 4;
    // Coins; coins that tie, some never or always paying; sums that round; and those far from zero.
    if (kind == 0) outcomes = {{0, 1 - rate}, {1, rate}};
    if (kind == 1) outcomes = {{0, 1 - rounded}, {1, rounded}};
    if (kind == 2) outcomes = {{-0.7, rounded}, {0.1 * rate, 1}, {1.3, rounded * rate}};
    if (kind == 3) outcomes = {{1e6 + 0.1, 1 - rate}, {1e6 + 0.3, 0.2}, {1e6 + 0.9, rate}};
  }
  return CategoricalArms(counts);
}

}  // namespace

TEST_CASE("property: kept scores, bounds and contenders change no choice of an agent") {
  const std::pair<const char*, AnyPolicy> twins[] = {
      {"kl-ucb", WithoutShortcuts<KlUcb>{}},
      {"ucb1:scale=0.4", WithoutShortcuts<Ucb1>{{0.4}}},
      {"ucb1:scale=0.4,clock=horizon", WithoutShortcuts<Ucb1>{{0.4, Clock::horizon}}}};
  for (const auto& twin : twins) {
    const std::string name = twin.first;
    for (const std::size_t count : {5U, 37U, 100U, 360U, 733U}) {
      INFO(name, " on ", count, " arms");
      check_property(3, [&] {
        const Traffic traffic{count, *rc::gen::arbitrary<std::uint32_t>(),
                              *rc::gen::element(true, false)};
        RC_ASSERT(busy_choices(any_policy(parse_policy(name)), traffic) ==
                  busy_choices(twin.second, traffic));
      });
    }
  }
}

TEST_CASE("property: a run played in streaks is the same as one played round by round") {
  const std::pair<std::size_t, std::uint64_t> sizes[] = {
      {1, 40'000}, {2, 80'000}, {7, 30'000}, {740, 6000}};
  for (const std::string& policy : std::vector<std::string>{
           "ucb1", "ucb1:scale=0.2", "qu-ucb1", "aoucb", "ucb-tuned", "qu-ucb-tuned", "ucb-v",
           "moss", "moss:clock=round", "qu-wa-aoucb", "qu-wa-ucb-tuned", "wa-ucb-tuned", "kl-ucb",
           "kl-ucb:clock=horizon", "bayes-ucb", "auto"}) {
    int alone = 0;
    for (const auto& size : sizes) {
      INFO(policy, " on ", size.first, " arms");
      check_property(4, [&] {
        const AnyArms arms = random_problem(size.first);
        RunOptions options{
            .horizon = size.second, .runs = 1, .seed = *rc::gen::arbitrary<std::uint32_t>()};
        options.at = {1 + options.seed % (size.second - 1)};
        const auto held = std::make_shared<const AnyArms>(arms);
        alone += plan_built_in(parse_policy(policy), held, options).width == 1 ? 1 : 0;
        const Result in_streaks = run(policy, arms, options);
        // Sample regret must see every round.
        options.sample_regret = true;
        const Result by_rounds = run(policy, arms, options);
        RC_ASSERT(in_streaks.mean_pulls() == by_rounds.mean_pulls());
        for (const std::uint64_t round : by_rounds.rounds()) {
          for (const Metric metric : {Metric::regret, Metric::realised_regret})
            RC_ASSERT(in_streaks.summary(metric, round).values ==
                      by_rounds.summary(metric, round).values);
        }
      });
    }
    CHECK_MESSAGE(alone >= 8, policy);
  }
}

TEST_CASE("runs are played alone where one arm will take most pulls") {
  const auto width = [](const char* policy, const AnyArms& arms, std::uint64_t horizon) {
    const auto held = std::make_shared<const AnyArms>(arms);
    return plan_built_in(parse_policy(policy), held, {.horizon = horizon}).width;
  };
  CHECK(width("ucb1", movielens(), 10'000'000) == 1);
  CHECK(width("moss", movielens(), 2'000'000) == 1);
  CHECK(width("ucb1", movielens(), 50'000) > 1);
  CHECK(width("ucb1", BernoulliArms{0.02, 0.015, 0.01}, 1'000'000) > 1);
  CHECK(width("moss", BernoulliArms{1, 1, 0}, 10'000'000) > 1);
}

TEST_CASE("in streaks a NaN is an error only if it reaches a score") {
  const GaussianArms arms{{0, 1}, {5, 1}};
  const RunOptions options{.horizon = 50'000, .runs = 1};
  CHECK(Simulator{Unbiased{}, arms}.run(options).regret().mean == 1000);
  CHECK_THROWS_AS(Simulator(Unbiased{1000}, arms).run(options), std::domain_error);
}

TEST_CASE("runs in streaks depend on neither threads nor runs") {
  for (const std::string policy : {"moss", "kl-ucb", "auto"}) {
    INFO(policy);
    const Result five =
        run(policy, BernoulliArms{0.2, 0.5, 0.7}, {.horizon = 25'000, .runs = 5, .threads = 1});
    CHECK(run(policy, BernoulliArms{0.2, 0.5, 0.7}, {.horizon = 25'000, .runs = 5, .threads = 3}) ==
          five);
    CHECK(run(policy, BernoulliArms{0.2, 0.5, 0.7}, {.horizon = 25'000, .runs = 1})
              .realised_regret()
              .mean == five.realised_regret().values[0]);
  }
}

TEST_CASE("leaving arms out is the same as listing the others") {
  for (const std::string policy : {"ucb1", "moss", "thompson", "softmax", "epsilon-greedy"}) {
    INFO(policy);
    AnyAgent agent = make_agent(policy, {.arms = 210, .rewards = {0, 1}, .horizon = 900});
    agent.remove_arm(4);
    AnyAgent twin = agent;
    Engine engine(1);
    for (int t = 0; t < 900; ++t) {
      const std::vector<std::size_t> absent{4, 9, engine.below(210), engine.below(210), 9};
      std::vector<std::size_t> present = twin.arm_ids();
      std::erase_if(present, [&](std::size_t id) {
        return std::count(absent.begin(), absent.end(), id) > 0;
      });
      const std::size_t arm = agent.select(Except(absent));
      REQUIRE(arm == twin.select(present));
      const double reward = engine.uniform() * 210 < static_cast<double>(arm) ? 1 : 0;
      agent.update(arm, reward);
      twin.update(arm, reward);
    }
    CHECK(agent.arm(9).pulls == 0);
    CHECK(agent.probabilities(Except{9}).by_arm[9] == 0);
    CHECK(agent.select_top(208, Except{9}).size() == 208);
    CHECK_REFUSED(agent.decide(Except{210}), "the arm's id");
    CHECK_REFUSED(agent.decide_at(0, Except(agent.arm_ids())), "at least one live arm");
  }
}
