// Built-in policies as agents, and a loop that drives one.
#pragma once
#include <pullarm/online/make_agent.hpp>

#include "support/built_in.hpp"

namespace pullarm::test {

inline const CategoricalArms five_films(
    {1, 2, 3, 4, 5},
    {{1, 1, 2, 3, 3}, {1, 1, 3, 3, 2}, {4, 2, 2, 1, 1}, {2, 2, 2, 2, 2}, {1, 0, 0, 0, 1}});

/// Returns the arms chosen.
template <class Agent, StationaryArms A>
std::vector<std::size_t> play(Agent& agent, const A& arms, std::size_t rounds,
                              std::uint64_t seed = 1) {
  Engine engine(seed);
  std::vector<std::size_t> chosen(rounds);
  for (std::size_t& arm : chosen) {
    arm = agent.select();
    agent.update(arm, pull(arms, arm, engine));
  }
  return chosen;
}

inline bool is_deterministic(const std::string& policy) {
  for (const char* random :
       {"thompson", "-ts", "exp3", "tsallis", "softmax", "greedy", "uniform", "restart"}) {
    if (policy.find(random) != std::string::npos) return false;
  }
  return true;
}

}  // namespace pullarm::test
