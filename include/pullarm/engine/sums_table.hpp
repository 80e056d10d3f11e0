// Each arm's sums, in one run for each lane, and the forgetting that a rule may ask for.
#pragma once
#include <algorithm>
#include <optional>
#include <pullarm/core/forgetting.hpp>
#include <pullarm/core/limits.hpp>
#include <pullarm/engine/record_table.hpp>
#include <pullarm/engine/sums.hpp>
#include <utility>

namespace pullarm::detail {

template <class ArmSums, bool Forgets, class Storage = Heap>
class SumsTable {
  using Real = typename ArmSums::Value;

 public:
  /// It will be given at most `horizon` rewards.
  PULLARM_HOST_DEVICE PULLARM_NOINLINE SumsTable(const Forgetting& forgetting, std::size_t arms,
                                                 std::uint64_t horizon, const Storage& storage)
      : arms_(arms),
        forgetting_(forgetting),
        sums_(storage, arms),
        ring_(storage, 0, std::min(forgetting_.window, horizon)),
        ring_rows_(storage.template array<std::uint32_t>(
            0, std::min(forgetting_.window, horizon) * lanes<Real>)),
        evidence_(storage, forgetting_.shift > 0 ? arms : 0) {}

  void resize(std::size_t arms) {
    arms_ = arms;
    sums_.resize(arms);
    evidence_.resize(forgetting_.shift > 0 ? arms : 0);
  }

  template <class Where>
  PULLARM_INLINE ArmSums load(Where where) const {
    return sums_.load(where);
  }

  template <class OfOneRun>
  PULLARM_HOST_INLINE OfOneRun load_lane(Place place) const {
    return sums_.template load_lane<OfOneRun>(place);
  }
  /// Nothing is forgotten, or remembered for forgetting later.
  PULLARM_HOST_INLINE void store_lane(Place place, const typename ArmSums::OfOneRun& sums) {
    sums_.store_lane(place, sums);
  }

  const Forgetting& forgetting() const { return forgetting_; }

  /// Over the arms that have a slot.
  template <class Order>
  ArmSums total(const Order& order) const {
    ArmSums all = ArmSums::zero();
    for (std::size_t slot = 0; slot < order.size(); ++slot) all = all + load(order.row_in(slot));
    return all;
  }

  /// Whether every arm's sums change in every round.
  PULLARM_INLINE bool discounts() const { return Forgets && forgetting_.discount < 1; }

  /// Adds a reward to sums that were `before`. Calls changed(rows, sums) for each arm that changes,
  /// or returns true if they all do.
  template <class Changed>
  PULLARM_INLINE bool add(RowPerLane pulled, const ArmSums& before, const ArmSums& reward,
                          Changed changed) {
    if constexpr (Forgets) {
      if (discounts()) {
        fade([&](const ArmSums& sums) {
          const Mask<Real> faded = sums.pulls() < Forgetting::faded_pulls;
          if (math::any<Real>(faded)) may_have_untried_ = true;
          return math::select(faded, 0.0, Real(forgetting_.discount));
        });
        sums_.store(pulled, sums_.load(pulled) + reward);
        return true;
      }
    }
    const ArmSums after = before + reward;
    sums_.store(pulled, after);
    changed(pulled, after);
    if constexpr (Forgets) {
      if (forgetting_.window > 0) slide(pulled, reward, changed);
      if (forgetting_.shift > 0) return restart_if_changed(pulled, before, reward);
    }
    return false;
  }

  /// Puts `now`, in full, in the place of a reward that `age` others have followed, and of which a
  /// discount has left `weight`. Returns false, and does nothing, if a window no longer holds it.
  bool replace(std::size_t arm, std::uint64_t age, double weight, ArmSums old,
               const ArmSums& now) requires std::same_as<Real, double> {
    if (forgetting_.window > 0) {
      const std::optional<std::size_t> place = place_in_ring(arm, age, old);
      if (!place) return false;
      old = ring_.load(Row{*place});
      ring_.store(Row{*place}, now);
      weight = 1;
    }
    const ArmSums left = sums_.load(Row{arm}).without(old * weight);
    // Rounding may leave a discounted arm a trace of its only reward, with any mean at all.
    sums_.store(Row{arm}, (left.pulls() > 1e-9 * weight ? left : ArmSums::zero()) + now);
    may_have_untried_ = may_have_untried_ || now.pulls() == 0;
    if (forgetting_.shift > 0 && now.pulls() > 0) {
      evidence_.store(
          Row{arm}, forgetting_.correct_evidence(evidence_.load(Row{arm}), now.sum() - old.sum()));
    }
    return true;
  }

  /// Adds `count` rewards at once, given by their sums for each arm, as if they had come evenly
  /// mixed. They are no evidence of a change.
  void add_mixed(std::span<const ArmSums> by_arm,
                 double count) requires std::same_as<Real, double> {
    if (forgetting_.window > 0) return slide_in(by_arm, count);
    double weight = 1;
    if (discounts()) {
      const double kept = std::pow(forgetting_.discount, count);
      fade([&](const ArmSums& sums) {
        return sums.pulls() * kept < Forgetting::faded_pulls ? 0.0 : kept;
      });
      weight = (1 - kept) / (1 - forgetting_.discount) / count;
      may_have_untried_ = true;
    }
    for (std::size_t arm = 0; arm < by_arm.size(); ++arm)
      sums_.store(Row{arm}, sums_.load(Row{arm}) + by_arm[arm] * weight);
  }

  /// By arm, then as in ArmSums.
  std::span<const double> values() const { return sums_.values(); }

  /// So that adding never allocates.
  void reserve_window() {
    ring_.reserve(forgetting_.window);
    ring_rows_.reserve(forgetting_.window * lanes<Real>);
  }

  PULLARM_NOINLINE void take_lane(const LaneMove& move, const SumsTable& donor) {
    sums_.take_lane(move, donor.sums_);
    if constexpr (Forgets) {
      ring_.take_lane(move, donor.ring_);
      move(ring_rows_.data(), donor.ring_rows_.data(), ring_rows_.size());
      evidence_.take_lane(move, donor.evidence_);
    }
  }

  /// Whether an arm may have lost its last pull since this was last asked.
  PULLARM_INLINE bool take_untried_warning() {
    return Forgets && std::exchange(may_have_untried_, false);
  }

  template <class State>
  void save(State& state) const {
    state.sums.assign(sums_.values().begin(), sums_.values().end());
    state.window.assign(ring_.values().begin(), ring_.values().end());
    state.evidence.assign(evidence_.values().begin(), evidence_.values().end());
    state.window_arms.assign(ring_rows_.data(), ring_rows_.data() + ring_rows_.size());
    state.window_next = next_;
  }

  /// Returns false, and changes nothing, unless the state fits this rule and these arms.
  template <class State>
  bool restore(const State& state) {
    const std::size_t filled = state.window_arms.size();
    const bool full = filled == forgetting_.window && filled > 0;
    if (state.sums.size() != sums_.values().size() ||
        state.evidence.size() != evidence_.values().size() ||
        state.window.size() != filled * ArmSums::size || filled > forgetting_.window ||
        (full ? state.window_next >= filled : state.window_next != filled) ||
        std::any_of(state.window_arms.begin(), state.window_arms.end(),
                    [&](std::size_t arm) { return arm >= arms_; })) {
      return false;
    }
    ring_.resize(filled);
    std::copy(state.sums.begin(), state.sums.end(), sums_.values().begin());
    std::copy(state.window.begin(), state.window.end(), ring_.values().begin());
    std::copy(state.evidence.begin(), state.evidence.end(), evidence_.values().begin());
    ring_rows_.resize(filled);
    std::copy(state.window_arms.begin(), state.window_arms.end(), ring_rows_.data());
    next_ = state.window_next;
    return true;
  }

 private:
  template <class FactorFor>
  PULLARM_INLINE void fade(FactorFor factor_for) {
    for (std::size_t row = 0; row < arms_; ++row) {
      const ArmSums sums = sums_.load(Row{row});
      sums_.store(Row{row}, sums * factor_for(sums));
    }
  }

  template <class Changed>
  PULLARM_INLINE void slide(RowPerLane pulled, const ArmSums& reward, Changed changed) {
    // The ring grows as it fills, so a window longer than the horizon costs no extra memory.
    if (ring_rows_.size() == next_ * lanes<Real>) {
      grow_ring();
    } else {
      const RowPerLane oldest{&ring_rows_[next_ * lanes<Real>]};
      const ArmSums left = sums_.load(oldest).without(ring_.load(Row{next_}));
      if (math::any<Real>(left.pulls() == 0.0)) may_have_untried_ = true;
      sums_.store(oldest, left);
      changed(oldest, left);
    }
    memcpy(&ring_rows_[next_ * lanes<Real>], pulled.index, sizeof(*pulled.index) * lanes<Real>);
    ring_.store(Row{next_}, reward);
    if (++next_ == forgetting_.window) next_ = 0;
  }

  /// Each arm gets its share of the window, as copies of its average reward.
  PULLARM_COLD void slide_in(std::span<const ArmSums> by_arm, double count) {
    const double kept = std::min(count, static_cast<double>(forgetting_.window));
    std::vector<std::pair<double, std::uint32_t>> turns;
    double so_far = 0;
    for (std::uint32_t arm = 0; arm < by_arm.size(); ++arm) {
      so_far += by_arm[arm].pulls();
      const auto copies =
          static_cast<std::size_t>(std::round(so_far / count * kept)) - turns.size();
      for (std::size_t copy = 0; copy < copies; ++copy)
        turns.emplace_back((static_cast<double>(copy) + 0.5) / static_cast<double>(copies), arm);
    }
    std::sort(turns.begin(), turns.end());
    for (const auto& [turn, arm] : turns) {
      const ArmSums average = (by_arm[arm] * (1 / by_arm[arm].pulls())).with_pulls(1);
      add(RowPerLane{&arm}, sums_.load(Row{arm}), average, [](RowPerLane, const ArmSums&) {});
    }
  }

  /// The latest place, `age` or more from the end, that holds this reward of this arm.
  std::optional<std::size_t> place_in_ring(std::size_t arm, std::uint64_t age,
                                           const ArmSums& reward) const {
    for (const std::size_t filled = ring_rows_.size(); age < filled; ++age) {
      const std::size_t place = (next_ + filled - 1 - age) % filled;
      const ArmSums held = ring_.load(Row{place});
      if (ring_rows_[place] == arm && held.pulls() == 1 && held.sum() == reward.sum()) return place;
    }
    return {};
  }

  PULLARM_HOST_DEVICE PULLARM_NOINLINE void grow_ring() {
    ring_.resize(next_ + 1);
    ring_rows_.resize((next_ + 1) * lanes<Real>);
  }

  PULLARM_INLINE bool restart_if_changed(RowPerLane pulled, const ArmSums& before,
                                         const ArmSums& reward) {
    const auto evidence = forgetting_.add_evidence(evidence_.load(pulled), before.pulls(),
                                                   before.sum(), reward.sum());
    evidence_.store(pulled, evidence);
    const Mask<Real> detected = forgetting_.detects(evidence);
    if (!math::any<Real>(detected)) return false;
    const Real kept = math::indicator<Real>(!detected);
    fade([&](const ArmSums& /*sums*/) { return kept; });
    for (std::size_t row = 0; row < arms_; ++row) {
      const ChangeEvidence<Real> old = evidence_.load(Row{row});
      evidence_.store(Row{row}, {old.risen * kept, old.fallen * kept});
    }
    return may_have_untried_ = true;
  }

  std::size_t arms_;
  Forgetting forgetting_;
  RecordTable<ArmSums, Real, Storage> sums_, ring_;
  ArrayIn<Storage, std::uint32_t> ring_rows_;
  RecordTable<ChangeEvidence<Real>, Real, Storage> evidence_;
  std::size_t next_ = 0;
  bool may_have_untried_ = false;
};

}  // namespace pullarm::detail
