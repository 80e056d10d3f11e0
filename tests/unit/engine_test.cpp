// The shared engine's shortcuts against none.
#include <deque>
#include <pullarm/policies/kl_ucb.hpp>
#include <pullarm/policies/ucb1.hpp>

#include "support/checks.hpp"
#include "support/live.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

template <class P>
struct WithoutShortcuts {
  struct Rule : RuleOf<P> {
    static constexpr bool rising_score = false, costly_rising_score = false;
    static bool ignores_clock() { return false; }
  };
  P policy;
  Rule bind(const Problem& problem) const { return {policy.bind(problem)}; }
};

/// With late rewards, withdrawn choices, and arms that come, go and are unavailable.
std::vector<std::size_t> busy_choices(const AnyPolicy& policy, std::size_t count) {
  AnyAgent agent(policy, {.arms = count, .rewards = {0, 1}, .horizon = 6000});
  Engine engine(count);
  std::deque<std::size_t> open;
  std::vector<std::size_t> chosen;
  for (std::size_t t = 1; t <= 6000; ++t) {
    if (t == 2500) agent.remove_arm(agent.add_arm() - 1);
    std::vector<std::size_t> available;
    for (std::size_t id = t % 3; t % 500 < 20 && id < count; id += 2) available.push_back(id);
    open.push_back(
        chosen.emplace_back(available.empty() ? agent.select() : agent.select(available)));
    for (; open.size() > (t / 700 % 2) * 9; open.pop_front()) {
      const double rate = 0.9 / static_cast<double>(1 + open.front());
      if (engine.uniform() < 0.02) {
        agent.cancel(open.front());
      } else {
        agent.update(open.front(), engine.uniform() < rate ? 1 : 0);
      }
    }
  }
  return chosen;
}

}  // namespace

TEST_CASE("kept scores, bounds, streaks and the tournament change no choice of an agent") {
  const std::pair<const char*, AnyPolicy> twins[] = {
      {"kl-ucb", WithoutShortcuts<KlUcb>{}},
      {"ucb1:scale=0.4", WithoutShortcuts<Ucb1>{{0.4}}},
      {"ucb1:scale=0.4,clock=horizon", WithoutShortcuts<Ucb1>{{0.4, Clock::horizon}}}};
  for (const auto& twin : twins) {
    const std::string name = twin.first;
    for (const std::size_t count : {5U, 37U, 140U}) {
      INFO(name, " on ", count, " arms");
      CHECK(busy_choices(any_policy(parse_policy(name)), count) ==
            busy_choices(twin.second, count));
    }
  }
}
