// A rule playing one run in each lane of a batch.
#pragma once
#include <pullarm/core/policy.hpp>
#include <pullarm/engine/sums_table.hpp>
#include <pullarm/simulation/play/scoreboard.hpp>
#include <pullarm/simulation/worlds/run_group.hpp>

namespace pullarm::detail {

template <class Rule, Number Real, class Storage = Heap,
          class Board = Scoreboard<Rule, Real, Storage>>
class LanePlayer {
  using ArmSums = Sums<Rule, Real>;

 public:
  static constexpr std::size_t width = lanes<Real>;

  /// What a round's choices share across all runs.
  struct Tick {
    std::uint64_t t;
    double time;  ///< t, or the rounds remembered.
    ClockOf<Rule> clock;
    double exploration;
  };

  /// Plays the group's runs from `first`. Lanes past the group's end repeat its last run.
  PULLARM_HOST_DEVICE LanePlayer(const Rule& rule, const BasicRunGroup<Storage>& group,
                                 std::size_t first, double shift, std::uint64_t horizon,
                                 const Storage& storage = {})
      : rule_(rule),
        arms_(group.arms()),
        shift_(shift),
        seed_(group.seed()),
        alone_(width > 1 && group.runs() == 1),
        runs_(NumberOps<Real>::generate_bits([&](std::size_t lane) {
          return group.first_run() + std::min(first + lane, group.runs() - 1);
        })),
        memory_(rule, arms_, horizon, storage),
        ids_(storage, arms_),
        board_(rule, arms_,
               ignores_clock(rule) || (CostlyRisingScore<Rule> && !memory_.discounts()), storage) {
    for (std::size_t slot = 0; slot < arms_; ++slot) {
      ids_.store(Row{slot}, NumberOps<Real>::generate([&](std::size_t lane) {
                   const std::size_t run = std::min(first + lane, group.runs() - 1);
                   return static_cast<double>(group.arm_in(run, slot));
                 }));
    }
    if constexpr (StartsFromPrior<Rule>) refresh_all();
  }

  PULLARM_INLINE Tick tick(std::uint64_t t) const {
    const double time = time_of(rule_, t);
    return {t, time, ignores_clock(rule_) ? fixed_clock_ : clock_of(rule_, time),
            exploration_of(rule_, time)};
  }

  PULLARM_INLINE bool has_costly_tick() const {
    return !ignores_clock(rule_) || memory_.discounts();
  }

  PULLARM_INLINE void select(const Tick& tick, std::uint32_t* slots) {
    if (!StartsFromPrior<Rule> && tick.t <= arms_) [[unlikely]] {
      for (std::size_t lane = 0; lane < width; ++lane)
        slots[lane] = static_cast<std::uint32_t>(tick.t - 1);
      return;
    }
    if constexpr (has_pool<Rule>) {
      if (tick.t >= next_pooling_) [[unlikely]] {
        pool_again(tick.t);
      }
    }
    choose(tick, slots);
  }

  PULLARM_INLINE void update(const Tick& tick, const std::uint32_t* slots, const double* rewards) {
    const RowPerLane pulled{slots};
    const Real reward = NumberOps<Real>::generate([&](std::size_t lane) { return rewards[lane]; });
    const ArmSums before = memory_.load(pulled);
    const Observation<Real> seen{
        reward,
        reward - shift_,
        before.pulls(),
        probability_,
        has_tally<Rule> ? stream(Purpose::tally, tick.t).uniforms().first : Real(0.0),
        tick.time};
    const auto changed = [this](RowPerLane rows, const ArmSums& sums) { refresh(rows, sums); };
    if (memory_.add(pulled, before, ArmSums::of(rule_, seen), changed)) refresh_all();
  }

  /// Whether, in one of the first `runs` lanes, a score was NaN or the weights had no usable sum.
  PULLARM_HOST_DEVICE bool met_nan(std::uint64_t horizon, std::size_t runs) const {
    if (!StartsFromPrior<Rule> && horizon <= arms_) return false;
    for (std::size_t lane = 0; lane < runs && lane < width; ++lane) {
      if (lanes_of(bad_weights_)[lane] != 0 || board_.has_nan(lane, tick(horizon).clock))
        return true;
    }
    return false;
  }

 private:
  PULLARM_INLINE Stream<Real> stream(Purpose purpose, std::uint64_t t) const {
    return Stream<Real>::at(seed_, runs_, purpose, Bits<Real>(0), Bits<Real>(t));
  }

  PULLARM_INLINE void choose(const Tick& tick, std::uint32_t* slots) {
    const auto arms = static_cast<double>(arms_);
    TwoDraws<Real> draw{Real(0.0), Real(0.0)};
    if constexpr (MayExplore<Rule> || has_weight<Rule>) {
      if (has_weight<Rule> || tick.exploration > 0)
        draw = stream(Purpose::choice, tick.t).uniforms();
    }
    const Mask<Real> explores = draw.first < tick.exploration;
    Real row(0.0);
    [[maybe_unused]] Real total(1.0);
    if constexpr (has_weight<Rule>) {
      total = board_.weigh(tick.clock);
      bad_weights_ =
          math::select((total > 0.0) && (total < Real(double{infinity})), bad_weights_, 1.0);
      row = board_.draw_by_weight(draw.second * total);
    } else if (!MayExplore<Rule> || tick.exploration < 1) {
      row = board_.best(tick.t, tick.time, tick.clock, stream(Purpose::score, tick.t));
    }
    if constexpr (MayExplore<Rule>) row = math::select(explores, draw.second * arms, row);
    if constexpr (has_forgetting<Rule> && !StartsFromPrior<Rule>) row = memory_.first_untried(row);
    // A lone run mostly repeats its choice. As a branch, that lets the processor start on the pull
    // while the scores are still being compared.
    if (!alone_ || lanes_of(row)[0] != slots[0]) NumberOps<Real>::store_whole(slots, row);
    if constexpr (has_weight<Rule>) {
      probability_ = (1 - tick.exploration) * board_.weight_of(RowPerLane{slots}) / total +
                     tick.exploration / arms;
    }
  }

  template <class Where>
  PULLARM_INLINE StatsOf<Rule, Real> stats(Where where, const ArmSums& sums) const {
    return (has_forgetting<Rule> ? sums.at_least_tried() : sums).stats(ids_.load(where), shift_);
  }

  template <class Where>
  PULLARM_INLINE void refresh(Where where, const ArmSums& sums) {
    if (has_pool<Rule> && next_pooling_ == 0) return;
    board_.refresh(where, terms_of(rule_, stats(where, sums), pool_));
  }

  PULLARM_HOST_DEVICE void refresh_all() {
    inlined_if_simd<Real>([this] {
      for (std::size_t slot = 0; slot < arms_; ++slot) refresh(Row{slot}, memory_.load(Row{slot}));
    });
  }

  PULLARM_HOST_DEVICE PULLARM_NOINLINE void pool_again(std::uint64_t t) {
    const auto load = [this](std::size_t slot) {
      return stats(Row{slot}, memory_.load(Row{slot}));
    };
    pool_ = pool_of(rule_, time_of(rule_, t), all_arms<Real>(arms_, load, RunsInLanes{}));
    next_pooling_ = next_pooling_round(rule_, t);
    refresh_all();
  }

  Rule rule_;
  std::size_t arms_;
  double shift_;
  std::uint64_t seed_;
  bool alone_;
  Bits<Real> runs_;
  SumsTable<Rule, Real, Storage> memory_;
  RecordTable<Real, Real, Storage> ids_;
  Board board_;
  ClockOf<Rule> fixed_clock_ = clock_of(rule_, 1);
  PoolOf<Rule, Real> pool_{};
  Real probability_{1.0}, bad_weights_{0.0};
  std::uint64_t next_pooling_ = 0;
};

}  // namespace pullarm::detail
