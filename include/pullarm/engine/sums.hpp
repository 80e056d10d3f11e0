// The additive part of an arm's statistics, as the engine stores it.
#pragma once
#include <pullarm/core/rule_members.hpp>
#include <pullarm/numeric/fields.hpp>

namespace pullarm::detail {

/// Pulls, sum and perhaps squares, then the rule's tally. Rules with as many of each share a type,
/// and so all the code that only adds and subtracts.
template <Number Real, std::size_t Moments, std::size_t Tallies>
struct Sums {
  using Value = Real;
  using OfOneRun = Sums<double, Moments, Tallies>;
  static constexpr std::size_t first_tally = Moments, size = Moments + Tallies;

  Real value[size];

  /// One reward's contribution.
  template <class Rule>
  static PULLARM_INLINE Sums of(const Rule& rule, const Observation<Real>& seen) {
    const Real shifted = seen.above_shift;
    const auto tally = tally_of(rule, seen);
    return make_record<Sums, Real>([&](std::size_t index) {
      if (index >= first_tally) return field<Real>(tally, index - first_tally);
      return index == 0 ? Real(1.0) : index == 1 ? shifted : shifted * shifted;
    });
  }

  static PULLARM_INLINE Sums zero() { return filled<Sums, Real>(0); }

  PULLARM_INLINE const Real& pulls() const { return value[0]; }
  PULLARM_INLINE const Real& sum() const { return value[1]; }

  template <class Rule>
  PULLARM_INLINE StatsOf<Rule, Real> stats(const Real& id, double shift) const {
    const auto tally = make_record<TallyOf<Rule, Real>, Real>(
        [&](std::size_t index) { return value[first_tally + index]; });
    return {value[0], value[1], Moments > 2 ? value[Moments - 1] : Real(0.0), tally, id, shift};
  }

  PULLARM_INLINE Sums with_pulls(const Real& count) const {
    Sums changed = *this;
    changed.value[0] = count;
    return changed;
  }
  /// These where the mask holds, and `other` elsewhere.
  PULLARM_INLINE Sums where(const Mask<Real>& mask, const Sums& other) const {
    return make_record<Sums, Real>(
        [&](std::size_t i) { return math::select(mask, value[i], other.value[i]); });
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

template <class Rule, Number Real, bool KeepsSquares = !IgnoresVariance<Rule>>
using SumsOf = Sums<Real, KeepsSquares ? 3 : 2, field_count<TallyOf<Rule, Real>, Real>>;

}  // namespace pullarm::detail
