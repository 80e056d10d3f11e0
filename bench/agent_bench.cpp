// The cost of select() plus update(), with the reward drawn beforehand.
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

template <FormulaPolicy P, StationaryArms A>
void time_agent(benchmark::State& state, const P& policy, const A& arms, std::uint64_t horizon) {
  const std::size_t each = arms.size() < 100 ? 4096 : 16;
  const std::vector<double> rewards = rewards_by_arm(arms, each);
  std::uint64_t seed = 0;
  for ([[maybe_unused]] auto iteration : state) {
    Agent agent{
        policy,
        {.arms = arms.size(), .rewards = arms.rewards(), .seed = ++seed, .horizon = horizon}};
    for (std::uint64_t t = 0; t < horizon; ++t) {
      const std::size_t arm = agent.select();
      agent.update(arm, rewards[arm * each + (t & (each - 1))]);
    }
  }
  report_cost(state, "round", static_cast<double>(horizon));
}

/// `on_coins` for the policies whose baseline loop needs rewards in [0, 1].
template <FormulaPolicy P>
void add(const std::string& name, const P& policy, bool on_coins = false) {
  for (const std::size_t count : {18U, 10'000U}) {
    const auto time = [=](benchmark::State& state) {
      Engine engine(1);
      if (count == 18 && !on_coins) return time_agent(state, policy, movielens(), 50'000);
      time_agent(state, policy, RandomBernoulliArms(count).draw(engine), 50'000);
    };
    benchmark::RegisterBenchmark(("agent/" + name + "/" + std::to_string(count)).c_str(), time)
        ->Unit(benchmark::kMillisecond);
  }
}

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
