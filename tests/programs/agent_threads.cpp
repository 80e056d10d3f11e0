// Built with ThreadSanitizer: one shared agent, and forks that merge into it, from four threads.
#include <future>
#include <iostream>
#include <pullarm/arms/bernoulli_arms.hpp>
#include <pullarm/online/agent.hpp>
#include <pullarm/online/shared_agent.hpp>
#include <pullarm/policies/thompson.hpp>

using namespace pullarm;

int main() {
  const BernoulliArms arms{0.2, 0.5, 0.8};
  SharedAgent shared{Agent{Thompson{}, {.arms = 3, .rewards = {0, 1}, .probability_draws = 5}}};
  const auto work = [&](std::uint64_t seed) {
    Engine engine(seed);
    auto own = shared.with([](auto& agent) { return agent.fork(); });
    for (int round = 1; round <= 1000; ++round) {
      const Decision decision = shared.decide();
      shared.update(decision, pull(arms, decision.arm, engine));
      const std::size_t arm = own.select();
      own.update(arm, pull(arms, arm, engine));
      if (round % 100 != 0) continue;
      shared.with([&](auto& agent) { agent.merge(own); });
      own.merge(shared.snapshot());
    }
  };
  {
    std::vector<std::future<void>> threads;
    for (std::uint64_t seed = 0; seed < 4; ++seed)
      threads.push_back(std::async(std::launch::async, work, seed));
  }
  const auto agent = shared.snapshot();
  const double pulls = agent.arm(0).pulls + agent.arm(1).pulls + agent.arm(2).pulls;
  std::cout << pulls << " of 8000 rewards counted\n";
  return pulls == 8000 && agent.outstanding() == 0 ? 0 : 1;
}
