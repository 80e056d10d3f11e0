#include <iostream>
#include <pullarm/pullarm.hpp>
using namespace pullarm;

int main() {
  Agent agent{Thompson{}, {.rewards = {0, 1}, .names = {"plain", "pun"}}};
  agent.warm_start({{{1, 300}, {0, 9700}}, {{1, 340}, {0, 9660}}});

  const Verdict verdict = agent.verdict({.confidence = 0.95, .tolerance = 0.001});
  if (verdict.winner) std::cout << agent.arm(*verdict.winner).name << " wins\n";
  if (!verdict.winner) std::cout << verdict.more_needed << " more\n";
  std::cout << agent.split(10'000)[1] << " of the next 10,000 go to the pun\n";
}
