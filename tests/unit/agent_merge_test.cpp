#include <pullarm/online/agent.hpp>
#include <pullarm/policies/ucb1.hpp>
#include <pullarm/policies/uniform.hpp>
#include <set>

#include "support/checks.hpp"
#include "support/live.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

const BernoulliArms coins{0.4, 0.5, 0.6};

template <class A>
std::vector<double> statistics(const A& agent) {
  std::vector<double> all;
  for (const std::size_t id : agent.arm_ids())
    all.insert(all.end(), {agent.arm(id).pulls, agent.arm(id).mean, agent.arm(id).low});
  return all;
}

template <class A>
double total_pulls(const A& agent) {
  double total = 0;
  for (const std::size_t id : agent.arm_ids()) total += agent.arm(id).pulls;
  return total;
}

}  // namespace

TEST_CASE("merges in any order, any number of times, count common history once") {
  for (const std::string policy : {"auto", "thompson", "exp3", "ucb-tuned"}) {
    INFO(policy);
    AnyAgent root = make_agent(policy, {.arms = 3, .rewards = {0, 1}});
    play(root, coins, 100);
    AnyAgent a = root.fork();
    AnyAgent b = root.fork();
    play(a, coins, 10, 2);
    const AnyAgent stale = a;
    AnyAgent c = a.fork();
    play(a, coins, 20, 3);
    play(b, coins, 40, 4);
    play(c, coins, 80, 5);
    play(root, coins, 5, 6);

    AnyAgent one = root;
    for (const AnyAgent* other : std::initializer_list<const AnyAgent*>{&a, &b, &c, &stale, &a})
      one.merge(*other);
    AnyAgent two = c;
    b.merge(root);
    for (const AnyAgent* other : std::initializer_list<const AnyAgent*>{&stale, &b, &a, &one})
      two.merge(*other);
    two.merge(two);
    CHECK(total_pulls(one) == 255);
    CHECK(statistics(one) == statistics(two));
  }
}

TEST_CASE("an arm that every fork adds gets its starting total once") {
  AnyAgent a = make_agent("tsallis-inf", {.arms = 3, .rewards = {0, 1}});
  play(a, coins, 5000);
  AnyAgent b = a.fork();
  a.add_arm("new");
  b.add_arm("new");
  const Probabilities before = a.probabilities();
  a.merge(b);
  CHECK(a.probabilities().by_arm == before.by_arm);
}

TEST_CASE("an agent restored from an old save catches up from its workers") {
  Agent agent{Ucb1{}, {.arms = 1, .rewards = {0, 1}}};
  const Decision decision = agent.decide();
  Agent restored = agent;
  agent.update(decision, 1);
  Agent worker = agent.fork();
  restored.merge(worker);
  restored.expire(0, 0);
  CHECK(restored.arm(0).pulls == 1);
  CHECK(restored.arm(0).mean == 1);
  CHECK(restored.fork().state().options.seed != worker.state().options.seed);
}

TEST_CASE("copies, and agents with one seed, choose alike and merge without loss") {
  AnyAgent original = make_agent("thompson", {.arms = 3, .rewards = {0, 1}});
  play(original, coins, 1000);
  AnyAgent copy = original;
  CHECK(play(copy, coins, 7) == play(original, coins, 7));
  AnyAgent stranger = make_agent("thompson", {.arms = 3, .rewards = {0, 1}});
  play(stranger, coins, 20);
  original.merge(copy);
  original.merge(stranger);
  CHECK(total_pulls(original) == 1034);
}

TEST_CASE("a reward for a decision lost in a restart settles no other, and is counted") {
  Agent agent{Ucb1{}, {.arms = 1, .rewards = {0, 1}}};
  Agent restored = agent;
  const Decision lost = agent.decide();
  const Decision lost_with_its_arm = agent.decide({agent.add_arm()});
  const Decision fresh = restored.decide();
  CHECK(lost.round == fresh.round);
  CHECK_FALSE(restored.update(lost, 1));
  CHECK_FALSE(restored.update(lost_with_its_arm, 1));
  CHECK_FALSE(restored.cancel(lost));
  CHECK(restored.update(fresh, 0));
  CHECK(restored.arm(0).mean == 0);
  CHECK(restored.ignored_rewards() == 2);
}

TEST_CASE("the clicks of a dead worker's merged impressions still count, once") {
  Agent root{Ucb1{}, {.arms = 1, .rewards = {0, 1}, .unreported = 0}};
  Agent worker = root.fork();
  const std::vector shown{worker.decide(), worker.decide()};
  worker.update(shown[0], 1);
  root.merge(worker);
  Agent restored = worker;
  restored.expire(100, 0);
  root.merge(restored);
  Agent successor = root.fork();
  CHECK_FALSE(successor.update(shown[0], 1));
  CHECK(successor.update(shown[1], 1));
  CHECK_FALSE(successor.update(shown[1], 1));
  root.merge(successor);
  CHECK(root.arm(0).pulls == 2);
  CHECK(root.arm(0).mean == 1);
}

TEST_CASE("the open decisions of discarded forks lapse") {
  Agent root{Ucb1{}, {.arms = 1, .rewards = {0, 1}, .unreported = 0}};
  for (int batch = 0; batch < 200; ++batch) {
    Agent worker = root.fork();
    std::vector<Decision> shown(1000);
    for (Decision& decision : shown) decision = worker.decide();
    worker.expire(1000, 0);
    root.merge(worker);
    for (std::size_t i = 0; i < 1000; i += 100) REQUIRE(root.update(shown[i], 1));
  }
  CHECK(root.arm(0).mean == 0.01);
  CHECK(root.arm(0).high < 0.02);
  CHECK(root.state().history.others_open < 80'000);
}

TEST_CASE("rewards that name only their arm are all kept when copies merge") {
  for (const bool decides : {false, true}) {
    Agent original{Ucb1{}, {.arms = 1, .rewards = {0, 1}, .unreported = 0}};
    static_cast<void>(decides ? original.decide().arm : original.select());
    Agent copy = original;
    Agent cancels = original;
    Agent cancels_too = original;
    original.update(0, 1);
    copy.update(0, 1);
    original.merge(copy);
    CHECK(original.arm(0).pulls == 2);
    CHECK(original.arm(0).mean == 1);
    cancels.cancel(0);
    cancels_too.cancel(0);
    cancels.merge(cancels_too);
    CHECK(cancels.arm(0).pulls == 0);
  }
}

TEST_CASE("a worker restored from a very old save does not settle again what it settled then") {
  Agent root{Ucb1{}, {.arms = 1, .rewards = {0, 1}}};
  Agent worker = root.fork();
  std::deque<Decision> open(100);
  for (Decision& decision : open) decision = worker.decide();
  Agent restored = worker;
  for (int round = 0; round < 10'000; ++round) {
    worker.update(open.front(), round % 2);
    open.pop_front();
    open.push_back(worker.decide());
    if (round % 50 == 49) root.merge(Agent(worker));
  }
  restored.merge(root);
  CHECK(restored.expire(0, 0) == 0);
  CHECK(restored.arm(0).pulls == 10'000);
}

TEST_CASE("a service that is saved again and again does not grow") {
  Agent agent{Ucb1{}, {.arms = 3, .rewards = {0, 1}}};
  std::deque<Decision> open;
  std::size_t most = 0;
  for (int round = 0; round < 30'000; ++round) {
    open.push_back(agent.decide());
    if (round < 100) continue;
    agent.update(open.front(), round % 2);
    open.pop_front();
    if (round % 50 == 0) most = std::max(most, agent.state_view().shared_changes.size());
  }
  CHECK(most <= 3 * (1024 + 101));
  CHECK(agent.state().history.contributions.size() == 1);
}

TEST_CASE("forks have their own random streams") {
  Agent root{Uniform{}, {.arms = 3}};
  Agent saved = root;
  std::vector agents{root.fork(), root.fork(), saved.fork(1), root};
  std::set<std::vector<std::size_t>> sequences;
  for (auto& agent : agents) sequences.insert(play(agent, coins, 40));
  CHECK(sequences.size() == 4);
  CHECK_REFUSED(agents[0].update(agents[1].decide(), 1), "another fork's");
}

TEST_CASE("workers that met unbounded rewards separately merge to the right mean and spread") {
  Agent root({.arms = 1});
  Agent a = root.fork();
  Agent b = root.fork();
  Agent whole = root;
  for (const double offset : {-1.0, 0.0, 2.0, 5.0, 9.0}) {
    (offset < 1 ? a : b).update(0, 1e9 + offset);
    whole.update(0, 1e9 + offset);
  }
  root.merge(b);
  root.merge(a);
  CHECK(root.arm(0).mean == 1e9 + 3);
  CHECK(statistics(root) == statistics(whole));
}

TEST_CASE("merging carries added and removed arms, and refuses what it cannot reconcile") {
  Agent root{Ucb1{}, {.rewards = {0, 1}, .names = {"a", "b"}}};
  Agent worker = root.fork();
  Agent rival = root.fork();
  worker.update(worker.add_arm("c"), 1);
  worker.remove_arm(0);
  root.merge(worker);
  CHECK(root.arm_ids() == std::vector<std::size_t>{1, 2});
  CHECK(root.arm(root.id_of("c")).mean == 1);

  rival.add_arm("other");
  const AgentState before = root.state();
  CHECK_REFUSED(root.merge(rival), "arm 2 is 'c'");
  CHECK_REFUSED(root.merge(Agent{Ucb1{2}, {.arms = 2, .rewards = {0, 1}}}), "scale=1");
  CHECK_REFUSED(root.merge(Agent{Ucb1{}, {.arms = 2, .rewards = {0, 2}}}), "described differently");
  CHECK(root.state() == before);
}

TEST_CASE("an agent from a policy string merges with one made from the same policy's type") {
  AnyAgent named = make_agent("ucb1", {.arms = 2, .rewards = {0, 1}});
  AnyAgent typed(Ucb1{}, {.arms = 2, .rewards = {0, 1}, .seed = 2});
  typed.observe(1, 1);
  named.merge(typed);
  CHECK(named.arm(1).pulls == 1);
}
