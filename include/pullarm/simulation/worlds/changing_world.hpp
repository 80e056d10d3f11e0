// The arms' side of a group of runs, where the means change. Regret is against each round's best.
#pragma once
#include <pullarm/simulation/worlds/pull_counts.hpp>
#include <pullarm/simulation/worlds/round_engines.hpp>

namespace pullarm::detail {

/// The arms as they are in one round. They may give their own, and say when two are the same.
template <ChangingArms A>
auto moment_of(const A& arms, std::uint64_t t) {
  if constexpr (requires { arms.in_round(t).is_like(arms.in_round(t)); }) {
    return arms.in_round(t);
  } else {
    struct Moment {
      const A* arms;
      std::uint64_t t;

      double mean(std::size_t arm) const { return arms->mean(arm, t); }
      double pull(std::size_t arm, Engine& engine) const { return arms->pull(arm, t, engine); }
      static bool is_like(const Moment& /*other*/) { return false; }
    };
    return Moment{&arms, t};
  }
}

template <ChangingArms A>
class ChangingWorld : public PullCounts {
  using Moment = decltype(moment_of(std::declval<const A&>(), 1));

 public:
  PULLARM_NOINLINE ChangingWorld(const A& arms, const RunGroup& group)
      : PullCounts(group, arms.rewards()), arms_(arms), means_(group.arms()) {}

  PULLARM_NOINLINE void pull(std::uint64_t t, RoundPulls& round) {
    const Moment now = moment_of(arms_, t);
    if (!measured_ || !now.is_like(*measured_)) measure(now);
    const std::size_t runs = group().runs();
    for (std::size_t run = 0; run < runs; ++run) {
      const std::size_t slot = round.slots[run];
      engines_.set(group(), run, group().arm_in(run, slot), count_pull(run, slot));
    }
    engines_.start(group());
    for (std::size_t run = 0; run < runs; ++run) {
      const std::size_t arm = group().arm_in(run, round.slots[run]);
      Engine engine = engines_.engine(group(), run);
      round.rewards[run] = admitted(arm, now.pull(arm, engine));
      pulled_means_[run] = means_[arm];
    }
    for (std::size_t run = 0; run < runs; run += lanes<Batch>) {
      const auto add = [&](double* totals, const Batch& more) {
        NumberOps<Batch>::store(totals + run, NumberOps<Batch>::load(totals + run) + more);
      };
      const Batch mean = NumberOps<Batch>::load(pulled_means_ + run);
      add(regret_, best_ - mean);
      add(best_arm_pulls_, math::indicator<Batch>(RunTotals::tied(mean, best_)));
      add(shortfall_, best_ - NumberOps<Batch>::load(round.rewards + run));
      add(expected_, mean);
    }
    even_split_ += even_;
  }

  RunTotals totals(std::size_t run) const {
    return {.regret = regret_[run],
            .realised_regret = shortfall_[run],
            .best_arm_pulls = best_arm_pulls_[run],
            .expected_reward = expected_[run],
            .even_split_reward = even_split_};
  }

 private:
  void measure(const Moment& now) {
    double best = -infinity;
    double total = 0;
    for (std::size_t arm = 0; arm < means_.size(); ++arm) {
      const double mean = means_[arm] = now.mean(arm);
      best = std::max(best, mean);
      total += mean;
    }
    for (std::size_t arm = 0; !std::isfinite(total) && arm < means_.size(); ++arm)
      require_finite("each arm's mean", means_[arm]);
    best_ = best;
    even_ = total / static_cast<double>(means_.size());
    measured_ = now;
  }

  using ByRun = double[most_runs_in_group];

  const A& arms_;
  std::optional<Moment> measured_;
  std::vector<double> means_;
  double best_ = 0, even_ = 0, even_split_ = 0;
  RoundEngines engines_;
  ByRun pulled_means_{}, regret_{}, shortfall_{}, best_arm_pulls_{}, expected_{};
};

}  // namespace pullarm::detail
