// The additive part of an arm's statistics, as engines store it.
#pragma once
#include <pullarm/core/rule_members.hpp>
#include <pullarm/engine/record_table.hpp>

namespace pullarm::detail {

template <class Rule, Number Real, bool KeepsSquares = !IgnoresVariance<Rule>>
struct Sums {
  using Tally = TallyOf<Rule, Real>;
  static constexpr std::size_t first_tally = KeepsSquares ? 3 : 2;
  static constexpr std::size_t size = first_tally + field_count<Tally, Real>;

  Real value[size];

  /// One reward's contribution.
  static PULLARM_INLINE Sums of(const Rule& rule, const Observation<Real>& seen) {
    const Real shifted = seen.above_shift;
    const Tally tally = tally_of(rule, seen);
    return make_record<Sums, Real>([&](std::size_t index) {
      if (index >= first_tally) return field<Real>(tally, index - first_tally);
      return index == 0 ? Real(1.0) : index == 1 ? shifted : shifted * shifted;
    });
  }

  static PULLARM_INLINE Sums zero() {
    return make_record<Sums, Real>([](std::size_t) { return Real(0.0); });
  }

  PULLARM_INLINE const Real& pulls() const { return value[0]; }
  PULLARM_INLINE const Real& sum() const { return value[1]; }

  /// An arm with no pulls stands in as one pull at the shift, unless the rule has a prior. It is
  /// pulled next in any case, and this keeps 0 / 0 out of what it shares with the other arms.
  PULLARM_INLINE Sums at_least_tried() const {
    Sums tried = *this;
    if constexpr (!StartsFromPrior<Rule>)
      tried.value[0] = math::select(pulls() > 0.0, pulls(), 1.0);
    return tried;
  }

  PULLARM_INLINE StatsOf<Rule, Real> stats(const Real& id, double shift) const {
    const auto tally =
        make_record<Tally, Real>([&](std::size_t index) { return value[first_tally + index]; });
    return {value[0], value[1], KeepsSquares ? value[first_tally - 1] : Real(0.0),
            tally,    id,       shift};
  }

  PULLARM_INLINE Sums operator+(const Sums& other) const {
    return make_record<Sums, Real>([&](std::size_t i) { return value[i] + other.value[i]; });
  }
  /// Exactly zero once no pull is left, whatever the rounding has left behind.
  PULLARM_INLINE Sums without(const Sums& other) const {
    const Mask<Real> some_left = pulls() > other.pulls();
    return make_record<Sums, Real>(
        [&](std::size_t i) { return math::select(some_left, value[i] - other.value[i], 0.0); });
  }
  PULLARM_INLINE Sums operator*(const Real& factor) const {
    return make_record<Sums, Real>([&](std::size_t i) { return value[i] * factor; });
  }
};

}  // namespace pullarm::detail
