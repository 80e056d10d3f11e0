#include <iostream>
#include <pullarm/pullarm.hpp>

#include "my_ucb.hpp"
using namespace pullarm;

int main() {
  static_assert(runs_in_lanes<MyUcb>);
  std::cout << Simulator{MyUcb{}, movielens()}.run({.horizon = 1000}).regret().mean << '\n';

  const auto scaled = [](double scale) { return MyUcb{scale}; };
  Study study{movielens()};
  study.sweep("my-ucb", scaled, Axis{"scale", steps(0.1, 1, 0.1)});
  const Ranking ranking = study.run({.horizon = 1000});
  std::cout << ranking.placings().front().entry->label << '\n';

  Agent agent{SlidingWindow{MyUcb{}, 500U}, {.arms = 3, .rewards = {0, 1}}};
  agent.update(agent.select(), 1);
}
