// The two ways to fill SIMD lanes. Tables of terms and scores have rows of type Lanes, and whatever
// there is one of in each run, such as its choice, has type PerRun.
#pragma once
#include <pullarm/core/policy.hpp>
#include <pullarm/engine/offer.hpp>
#include <pullarm/engine/record_table.hpp>

namespace pullarm::detail {

/// The widest number type that a rule is written for.
template <class Rule>
using WidestFor = std::conditional_t<RuleOver<Rule, Batch>, Batch, double>;

/// A little more than the score. One that is worked out for a single slot may differ by a rounding
/// from the same in a whole row.
inline double beyond_rounding(double score) { return score * (score < 0 ? 1 - 1e-12 : 1 + 1e-12); }

/// The largest score so far in each lane, and its slot. The first offered wins a tie.
template <Number Real>
struct Leader {
  Real score{-infinity};
  Real slot{0.0};

  PULLARM_INLINE void offer(const Real& candidate, const Real& its_slot) {
    slot = math::select(candidate > score, its_slot, slot);
    score = math::max(candidate, score);
  }

  /// For candidates in any order, where a tie goes to the lower slot.
  PULLARM_INLINE Mask<Real> loses_to(const Real& candidate, const Real& its_slot) const {
    return (candidate > score) || ((candidate == score) && (its_slot < slot));
  }
  PULLARM_INLINE void offer_where(const Mask<Real>& open, const Real& candidate,
                                  const Real& its_slot) {
    const Mask<Real> wins = open && loses_to(candidate, its_slot);
    score = math::select(wins, candidate, score);
    slot = math::select(wins, its_slot, slot);
  }
};

/// A row is one slot in as many runs as there are lanes. A GPU thread has one lane.
template <Number Real, class In = Heap>
struct RunsInLanes {
  using PerRun = Real;
  using Lanes = Real;
  using Storage = In;
  using Offer = EveryArm;
  using Leaders = Leader<Real>;
  static constexpr bool arms_in_lanes = false;
  static constexpr std::size_t slots_a_row = 1;

  static PULLARM_INLINE Offer everyone(std::size_t slots) { return {slots}; }
  static PULLARM_INLINE Real first_slots() { return Real(0.0); }
  static PULLARM_INLINE Stream<Real> by_lane(const Stream<Real>& random) { return random; }

  /// Combines the lanes that belong to one run.
  template <class Combine>
  static PULLARM_INLINE Real fold(const Real& values, Combine /*combine*/) {
    return values;
  }
  static PULLARM_INLINE Real winner(const Leader<Real>& leader, const Offer& /*offer*/) {
    return leader.slot;
  }

  template <class Record, class Slot>
  static PULLARM_INLINE void put(RecordTable<Record, Real, In>& table, Slot slot,
                                 const Record& record) {
    table.store(slot, record);
  }
  template <class Slot>
  static PULLARM_INLINE Real get(const RecordTable<Real, Real, In>& table, Slot slot) {
    return table.load(slot);
  }
};

/// A row is several slots of one run, so no lane is idle however few runs there are.
template <Number Real>
struct ArmsInLanes {
  using PerRun = double;
  using Lanes = Real;
  using Storage = Heap;
  using Offer = detail::Offer;
  static constexpr bool arms_in_lanes = true;
  static constexpr std::size_t slots_a_row = lanes<Real>;

  /// Two take the rows in turn, or each row would wait for the one before.
  struct Leaders {
    Leader<Real> next, other{};

    PULLARM_HOST_INLINE void offer(const Real& candidate, const Real& its_slot) {
      // A number at a time: GCC copies a whole Leader through memory, in pieces that stall.
      const Real slot = math::select(candidate > next.score, its_slot, next.slot);
      const Real score = math::max(candidate, next.score);
      next.score = other.score;
      next.slot = other.slot;
      other.score = score;
      other.slot = slot;
    }
  };

  static Offer everyone(std::size_t slots) { return Offer(slots); }

  static PULLARM_HOST_INLINE Real first_slots() {
    return NumberOps<Real>::generate([](std::size_t lane) { return static_cast<double>(lane); });
  }

  static PULLARM_HOST_INLINE Stream<Real> by_lane(const Stream<double>& random) {
    return {random.seed,
            NumberOps<Real>::generate_bits([&](std::uint64_t lane) { return random.owner + lane; }),
            Bits<Real>(random.position)};
  }

  template <class Combine>
  static PULLARM_HOST_INLINE double fold(const Real& values, Combine combine) {
    return fold_lanes(values, combine);
  }

  static PULLARM_HOST_INLINE double winner(const Leaders& two, const Offer& offer) {
    const double top = fold(math::max(two.next.score, two.other.score), math::Larger{});
    if (top == -infinity) return offer[0];
    const auto negated_slots = [&](const Leader<Real>& found) {
      return math::select(found.score == top, -found.slot, -infinity);
    };
    return -fold(math::max(negated_slots(two.next), negated_slots(two.other)), math::Larger{});
  }

  template <class Record, class OfOneArm, class Slot>
  static PULLARM_HOST_INLINE void put(RecordTable<Record, Real>& table, Slot slot,
                                      const OfOneArm& record) {
    // A whole row is written, since a vector load soon after a scalar store would stall.
    const Mask<Real> here = first_slots() == static_cast<double>(index_of(slot) % slots_a_row);
    for (std::size_t index = 0; index != field_count<Record, Real>; ++index) {
      const double value = field<double>(record, index);
      double* const cell = table.cell(index_of(slot) / slots_a_row, index);
      NumberOps<Real>::store(cell, math::select(here, Real(value), NumberOps<Real>::load(cell)));
    }
  }

  template <class Record, class Slot>
  static PULLARM_HOST_INLINE double get(const RecordTable<Record, Real>& table, Slot slot,
                                        std::size_t field = 0) {
    return table.cell(index_of(slot) / slots_a_row, field)[index_of(slot) % slots_a_row];
  }
};

}  // namespace pullarm::detail
