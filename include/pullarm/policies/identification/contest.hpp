// What the policies that set a leader against its rivals have in common. Means are measured from
// the engine's shift.
#pragma once
#include <pullarm/core/policy.hpp>

namespace pullarm::contest {

template <Number Real>
struct Contender {
  Real mean, variance, pulls;
};

/// 1 in every other round, and 0 in the rest.
PULLARM_INLINE double leaders_turn(double t) { return t - 2 * math::floor(t / 2); }

struct Clock {
  double t;
  double least_pulls;  ///< An arm with fewer goes first.
  double leaders_turn;
};

/// The members that their rules share.
struct Rule {
  static constexpr bool identifies = true;
  double arms, tolerance;

  template <Number Real>
  PULLARM_HOST_DEVICE Contender<Real> arm_terms(const ArmStats<Real>& arm) const {
    return {arm.sum / arm.pulls, arm.variance(), arm.pulls};
  }
  /// Garivier and Kaufmann's forced exploration: every arm keeps up with sqrt(t) - K / 2 pulls.
  PULLARM_HOST_DEVICE Clock clock_term(double t) const {
    return {t, math::sqrt(t - 1) - arms / 2, leaders_turn(t)};
  }
};

/// The arm with the best mean. Where several have it, only the mean is of use.
template <Number Real>
struct Lead : Contender<Real> {
  Real sharers;
  Clock clock;
};

/// With only its mean filled in.
template <class Arms>
PULLARM_INLINE auto best_among(const Arms& arms, const Clock& clock) {
  auto best = arms.max([](const auto& arm) { return arm.mean; });
  using Real = decltype(best);
  return Lead<Real>{{best, Real(0.0), Real(0.0)}, Real(0.0), clock};
}

template <class Arms>
PULLARM_INLINE auto lead_among(const Arms& arms, const Clock& clock) {
  auto lead = best_among(arms, clock);
  using Real = decltype(lead.mean);
  const auto of_leaders = [&](auto value_of) {
    return arms.sum([&](const auto& arm) {
      return math::select(arm.mean == lead.mean, value_of(arm), Real(0.0));
    });
  };
  lead.variance = of_leaders([](const auto& arm) { return arm.variance; });
  lead.pulls = of_leaders([](const auto& arm) { return arm.pulls; });
  lead.sharers = of_leaders([](const auto& /*arm*/) { return 1.0; });
  return lead;
}

/// The leader and one rival, as normal arms that would give the same evidence.
template <Number Real>
struct Pair {
  Real gap, leaders_variance, own_variance;
  Real own_share;  ///< Of their pulls.
};

/// kl(p, q) is nearly (p - q)^2 over twice the variance two thirds of the way from p to q, where q
/// is their pooled mean. That variance is taken from a mixture of the two arms' rewards, which for
/// coins is exact and after a few equal rewards is not 0.
template <Number Real>
PULLARM_INLINE Pair<Real> pair_of(const Contender<Real>& arm, const Lead<Real>& lead,
                                  double tolerance) {
  const Real gap = lead.mean - arm.mean + tolerance;
  const Real share = arm.pulls / (arm.pulls + lead.pulls);
  const auto mixed = [&](const Real& own, const Real& other, const Real& way) {
    return own + way * (other - own + (1.0 - way) * gap * gap);
  };
  return {gap, mixed(lead.variance, arm.variance, (2.0 / 3) * share),
          mixed(arm.variance, lead.variance, (2.0 / 3) * (1.0 - share)), share};
}

/// `merit`, unless an arm is owed pulls or several share the lead, when the least pulled goes.
template <Number Real>
PULLARM_INLINE Real score_by(const Real& merit, const Contender<Real>& arm,
                             const Lead<Real>& lead) {
  const Real owed = lead.clock.least_pulls - arm.pulls;
  const Real if_tied = math::select(arm.mean == lead.mean, -arm.pulls, -1e300);
  return math::select(owed > 0.0, owed * 1e200, math::select(lead.sharers > 1.0, if_tied, merit));
}

}  // namespace pullarm::contest
