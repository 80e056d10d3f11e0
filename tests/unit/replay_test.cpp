#include <pullarm/io/log_file.hpp>
#include <pullarm/replay/replay.hpp>

#include "support/command.hpp"
#include "support/live.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

const BernoulliArms truth{0.1, 0.2, 0.3, 0.4};

Log simulated_log(const std::vector<double>& logger, std::size_t events, std::uint64_t seed) {
  const bool uniform = logger[0] == logger[1];
  Log log{.arms = 4, .has_propensities = !uniform};
  const CategoricalArms choices({0, 1, 2, 3}, {logger});
  Engine engine(seed);
  for (std::size_t i = 0; i < events; ++i) {
    const auto arm = static_cast<std::size_t>(pull(choices, 0, engine));
    log.events.push_back({arm, pull(truth, arm, engine), logger[arm]});
  }
  return log;
}

struct Coverage {
  std::vector<double> values;
  double covered = 0;

  void add(const Estimate& estimate, double exact) {
    values.push_back(estimate.value);
    covered += estimate.low <= exact && exact <= estimate.high ? 1 : 0;
  }
  void check_covers() const {
    const double share = covered / static_cast<double>(values.size());
    CHECK(share >= 0.93);
    CHECK(share <= 0.97);
  }
};

const std::vector<double> loggers[] = {{0.25, 0.25, 0.25, 0.25}, {0.5, 0.25, 0.15, 0.1}};

std::string repeated(const std::string& rows, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += rows;
  return text;
}

}  // namespace

TEST_CASE("IPS and doubly robust estimates are unbiased, and all intervals cover") {
  for (const std::vector<double>& logger : loggers) {
    for (const auto& [policy, exact] : {std::pair{loggers[0], 0.25}, {{0, 0, 0, 1}, 0.4}}) {
      Coverage coverage[3];
      for (std::uint64_t seed = 0; seed < 2000; ++seed) {
        const auto estimates = evaluate_fixed(simulated_log(logger, 3000, seed), policy);
        for (std::size_t i = 0; i < 3; ++i) coverage[i].add(estimates[i], exact);
      }
      for (const Coverage& each : coverage) each.check_covers();
      check_mean(Summary(coverage[0].values), exact);
      check_mean(Summary(coverage[2].values), exact);
    }
  }
}

TEST_CASE("rejection replay gives a learning policy's value over the horizon reached") {
  for (const std::vector<double>& logger : loggers) {
    // Either log leaves about 2,500 matches: 6 blocks of 416.
    const std::size_t events = logger[3] == 0.25 ? 10'000 : 25'000;
    const double exact =
        0.4 - run("ucb1", truth, {.horizon = 416, .runs = 20'000}).regret().mean / 416;
    Coverage coverage;
    const AnyPolicy policy = any_policy(parse_policy("ucb1"));
    for (std::uint64_t seed = 0; seed < 2000; ++seed) {
      const Estimate estimate = replay(simulated_log(logger, events, seed), policy, {.seed = seed});
      if (seed == 0) CHECK(std::abs(static_cast<double>(estimate.horizon) - 416) < 35);
      coverage.add(estimate, exact);
    }
    coverage.check_covers();
    check_mean(Summary(coverage.values), exact);
  }
}

TEST_CASE("a worked example, through the command") {
  const Scratch scratch;
  const std::string log = scratch.write(
      "log.csv", "item,click,p\n" + repeated("a,1,0.75\na,0,0.75\na,0,0.75\nb,1,0.25\n", 5));
  const auto rows = csv_from(
      "replay --arm-column item --reward-column click --propensity-column p --policy uniform "
      "--log " +
      log);
  REQUIRE(rows.size() == 3);
  // The weighted rewards are 2/3, 0, 0 and 2, and the weights 2/3, 2/3, 2/3 and 2.
  for (const Record& row : rows) CHECK(row.number("value") == doctest::Approx(2.0 / 3));
  CHECK(rows[0].number("se") == doctest::Approx(std::sqrt(2.0 / 3 / 19)));
  CHECK(rows[0].number("ess") == doctest::Approx(15));
  CHECK(rows[0].at("matched") == "20");
  CHECK(rows[2].at("estimator") == "dr");
  CHECK(rows[2].number("se") == doctest::Approx(std::sqrt(2.0 / 27 / 19)));
}

TEST_CASE("a log that cannot support an estimate is refused or left blank, with the reason") {
  const Scratch scratch;
  const auto replay_of = [&](const std::string& content) {
    return "replay --log " + scratch.write("log.csv", content) + " --policy ";
  };
  check_rejected(replay_of("arm,reward\n" + repeated("a,1\na,0\na,0\nb,1\n", 100)) + "ucb1",
                 "uniformly random");
  check_rejected(replay_of("arm,reward,propensity\na,1,0.5\nb,1,1.5\n") + "uniform",
                 "line 3, column 'propensity'");
  check_rejected(replay_of("arm,reward,propensity\na,1,0\n") + "uniform", "(0, 1]");
  check_rejected(replay_of("arm,reward,propensity_score\na,1,0.9\nb,1,0.1\n") + "uniform",
                 "--propensity-column");
  const std::string deterministic =
      "arm,reward,propensity\n" + repeated("a,1,1\nb,0,1\na,0,1\n", 100);
  for (const char* policy : {"uniform", "fixed:arm=a", "ucb1"})
    check_rejected(replay_of(deterministic) + policy, "importance weight");

  for (const std::string& thin :
       {std::string("arm,reward\na,1\nb,0\n"), "arm,reward\n" + repeated("a,0\nb,0\n", 300)}) {
    const Reply reply = command_line(replay_of(thin) + "uniform --policy auto --format csv");
    CHECK(reply.status == 0);
    CHECK(contains(reply.err, "no estimate for auto"));
    CHECK(records_in(reply.out).size() == 4);
    for (const Record& row : records_in(reply.out)) CHECK((row.at("value") + row.at("se")).empty());
  }
}

TEST_CASE("a log of an agent's decisions reads straight back in") {
  const Scratch scratch;
  AnyAgent agent = make_agent("thompson", {.rewards = {0, 1},
                                           .names = {"=a", "b,c", "d", "e"},
                                           .min_probability = 0.05,
                                           .probability_draws = 50});
  io::write_file(scratch.path("log.csv"), [&](std::ostream& out) {
    io::LogWriter log(out);
    Engine engine(1);
    for (int round = 0; round < 20'000; ++round) {
      const Decision decision = agent.decide();
      const double reward = pull(truth, decision.arm, engine);
      agent.update(decision, reward);
      log.add(decision, reward, agent.arm(decision.arm).name);
    }
  });
  for (const Record& row :
       csv_from("replay --policy uniform --policy fixed:arm==a --log " + scratch.path("log.csv"))) {
    CHECK(std::abs(row.number("value") - (row.at("policy") == "uniform" ? 0.25 : 0.1)) <
          4 * row.number("se"));
  }
}

TEST_CASE("times are ordered across the ends of hours, months and years") {
  const Scratch scratch;
  const std::string file = scratch.write("log.csv",
                                         "timestamp,arm,reward\n2024-02-01 00:00:00,a,3\n"
                                         "2023-12-31 23:59:59,b,0\n2024-01-31 10:00:00,a,2\n"
                                         "2024-01-31 09:59:00,b,1\n");
  double place = 0;
  const Log log = io::read_log(file).log;
  for (const LoggedEvent& event : log.events) CHECK(event.reward == place++);
  CHECK(place == 4);
}
