// What a run's arms are like, for judging how it will go before it is played.
#pragma once
#include <pullarm/simulation/worlds/world.hpp>

namespace pullarm::detail {

struct ArmMoments {
  double mean, variance;
};

/// Each arm's moments, or those of a few sets of random arms, one set after another. It is empty
/// unless a run's world can show rewards before they are taken.
template <Arms A>
PULLARM_COLD std::vector<ArmMoments> specimens_of(const A& arms) {
  std::vector<ArmMoments> found;
  Engine engine(1);
  if constexpr (AlternativeArms<A>) {
    return std::visit([](const auto& chosen) { return detail::specimens_of(chosen); },
                      arms.alternatives());
  } else if constexpr (MayShowAhead<World<A>> && RandomArms<A>) {
    for (std::size_t run = 0; run < 4; ++run) {
      for (const ArmMoments& arm : specimens_of(draw_instance(arms, 1, run))) found.push_back(arm);
    }
  } else if constexpr (MayShowAhead<World<A>>) {
    constexpr int draws = 32;
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      ArmMoments& own = found.emplace_back(ArmMoments{arms.mean(arm), 0});
      for (int i = 0; i < draws; ++i)
        own.variance += std::pow(pull(arms, arm, engine) - own.mean, 2) / draws;
    }
  }
  return found;
}

}  // namespace pullarm::detail
