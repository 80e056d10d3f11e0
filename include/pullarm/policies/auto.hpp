// The default policy: MOSS with an estimated variance. It pulls the arm with the largest mean + d,
//   d^2 = 2 v L / pulls,   L = 0.9 max(0, ln(n / (K pulls))).
// With a range, v = dispersion * (x - low) (high - x) at a point x between the mean and mean + d.
// Coins have dispersion 1, and d is then close to KL-UCB's bonus; ratings have less, and d shrinks
// to match. Without a range, v is a variance. An arm's estimate is shrunk toward that of all arms,
// and toward the worst case in proportion to L, since a few quiet rewards may be luck.
// docs/which-policy.md says how the constants were chosen. No regret bound is claimed.
#pragma once
#include <pullarm/policies/bernoulli_kl.hpp>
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

  /// Dispersion is squares / room, where room is the sum of squares at a dispersion of 1.
  template <Number Real>
  struct Pool {
    UsedRange<Real> range;
    Real worst_variance;   ///< In units of B^2 where B is known.
    Leading<Real> leader;  ///< Only where B is not known.
    Real fair_share;       ///< n / K.
    Real squares, room;    ///< What is added to an arm's own two sums.
  };

  struct Rule {
    static constexpr std::uint32_t revision = 1;

    static constexpr double boldness = 0.9;
    static constexpr double pooled_pulls = 5;  ///< The pool's weight in an arm's estimate.
    static constexpr double prior_pulls = 5;   ///< The worst case's weight in the pool.
    static constexpr double most_say = 30;     ///< So that the leading arm does not own the pool.
    static constexpr double doubt = 0.6;  ///< The worst case's weight in an arm's, per unit of L.
    static constexpr double look_ahead = 4;  ///< With no horizon, or past it, n is this times t.
    static constexpr double likeness = 0.7;  ///< The weight of the leader's variance in an arm's.
    static constexpr double caution = 4;     ///< Where rewards come in many sizes, it may pay more.

    bool bounded, scaled;
    UnitScale unit;
    double arms, horizon;  ///< A horizon of 0 means that none is known.

    template <class Arms>
    PULLARM_HOST_DEVICE auto pool(double t, const Arms& all) const {
      const auto total = [&](auto of_arm) {
        return all.sum(
            [&](const auto& arm) { return math::min(most_say / arm.pulls, 1.0) * of_arm(arm); });
      };
      const auto pulls = total([](const auto& arm) { return arm.pulls; });
      using Real = std::remove_const_t<decltype(pulls)>;
      const auto range = bounded ? UsedRange<Real>::of(all, unit) : UsedRange<Real>::whole(unit);
      const Real squares = total([&](const auto& arm) { return range.squares(arm); });
      const Real room = total([&](const auto& arm) { return own_room(arm, range); });
      const Real worst = scaled ? Real(0.25) : overall_variance(all);
      const Real weight = pooled_pulls / (pulls + prior_pulls);
      return Pool<Real>{range,
                        worst,
                        scaled ? Leading<Real>{Real(0.0), Real(0.0)} : leader_of<Real>(all),
                        Real((t <= horizon ? horizon : look_ahead * t) / arms),
                        (squares + prior_pulls * worst) * weight,
                        (room + prior_pulls * most_room()) * weight};
    }

    template <Number Real>
    PULLARM_INLINE Real arm_terms(const ArmStats<Real>& arm, const Pool<Real>& pool) const {
      const Real inverse_pulls = 1.0 / arm.pulls;
      const Real surprise = math::log(math::max(pool.fair_share * inverse_pulls, 1.0));
      const Real squares = pool.range.squares(arm);
      const Real dispersion =
          (squares + pool.squares + doubt * surprise * pool.worst_variance) /
          (own_room(arm, pool.range) + pool.room + doubt * surprise * most_room());
      const Real level = boldness * surprise * inverse_pulls;
      if (bounded) {
        const Real mean = pool.range.mean(arm, unit);
        const Real unseen = math::select(squares < 1e-9, pool.range.jackpot * level, 0.0);
        // Arms that have only paid the maximum tie at 1; the last term lets them take turns.
        return mean + bernoulli::approximate_radius(mean, dispersion * level) + unseen +
               1e-9 * inverse_pulls;
      }
      // Where rewards are rare, an arm that has had few would vary as the leader does if it were as
      // good, however still it has been so far.
      const Real like = pool.leader.variance * math::select(squares < 1e-9 * pool.worst_variance,
                                                            pool.leader.caution, 1.0);
      const Real variance = dispersion + likeness * math::max(like - dispersion, 0.0);
      const Real index =
          arm.sum * inverse_pulls * pool.range.inverse_width + math::sqrt(2.0 * variance * level);
      // Until two rewards differ there is no scale, and the arms take turns.
      return math::select(pool.worst_variance > 0.0, index, -arm.pulls);
    }

    PULLARM_HOST_DEVICE double most_room() const { return bounded ? 0.25 : 1; }

    template <Number Real>
    PULLARM_HOST_DEVICE Real own_room(const ArmStats<Real>& arm,
                                      const UsedRange<Real>& range) const {
      if (!bounded) return math::max(arm.pulls - 1.0, 0.0);
      const Real mean = range.mean(arm, unit);
      return arm.pulls * mean * (1.0 - mean);
    }

    /// Where nothing is known about the rewards: the variance of all seen, each arm's weighing the
    /// same, with the gaps between the arms included.
    template <class Arms>
    PULLARM_HOST_DEVICE auto overall_variance(const Arms& all) const {
      const auto centre = all.sum([](const auto& arm) { return arm.sum / arm.pulls; }) / arms;
      return all.sum([&](const auto& arm) {
        const auto gap = arm.sum / arm.pulls - centre;
        return arm.variance() + gap * gap;
      }) / arms;
    }

    template <Number Real, class Arms>
    PULLARM_HOST_DEVICE static Leading<Real> leader_of(const Arms& all) {
      const Real best = all.max([](const auto& arm) { return arm.sum / arm.pulls; });
      const Real height = best + all.max([](const auto& arm) { return -(arm.sum / arm.pulls); });
      const auto of_leader = [&](auto of_arm) {
        return all.max([&](const auto& arm) {
          return math::select(arm.sum / arm.pulls >= best, of_arm(arm), 0.0);
        });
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
    return {rewards.bounded(),
            rewards.known(),
            {rewards.low(), rewards.known() ? rewards.span() : 1},
            static_cast<double>(problem.arms),
            static_cast<double>(problem.horizon.value_or(0))};
  }
};

}  // namespace pullarm
