// The default policy. The arms share a prior, fitted to all of them, that is worth k pulls. With
// T = pulls + k and m the mean over those, it pulls the arm with the largest m + d, where
//   d^2 = 2 v L / T,   L = 0.85 ln(1 + n / (c K T)),
// n is the number of rounds left, and c falls from 4 to 0.45 as the game allows more pulls an arm.
// An arm never pulled is scored by the prior alone. The bonus has the shape of the index in
// Lattimore (2016), "Regret Analysis of the Finite-Horizon Gittins Index Strategy for Multi-Armed
// Bandits".
//
// With a range, v = dispersion * (x - low) (high - x) at a point x between m and m + d, and coins
// have dispersion 1. Without one, v is a variance. An arm's estimate is shrunk toward that of all
// arms, and toward the worst case in proportion to L, since a few quiet rewards may be luck.
//
// docs/which-policy.md says how the constants were chosen. No regret bound is claimed.
#pragma once
#include <pullarm/policies/bernoulli_kl.hpp>
#include <pullarm/policies/common_prior.hpp>
#include <pullarm/policies/pulled_arms.hpp>
#include <pullarm/policies/used_range.hpp>

namespace pullarm {

struct Auto {
  static std::string name() { return "auto"; }
  void keys(auto&& /*key*/) {}

  template <Number Real>
  struct Leading {
    Real variance;
    Real caution;  ///< Multiplies that variance for an arm whose reward has never varied.
  };

  /// Dispersion is squares / room.
  template <Number Real>
  struct Pool {
    UsedRange<Real> range;
    detail::CommonPrior<Real> prior;
    Real worst_variance;   ///< In units of B^2 where B is known.
    Leading<Real> leader;  ///< Only where B is not known.
    Real fair_share;       ///< n / (c K).
    Real least_slack;      ///< How far x is at least from m + d, as a share of d.
    Real squares, room;    ///< What is added to an arm's own two sums.
    Real untried;          ///< The index of every arm with no pulls.
  };

  struct Rule {
    static constexpr std::uint32_t revision = 2;
    static constexpr bool starts_from_prior = true;

    static constexpr double worst_pulls = 5;        ///< The worst case's weight in the pool.
    static constexpr double leisurely_pulls = 170;  ///< For each arm: neither short nor long.
    static constexpr double look_ahead = 4;  ///< With no horizon, or past it, n is this times t.
    static constexpr double likeness = 0.7;  ///< The weight of the leader's variance in an arm's.
    static constexpr double caution = 4;     ///< Where rewards come in many sizes, it may pay more.

    double boldness;  ///< The factor in L, which is larger where even the scale must be learnt.
    /// In an arm's dispersion: the pool's weight, and the worst case's for each unit of L.
    double pooled_pulls, doubt;
    bool bounded, scaled, horizon_recedes;
    UnitScale unit;
    double arms, horizon;  ///< A horizon of 0 means that none is known.

    template <class Arms>
    PULLARM_HOST_DEVICE auto pool(double t, const Arms& every_arm) const {
      using Real = typename Arms::Real;
      const detail::PulledArms<Real, Arms> all{every_arm};
      const auto range = bounded ? UsedRange<Real>::of(all, unit) : UsedRange<Real>::whole(unit);
      const auto sample = [&](const auto& arm) { return sample_of(arm, range); };
      const auto totals =
          all.sum([&](const auto& arm) { return detail::SampleTotals<Real>::of(sample(arm)); });
      const Real worst = scaled ? Real(0.25) : totals.variance();
      const Real weight = pooled_pulls / (totals.pulls + worst_pulls);
      Pool<Real> pool{
          range,
          detail::CommonPrior<Real>::fit(all, sample, totals, scaled ? 0.25 : double{infinity},
                                         most_prior_pulls(t)),
          worst,
          scaled ? Leading<Real>{Real(0.0), Real(0.0)} : leader_of<Real>(all),
          Real(fair_share(t)),
          bounded ? leisure(t) * slack_at_leisure<Real>(all, sample) : Real(0.0),
          (totals.squares + worst_pulls * worst) * weight,
          (totals.room + worst_pulls * most_room()) * weight,
          Real(0.0)};
      pool.untried = index_of(detail::filled<detail::ArmSample<Real>, Real>(0), pool);
      return pool;
    }

    template <Number Real>
    PULLARM_INLINE Real arm_terms(const ArmStats<Real>& stats, const Pool<Real>& pool) const {
      if constexpr (lanes<Real> == 1) {
        if (stats.pulls == 0) return pool.untried;
      }
      return index_of(sample_of(stats, pool.range), pool);
    }

    template <Number Real>
    PULLARM_INLINE Real index_of(const detail::ArmSample<Real>& arm, const Pool<Real>& pool) const {
      const Real inverse = 1.0 / (arm.pulls + pool.prior.pulls);
      // A compiler would fuse one product here and the other elsewhere, and so break ties.
      const Real mean =
          math::fma(arm.pulls, arm.mean, pool.prior.pulls * pool.prior.mean) * inverse;
      const Real surprise = math::log(1.0 + pool.fair_share * inverse);
      const Real level = boldness * surprise * inverse;
      const Real squares = arm.squares + pool.squares + doubt * surprise * pool.worst_variance;
      const Real room = arm.room + pool.room + doubt * surprise * most_room();
      if (bounded) {
        const Real unseen = math::select(arm.squares < 1e-9, pool.range.jackpot * level, 0.0);
        const Real p = math::min(mean, 1.0);
        const Real slack = math::max(0.5 * (p * p) * (p * p), pool.least_slack);
        // Arms that have only paid the maximum tie at 1; the last term lets them take turns.
        return p + bernoulli::approximate_radius<Real>(p, squares * level, room, slack) + unseen +
               1e-9 * inverse;
      }
      // Where rewards are rare, an arm that has had few would vary as the leader does if it were as
      // good, however still it has been so far.
      const Real like =
          pool.leader.variance *
          math::select(arm.squares < 1e-9 * pool.worst_variance, pool.leader.caution, 1.0);
      const Real own = squares / room;
      const Real variance = own + likeness * math::max(like - own, 0.0);
      // Until two rewards differ there is no scale, and the arms take turns.
      return math::select(pool.worst_variance > 0.0, mean + math::sqrt(2.0 * variance * level),
                          -arm.pulls);
    }

    PULLARM_HOST_DEVICE double whole_game(double t) const {
      return t <= horizon ? horizon : look_ahead * t;
    }

    /// From 0, where there are few pulls for each arm, to 1.
    PULLARM_HOST_DEVICE double leisure(double t) const {
      return whole_game(t) / (whole_game(t) + leisurely_pulls * arms);
    }

    /// Among many arms alike, a stronger prior keeps each lucky one too long to find an exception.
    PULLARM_HOST_DEVICE double most_prior_pulls(double t) const {
      return 2 + whole_game(t) / arms / 40;
    }

    /// In a short game x is m + d, since low rates have a long tail above them. It moves in to
    /// where KL-UCB has it in a long one, and further if the arms to beat are near the top, where
    /// one early failure would otherwise be the end of an arm.
    template <Number Real, class Arms, class SampleOf>
    PULLARM_HOST_DEVICE static Real slack_at_leisure(const Arms& all, SampleOf sample) {
      const auto shown = [&](const auto& arm) {
        return sample(arm).mean * arm.pulls / (arm.pulls + 1.0);
      };
      const Real top = math::clamp(all.max(shown), 0, 1);
      return math::max(0.6 * (top * top) * (top * top), 0.3);
    }

    /// In a long game a lock-in costs far more than the pulls that would prevent it, so c is less.
    PULLARM_HOST_DEVICE double fair_share(double t) const {
      const double left = whole_game(t) - (t <= horizon && !horizon_recedes ? t - 1 : 0);
      return left / arms / (4 - 3.55 * leisure(t));
    }

    PULLARM_HOST_DEVICE double most_room() const { return bounded ? 0.25 : 1; }

    /// From the sums, as mean() and variance() would take two more divisions a round.
    template <Number Real>
    PULLARM_INLINE detail::ArmSample<Real> sample_of(const ArmStats<Real>& arm,
                                                     const UsedRange<Real>& range) const {
      const Real above_shift = arm.sum / math::max(arm.pulls, 1e-300);
      const Real squares = math::max(arm.squares - arm.sum * above_shift, 0.0) *
                           range.inverse_width * range.inverse_width;
      if (!bounded) {
        return {arm.pulls, above_shift * range.inverse_width, squares,
                math::max(arm.pulls - 1.0, 0.0)};
      }
      const Real mean = range.place_of(above_shift + (arm.shift - unit.low));
      return {arm.pulls, mean, squares, arm.pulls * mean * (1.0 - mean)};
    }

    template <Number Real, class Arms>
    PULLARM_HOST_DEVICE static Leading<Real> leader_of(const Arms& all) {
      const Real best = all.max([](const auto& arm) { return arm.sum / arm.pulls; });
      const Real height = best + all.max([](const auto& arm) { return -(arm.sum / arm.pulls); });
      const auto of_leader = [&](auto of_arm) {
        return math::max(0.0, all.max([&](const auto& arm) {
          return math::select(arm.sum / arm.pulls >= best, of_arm(arm), 0.0);
        }));
      };
      return {of_leader([](const auto& arm) { return arm.variance(); }),
              of_leader([&](const auto& arm) {
                const MatchingCoin<Real> coin(height, arm.variance());
                return math::select(coin.fits(arm.pulls), Real(1.0), Real(caution));
              })};
    }
  };

  static Rule bind(const Problem& problem) {
    const Rewards& rewards = problem.rewards;
    // Dispersions are more alike than variances, since they allow for the mean.
    return {rewards.known() ? 0.85 : 1.15,
            rewards.bounded() ? 12.0 : 5.0,
            rewards.bounded() ? 0.4 : 0.6,
            rewards.bounded(),
            rewards.known(),
            problem.horizon_recedes,
            {rewards.low(), rewards.known() ? rewards.span() : 1},
            static_cast<double>(problem.arms),
            static_cast<double>(problem.horizon.value_or(0))};
  }
};

}  // namespace pullarm
