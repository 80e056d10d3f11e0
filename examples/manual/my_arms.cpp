#include <boost/random/gamma_distribution.hpp>
#include <iostream>
#include <pullarm/pullarm.hpp>
using namespace pullarm;

int main() {
  // Each source needs its true mean, and all of them a range or a noise scale.
  using Gamma = boost::random::gamma_distribution<>;
  const DistributionArms arms(std::vector{Gamma(2), Gamma(3)}, {2, 3}, Rewards::noise(1.8));
  std::cout << Simulator{Auto{}, arms}.run({.horizon = 1000}).regret().mean << '\n';

  const auto spite = [](const Game& game, std::span<double> rewards, Engine&) {
    for (std::size_t arm = 0; arm < rewards.size(); ++arm) rewards[arm] = arm != game.last_arm;
  };
  std::cout
      << Simulator{Exp3{}, AdaptiveAdversary(3, {0, 1}, spite)}.run({.horizon = 1000}).regret().mean
      << '\n';
}
