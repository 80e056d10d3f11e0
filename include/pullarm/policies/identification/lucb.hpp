// LUCB pulls the arm with the best mean and the other with the highest upper bound, in turn. The
// bound is the largest q with   pulls * kl(mean, q) <= ln(K t / (1 - confidence)),
// where kl is that of coins for rewards in a range and of normal noise otherwise.
// Kalyanakrishnan, Tewari, Auer and Stone (2012), "PAC Subset Selection in Stochastic Multi-armed
// Bandits"; Kaufmann and Kalyanakrishnan (2013), "Information Complexity in Bandit Subset
// Selection", have the bound. Its stopping is the rule Confidence.
#pragma once
#include <pullarm/policies/bernoulli_kl.hpp>
#include <pullarm/policies/identification/contest.hpp>

namespace pullarm {

struct Lucb {
  std::optional<double> confidence{};  ///< By default the stopping rule's, or else 0.95.

  static std::string name() { return "lucb"; }
  void keys(auto&& key) { key("confidence", confidence); }

  struct Clock {
    double leaders_turn, level;
  };

  /// The mean is in spans.
  template <Number Real>
  struct Terms {
    Real mean, entropy, pulls;
  };

  template <Number Real>
  struct Round {
    Real best, sharers;
    Clock clock;
  };

  struct Rule {
    static constexpr bool ignores_variance = true;
    static constexpr bool identifies = true;
    double low, span;
    double risk;  ///< For each arm.
    bool bounded;

    template <Number Real>
    PULLARM_HOST_DEVICE Terms<Real> arm_terms(const ArmStats<Real>& arm) const {
      if (!bounded) return {arm.sum / arm.pulls / span, Real(0.0), arm.pulls};
      const Real p = math::clamp(arm.mean_above(low) / span, 0, 1 - 1e-15);
      return {p, bernoulli::entropy(p), arm.pulls};
    }
    PULLARM_HOST_DEVICE Clock clock_term(double t) const {
      return {contest::leaders_turn(t), math::log(t / risk)};
    }
    template <class Arms>
    PULLARM_HOST_DEVICE auto round_terms(const Clock& clock, const Arms& all) const {
      auto best = all.max([](const auto& arm) { return arm.mean; });
      using Real = decltype(best);
      const auto leads = [&](const auto& arm) { return math::indicator<Real>(arm.mean == best); };
      return Round<Real>{best, all.sum(leads), clock};
    }

    template <Number Real>
    PULLARM_HOST_DEVICE Real score(const Terms<Real>& arm, const Round<Real>& round) const {
      const Mask<Real> leads = arm.mean == round.best;
      if (round.clock.leaders_turn > 0) return math::select(leads, -arm.pulls, -1e300);
      const Real level = round.clock.level / arm.pulls;
      // Arms that have only paid the maximum tie at 1; the last term lets them take turns.
      const Real bound =
          bounded ? bernoulli::upper_bound(arm.mean, arm.entropy, level) + 5e-13 / arm.pulls
                  : arm.mean + math::sqrt(0.5 * level);
      return math::select(leads && (round.sharers == 1.0), -1e300, bound);
    }
  };

  Rule bind(const Problem& problem) const {
    const double sure = confidence.value_or(problem.goal.confidence.value_or(0.95));
    return {problem.rewards.low(), problem.span(),
            (1 - require_confidence("lucb: confidence", sure)) / static_cast<double>(problem.arms),
            problem.rewards.bounded()};
  }
};

}  // namespace pullarm
