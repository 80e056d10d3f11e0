// The arms' side of a group of runs with contexts. Regret is against each visitor's best arm.
#pragma once
#include <pullarm/core/contexts.hpp>
#include <pullarm/simulation/worlds/pull_counts.hpp>

namespace pullarm::detail {

/// One run's visitors, for arms that describe them one at a time.
template <DescribesVisits A>
class DrawnVisitors {
 public:
  DrawnVisitors(const A& arms, std::uint64_t seed, std::uint64_t run)
      : arms_(&arms),
        seed_(seed),
        run_(run),
        context_(arms.features() + arms.size() * arm_features_of(arms)),
        means_(arms.size()) {}

  const double* next(std::uint64_t t) {
    std::fill(context_.begin(), context_.end(), 0.0);
    // A mean left unset is refused, rather than carried over.
    std::fill(means_.begin(), means_.end(), std::numeric_limits<double>::quiet_NaN());
    Engine engine(seed_, run_, Purpose::context, 0, t_ = t);
    arms_->visit(t, engine, std::span(context_), std::span(means_));
    require_context(context_, context_.size());
    return context_.data();
  }

  Payoff pull(std::size_t arm) const {
    Engine engine(seed_, run_, Purpose::reward, arm, t_);
    Payoff paid{0, means_[arm], -infinity, 0};
    for (const double mean : means_) {
      paid.best = std::max(paid.best, require_finite("each arm's mean", mean));
      paid.average += mean / static_cast<double>(means_.size());
    }
    paid.reward = static_cast<double>(arms_->pay(arm, paid.mean, engine));
    return paid;
  }

 private:
  const A* arms_;
  std::uint64_t seed_, run_, t_ = 0;
  std::vector<double> context_, means_;
};

template <ContextualArms A>
auto visitors_of(const A& arms, std::uint64_t seed, std::uint64_t run) {
  if constexpr (DescribesVisits<A>) {
    return DrawnVisitors<A>(arms, seed, run);
  } else {
    return arms.visitors(seed, run);
  }
}

template <ContextualArms A>
class ContextualWorld : public PullCounts {
 public:
  PULLARM_NOINLINE ContextualWorld(const A& arms, const RunGroup& group)
      : PullCounts(group, arms.rewards()) {
    for (std::size_t run = 0; run < group.runs(); ++run)
      visitors_.push_back(visitors_of(arms, group.seed(), group.number_of(run)));
  }

  /// Each run's context, which stands until the next round is shown.
  PULLARM_NOINLINE const double* const* show(std::uint64_t t) {
    shown_ = t;
    const double** next = contexts_;
    for (auto& visitors : visitors_) *next++ = visitors.next(t);
    return contexts_;
  }

  PULLARM_NOINLINE void pull(std::uint64_t t, RoundPulls& round) {
    if (shown_ != t) show(t);
    for (std::size_t run = 0; run < group().runs(); ++run) {
      const std::size_t arm = group().arm_in(run, round.slots[run]);
      const auto [reward, mean, best, average] = visitors_[run].pull(arm);
      count_pull(run, round.slots[run]);
      round.rewards[run] = admitted(arm, reward);
      RunTotals& totals = totals_[run];
      totals.regret += best - mean;
      totals.best_arm_pulls += static_cast<double>(RunTotals::tied(mean, best));
      totals.realised_regret += best - reward;
      totals.expected_reward += mean;
      totals.even_split_reward += average;
    }
  }

  RunTotals totals(std::size_t run) const { return totals_[run]; }

 private:
  std::vector<decltype(visitors_of(std::declval<const A&>(), 0, 0))> visitors_;
  std::uint64_t shown_ = 0;
  const double* contexts_[most_runs_in_group]{};
  RunTotals totals_[most_runs_in_group];
};

}  // namespace pullarm::detail
