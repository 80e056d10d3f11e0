// The law of one choice, a draw from it, and the chance of a slot under it.
#pragma once
#include <pullarm/engine/record_table.hpp>
#include <pullarm/numeric/math.hpp>
#include <pullarm/random/stream.hpp>

namespace pullarm::detail {

inline constexpr double no_slot = -1;

template <Number Real>
PULLARM_INLINE Mask<Real> is_none(const Real& slot) {
  return slot < 0.0;
}

/// What a choice depends on besides the rule's state.
template <Number Real>
struct Turn {
  std::uint64_t seed;
  Bits<Real> runs;
  std::uint64_t round;
  double floor = 0;  ///< The least share of uniform play.
  Mask<Real> only_full_marks =
      Mask<Real>(false);  ///< No reward so far has been short of the top of the range.

  PULLARM_INLINE Stream<Real> stream(Purpose purpose) const {
    return Stream<Real>::at(seed, runs, purpose, Bits<Real>(0), Bits<Real>(round));
  }
};

/// With chance `uniform`, any slot on offer. Otherwise the favourite, or if that is no_slot, a
/// slot in proportion to its weight.
template <Number Real>
struct Mixture {
  Real uniform;
  Real favourite{0.0};
  Real total_weight{1.0};
  TwoDraws<Real> random{Real(1.0), Real(0.0)};  ///< Whether to play uniformly, and which slot.
  bool is_a_draw = false;  ///< The favourite is one draw from a law that has no closed form.

  PULLARM_INLINE Mask<Real> has_usable_weights() const {
    return (favourite >= 0.0) || ((total_weight > 0.0) && (total_weight < Real(double{infinity})));
  }

  template <class Offer>
  PULLARM_INLINE Real draw(const Offer& offer) const {
    return or_uniform(favourite, offer);
  }

  /// The weights are laid end to end, and a point is drawn along them.
  template <class Offer, class WeightOf>
  PULLARM_INLINE Real draw(const Offer& offer, std::size_t slots, WeightOf weight_of) const {
    if (!math::any<Real>(is_none(favourite))) return draw(offer);
    const Real point = random.second * total_weight;
    Real passed(0.0);
    Real found(0.0);
    for (std::size_t slot = 0; slot + 1 < slots; ++slot) {
      passed += weight_of(Row{slot});
      if (lanes<Real> == 1 && math::any<Real>(passed > point)) break;
      found += math::indicator<Real>(passed <= point);
    }
    if constexpr (lanes<Real> == 1) {
      // A rounding must not carry it past the last arm that is on offer.
      while (found > 0 && !offer.has(static_cast<std::uint32_t>(found))) found -= 1;
    }
    return or_uniform(math::select(is_none(favourite), found, favourite), offer);
  }

  template <class Offer>
  PULLARM_INLINE Real chance_of(RowPerLane slots, const Offer& offer, const Real& weight) const {
    if (!math::any<Real>(favourite >= 0.0)) return chance(weight, total_weight, offer);
    const Real slot = NumberOps<Real>::generate(
        [&](std::size_t lane) { return static_cast<double>(slots.index[lane]); });
    const Real own =
        math::select(is_none(favourite), weight, math::indicator<Real>(slot == favourite));
    return chance(own, math::select(is_none(favourite), total_weight, 1.0), offer);
  }

  /// Of a slot that has `part` of the `whole` when the choice is not uniform.
  template <class Offer>
  PULLARM_INLINE Real chance(const Real& part, const Real& whole, const Offer& offer) const {
    return (1.0 - uniform) * part / whole + uniform / offer.count();
  }

 private:
  template <class Offer>
  PULLARM_INLINE Real or_uniform(const Real& slot, const Offer& offer) const {
    if (lanes<Real> == 1 && !math::any<Real>(random.first < uniform)) return slot;
    return math::select(random.first < uniform, offer.at(random.second), slot);
  }
};

}  // namespace pullarm::detail
