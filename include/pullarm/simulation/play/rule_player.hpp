// A rule playing one batch of runs, each of whose rewards comes at once.
#pragma once
#include <pullarm/simulation/play/chooser.hpp>

namespace pullarm::detail {

template <class Rule, class Layout>
class RulePlayer : public Chooser<Rule, Layout, Rewarded::at_once> {
  using Base = Chooser<Rule, Layout, Rewarded::at_once>;
  using Real = typename Layout::PerRun;
  using Storage = typename Layout::Storage;

 public:
  using Now = typename Base::Now;

  PULLARM_INLINE RulePlayer(const Rule& rule, const BasicRunGroup<Storage>& group,
                            std::size_t first, double shift, std::uint64_t horizon,
                            const Storage& storage = {})
      : Base(rule, group, first, shift, horizon, storage) {
    if constexpr (StartsFromPrior<Rule>) this->state().refresh_all(this->order());
  }

  PULLARM_INLINE void select(const Now& now, std::uint32_t* slots) {
    this->choose(now, this->turn_in(now.t), slots);
  }

  PULLARM_INLINE void update(const Now& now, const std::uint32_t* slots, const double* rewards) {
    if constexpr (IgnoresRewards<Rule>) return;
    auto& state = this->state();
    const RowPerLane pulled{slots};
    const Real reward = NumberOps<Real>::generate([&](std::size_t lane) { return rewards[lane]; });
    const auto before = state.sums().load(pulled);
    Observation<Real> seen{
        reward, reward - state.shift(), before.pulls(), this->probability(), Real(0.0), now.time};
    if constexpr (has_tally<Rule>)
      seen.uniform = this->turn_in(now.t).stream(Purpose::tally).uniforms().first;
    state.learn(this->order(), pulled, before, Base::State::ArmSums::of(state.rule(), seen));
  }
};

}  // namespace pullarm::detail
