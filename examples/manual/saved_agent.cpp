#include <iostream>
#include <pullarm/io/agent_file.hpp>
#include <pullarm/pullarm.hpp>
using namespace pullarm;

int main() {
  Agent agent{Auto{}, {.rewards = {0, 1}, .names = {"plain", "question", "pun"}}};

  const std::size_t arm = agent.select();  // the reward follows at once
  agent.update(arm, 1);

  const Decision shown = agent.decide();  // the reward may come later, or never
  io::save_agent(agent, "agent.json");

  Agent restored = io::load_agent("agent.json", Auto{});
  restored.update(shown, 1);
  restored.expire(10'000, 0);
  std::cout << restored.arm(shown.arm).mean << '\n';
}
