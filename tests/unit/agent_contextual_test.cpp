// ContextualAgent, as a service would use it.
#include <deque>
#include <pullarm/io/contextual_agent_file.hpp>

#include "support/contexts.hpp"
#include "support/files.hpp"
#include "support/property.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

const AgentOptions three_arms{.arms = 3, .features = 4, .rewards = {0, 1}};

/// Returns the share of mistakes.
double serve(ContextualAgent& agent, Engine& engine, int rounds) {
  double mistakes = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::vector<double> x = visitor(engine, 4);
    const Decision shown = agent.decide(x);
    const bool right = shown.arm == suited_to(x, 3);
    agent.update(shown, right ? 1 : 0);
    mistakes += right ? 0 : 1;
  }
  return mistakes / rounds;
}

/// Of the choices alone, with nothing learnt.
double mistakes_of(ContextualAgent agent) {
  Engine engine(99);
  double mistakes = 0;
  for (int round = 0; round < 500; ++round) {
    const std::vector<double> x = visitor(engine, 4);
    mistakes += 1 - agent.probabilities(x).by_arm[suited_to(x, 3)];
  }
  return mistakes / 500;
}

ContextualAgent reloaded(const ContextualAgent& spy) {
  return io::agent_from_json(io::to_json(spy), Spy{});
}

}  // namespace

TEST_CASE("property: however rewards come, are withdrawn or are merged, each counts once") {
  check_property(40, [] {
    Engine engine(*rc::gen::arbitrary<std::uint64_t>());
    AgentOptions options = three_arms;
    if (*rc::gen::arbitrary<bool>()) options.unreported = 0;
    ContextualAgent hub{Spy{}, options};
    std::vector<ContextualAgent> workers{hub.fork(), hub.fork()};
    std::deque<std::pair<Decision, std::vector<double>>> open[2];
    std::vector plain(3, PlainRidge(4));
    for (int step = 0; step < 300; ++step) {
      const std::size_t own = engine.below(2);
      ContextualAgent& worker = workers[own];
      const std::size_t action = engine.below(20);
      if (action < 10 || open[own].empty()) {
        const std::vector<double> x = visitor(engine, 4);
        open[own].emplace_back(worker.decide(x), x);
      } else if (action == 10) {
        worker = reloaded(worker);
      } else if (action == 11) {
        hub.merge(worker);
      } else if (action == 12) {
        worker.merge(hub);
      } else {
        std::swap(open[own][engine.below(open[own].size())], open[own].back());
        const auto& [decision, x] = open[own].back();
        if (action == 13) {
          RC_ASSERT(worker.cancel(decision));
        } else {
          // A copy that settles it too must not make it count twice.
          if (action == 14) {
            ContextualAgent twin = worker;
            twin.update(decision, 1);
            hub.merge(twin);
          }
          RC_ASSERT(worker.update(decision, 1));
          plain[decision.arm].add(x, 1);
        }
        open[own].pop_back();
      }
      if (action == 10) hub.merge(worker);
    }
    for (std::size_t own = 0; own < 2; ++own) {
      RC_ASSERT(workers[own].expire(0, 0) == open[own].size());
      for (const auto& [decision, x] : open[own]) plain[decision.arm].add(x, 0);
      hub.merge(workers[own]);
    }
    hub.merge(workers[0]);
    for (std::size_t arm = 0; arm < 3; ++arm)
      check_agrees(hub, arm, plain[arm], visitor(engine, 4), 1e-7);
  });
}

TEST_CASE("a dead worker's click counts, with its context, in the agent that had merged it") {
  AgentOptions options = three_arms;
  options.unreported = 0;
  ContextualAgent hub{Spy{}, options};
  ContextualAgent worker = hub.fork();
  const std::vector<double> x{1, 2, 3, 4};
  const Decision shown = worker.decide(x, {1});
  hub.merge(worker);
  for (int i = 0; i < 100; ++i) hub.update(hub.decide(x, {0}), 0);
  CHECK(reloaded(hub).update(shown, 1));
  CHECK(hub.update(shown, 1));
  CHECK_FALSE(hub.update(shown, 1));
  PlainRidge plain(4);
  plain.add(x, 1);
  check_agrees(hub, 1, plain, x);
}

TEST_CASE("told only of clicks, and late, each policy still learns") {
  for (const char* policy : {"contextual-auto", "linucb", "logistic-thompson"}) {
    INFO(policy);
    ContextualAgent agent = make_contextual_agent(
        policy, {.arms = 3, .features = 4, .rewards = {0, 1}, .probability_draws = 10});
    Engine engine(1);
    std::deque<std::pair<int, Decision>> clicks;
    for (int round = 0; round < 2500; ++round) {
      const std::vector<double> x = visitor(engine, 4);
      const Decision shown = agent.decide(x);
      if (shown.arm == suited_to(x, 3) && engine.uniform() < 0.7)
        clicks.emplace_back(round + 50, shown);
      for (; !clicks.empty() && clicks.front().first <= round; clicks.pop_front())
        agent.update(clicks.front().second, 1);
      agent.expire(100, 0);
    }
    CHECK(agent.ignored_rewards() == 0);
    CHECK(agent.state().contexts.kept.size() < 200);
    CHECK(mistakes_of(agent) < 0.2);
  }
}

TEST_CASE("a saved agent carries on exactly, before and after its basis is settled") {
  const Scratch scratch;
  for (const auto& [policy, rounds] : {std::pair{"contextual-auto", 100},
                                       {"contextual-auto", 1100},
                                       {"squarecb", 50},
                                       {"logistic-thompson:discount=0.99", 55}}) {
    ContextualAgent agent = make_contextual_agent(policy, three_arms);
    Engine engine(1);
    serve(agent, engine, rounds);
    const Decision open = agent.decide({1, 2, 3, 4});
    io::save_agent(agent, scratch.path("agent"));
    ContextualAgent restored = io::load_contextual_agent(scratch.path("agent"));
    for (ContextualAgent* const each : {&agent, &restored}) {
      Engine same = engine;
      CHECK(each->update(open, 1));
      serve(*each, same, 60);
    }
    CHECK(agent.state().contexts.model == restored.state().contexts.model);
  }
  ContextualAgent agent{LinUcb{}, three_arms};
  CHECK_REFUSED(io::agent_from_json(io::to_json(agent), LinUcb{.alpha = 2}),
                "saved with the policy");
  AgentState damaged = agent.state();
  damaged.contexts.model.pop_back();
  CHECK_REFUSED(ContextualAgent::restore(LinUcb{}, damaged), "damaged");
}

TEST_CASE("version 3 files open whole") {
  std::size_t files = 0;
  for (const auto& file : std::filesystem::directory_iterator(PULLARM_TESTS_DIR "/agents/v3")) {
    INFO(file.path().string());
    ContextualAgent agent = io::load_contextual_agent(file.path());
    CHECK(nlohmann::json::parse(io::to_json(agent))["agent"] ==
          nlohmann::json::parse(read_text(file.path()))["agent"]);
    CHECK(agent.expire(0, 0) == 1);
    // It was taught that the size of the first arm suits Oslo, and of the second Lima.
    for (const std::size_t arm : {0U, 1U}) {
      const std::vector<double> sizes{-1, 1};
      const std::vector items{std::span(sizes).first(1), std::span(sizes).last(1)};
      const std::vector<Feature> city{{"city", arm == 0 ? "Oslo" : "Lima"}};
      CHECK(agent.probabilities({city, items}).by_arm[arm] > 0.8);
    }
    ++files;
  }
  CHECK(files == 3);
}

TEST_CASE("workers of contextual-auto pool what they learn, even if they parted at birth") {
  ContextualAgent hub{three_arms};
  std::vector<ContextualAgent> workers;
  for (int i = 0; i < 4; ++i) workers.push_back(hub.fork());
  Engine engine(1);
  for (int turn = 0; turn < 3; ++turn) {
    for (ContextualAgent& worker : workers) {
      serve(worker, engine, 400);
      hub.merge(worker);
    }
    for (ContextualAgent& worker : workers) worker.merge(hub);
  }
  CHECK(hub.arm(0).pulls + hub.arm(1).pulls + hub.arm(2).pulls == 4800);
  CHECK(mistakes_of(hub) < 0.06);
  CHECK(mistakes_of(workers[0]) == doctest::Approx(mistakes_of(hub)).epsilon(0.01));
  hub.merge(workers[1]);
  const AgentState before = hub.state();
  hub.merge(workers[1]);
  CHECK(hub.state().contexts.model == before.contexts.model);
  CHECK_REFUSED(hub.merge(ContextualAgent({.arms = 3, .features = 5, .rewards = {0, 1}})),
                "features differ");
}

TEST_CASE("many restarts hardly grow a file, and a stranger can still merge it") {
  ContextualAgent agent{Spy{}, {.arms = 1, .features = 120}};
  PlainRidge plain(120);
  Engine engine(1);
  std::vector<std::size_t> sizes;
  std::optional<ContextualAgent> early;
  for (int restart = 0; restart < 20; ++restart) {
    const std::vector<double> x = visitor(engine, 120);
    agent.observe(x, 0, x[0]);
    plain.add(x, x[0]);
    if (restart == 3) {
      early = agent;
      agent.observe(x, 0, 0);
      plain.add(x, 0);
    }
    const std::string text = io::to_json(agent);
    sizes.push_back(text.size());
    agent = io::agent_from_json(text, Spy{});
  }
  CHECK(sizes[19] < sizes[10] * 11 / 10);
  ContextualAgent stranger{Spy{}, {.arms = 1, .features = 120}};
  stranger.merge(agent);
  stranger.merge(agent);
  check_agrees(stranger, 0, plain, visitor(engine, 120));
  CHECK_REFUSED(early->merge(agent), "apart for so many");
  CHECK(early->arm(0).pulls == 4);
}

TEST_CASE("a whole fleet may restart at once, and finished forks leave little behind") {
  ContextualAgent hub{Spy{}, three_arms};
  std::vector<ContextualAgent> workers;
  while (workers.size() < 12) workers.push_back(hub.fork());
  Engine engine(1);
  for (int turn = 0; turn < 4; ++turn) {
    for (ContextualAgent& worker : workers) {
      serve(worker = reloaded(worker), engine, 5);
      hub.merge(worker);
    }
    for (ContextualAgent& worker : workers) worker.merge(hub);
  }
  CHECK(workers[0].arm(0).pulls + workers[0].arm(1).pulls + workers[0].arm(2).pulls == 240);

  ContextualAgent busy{three_arms};
  for (int task = 0; task < 30; ++task) {
    ContextualAgent worker = busy.fork();
    serve(worker, engine, 5);
    busy.merge(worker);
  }
  const auto records = busy.state().history.contributions;
  CHECK(std::count_if(records.begin(), records.end(),
                      [](const auto& own) { return own.context.size() > 1000; }) <= 9);
  CHECK(mistakes_of(busy) < 0.25);
}

TEST_CASE("rewards far from zero are learnt as well as any") {
  const auto mistakes_at = [](double level) {
    ContextualAgent agent{{.arms = 3, .features = 4}};
    Engine engine(1);
    for (int round = 0; round < 1000; ++round) {
      const std::vector<double> x = visitor(engine, 4);
      const Decision shown = agent.decide(Eigen::Vector4d(x.data()));
      agent.update(shown, level + x[shown.arm] + engine.uniform());
    }
    return mistakes_of(agent);
  };
  CHECK(mistakes_at(1e6) < mistakes_at(0) + 0.02);
}

TEST_CASE("a bad context is refused and changes nothing") {
  ContextualAgent agent{LinUcb{}, three_arms};
  Engine engine(1);
  serve(agent, engine, 20);
  const AgentState before = agent.state();
  CHECK_REFUSED(agent.decide({1, 2, 3}), "length of a context must be 4; got 3");
  CHECK_REFUSED(agent.decide({1, 2, std::nan(""), 4}), "index 2");
  CHECK_REFUSED(agent.select({1, 2, 3, infinity}), "index 3");
  CHECK_REFUSED(agent.observe({1, 2, 3, 1e31}, 0, 1), "1e30");
  CHECK_REFUSED(agent.update({1, 2, 3, 4}, 3, 1), "id");
  CHECK_REFUSED(agent.update({1, 2, 3, 4}, 0, 2), "reward");
  CHECK_REFUSED(agent.decide({1, 2, 3, 4}, {7}), "id");
  CHECK_REFUSED(agent.decide({1, 2, 3, 4}, std::vector<std::size_t>()), "at least one");
  CHECK_REFUSED(agent.decide({{"age", 3}}), "`numbers`");
  CHECK_REFUSED(agent.decide_top(4, {1, 2, 3, 4}), "number of arms");
  CHECK(agent.state() == before);
  CHECK_REFUSED(ContextualAgent({.arms = 2}), "needs contexts");
  CHECK_REFUSED(ContextualAgent({.arms = 2, .features = 3000}), "2048");
  CHECK_REFUSED(Agent(Auto{}, three_arms), "ContextualAgent");
  CHECK(contains(
      message_of<std::runtime_error>([] { ContextualAgent({.arms = 100'000, .features = 2000}); }),
      "out of memory"));
}

TEST_CASE("probabilities are those of the choices") {
  const std::vector<double> x{0.3, 0.25, 0.2, 1};
  for (const char* policy : {"squarecb:gamma=1", "linear-thompson:alpha=2", "linucb"}) {
    INFO(policy);
    ContextualAgent agent = make_contextual_agent(policy, {.arms = 3,
                                                           .features = 4,
                                                           .rewards = {0, 1},
                                                           .min_probability = 0.05,
                                                           .probability_draws = 20'000});
    Engine engine(1);
    for (std::size_t i = 0; i < 30; ++i) agent.observe(visitor(engine, 4), i % 3, engine.uniform());
    const Probabilities stated = agent.probabilities(x);
    CHECK(stated.exact == !contains(policy, "thompson"));
    std::vector<double> counts(3);
    for (int i = 0; i < 4000; ++i) {
      const std::size_t arm = agent.select(x);
      CHECK_UNARY(agent.cancel(x, arm));
      counts[arm] += 1;
    }
    check_fit(counts, stated.by_arm);
  }

  // After one reward of 1 at x = 1 the means are a half and 0.
  ContextualAgent agent{SquareCb{.gamma = 4}, {.arms = 2, .features = 1}};
  agent.observe({1}, 0, 1);
  CHECK(agent.probabilities({1}).by_arm[1] == doctest::Approx(1 / (2 + 4 * std::sqrt(2) * 0.5)));
}

TEST_CASE("arms come and go, several can be shown, a burst spreads out, and costs are minimised") {
  ContextualAgent agent{LinUcb{},
                        {.features = 4, .rewards = {0, 1}, .names = {"a", "b"}, .minimise = true}};
  const std::vector<double> x{1, 0, 0, 1};
  for (int i = 0; i < 50; ++i) {
    const std::size_t arm = agent.select(x);
    agent.update(x, arm, arm == 0 ? 0.6 : 0.4);
  }
  CHECK(agent.select_top(2, x) == std::vector<std::size_t>{1, 0});
  const std::size_t added = agent.add_arm("c");
  const std::vector<Decision> shown = agent.decide_top(2, x, {0, added});
  CHECK(shown[0].arm == added);
  CHECK(agent.context_of(shown[0]).available == std::vector<std::size_t>{0, added});
  CHECK(agent.context_of(shown[1]).values == x);
  for (int i = 0; i < 40; ++i) agent.decide(x);
  CHECK(agent.arm(added).outstanding < 10);
  agent.remove_arm(1);
  CHECK(agent.probabilities(x).by_arm[1] == 0);
  CHECK(SharedAgent{agent}.decide(x).arm != 1);
  CHECK(SharedAgent{agent}.decide({1, 0, 0, 1}, {0, 1}).arm == 0);
}

TEST_CASE("named features take new categories and missing numbers") {
  ContextualAgent agent{{.arms = 2, .numbers = {"income"}, .categories = {"city"}}};
  Engine engine(1);
  double late_mistakes = 0;
  for (int round = 0; round < 3000; ++round) {
    const double income = 1e9 * engine.uniform();
    const std::size_t kind = engine.below(round < 1500 ? 2 : 3);
    std::vector<Feature> features{{"city", kind == 2 ? "Perth" : "Oslo"}};
    if (kind != 1) features.emplace_back("income", income);
    const Decision shown = agent.decide(features);
    const bool right = shown.arm == (kind == 0 ? (income > 5e8 ? 1U : 0U) : 1U);
    agent.update(shown, right ? 1 : 0);
    late_mistakes += round >= 2500 && !right ? 1 : 0;
  }
  CHECK(late_mistakes < 15);
  CHECK_REFUSED(agent.decide({{"town", "Oslo"}}), "one of income, city");
  CHECK_REFUSED(agent.decide({{"income", "high"}}), "'income' must be one number");
  CHECK_REFUSED(agent.decide({{"income", std::nan("")}}), "left out");
}

TEST_CASE("a shared model serves a catalogue that changes with every request") {
  ContextualAgent agent{Spy{}, {.arms = 9, .features = 1, .arm_features = 2}};
  PlainRidge plain(5);
  Engine engine(1);
  const auto row = [](double x, const std::vector<double>& z) {
    return std::vector{z[0], z[1], x, x * z[0], x * z[1]};
  };
  for (int round = 0; round < 60; ++round) {
    const std::vector<double> x = visitor(engine, 1);
    std::vector<std::vector<double>> items(1 + engine.below(9));
    for (auto& item : items) item = visitor(engine, 2);
    const Decision shown = agent.decide({x, items});
    REQUIRE(shown.arm < items.size());
    agent.update(shown, x[0] * items[shown.arm][1]);
    plain.add(row(x[0], items[shown.arm]), x[0] * items[shown.arm][1]);
  }
  const std::vector<std::vector<double>> items{{0, 0}, {0.5, 0.8}};
  CHECK(prediction_of(agent, {{0.7}, items}, 1).mean ==
        doctest::Approx(plain.at(row(0.7, items[1])).first));
  CHECK_REFUSED(agent.decide({{0.7}, std::vector(10, items[0])}), "number of arms");
  CHECK_REFUSED(agent.decide({{0.7}, std::vector(2, std::vector(3, 0.0))}), "`arm_features`");
  CHECK_REFUSED(agent.decide({{0.7}, items}, {2}), "id");
}
