// How choices that await a reward bear on an agent's next choice, its probabilities and its sums.
#include "support/checks.hpp"
#include "support/live.hpp"

using namespace pullarm;
using namespace pullarm::test;
using doctest::Approx;

namespace {

const AgentOptions two_coins{.arms = 2, .rewards = {0, 1}};

}  // namespace

TEST_CASE("before any reward, arms take turns in the order of the first pass") {
  AnyAgent agent = make_agent("gaussian-thompson", {.arms = 3, .rewards = {0, 1}});
  const std::size_t first_pass[] = {agent.select(), agent.select(), agent.select()};
  for (std::size_t turn = 0; turn < 30; ++turn) CHECK(agent.select() == first_pass[turn % 3]);
}

TEST_CASE("a rule explores within what the least probability leaves it") {
  AnyAgent agent = make_agent("epsilon-greedy:epsilon=0.5",
                              {.arms = 2, .rewards = {0, 1}, .min_probability = 0.1});
  agent.observe(0, 0);
  agent.observe(1, 1);
  CHECK(agent.probabilities().by_arm[0] == Approx(0.1 + 0.8 * 0.5 / 2));
}

TEST_CASE("estimated probabilities add up to 1, however few the draws") {
  AnyAgent agent = make_agent("thompson", {.arms = 2, .rewards = {0, 1}, .probability_draws = 9});
  const std::vector<double> chances = agent.probabilities().by_arm;
  CHECK(chances[0] + chances[1] == Approx(1));
}

TEST_CASE("several selections of one arm are each weighted by their probability") {
  AnyAgent agent = make_agent("exp3:gamma=1", two_coins);
  std::vector<std::size_t> open(10);
  for (std::size_t& arm : open) arm = agent.select();
  for (const std::size_t arm : open) agent.update(arm, 1);
  // An arm's sums are its pulls, sum, squares and tally.
  const std::vector<double> sums = agent.state().model.sums;
  CHECK(sums[3] + sums[7] == Approx(10 / 0.5));
}

TEST_CASE("a click on a decision from before a restart is forgotten with the rest") {
  AnyAgent agent = make_agent("ucb1:restart=0.3,restart_threshold=2",
                              {.arms = 1, .rewards = {0, 1}, .unreported = 0.0});
  const Decision early = agent.decide();
  for (int miss = 0; miss < 30; ++miss) agent.observe(0, 0);
  while (agent.arm(0).pulls > 0) agent.observe(0, 1);
  CHECK(agent.update(early, 1));
  CHECK(agent.arm(0).pulls == 0);
}

TEST_CASE("a fork does not wait for its parent's choices") {
  AnyAgent parent = make_agent("ucb1", two_coins);
  const std::size_t first = parent.select();
  CHECK(parent.fork().select() == first);
  CHECK(parent.select() != first);
}

TEST_CASE("an arm that a merge removes takes its outstanding choices with it") {
  AnyAgent parent = make_agent("ucb1", two_coins);
  AnyAgent worker = parent.fork();
  worker.remove_arm(parent.select());
  parent.merge(worker);
  CHECK(parent.outstanding() == 0);
}
