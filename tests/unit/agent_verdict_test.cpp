// An agent's verdict, and its split of the next decisions.
#include <pullarm/io/any_agent_file.hpp>

#include "support/command.hpp"
#include "support/live.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

AnyAgent after_clicks(const std::string& policy, AgentOptions options = {}) {
  options.names = {"A", "B", "C"};
  options.rewards = {0, 1};
  AnyAgent agent = make_agent(policy, options);
  agent.warm_start({{{1, 300}, {0, 9700}}, {{1, 280}, {0, 9720}}, {{1, 1}, {0, 199}}});
  return agent;
}

}  // namespace

TEST_CASE("an agent's verdict is the command's, for rewards and costs, and after a restart") {
  const Scratch scratch;
  const std::string table =
      scratch.write("test.csv", "arm,clicks,views\nA,300,10000\nB,280,10000\nC,1,200\n");
  for (const bool minimise : {false, true}) {
    io::save_agent(after_clicks("auto", {.minimise = minimise}), scratch.path("agent.json"));
    const Verdict verdict = io::load_any_agent(scratch.path("agent.json")).verdict({0.9, 0.001, 1});
    const std::vector<Record> rows = csv_from(
        "analyse --successes clicks --trials views --control B --confidence 0.9 --tolerance 0.001 "
        "--arms " +
        table + (minimise ? " --minimise" : ""));
    for (std::size_t arm = 0; arm < 3; ++arm) {
      const ArmVerdict& own = verdict.arms[arm];
      const std::pair<const char*, double> figures[] = {{"mean", own.mean},
                                                        {"low", own.low},
                                                        {"high", own.high},
                                                        {"difference", own.difference},
                                                        {"difference_low", own.difference_low},
                                                        {"difference_high", own.difference_high},
                                                        {"p_value", own.p_value},
                                                        {"probability_best", own.probability_best},
                                                        {"share", own.share}};
      for (const auto& [column, value] : figures)
        CHECK(std::abs(rows.at(arm).number(column) - value) < 1e-7);
    }
  }
}

TEST_CASE("a verdict goes by id, passes over removed arms, and needs every reward") {
  AnyAgent agent = after_clicks("auto");
  agent.remove_arm(0);
  const std::size_t fresh = agent.add_arm("D");
  const Verdict verdict = agent.verdict();
  CHECK(verdict.leader == 1);
  CHECK(verdict.arms[0].status == Status::out);
  CHECK(verdict.arms[fresh].status == Status::undecided);
  CHECK(verdict.arms[fresh].share > 0.5);
  CHECK(agent.split(1000)[0] == 0);
  CHECK_REFUSED(agent.verdict({.control = 0}), "a live arm");
  CHECK_REFUSED(after_clicks("auto:window=50").verdict(), "every reward");
  CHECK_FALSE(make_agent("auto", {.arms = 2}).verdict().winner);
}

TEST_CASE("clicks that are still on their way make no winner") {
  // The arms are alike, but the second's clicks take much longer to come.
  AnyAgent agent = make_agent("round-robin", {.arms = 2, .rewards = {0, 1}, .unreported = 0});
  for (int round = 0; round < 4000; ++round) {
    const Decision shown = agent.decide();
    if (shown.arm == 0 && round % 10 < 2) agent.update(shown, 1);
  }
  CHECK(agent.arm(0).mean == doctest::Approx(0.2));
  CHECK_FALSE(agent.verdict().winner);
  agent.expire(0, 0);
  CHECK(agent.verdict().winner == 0);
}

TEST_CASE("a split is what the next decisions would be, and changes nothing") {
  for (const std::string& policy : every_policy()) {
    for (const std::optional<double> unreported : {std::optional<double>(), std::optional(0.0)}) {
      INFO(policy, unreported ? ", unreported" : "");
      const AnyAgent agent = after_clicks(
          policy,
          {.horizon = 100'000, .min_probability = unreported ? 0 : 0.02, .unreported = unreported});
      constexpr double count = 5000;
      const std::vector<double> shares = agent.split(5000);
      CHECK(shares[0] + shares[1] + shares[2] == doctest::Approx(1));
      AnyAgent copy = agent;
      std::vector<double> chosen(3);
      for (int made = 0; made < count; ++made) chosen[copy.select()] += 1 / count;
      const double noise =
          unreported && is_deterministic(policy) ? 1e-9 : 4 * std::sqrt(0.25 / count);
      for (std::size_t arm = 0; arm < 3; ++arm) CHECK(std::abs(shares[arm] - chosen[arm]) < noise);
      CHECK(agent.outstanding() == 0);
    }
  }
}

TEST_CASE("an arm with 1 click in 200 views may be next, but does not get tomorrow's traffic") {
  AnyAgent agent = make_agent("auto", {.arms = 2, .rewards = {0, 1}});
  agent.warm_start({{{1, 100}, {0, 9900}}, {{1, 1}, {0, 199}}});
  CHECK(agent.probabilities().by_arm[1] == 1);
  CHECK(agent.split(10'000)[1] < 0.2);
  CHECK_REFUSED(agent.split(0), "decisions");
  // One decision of a sampler is still split by its chances.
  const AnyAgent sampler = after_clicks("thompson");
  CHECK(std::abs(sampler.split(1)[0] - sampler.verdict().arms[0].probability_best) < 0.005);
  CHECK(std::abs(sampler.split(100'000'000)[0] - sampler.verdict().arms[0].probability_best) <
        0.005);
}
