// KL-UCB pulls the arm with the largest q such that   pulls * kl(mean, q) <= ln(t) + c ln(ln(t)),
// with rewards mapped onto [0, 1]. Garivier and Cappe (2011), "The KL-UCB Algorithm for Bounded
// Stochastic Bandits and Beyond", prove their bound for c = 3 and advise c = 0.
#pragma once
#include <pullarm/policies/bernoulli_kl.hpp>
#include <pullarm/policies/clock.hpp>
#include <pullarm/policies/unit_scale.hpp>

namespace pullarm {

struct KlUcb {
  double c = 0;
  Clock clock = Clock::round;

  static std::string name() { return "kl-ucb"; }
  void keys(auto&& key) {
    key("c", c);
    key("clock", clock);
  }

  template <Number Real>
  struct Terms {
    Real mean, p, entropy, inverse_pulls;
  };

  struct Rule : ClockedRule {
    static constexpr bool ignores_variance = true;
    static constexpr bool costly_rising_score = true;
    using Monotone = Rule;
    UnitScale unit;
    double c;

    template <Number Real>
    PULLARM_HOST_DEVICE Terms<Real> arm_terms(const ArmStats<Real>& arm) const {
      const Real p = math::min(unit.mean(arm), 1 - 1e-15);
      return {arm.mean(), p, bernoulli::entropy(p), 1.0 / arm.pulls};
    }
    PULLARM_HOST_DEVICE double clock_term(double t) const {
      const double log_time = math::log(time(t));
      return c > 0 && log_time > 1 ? log_time + c * math::log(log_time) : log_time;
    }

    template <Number Real>
    PULLARM_HOST_DEVICE Real bonus(const Terms<Real>& arm, double level) const {
      const Real bound = bernoulli::upper_bound(arm.p, arm.entropy, level * arm.inverse_pulls);
      // Arms that have only paid the maximum tie at 1; the last term lets them take turns.
      return unit.span * (bound - arm.p + 5e-13 * arm.inverse_pulls);
    }
  };

  Rule bind(const Problem& problem) const {
    return {ClockedRule::bind(clock, problem, name()), UnitScale::of(problem, name()),
            require_non_negative("kl-ucb: c", c)};
  }
};

}  // namespace pullarm
