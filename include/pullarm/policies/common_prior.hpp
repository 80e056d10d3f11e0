// What the arms so far say of any other: a normal law of their means, worth so many pulls.
// An arm's sample mean has variance noise * (ratio + 1 / pulls) about the centre. One step of
// Fisher scoring on the restricted likelihood finds the ratio, from a start that is too large.
// Likelihoods hold however the pulls were allotted, where plain moments would not.
#pragma once
#include <pullarm/numeric/math.hpp>

namespace pullarm::detail {

/// An arm's rewards, in the units of the rule. The squares are about the mean, and `room` is what
/// they would add up to at a dispersion of 1.
template <Number Real>
struct ArmSample {
  Real pulls, mean, squares, room;
};

template <Number Real>
struct SampleTotals {
  /// An arm counts for at most this many pulls, so that the leader does not own the pool.
  static constexpr double most_say = 30;

  Real pulls, squares, room, freedom;
  Real arms, means, squared_means, variances;  ///< Here each arm weighs the same.

  static PULLARM_INLINE SampleTotals of(const ArmSample<Real>& arm) {
    const Real inverse = 1.0 / arm.pulls;
    const Real say = math::min(most_say * inverse, 1.0);
    // A discount can leave less than one pull.
    const Real one = math::min(arm.pulls, 1.0);
    return {say * arm.pulls,
            say * arm.squares,
            say * arm.room,
            say * (arm.pulls - one),
            one,
            one * arm.mean,
            one * arm.mean * arm.mean,
            one * inverse * arm.squares};
  }

  PULLARM_INLINE Real centre() const { return means / math::max(arms, 1e-300); }
  PULLARM_INLINE Real between() const {
    return math::max(squared_means / math::max(arms, 1e-300) - centre() * centre(), 0.0);
  }
  /// Of all the rewards, with the gaps between arms included; 0 if it is only rounding.
  PULLARM_INLINE Real variance() const {
    const Real all = between() + variances / math::max(arms, 1e-300);
    return math::select(all > 1e-14 * centre() * centre(), all, 0.0);
  }
};

template <Number Real>
struct CommonPrior {
  static constexpr double least_pulls = 1e-24;
  /// Until arms are pulled again, this share of the variance passes for noise, with this weight.
  static constexpr double noise_share = 0.6, noise_weight = 3;
  static constexpr double optimism = 1.3;

  Real pulls, mean;

  /// The ratio is taken a standard error too high and the centre `optimism` of them, since a prior
  /// that is too tight or too low would leave the best arm untried. Where a pull is known to have
  /// less noise than is found, the same law is worth fewer pulls.
  template <class Arms, class SampleOf>
  PULLARM_HOST_DEVICE static CommonPrior fit(const Arms& all, SampleOf sample_of,
                                             const SampleTotals<Real>& totals, double most_noise,
                                             double most_pulls) {
    const Mask<Real> known = (totals.variance() > 0.0) && (totals.arms > 1.0);
    const Real squares =
        math::select(known, totals.squares + noise_weight * noise_share * totals.variance(), 1.0);
    const Real freedom = totals.freedom + noise_weight;
    const Real start = math::min(totals.between() * freedom / squares, 1 / least_pulls);
    const Real origin = totals.centre();
    const Weighted sums = all.sum([&](const auto& stats) {
      const ArmSample<Real> arm = sample_of(stats);
      const Real w = arm.pulls / (1.0 + start * arm.pulls);
      const Real gap = arm.mean - origin;
      return Weighted{{w, w * gap, w * gap * gap}, {w * w, w * w * gap, w * w * gap * gap}};
    });
    const Real weight = math::select(known, sums.once.count, 1.0);
    const Real rise = sums.once.sum / weight;
    const Real noise = (squares + sums.once.squares_about(rise)) / (freedom + totals.arms - 1.0);
    const Real unspent = math::max(1.0 - sums.twice.count / weight / weight, 1e-3);
    const Real information = sums.twice.count * unspent + 1e-300;
    const Real step = (sums.twice.squares_about(rise) / noise - weight * unspent) / information;
    const Real ratio = math::max(start + step, 0.0) + math::sqrt(2.0 / information);
    const Real needed = ratio_for_leader(all, sample_of, origin + rise, noise, totals.arms);
    const Real worth = math::min(most_noise / noise, 1.0) / math::max(ratio, needed);
    return {math::clamp(math::select(known, worth, 0.0), least_pulls, most_pulls),
            origin + math::select(known, rise + optimism * math::sqrt(noise / weight), 0.0)};
  }

 private:
  struct Moments {
    Real count, sum, squares;

    PULLARM_INLINE Real squares_about(const Real& point) const {
      return math::max(squares - point * (2.0 * sum - point * count), 0.0);
    }
  };
  struct Weighted {
    Moments once, twice;  ///< With each arm's weight, and with its square.
  };

  /// Real arms have heavier tails than a normal law, so it is widened until the best arm so far is
  /// no surprise: within 1.3 standard deviations among 18 arms, and 1.8 among 10,000.
  template <class Arms, class SampleOf>
  PULLARM_HOST_DEVICE static Real ratio_for_leader(const Arms& all, SampleOf sample_of,
                                                   const Real& centre, const Real& noise,
                                                   const Real& arms) {
    const Real inverse_noise = 1.0 / noise;
    const Real furthest = all.max([&](const auto& stats) {
      const ArmSample<Real> arm = sample_of(stats);
      const Real lead = math::max(arm.mean - centre, 0.0);
      return lead * lead * inverse_noise - 1.0 / arm.pulls;
    });
    return furthest / (1.0 + 0.25 * math::log(math::max(arms, 1.0)));
  }
};

}  // namespace pullarm::detail
