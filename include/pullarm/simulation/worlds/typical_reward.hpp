// A value near the rewards, the same for every run, from which unbounded rewards are measured.
#pragma once
#include <pullarm/simulation/worlds/contextual_world.hpp>
#include <variant>

namespace pullarm::detail {

template <Arms A>
double typical_reward(const A& arms, [[maybe_unused]] std::uint64_t seed) {
  if constexpr (AlternativeArms<A>) {
    return std::visit([&](const auto& chosen) { return detail::typical_reward(chosen, seed); },
                      arms.alternatives());
  } else if constexpr (ContextualArms<A>) {
    auto visitors = visitors_of(arms, seed, 0);
    visitors.next(1);
    return visitors.pull(0).mean;
  } else if constexpr (AdaptiveArms<A>) {
    std::vector<double> rewards(arms.size());
    const std::vector<std::uint64_t> pulls(arms.size());
    Engine engine(seed, 0, Purpose::reward, 0, 1);
    arms.adversary()(Game{1, {}, pulls}, std::span(rewards), engine);
    return rewards[0];
  } else if constexpr (ObliviousArms<A>) {
    return arms.rewards_in(1)[0];
  } else if constexpr (ChangingArms<A>) {
    return arms.mean(0, 1);
  } else if constexpr (RandomArms<A>) {
    Engine engine(seed, 0, Purpose::instance);
    return arms.draw(engine).mean(0);
  } else {
    return arms.mean(0);
  }
}

}  // namespace pullarm::detail
