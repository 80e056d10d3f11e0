#include <iostream>
#include <pullarm/online/make_agent.hpp>
#include <pullarm/simulation/built_in.hpp>
using namespace pullarm;

int main() {
  const Study study = study_of(BernoulliArms{0.3, 0.5, 0.7}, {"uniform", "ucb1:scale=0.5|1"});
  const Ranking ranking = study.run({.horizon = 2000});
  const std::string best = ranking.placings().front().entry->label;
  std::cout << best << '\n';

  AnyAgent agent = make_agent(best, {.arms = 3, .rewards = {0, 1}});
  agent.update(agent.select(), 1);
}
