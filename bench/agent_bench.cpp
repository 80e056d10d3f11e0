// The cost of select() plus update(), with the reward drawn beforehand, and of a service's chores.
#include <numeric>
#include <pullarm/io/agent_file.hpp>
#include <pullarm/pullarm.hpp>

#include "timing.hpp"

namespace pullarm::bench {
namespace {

template <StationaryArms A>
std::vector<double> rewards_by_arm(const A& arms, std::size_t each) {
  std::vector<double> rewards(arms.size() * each);
  Engine engine(1);
  for (std::size_t i = 0; i < rewards.size(); ++i) rewards[i] = pull(arms, i / each, engine);
  return rewards;
}

/// How a choice is asked for. Five arms are unavailable, by a list of them or of the others.
enum class Call : std::uint8_t { select, except, list, decide };

template <FormulaPolicy P, StationaryArms A>
void time_agent(benchmark::State& state, const P& policy, const A& arms, Call call) {
  constexpr std::uint64_t horizon = 50'000;
  const Except absent{0, 1, 2, 3, 4};
  std::vector<std::size_t> present(arms.size() - absent.ids.size());
  std::iota(present.begin(), present.end(), absent.ids.size());
  const std::size_t each = arms.size() < 100 ? 4096 : 16;
  const std::vector<double> rewards = rewards_by_arm(arms, each);
  std::uint64_t seed = 0;
  for ([[maybe_unused]] auto iteration : state) {
    Agent agent{
        policy,
        {.arms = arms.size(), .rewards = arms.rewards(), .seed = ++seed, .horizon = horizon}};
    for (std::uint64_t t = 0; t < horizon; ++t) {
      const auto reward = [&](std::size_t arm) { return rewards[arm * each + (t & (each - 1))]; };
      if (call == Call::decide) {
        const Decision decision = agent.decide();
        agent.update(decision, reward(decision.arm));
        continue;
      }
      const std::size_t arm = call == Call::select   ? agent.select()
                              : call == Call::except ? agent.select(absent)
                                                     : agent.select(present);
      agent.update(arm, reward(arm));
    }
  }
  report_cost(state, "round", static_cast<double>(horizon));
}

/// `on_coins` for the policies whose baseline loop needs rewards in [0, 1].
template <FormulaPolicy P>
void add(const std::string& name, const P& policy, bool on_coins = false) {
  const auto add_one = [&](const std::string& suffix, std::size_t count, Call call) {
    const auto time = [=](benchmark::State& state) {
      Engine engine(1);
      if (count == 18 && !on_coins) return time_agent(state, policy, movielens(), call);
      time_agent(state, policy, RandomBernoulliArms(count).draw(engine), call);
    };
    benchmark::RegisterBenchmark(("agent/" + name + "/" + std::to_string(count) + suffix).c_str(),
                                 time)
        ->Unit(benchmark::kMillisecond);
  };
  add_one("", 18, Call::select);
  add_one("/decide", 20, Call::decide);
  add_one("", 10'000, Call::select);
  add_one("/except", 10'000, Call::except);
  if (name == "ucb1") add_one("/list", 10'000, Call::list);
}

/// Only clicks are reported, and `open` decisions await theirs.
Agent<Softmax> serve_clicks(std::uint64_t impressions, std::uint64_t open) {
  Agent agent{Softmax{}, {.arms = 5, .rewards = {0, 1}}};
  Engine engine(1);
  for (std::uint64_t t = 0; t < impressions; ++t) {
    const Decision decision = agent.decide();
    if (engine.uniform() < 0.02) agent.update(decision, 1);
    agent.expire(open, 0);
  }
  return agent;
}

void time_recipe(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(serve_clicks(200'000, 20'000).outstanding());
  report_cost(state, "round", 200'000);
}

void time_file(benchmark::State& state, bool loads) {
  const auto open = static_cast<std::uint64_t>(state.range(0));
  const Agent agent = serve_clicks(open, open);
  const io::PrivateFolder folder;
  const std::filesystem::path file = folder.path() / "agent.json";
  io::save_agent(agent, file);
  for ([[maybe_unused]] auto iteration : state) {
    if (loads) benchmark::DoNotOptimize(io::load_agent(file, Softmax{}).outstanding());
    if (!loads) io::save_agent(agent, file);
  }
  report_cost(state, "decision", static_cast<double>(open));
}

void time_forks(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    Agent root({.arms = 5, .rewards = {0, 1}});
    for (std::int64_t i = 0; i < state.range(0); ++i) {
      Agent worker = root.fork();
      worker.update(worker.select(), static_cast<double>(i % 2));
      root.merge(worker);
    }
  }
  report_cost(state, "fork", static_cast<double>(state.range(0)));
}

void time_removals(benchmark::State& state) {
  const auto arms = static_cast<std::size_t>(state.range(0));
  for ([[maybe_unused]] auto iteration : state) {
    Agent agent({.arms = arms, .rewards = {0, 1}});
    for (std::size_t id = 1; id < arms; ++id) agent.remove_arm(id);
  }
  report_cost(state, "arm", static_cast<double>(arms));
}

[[maybe_unused]] const bool chores_registered = [] {
  benchmark::RegisterBenchmark("service/clicks", time_recipe)->Unit(benchmark::kMillisecond);
  for (auto* const chore : {benchmark::RegisterBenchmark("service/save", time_file, false),
                            benchmark::RegisterBenchmark("service/load", time_file, true),
                            benchmark::RegisterBenchmark("service/remove", time_removals)}) {
    chore->Arg(10'000)->Arg(1'000'000)->Unit(benchmark::kMillisecond)->UseRealTime();
  }
  benchmark::RegisterBenchmark("service/fork", time_forks)
      ->Arg(1000)
      ->Arg(100'000)
      ->Unit(benchmark::kMillisecond);
  return true;
}();

[[maybe_unused]] const bool agents_registered = [] {
  add("auto", Auto{});
  add("ucb1", Ucb1{});
  add("qu-ucb1", presets::qu_ucb1);
  add("qu-aoucb", presets::qu_aoucb);
  add("qu-ucb-tuned", presets::qu_ucb_tuned);
  add("qu-wa-ucb-tuned", presets::qu_wa_ucb_tuned);
  add("qu-wa-aoucb", presets::qu_wa_aoucb);
  add("pi-ts", presets::pi_ts);
  add("moss", Moss{});
  add("thompson", Thompson{}, true);
  add("kl-ucb", KlUcb{}, true);
  return true;
}();

}  // namespace
}  // namespace pullarm::bench
