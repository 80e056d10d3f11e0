// One of many problems that a Study plays side by side, such as one test among a year's.
#pragma once
#include <pullarm/core/arms.hpp>
#include <pullarm/simulation/results/options.hpp>

namespace pullarm {

/// For RunOptions::horizon: each group is played for as many rounds as it has observations.
inline constexpr std::uint64_t observed_horizon = ~std::uint64_t{0};

struct GroupFacts {
  std::string name;  ///< Its random numbers follow from this and the seed.
  std::uint64_t observations = 0;
  double zero =
      0;  ///< The reward that is worth nothing: where costs were mirrored, that of no cost.

  std::uint64_t horizon_under(const RunOptions& options) const {
    return options.horizon == observed_horizon ? observations : options.horizon;
  }

  PULLARM_ON_USE RunOptions own_options(RunOptions options) const {
    options.horizon = horizon_under(options);
    std::erase_if(options.at, [&](std::uint64_t round) { return round > options.horizon; });
    for (const char letter : name)
      options.seed =
          Engine(options.seed, static_cast<unsigned char>(letter), Purpose::instance, 1)();
    return options;
  }
};

template <Arms A>
struct Group {
  GroupFacts facts;
  A arms;
};

}  // namespace pullarm
