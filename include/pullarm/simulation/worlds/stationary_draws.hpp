// What stationary arms are like on every back end: the random numbers that a run's arms and rewards
// come from, and its totals.
#pragma once
#include <pullarm/core/arms.hpp>
#include <pullarm/simulation/results/metrics.hpp>

namespace pullarm::detail {

template <class A>
struct InstanceOf {
  using type = A;
};
template <RandomArms A>
struct InstanceOf<A> {
  using type = decltype(std::declval<const A&>().draw(std::declval<Engine&>()));
};

template <RandomArms A>
auto draw_instance(const A& arms, std::uint64_t seed, std::size_t run) {
  Engine engine(seed, run, Purpose::instance);
  auto instance = arms.draw(engine);
  if (instance.size() != arms.size())
    refuse("the size of drawn arms", std::to_string(arms.size()), std::to_string(instance.size()));
  return instance;
}

/// An arm's rewards come in sets of this many, from half as many blocks. A block's two uniforms go
/// half a set apart, which makes the rewards the same at any SIMD width.
inline constexpr std::size_t rewards_in_set = 32;

/// The uniform behind an arm's reward after `earlier` pulls.
PULLARM_INLINE double reward_uniform(std::uint64_t seed, std::size_t run, std::size_t arm,
                                     std::uint64_t earlier) {
  constexpr std::size_t half = rewards_in_set / 2;
  const std::uint64_t block = earlier / rewards_in_set * half + earlier % half;
  const auto pair = Stream<double>::at(seed, run, Purpose::reward, arm, block).uniforms();
  return earlier % rewards_in_set < half ? pair.first : pair.second;
}

template <StationaryArms A>
double best_mean(const A& arms) {
  double best = -infinity;
  for (std::size_t arm = 0; arm < arms.size(); ++arm)
    best = std::max(best, require_finite("each arm's mean", arms.mean(arm)));
  return best;
}

/// In the arms' own order, so that runs with the same pulls have exactly the same regret.
template <class PullsOf, class MeanOf>
PULLARM_INLINE RunTotals stationary_totals(std::size_t arms, PullsOf pulls_of, MeanOf mean_of,
                                           double best, double shortfall) {
  RunTotals totals{0, shortfall};
  for (std::size_t arm = 0; arm < arms; ++arm)
    totals.count(static_cast<double>(pulls_of(arm)), mean_of(arm), best);
  std::uint64_t rounds = 0;
  double gaps = 0;
  for (std::size_t arm = 0; arm < arms; ++arm) {
    rounds += pulls_of(arm);
    gaps += best - mean_of(arm);
  }
  const double at_best = best * static_cast<double>(rounds);
  totals.expected_reward = at_best - totals.regret;
  totals.even_split_reward =
      at_best - gaps / static_cast<double>(arms) * static_cast<double>(rounds);
  return totals;
}

}  // namespace pullarm::detail
