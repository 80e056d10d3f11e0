#include <iostream>
#include <pullarm/arms/bernoulli_arms.hpp>
#include <pullarm/policies/ucb1.hpp>
#include <pullarm/simulation/simulator.hpp>

int main() {
  pullarm::Simulator simulator{pullarm::Ucb1{}, pullarm::BernoulliArms{0.3, 0.5, 0.7}};
  const auto result = simulator.run({.horizon = 2'000, .runs = 1'000, .seed = 1});
  std::cout << "regret " << result.regret().mean << " ± " << result.regret().se << '\n';
}
