// Replay with contexts, on logs whose truth is known.
#include <pullarm/io/agent_file.hpp>
#include <pullarm/io/contextual_log_file.hpp>

#include "support/command.hpp"
#include "support/contexts.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

/// A labelled table of 200 rows, three labels and some noise, with a policy half taught on it.
struct Population {
  std::vector<std::vector<double>> rows;
  std::vector<std::size_t> labels;
  ContextualAgent agent{SquareCb{.gamma = 1}, {.arms = 3, .features = 3}};

  Population() {
    Engine engine(5);
    for (std::size_t i = 0; i < 200; ++i) {
      rows.push_back(visitor(engine, 3));
      labels.push_back(engine.uniform() < 0.2 ? engine.below(3) : suited_to(rows[i], 3));
      if (i < 40) agent.observe(rows[i], i % 3, i % 3 == labels[i] ? 1 : 0);
    }
  }

  /// Arm 2 is missing from every other row.
  static std::vector<std::size_t> available(std::size_t row) {
    return row % 2 == 0 ? std::vector<std::size_t>{0, 1} : std::vector<std::size_t>{0, 1, 2};
  }

  double truth() {
    double sum = 0;
    for (std::size_t i = 0; i < rows.size(); ++i)
      sum += agent.probabilities(rows[i], available(i)).by_arm[labels[i]];
    return sum / 200;
  }

  /// The logger leans to arm 0.
  Log log(std::uint64_t seed, std::size_t events) {
    Engine engine(seed);
    Log made{.arms = 3, .has_propensities = true, .contexts = Contexts(3)};
    while (made.events.size() < events) {
      const std::size_t row = engine.below(200);
      const std::vector<std::size_t> offered = available(row);
      const std::size_t arm = engine.uniform() < 0.3 ? 0 : engine.below(offered.size());
      const double chance = 0.7 / static_cast<double>(offered.size()) + (arm == 0 ? 0.3 : 0);
      made.events.push_back({arm, arm == labels[row] ? 1.0 : 0.0, chance});
      made.contexts.add(rows[row]);
      made.available.push_back(offered);
      made.targets.push_back(agent.probabilities(rows[row], offered).by_arm[arm]);
    }
    return made;
  }
};

}  // namespace

TEST_CASE("each interval covers the truth as often as it says" * doctest::test_suite("slow")) {
  Population population;
  const double truth = population.truth();
  constexpr int logs = 100;
  std::map<std::string, std::vector<double>> errors;
  std::map<std::string, double> covered;
  for (int seed = 0; seed < logs; ++seed) {
    const Log log = population.log(static_cast<std::uint64_t>(seed), 150);
    const bool frozen = seed % 2 == 0;
    for (const Estimate& own :
         frozen ? evaluate_frozen(log, population.agent) : evaluate_targets(log)) {
      covered[own.estimator] += own.low <= truth && truth <= own.high ? 1 : 0;
      errors[own.estimator].push_back((own.value - truth) / own.se);
    }
  }
  for (const std::string estimator : {"ips", "snips", "dr"}) {
    INFO(estimator);
    CHECK(covered[estimator] / logs > 0.95 - 4 * std::sqrt(0.95 * 0.05 / logs));
    const Summary standardised(errors[estimator]);
    check_mean(standardised, 0);
    CHECK(std::abs(standardised.sd - 1) < 4 / std::sqrt(2.0 * logs));
  }
}

TEST_CASE(
    "the estimators are their formulas, a model narrows them, and clipping bounds the weights") {
  Population population;
  const Log log = population.log(1, 2000);
  const auto ips_with = [&](double clip) {
    double sum = 0;
    for (std::size_t i = 0; i < 2000; ++i)
      sum += std::min(log.targets[i] / log.events[i].propensity, clip) * log.events[i].reward;
    return sum / 2000;
  };
  const std::vector<Estimate> frozen = evaluate_frozen(log, population.agent);
  CHECK(frozen[0].value == doctest::Approx(ips_with(infinity)));
  CHECK(evaluate_targets(log, {.clip = 1.5})[0].value == doctest::Approx(ips_with(1.5)));
  CHECK(ips_with(1.5) < frozen[0].value - 0.03);
  CHECK(frozen[2].se < 0.8 * frozen[0].se);
  CHECK(frozen[3].value == doctest::Approx(population.truth()).epsilon(0.04));

  double even = 0;
  for (std::size_t i = 0; i < 200; ++i)
    even += population.labels[i] < Population::available(i).size()
                ? 0.005 / static_cast<double>(Population::available(i).size())
                : 0;
  for (const Estimate& own : evaluate(log, Uniform{}))
    CHECK(std::abs(own.value - even) < 4 * own.se);
}

TEST_CASE("rejection replay earns what the policy earns live, among the arms available") {
  Population population;
  const Log log = population.log(2, 12'000);
  const Estimate replayed = replay(log, LinUcb{}, {.blocks = 20});
  std::vector<double> live;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    ContextualAgent agent{LinUcb{}, {.arms = 3, .features = 3, .seed = seed}};
    Engine engine(seed);
    double sum = 0;
    for (std::uint64_t t = 0; t < replayed.horizon; ++t) {
      const std::size_t row = engine.below(200);
      const Decision shown = agent.decide(population.rows[row], Population::available(row));
      const double reward = shown.arm == population.labels[row] ? 1 : 0;
      agent.update(shown, reward);
      sum += reward;
    }
    live.push_back(sum / static_cast<double>(replayed.horizon));
  }
  CHECK(std::abs(replayed.value - Summary(live).mean) <
        4 * std::hypot(replayed.se, Summary(live).se));
  CHECK(replay(log, Auto{}).value < replayed.value - 0.15);
}

TEST_CASE("an agent's log holds all that replay and a warm start need") {
  const Scratch scratch;
  const AgentOptions options{
      .features = 3, .names = {"a|b", "=c\\", "d, e"}, .min_probability = 0.1};
  ContextualAgent agent{Spy{}, options};
  Engine engine(1);
  std::vector<std::pair<Decision, std::vector<double>>> made;
  {
    std::ofstream file(scratch.path("log.csv"));
    io::ContextLogWriter writer(file, agent);
    for (std::size_t round = 0; round < 300; ++round) {
      const std::vector<double> x = visitor(engine, 3);
      const Decision shown =
          agent.decide(x, round % 3 == 0 ? std::vector<std::size_t>{1, 2} : agent.arm_ids());
      made.emplace_back(shown, x);
      if (shown.arm == suited_to(x, 3)) {
        agent.update(shown, 1);
        writer.add(shown, 1);
      }
      agent.expire(round == 299 ? 0 : 20, 0,
                   [&](const Decision& missed) { writer.add(missed, 0); });
    }
    CHECK_REFUSED(writer.add(made[0].first, 0), "no longer kept");
  }
  const Log log = io::read_log(scratch.path("log.csv")).log;
  REQUIRE(log.events.size() == 300);
  for (std::size_t i = 0; i < 300; ++i) {
    CHECK(log.names[log.events[i].arm] == options.names[made[i].first.arm]);
    CHECK(log.contexts[i] == made[i].second);
    CHECK(log.available[i].size() == (i % 3 == 0 ? 2 : 0));
  }
  ContextualAgent heir{Spy{}, options};
  heir.warm_start(io::read_log_for(heir, scratch.path("log.csv")).log);
  CHECK(prediction_of(heir, {1, 2, 3}, 2).mean ==
        doctest::Approx(prediction_of(agent, {1, 2, 3}, 2).mean));
  ContextualAgent other{Spy{}, {.features = 3, .names = {"a|b", "=c\\"}}};
  CHECK_REFUSED(other.warm_start(log), "'d, e'");
  CHECK(other.arm(0).pulls == 0);
}

TEST_CASE("a catalogue's log replays with each arm's features") {
  const Scratch scratch;
  ContextualAgent agent{LinUcb{}, {.arms = 4, .arm_features = 2, .min_probability = 0.25}};
  Engine engine(1);
  {
    std::ofstream file(scratch.path("log.csv"));
    io::ContextLogWriter writer(file, agent);
    for (int round = 0; round < 2000; ++round) {
      std::vector<std::vector<double>> items(round % 2 == 0 ? 3 : 4);
      for (auto& item : items) item = visitor(engine, 2);
      const Decision shown = agent.decide({{}, items});
      agent.update(shown, items[shown.arm][0]);
      writer.add(shown, items[shown.arm][0]);
    }
  }
  io::save_agent(agent, scratch.path("agent"));
  const std::vector<Record> rows =
      csv_from("replay --policy linucb --log " + scratch.path("log.csv") + " --agent " +
               scratch.path("agent"));
  // The largest of three uniforms on (-1, 1) averages a half, and of four 0.6.
  CHECK(std::abs(rows.at(2).number("value") - 0.25 * 0.5 / 2) < 4 * rows[2].number("se"));
  CHECK(rows.at(4).number("value") == doctest::Approx(0.52).epsilon(0.07));
}

TEST_CASE("the command reads contexts, targets and available arms from any log") {
  const Scratch scratch;
  std::string text = "visit_id,city,age,arm,reward,offered,mine\n";
  Engine engine(1);
  for (int i = 0; i < 2000; ++i) {
    const bool oslo = engine.uniform() < 0.5;
    const bool first = i % 10 == 0 || engine.uniform() < 0.5;
    text += fmt::format("{},{},{},{},{:d},{},{:d}\n", i, oslo ? "Oslo" : "Lima",
                        20 + engine.below(50), first ? "a" : "b", first == oslo,
                        i % 10 == 0 ? "a" : "a | b", i % 10 == 0 || first == oslo);
  }
  const std::string line =
      "replay --available-column offered --log " + scratch.write("log.csv", text);
  const std::vector<Record> rows = csv_from(line +
                                            " --context-columns city,age,visit_id --target-column "
                                            "mine --policy logistic-ucb --policy auto");
  CHECK(std::abs(rows.at(2).number("value") - 0.95) < 4 * rows[2].number("se"));
  CHECK(rows.at(4).number("value") > 0.88);
  CHECK(rows.at(5).number("value") < 0.6);

  ContextualAgent named{LinUcb{},
                        {.names = {"b", "a"}, .numbers = {"age"}, .categories = {"city"}}};
  named.warm_start(
      io::read_log_for(named, scratch.path("log.csv"), {.available_column = "offered"}).log);
  CHECK(named.select({{"city", "Oslo"}, {"age", 30}}) == named.id_of("a"));
  io::save_agent(named, scratch.path("agent"));
  CHECK(csv_from(line + " --agent " + scratch.path("agent")).at(1).number("value") ==
        doctest::Approx(0.95).epsilon(0.02));

  check_rejected(line, "--policy is required");
  check_rejected(line + " --policy linucb", "--context-columns");
  check_rejected(line + " --policy linucb --context-columns city,reward",
                 "not known before the choice");
  check_rejected(line + " --target-column age", "from 0 to 1");
  check_rejected(line + " --policy uniform --clip 0.5", "--clip");
  check_rejected("replay --policy uniform --available-column city --log " + scratch.path("log.csv"),
                 "lacks the arm");
}

TEST_CASE("blocks that agree by chance on a few clicks do not make the error small") {
  Log log{.arms = 1};
  for (int i = 0; i < 1000; ++i) log.events.push_back({0, i % 199 == 7 ? 1.0 : 0.0});
  CHECK(replay(log, Auto{}, {.blocks = 5}).se == doctest::Approx(std::sqrt(0.005 * 0.995 / 999)));
}
