#include <sys/wait.h>

#include <csignal>
#include <pullarm/io/any_agent_file.hpp>
#include <pullarm/policies/discounted.hpp>
#include <pullarm/policies/exp3.hpp>
#include <pullarm/policies/presets.hpp>
#include <pullarm/policies/thompson.hpp>

#include "support/files.hpp"
#include "support/live.hpp"
#include "support/property.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

const BernoulliArms coins{0.4, 0.5, 0.6, 0.7};

/// What an agent should know, kept the obvious way.
struct Model {
  struct Arm {
    bool removed = false;
    double pulls = 0, sum = 0;
    std::uint64_t outstanding = 0;
    std::uint64_t presumable = 0;  ///< Those outstanding, now or when it was removed.
  };
  std::vector<Arm> arms{3};
  std::uint64_t ignored = 0;
  bool presumes = false;  ///< Outstanding choices may count as rewards of 0.

  void update(std::size_t id, double reward) {
    Arm& arm = arms[id];
    if (arm.removed) {
      ++ignored;
    } else {
      arm = {false, arm.pulls + 1, arm.sum + reward,
             arm.outstanding - (arm.outstanding > 0 ? 1 : 0)};
      arm.presumable = arm.outstanding;
    }
  }

  void assert_matches(const AnyAgent& agent, bool forgets) const {
    RC_ASSERT(agent.ignored_rewards() == ignored);
    for (std::size_t id = 0; id < arms.size(); ++id) {
      const ArmView view = agent.arm(id);
      RC_ASSERT(view.removed == arms[id].removed);
      RC_ASSERT(view.outstanding == arms[id].outstanding);
      if (forgets) continue;
      RC_ASSERT(view.pulls >= arms[id].pulls);
      RC_ASSERT(view.pulls <=
                arms[id].pulls + (presumes ? static_cast<double>(arms[id].presumable) : 0));
      RC_ASSERT(view.pulls == 0 || view.mean == arms[id].sum / view.pulls);
    }
  }
};

/// One twin is saved and restored at random moments; the other never is.
void interleave(const std::string& policy) {
  AnyAgent agent = make_agent(policy, {.arms = 3,
                                       .rewards = {0, 1},
                                       .seed = *rc::gen::arbitrary<std::uint64_t>(),
                                       .horizon = 200,
                                       .probability_draws = 3});
  AnyAgent twin = agent;
  Model model;
  for (const int action :
       *rc::gen::container<std::vector<int>>(120, rc::gen::resize(100, rc::gen::inRange(0, 21)))) {
    const std::size_t id =
        *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, model.arms.size()));
    if (action < 8) {
      const std::size_t chosen = action < 6 ? agent.select() : agent.decide().arm;
      RC_ASSERT(chosen == (action < 6 ? twin.select() : twin.decide().arm));
      RC_ASSERT(!model.arms.at(chosen).removed);
      model.arms[chosen].presumable = ++model.arms[chosen].outstanding;
    } else if (action < 16) {
      const double reward = (action % 5) / 4.0;
      agent.update(id, reward);
      twin.update(id, reward);
      model.update(id, reward);
    } else if (action == 16) {
      RC_ASSERT(agent.add_arm() == twin.add_arm());
      model.arms.emplace_back();
    } else if (action == 17 && agent.size() > 1) {
      agent.remove_arm(id);
      twin.remove_arm(id);
      model.arms[id].removed = true;
      model.arms[id].outstanding = 0;
    } else if (action == 18) {
      const std::size_t expired =
          agent.expire(2, 0, [&](const Decision& decision) { model.update(decision.arm, 0); });
      RC_ASSERT(expired == twin.expire(2, 0));
      model.presumes = true;
    } else {
      agent = io::any_agent_from_json(io::to_json(agent));
    }
    model.assert_matches(agent, contains(policy, "window") || contains(policy, "discount") ||
                                    contains(policy, "restart"));
  }
  RC_ASSERT(agent.state().model == twin.state().model);
  RC_ASSERT(agent.state().book == twin.state().book);
}

void check_holds_version_1(const AnyAgent& agent, const nlohmann::json& stored) {
  const AgentState state = agent.state();
  std::vector<double> sums = stored["learner"]["sums"];
  const std::size_t width = sums.size() / 4;
  for (const nlohmann::json& other : stored["others"]) {
    for (std::size_t i = 0; i < other["sums"].size(); ++i)
      sums[i] += other["sums"][i].get<double>();
  }
  const std::vector<double> start = stored["arms"][3]["start"];
  for (std::size_t i = 0; i < start.size(); ++i) sums[3 * width + 3 + i] += start[i];
  CHECK(state.model.sums == sums);
  CHECK(state.model.window == stored["learner"]["window"].get<std::vector<double>>());
  CHECK(state.model.evidence == stored["learner"]["evidence"].get<std::vector<double>>());
  CHECK(state.roster.order == stored["order"].get<std::vector<std::uint32_t>>());
  CHECK(state.book.round == stored["round"].get<std::uint64_t>());
  CHECK(state.options.horizon == 1000);
  CHECK(io::any_agent_from_json(io::to_json(agent)).state() == state);
}

/// As jq or JavaScript would write it again: every number a double, and whole ones without a point.
nlohmann::json through_doubles(nlohmann::json json) {
  if (json.is_number()) return nlohmann::json::parse(to_text(json.get<double>()));
  if (json.is_structured()) {
    for (nlohmann::json& item : json) item = through_doubles(item);
  }
  return json;
}

}  // namespace

TEST_CASE("property: select, update, add, remove, save and restore agree with a simple model") {
  for (const std::string& policy : every_policy()) {
    INFO(policy);
    check_property(12, [&] { interleave(policy); });
  }
}

TEST_CASE("a restored agent continues exactly as the original would") {
  const Scratch scratch;
  Agent agent{Discounted{Auto{}, 0.999}, {.arms = 3, .minimise = true, .min_probability = 0.01}};
  const GaussianArms costs{{1e9, 1}, {1e9 + 0.1, 1}, {1e9 + 0.3, 3}};
  play(agent, costs, 777);
  const Decision open = io::decision_from_json(io::to_json(agent.decide()));
  io::save_agent(agent, scratch.path("agent.json"));
  Agent restored = io::load_agent(scratch.path("agent.json"), Discounted{Auto{}, 0.999});
  CHECK(restored.state() == agent.state());
  CHECK(restored.update(open, 1e9));
  agent.update(open, 1e9);
  CHECK(play(restored, costs, 3000) == play(agent, costs, 3000));
  CHECK(restored.state().model == agent.state().model);
}

TEST_CASE("version 1 files of every policy open whole") {
  std::set<std::string> covered;
  for (const auto& file : std::filesystem::directory_iterator(PULLARM_TESTS_DIR "/agents/v1")) {
    INFO(file.path().string());
    const std::string text = read_text(file.path());
    AnyAgent agent = io::any_agent_from_json(text);
    check_holds_version_1(agent, nlohmann::json::parse(text)["agent"]["state"]);
    CHECK(agent.arm_ids() == std::vector<std::size_t>{0, 1, 3});
    CHECK(agent.id_of("späť \"new\"") == 3);
    CHECK(agent.outstanding() == 3);
    CHECK(agent.ignored_rewards() == 1);
    CHECK(agent.expire(0, 0) == 2);
    play(agent, coins, 100);
    covered.insert(agent.policy_text().name);
  }
  CHECK(covered.size() == 23);
}

TEST_CASE("a version 1 file takes its decisions' rewards, and two loads of it merge") {
  const std::string text = read_text(PULLARM_TESTS_DIR "/agents/v1/exp3.json");
  const Decision open = io::decision_from_json(
      R"({"agent":7,"arm":0,"exact":true,"probability":0.2926728897058739,"round":56})");
  AnyAgent a = io::any_agent_from_json(text);
  AnyAgent b = io::any_agent_from_json(text);
  CHECK(a.update(open, 1));
  CHECK_FALSE(a.update(Decision{0, 59, 1, true, 7}, 1));
  b.expire(0, 0);
  b.merge(a);
  // The file holds 5 of 17, and 0 of 1 from a fork.
  CHECK(b.arm(0).pulls == 19);
  CHECK(b.arm(0).mean == 6.0 / 19);

  AgentState diverged = a.state();
  for (auto& each : diverged.history.contributions) each.digests.push_back(1);
  CHECK_REFUSED(b.merge(AnyAgent::restore(any_policy(parse_policy("exp3")), diverged)),
                "two copies");
}

TEST_CASE("version 2 files open whole") {
  std::size_t files = 0;
  for (const auto& file : std::filesystem::directory_iterator(PULLARM_TESTS_DIR "/agents/v2")) {
    INFO(file.path().string());
    const std::string text = read_text(file.path());
    AnyAgent agent = io::any_agent_from_json(text);
    auto stored = nlohmann::json::parse(text)["agent"];
    const auto again = nlohmann::json::parse(io::to_json(agent))["agent"];
    if (stored["policy"] == "auto") {
      // Its rule has changed, so what it works out from the sums is due again at once.
      auto& model = stored["state"]["model"];
      model["revision"] = Auto::Rule::revision;
      model["pool"] = again["state"]["model"]["pool"];
      model["next_pooling"] = 0;
    }
    CHECK(again == stored);
    CHECK(agent.arm_ids() == std::vector<std::size_t>{0, 1, 3});
    CHECK(agent.ignored_rewards() == 1);
    const std::uint64_t open = agent.outstanding();
    CHECK(agent.expire_until(1e9, 0) == open - 1);
    play(agent, coins, 100);
    ++files;
  }
  CHECK(files == 7);
}

TEST_CASE("an agent and a decision survive tools that hold every number as a double") {
  Agent root{Exp3{}, {.arms = 4, .rewards = {-1, 1}, .seed = ~std::uint64_t{0}}};
  Agent agent = root.fork();
  play(agent, coins, 50);
  const Decision open = agent.decide_at(1.8e18);
  const auto passed_on = [](const auto& value) {
    return through_doubles(nlohmann::json::parse(io::to_json(value))).dump(2);
  };
  Agent restored = io::agent_from_json(passed_on(agent), Exp3{});
  CHECK(restored.state() == agent.state());
  CHECK(io::decision_from_json(passed_on(open)) == open);

  // A decision from version 1 has the whole seed for its agent.
  AgentState state = agent.state();
  state.decisions.back().agent = 14755789237687460190U;
  Decision rounded = open;
  rounded.agent = 14755789237687460000U;
  CHECK(Agent<Exp3>::restore({}, state).update(rounded, 1));
}

TEST_CASE("the two sides of a POSIX fork() merge without loss") {
  const Scratch scratch;
  Agent agent{Ucb1{}, {.arms = 1, .rewards = {0, 1}}};
  agent.update(0, 0);
  const pid_t child = fork();
  REQUIRE(child >= 0);
  agent.update(0, child == 0 ? 1 : 0.5);
  if (child == 0) {
    io::save_agent(agent, scratch.path("child.json"));
    _exit(0);
  }
  waitpid(child, nullptr, 0);
  agent.merge(io::load_agent(scratch.path("child.json"), Ucb1{}));
  CHECK(agent.arm(0).pulls == 3);
  CHECK(agent.arm(0).mean == 0.5);
}

TEST_CASE("a truncated or corrupt file, another policy's or a later version's is refused") {
  Agent agent{Ucb1{}, {.arms = 4, .rewards = {0, 1}}};
  play(agent, coins, 50);
  const std::string text = io::to_json(agent);
  const auto edited = [&](const std::string& from, const std::string& to) {
    return std::string(text).replace(text.find(from), from.size(), to);
  };
  CHECK_REFUSED(io::agent_from_json(text.substr(0, text.size() / 2), Ucb1{}),
                "truncated or corrupt");
  CHECK_REFUSED(io::agent_from_json("", Ucb1{}), "truncated or corrupt");
  CHECK_REFUSED(io::agent_from_json("[1]", Ucb1{}), "not a saved pullarm agent");
  CHECK_REFUSED(
      io::agent_from_json(edited("\"keys\":", "\"x\":" + std::string(100'000, '[') +
                                                  std::string(100'000, ']') + ",\"keys\":"),
                          Ucb1{}),
      "nested");
  CHECK_REFUSED(io::agent_from_json(edited("\"round\":50", "\"round\":51"), Ucb1{}), "checksum");
  CHECK_REFUSED(io::agent_from_json(edited("\"version\":4}", "\"version\":5}"), Ucb1{}),
                "version 5");
  CHECK_REFUSED(io::agent_from_json(text, Aoucb{}), "saved with the policy ucb1");
  CHECK_REFUSED(io::agent_from_json(text, Ucb1{2}), "scale=2");
  CHECK_REFUSED(io::load_agent("/no/such/agent.json", Ucb1{}), "/no/such/agent.json: No such file");
  CHECK(io::agent_from_json(nlohmann::json::parse(text).dump(4), Ucb1{}).state() == agent.state());

  AgentState state = agent.state();
  state.roster.order[0] = 9;
  CHECK_REFUSED(Agent<Ucb1>::restore({}, state), "damaged");
  CHECK_REFUSED(Agent<Thompson>::restore({}, agent.state()), "damaged");
}

TEST_CASE("a process killed while saving leaves the old file or the new one, whole") {
  const Scratch scratch;
  const std::string path = scratch.path("agent.json");
  Agent agent{Ucb1{}, {.arms = 2000, .rewards = {0, 1}}};
  const std::string old_text = io::to_json(agent);
  agent.update(7, 1);
  const std::string new_text = io::to_json(agent);
  scratch.write("agent.json", old_text);
  for (unsigned attempt = 0; attempt < 40; ++attempt) {
    const pid_t child = fork();
    REQUIRE(child >= 0);
    // Writing alone, so that nearly every kill lands inside a write.
    if (child == 0) {
      for (int round = 0; round < 100'000; ++round) {
        io::write_file(path,
                       [&](std::ostream& out) { out << (round % 2 == 0 ? new_text : old_text); });
      }
      _exit(0);
    }
    usleep(300 * attempt);
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    const std::string found = read_text(path);
    CHECK((found == old_text || found == new_text));
  }
  io::save_agent(agent, path);
  const std::filesystem::directory_iterator left(std::filesystem::path(path).parent_path());
  CHECK(std::distance(left, {}) == 1);
}
