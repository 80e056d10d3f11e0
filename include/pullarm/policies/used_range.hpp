// The part of a declared range that the rewards use. A cap set far above them, to be safe, would
// otherwise have a policy search for rewards of that size for most of the game.
#pragma once
#include <pullarm/policies/unit_scale.hpp>

namespace pullarm {

/// The coin that has an arm's variance, and a mean `height` above the reward for a miss.
template <Number Real>
struct MatchingCoin {
  Real chance;

  PULLARM_HOST_DEVICE MatchingCoin(const Real& height, const Real& variance)
      : chance((height * height + 1e-300) / (height * height + 1e-300 + variance)) {}

  /// Whether the rewards could be that very coin's, which has paid a whole number of times.
  PULLARM_HOST_DEVICE Mask<Real> fits(const Real& pulls) const {
    return math::abs(chance * pulls - math::floor(chance * pulls + 0.5)) < 1e-4;
  }
};

template <Number Real>
struct UsedRange {
  /// Room is left for rewards this many times the usual size, if they come in one size or in many,
  static constexpr double headroom_for_coins = 1.5, headroom = 4;
  static constexpr double mean_headroom = 10;  ///< and this many times the largest mean.
  static constexpr double jackpot_odds = 300;

  Real floor;          ///< Above the declared low end.
  Real inverse_width;  ///< Maps the part onto [0, 1].
  /// How many widths above the part a jackpot may lie. Beside an arm that pays steadily, one whose
  /// reward has never varied may owe its mean to a rare one.
  Real jackpot;

  PULLARM_HOST_DEVICE static UsedRange whole(const UnitScale& unit) {
    return {Real(0.0), Real(1 / unit.span), Real(0.0)};
  }

  template <class Arms>
  PULLARM_HOST_DEVICE static UsedRange of(const Arms& all, const UnitScale& unit) {
    // A mean well inside the range settles it for both ends, and is much cheaper to find.
    const Real depth = all.max([&](const auto& arm) {
      const Real above = arm.mean_above(unit.low);
      return math::min(above, unit.span - above);
    });
    const Mask<Real> may_narrow = depth * mean_headroom < unit.span;
    if (!math::any<Real>(may_narrow)) return whole(unit);
    const Real top = math::select(may_narrow, reach_from(0, all, unit), 1.0);
    const Real bottom = math::select(may_narrow, 1.0 - reach_from(1, all, unit), 0.0);
    const Real steady = all.max([&](const auto& arm) {
      const Real mean = unit.mean(arm);
      const MatchingCoin<Real> coin(mean, arm.variance() / unit.span / unit.span);
      return mean * coin.chance * coin.chance;
    });
    const Real width = top - bottom;
    return {bottom * unit.span, 1.0 / (width * unit.span),
            math::max(math::min(jackpot_odds * steady, 1.0) - top, 0.0) / width};
  }

  PULLARM_INLINE Real place_of(const Real& above_low) const {
    return math::clamp((above_low - floor) * inverse_width, 0, 1);
  }

 private:
  /// How far from one end of the unit range, 0 or 1, rewards are to be expected.
  template <class Arms>
  PULLARM_HOST_DEVICE static Real reach_from(double end, const Arms& all, const UnitScale& unit) {
    const Real furthest = all.max([&](const auto& arm) {
      const Real height = math::abs(unit.mean(arm) - end);
      const MatchingCoin<Real> coin(height, arm.variance() / unit.span / unit.span);
      const Real room =
          math::select(coin.fits(arm.pulls), Real(headroom_for_coins), Real(headroom));
      const Real reach = height * math::max(room / coin.chance, Real(mean_headroom));
      return math::select(height > 1e-13, reach, 0.0);
    });
    return math::select(furthest > 0.0, math::min(furthest, 1.0), 1.0);
  }
};

}  // namespace pullarm
