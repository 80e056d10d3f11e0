// Choosing and learning in a live agent.
#include <pullarm/online/agent.hpp>
#include <pullarm/policies/epsilon_greedy.hpp>
#include <pullarm/policies/moss.hpp>
#include <pullarm/policies/presets.hpp>
#include <pullarm/policies/softmax.hpp>
#include <set>

#include "support/live.hpp"
#include "support/replay.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

std::vector<double> counts_of(const std::vector<std::size_t>& chosen, std::size_t arms) {
  std::vector<double> counts(arms);
  for (const std::size_t arm : chosen) counts.at(arm) += 1;
  return counts;
}

}  // namespace

TEST_CASE("an agent in a plain loop has the simulator's regret") {
  constexpr std::uint64_t horizon = 400;
  for (const std::string& policy : every_policy()) {
    INFO(policy);
    const AnyPolicy erased = any_policy(parse_policy(policy));
    const std::size_t runs = policy == "bayes-ucb" ? 100 : 500;
    std::vector<double> regrets(runs);
    for (std::size_t seed = 0; seed < runs; ++seed) {
      AnyAgent agent(
          erased, {.arms = 5, .rewards = five_films.rewards(), .seed = seed, .horizon = horizon});
      for (const std::size_t arm : play(agent, five_films, horizon, seed + 1000))
        regrets[seed] += five_films.mean(0) - five_films.mean(arm);
    }
    check_same_mean(Summary(regrets),
                    run(policy, five_films, {.horizon = horizon, .runs = 2 * runs}).regret());
  }
}

TEST_CASE("an agent's shortcuts never change the choice that the formula makes") {
  const auto check = [](const auto& policy, const Formula& formula) {
    const CategoricalArms arms = movielens();
    Agent agent{policy, {.arms = 18, .rewards = {1, 5}, .horizon = 20'000}};
    std::vector<History> histories(18);
    Engine engine(1);
    std::size_t wrong = 0;
    for (int t = 1; t <= 20'000; ++t) {
      const std::size_t arm = agent.select();
      if (t <= 18 ? histories[arm].pulls > 0 : shortfall(formula, histories, arm, t) > 1e-12)
        ++wrong;
      const double reward = pull(arms, arm, engine);
      agent.update(arm, reward);
      histories[arm].add(reward);
    }
    CHECK(wrong == 0);
  };
  check(Ucb1{0.3}, [](const auto& arms, std::size_t i, Wide t) {
    return arms[i].mean() + 1.2L * std::sqrt(2 * std::log(t) / arms[i].pulls);
  });
  check(presets::qu_ucb1, [](const auto& arms, std::size_t i, Wide) {
    return arms[i].mean() + 2 * std::sqrt(2 * std::log(20'000.0L) / arms[i].pulls);
  });
}

TEST_CASE("auto needs no range, scale or horizon, and minimises costs") {
  for (const double unit : {1e-6, 1.0, 1e6}) {
    const GaussianArms costs{
        {1e9 * unit + 2 * unit, unit}, {1e9 * unit, unit}, {1e9 * unit + unit, 2 * unit}};
    Agent agent({.arms = 3, .minimise = true});
    CHECK(counts_of(play(agent, costs, 5000), 3)[1] > 4700);
    CHECK(std::abs(agent.arm(1).mean - costs.mean(1)) < 4 * unit / std::sqrt(4700));
    const double one_look = 2 * 1.96 * unit / std::sqrt(agent.arm(1).pulls);
    CHECK(agent.arm(1).high - agent.arm(1).low ==
          doctest::Approx(1.9 * one_look).epsilon(0.1).scale(0));
  }
  Agent clicks({.arms = 3});
  CHECK(counts_of(play(clicks, BernoulliArms{0.001, 0.01, 0.002}, 100'000), 3)[1] > 80'000);

  Agent bounded{presets::qu_wa_aoucb, {.arms = 5, .rewards = {1, 5}, .minimise = true}};
  CHECK(counts_of(play(bounded, five_films, 3000), 5)[2] > 2500);
  CHECK_REFUSED((Agent{Ucb1{}, {.arms = 2}}), "range or noise scale");
  CHECK_REFUSED((Agent{Moss{}, {.arms = 2, .rewards = {0, 1}}}),
                "moss with clock=horizon needs a horizon");
  CHECK_REFUSED((Agent{ExploreThenCommit{}, {.arms = 2}}), "etc needs a horizon");
}

TEST_CASE("a thousand outstanding choices do not land on one arm, tried or untried") {
  for (const std::string& policy : every_policy()) {
    if (policy == "fixed" || !is_deterministic(policy) || contains(policy, "=")) continue;
    INFO(policy);
    const auto busiest = [](AnyAgent& agent) {
      std::vector<std::size_t> chosen(1000);
      for (std::size_t& arm : chosen) arm = agent.select();
      const std::vector<double> counts = counts_of(chosen, 5);
      return *std::max_element(counts.begin(), counts.end());
    };
    const AgentOptions options{.arms = 4, .rewards = {0, 1}, .horizon = 100'000};
    AnyAgent untried = make_agent(policy, options);
    CHECK(busiest(untried) == 250);

    AnyAgent clicked = make_agent(policy, options);
    clicked.update(clicked.select(), 1);
    CHECK(busiest(clicked) == 250);

    AnyAgent tried = make_agent(policy, options);
    tried.update(std::vector<Feedback>{
        {0, 1}, {1, 1}, {1, 0}, {2, 1}, {2, 1}, {2, 0}, {3, 1}, {3, 1}, {3, 1}, {3, 0}});
    AnyAgent with_newcomer = tried;
    with_newcomer.add_arm();
    CHECK(busiest(tried) < 990);
    CHECK(busiest(with_newcomer) < 990);
  }
}

TEST_CASE("auto spreads a burst with no horizon to go by") {
  Agent agent({.arms = 3, .rewards = {0, 1}});
  agent.observe(std::vector<Feedback>{{0, 0.52}, {1, 0.5}, {2, 0.48}});
  std::vector<std::size_t> chosen(1000);
  for (std::size_t& arm : chosen) arm = agent.select();
  for (const double count : counts_of(chosen, 3)) CHECK(count > 50);
}

TEST_CASE("another policy's log settles nothing, and needs no probabilities") {
  const BernoulliArms arms{0.1, 0.3, 0.6};
  for (const std::string policy : {"tsallis-inf", "exp3", "exp3-ix"}) {
    AnyAgent agent = make_agent(policy, {.arms = 3, .rewards = {0, 1}});
    const Decision open = agent.decide();
    Engine engine(1);
    for (int event = 0; event < 3000; ++event) {
      const std::size_t arm = engine.below(3);
      agent.observe(arm, pull(arms, arm, engine));
    }
    CHECK(agent.update(open, 1));
    CHECK(agent.probabilities().by_arm[2] > 0.9);
    CHECK(agent.probabilities().by_arm[0] > 1e-30);
  }
}

TEST_CASE("explore-then-commit goes on when the only arm with a reward is removed") {
  Agent agent{ExploreThenCommit{}, {.arms = 3, .horizon = 100}};
  agent.update(0, 1);
  agent.remove_arm(0);
  for (int i = 0; i < 20; ++i) CHECK(agent.select() != 0);
}

TEST_CASE("a decision is settled once: by its reward, by cancelling or by expiry") {
  Agent agent{Ucb1{}, {.arms = 3, .rewards = {0, 1}}};
  const Decision first = agent.decide();
  const Decision second = agent.decide();
  const Decision third = agent.decide();
  const Decision fourth = agent.decide();
  CHECK(agent.update(third, 1));
  CHECK_FALSE(agent.update(third, 1));
  CHECK(agent.cancel(second));
  CHECK(agent.expire(1, 0) == 1);
  CHECK_FALSE(agent.update(first, 1));
  CHECK(agent.arm(first.arm).mean == 0);
  CHECK(agent.arm(second.arm).pulls == 0);
  CHECK(agent.arm(third.arm).pulls == 1);
  CHECK(agent.ignored_rewards() == 2);
  CHECK(agent.outstanding() == 1);
  agent.update(fourth.arm, 1);
  CHECK(agent.expire(0, 0) == 0);
  CHECK(agent.select() == second.arm);
}

TEST_CASE("availability and the top k") {
  for (const std::string& policy : every_policy()) {
    INFO(policy);
    AnyAgent agent = make_agent(policy, {.arms = 5, .rewards = {1, 5}, .horizon = 1000});
    play(agent, five_films, 200);
    for (int i = 0; i < 30; ++i) CHECK(std::set<std::size_t>{2, 4}.contains(agent.select({4, 2})));
    const std::vector<std::size_t> top = agent.select_top(4);
    CHECK(std::set(top.begin(), top.end()).size() == 4);
    CHECK(agent.outstanding() == 34);
  }
  Agent greedy{EpsilonGreedy{0}, {.arms = 4}};
  greedy.update(std::vector<Feedback>{{0, 2}, {1, 9}, {2, -1}, {3, 5}});
  CHECK(greedy.select_top(3) == std::vector<std::size_t>{1, 3, 0});
}

TEST_CASE("logged probabilities are those with which the agent chooses") {
  for (const std::string policy : {"ucb1", "epsilon-greedy", "softmax", "exp3", "tsallis-inf",
                                   "thompson", "pi-ts", "multinomial-thompson", "uniform"}) {
    INFO(policy);
    AnyAgent agent = make_agent(
        policy,
        {.arms = 5, .rewards = {1, 5}, .min_probability = 0.02, .probability_draws = 200'000});
    play(agent, five_films, 40);
    const std::vector<std::size_t> available{0, 1, 2, 4};
    const Probabilities chances = agent.probabilities(available);
    CHECK(chances.exact == (policy != "multinomial-thompson"));
    for (const std::size_t arm : available) CHECK(chances.by_arm[arm] >= 0.02 - 1e-12);
    std::vector<std::size_t> chosen(10'000);
    for (std::size_t& arm : chosen) agent.cancel(arm = agent.select(available));
    check_fit(counts_of(chosen, 5), chances.by_arm);
    AnyAgent twin = agent;
    const Decision decision = agent.decide(available);
    CHECK(decision.arm == twin.select(available));
    CHECK(std::abs(decision.probability - chances.by_arm[decision.arm]) <
          (chances.exact ? 1e-12 : 0.005));
  }
  Agent softmax{Softmax{0.5}, {.arms = 2, .rewards = {0, 1}}};
  softmax.update(std::vector<Feedback>{{0, 0}, {1, 1}});
  CHECK(softmax.probabilities().by_arm[0] == doctest::Approx(1 / (1 + std::exp(2))));
}

TEST_CASE("arms come and go with stable ids") {
  for (const std::string& policy : every_policy()) {
    if (policy == "fixed" || contains(policy, "=")) continue;
    INFO(policy);
    AnyAgent agent =
        make_agent(policy, {.rewards = {0, 1}, .horizon = 5000, .names = {"a", "b", "c"}});
    const BernoulliArms arms{0.3, 0.4, 0.2, 0.95};
    play(agent, arms, 300);
    const ArmView kept = agent.arm(1);
    const Decision late = agent.decide({0});
    agent.remove_arm(agent.id_of("a"));
    CHECK(agent.add_arm("d") == 3);
    CHECK_FALSE(agent.update(late, 1));
    CHECK_FALSE(agent.update(0, 1));
    CHECK(agent.ignored_rewards() == 2);
    CHECK(agent.arm(1).pulls == kept.pulls);
    CHECK(agent.arm(1).mean == kept.mean);
    const std::vector<double> counts = counts_of(play(agent, arms, 3000), 4);
    CHECK(counts[0] == 0);
    CHECK(counts[3] > (policy == "uniform" || parse_policy(policy).identifies() ? 800 : 1500));
  }
}

TEST_CASE("a warm start from counts is what the rewards one by one would give") {
  for (const std::string policy : {"ucb-tuned", "auto", "thompson", "multinomial-thompson"}) {
    const AgentOptions options{.arms = 2, .rewards = {0, 1}};
    AnyAgent counted = make_agent(policy, options);
    counted.warm_start({{{1, 30}, {0, 970}}, {{1, 20}, {0, 480}}});
    AnyAgent fed = make_agent(policy, options);
    for (int i = 0; i < 1000; ++i) fed.update(0, i < 30 ? 1 : 0);
    for (int i = 0; i < 500; ++i) fed.update(1, i < 20 ? 1 : 0);
    CHECK(counted.state().model.sums == fed.state().model.sums);
    CHECK(counted.probabilities().by_arm == fed.probabilities().by_arm);
    CHECK(counted.arm(0).low == fed.arm(0).low);
  }
}

TEST_CASE("a warm start is no more than a policy that forgets would remember") {
  for (const std::string policy : {"ucb1:discount=0.99", "thompson:window=100"}) {
    INFO(policy);
    AnyAgent agent = make_agent(policy, {.arms = 2, .rewards = {0, 1}});
    agent.warm_start({{{1, 15'000}, {0, 60'000}}, {{1, 15'000}, {0, 10'000}}});
    CHECK(agent.arm(0).pulls == doctest::Approx(75));
    CHECK(agent.arm(1).pulls == doctest::Approx(25));
    CHECK(agent.arm(0).mean == doctest::Approx(0.2));
    CHECK(agent.arm(1).mean == doctest::Approx(0.6));
    for (int i = 0; i < 40; ++i) agent.update(0, 1);
    CHECK(agent.arm(1).pulls == doctest::Approx(contains(policy, "window") ? 15 : 16.7243));
  }
}

TEST_CASE("bad input throws and leaves the agent exactly as it was") {
  AnyAgent agent = make_agent("ucb1:window=3", {.rewards = {1, 5}, .names = {"a", "b", "c"}});
  play(agent, five_films, 20);
  const Decision open = agent.decide();
  const AgentState before = agent.state();
  const double nan = std::nan("");
  CHECK_REFUSED(agent.update(0, nan), "reward must be in [1, 5]");
  CHECK_REFUSED(agent.update(open, infinity), "reward");
  CHECK_REFUSED(agent.update(0, 5.5), "got 5.5");
  CHECK_REFUSED(agent.update(3, 2), "id must be from 0 to 2");
  CHECK_REFUSED(agent.update(std::vector<Feedback>{{0, 2}, {1, nan}}), "index 1: the reward");
  CHECK_REFUSED(agent.update(std::vector<Feedback>{{0, 2}, {1, 2, 0.0}}), "probability");
  CHECK_REFUSED(agent.update(std::vector<Outturn>{{open, 2}, {{0, 999}, 2}}),
                "did not make the decision");
  CHECK_REFUSED(agent.select(std::vector<std::size_t>{}), "at least one");
  CHECK_REFUSED(agent.select({0, 7}), "id");
  CHECK_REFUSED(agent.select_top(4), "from 0 to 3");
  CHECK_REFUSED(agent.expire(0, 0), "reward");
  CHECK_REFUSED(agent.warm_start({{{2, 5}}, {{2, -1}}}), "arm 1's count");
  CHECK_REFUSED(agent.add_arm("a"), "twice");
  CHECK_REFUSED(agent.add_arm("d"), "window");
  CHECK_REFUSED(agent.fork(), "cannot fork or merge");
  CHECK(agent.state() == before);

  Agent unbounded({.arms = 1});
  CHECK_REFUSED(unbounded.update(0, nan), "finite");
  CHECK_REFUSED(unbounded.remove_arm(0), "arms left");
  CHECK_REFUSED(Agent({.arms = 3, .min_probability = 0.4}), "min_probability");
  CHECK_REFUSED(Agent(AgentOptions{}), "number of arms");
}
