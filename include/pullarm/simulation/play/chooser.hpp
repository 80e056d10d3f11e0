// The half of a player that chooses, for one batch of runs. The other half brings the rewards.
#pragma once
#include <pullarm/engine/rule_state.hpp>
#include <pullarm/simulation/worlds/run_group.hpp>

namespace pullarm::detail {

/// The Order of a batch of simulated runs, whose sums are kept by slot.
template <Number Real, class Storage>
class BatchOrder {
 public:
  /// The group's runs from `first`. Lanes past the group's end repeat its last run.
  PULLARM_HOST_DEVICE PULLARM_NOINLINE BatchOrder(const BasicRunGroup<Storage>& group,
                                                  std::size_t first, const Storage& storage)
      : arms_(group.arms()), ids_(storage, arms_) {
    const auto run_in = [&](std::size_t lane) { return std::min(first + lane, group.runs() - 1); };
    runs_ = NumberOps<Real>::generate_bits(
        [&](std::size_t lane) { return group.number_of(run_in(lane)); });
    for (std::size_t slot = 0; slot < arms_; ++slot) {
      for (std::size_t lane = 0; lane < lanes<Real>; ++lane)
        ids_.cell(slot)[lane] = static_cast<double>(group.arm_in(run_in(lane), slot));
    }
  }

  PULLARM_INLINE const Bits<Real>& runs() const { return runs_; }
  PULLARM_INLINE std::size_t size() const { return arms_; }
  static PULLARM_INLINE Row row_in(std::size_t slot) { return {slot}; }
  static std::size_t slot_of(std::size_t row) { return row; }
  static bool removed(std::size_t /*row*/) { return false; }

  template <class Where>
  PULLARM_INLINE Real id_at(Where row) const {
    return ids_.load(row);
  }

  PULLARM_NOINLINE void take_lane(const LaneMove& move, const BatchOrder& donor) {
    move(runs_, donor.runs_);
    ids_.take_lane(move, donor.ids_);
  }

 private:
  Bits<Real> runs_;
  std::size_t arms_;
  RecordTable<Real, Real, Storage> ids_;
};

template <class Rule, class Layout, Rewarded When>
class Chooser {
 protected:
  using State = RuleState<Rule, Layout, When>;
  using Real = typename Layout::PerRun;
  using Storage = typename Layout::Storage;

 public:
  using Now = typename State::Now;
  using Lanes = typename Layout::Lanes;
  static constexpr std::size_t width = lanes<Real>;
  static constexpr bool may_wait = When == Rewarded::late;
  static constexpr bool prepares = may_wait && width > 1;

  PULLARM_INLINE Now clock(std::uint64_t t) const { return state_.clock(t); }
  PULLARM_INLINE bool has_costly_clock() const { return state_.has_costly_clock(); }

  /// Whether a score was NaN, or the weights had no usable sum.
  PULLARM_HOST_DEVICE PULLARM_COLD bool met_nan(std::uint64_t horizon) const {
    if (!StartsFromPrior<Rule> && horizon <= order_.size()) return false;
    return math::any<Real>((bad_weights_ > 0.0) || state_.has_nan(everyone_, clock(horizon)));
  }

  /// Between two rounds.
  PULLARM_HOST_INLINE void take_lane(const LaneMove& move, const Chooser& donor) {
    order_.take_lane(move, donor.order_);
    state_.take_lane(move, donor.state_);
    if constexpr (has_weight<Rule>) move(bad_weights_, donor.bad_weights_);
  }

 protected:
  PULLARM_INLINE Chooser(const Rule& rule, const BasicRunGroup<Storage>& group, std::size_t first,
                         double shift, std::uint64_t horizon, const Storage& storage)
      : order_(group, first, storage),
        seed_(group.seed()),
        alone_(width > 1 && group.runs() == 1),
        everyone_(Layout::everyone(group.arms())),
        state_(rule, group.arms(), shift, horizon, storage) {}

  PULLARM_INLINE Turn<Real> turn_in(std::uint64_t t) const { return {seed_, order_.runs(), t}; }

  PULLARM_INLINE void choose(const Now& now, const Turn<Real>& turn, std::uint32_t* slots) {
    const Mixture<Real> mixture = state_.mixture(order_, everyone_, now, turn);
    const Real slot = state_.draw(mixture, order_.size(), everyone_);
    // A lone run mostly repeats its choice. As a branch, that lets the processor start on the pull
    // while the scores are still being compared.
    if (!alone_ || lanes_of(slot)[0] != slots[0]) NumberOps<Real>::store_whole(slots, slot);
    if constexpr (has_weight<Rule>) {
      bad_weights_ = math::select(mixture.has_usable_weights(), bad_weights_, 1.0);
      if constexpr (has_tally<Rule>)
        probability_ = state_.chance_of(mixture, RowPerLane{slots}, everyone_);
    }
  }

  PULLARM_INLINE const BatchOrder<Real, Storage>& order() const { return order_; }
  PULLARM_INLINE const typename Layout::Offer& offer() const { return everyone_; }
  PULLARM_INLINE State& state() { return state_; }

  /// Of the last choice, where the rule's tally may need it.
  PULLARM_INLINE const Real& probability() const { return probability_; }

 private:
  BatchOrder<Real, Storage> order_;
  std::uint64_t seed_;
  bool alone_;
  typename Layout::Offer everyone_;
  State state_;
  Real probability_{1.0}, bad_weights_{0.0};
};

}  // namespace pullarm::detail
