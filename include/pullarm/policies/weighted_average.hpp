// Replaces any policy's   mean + bonus   with their weighted power mean
//   (alpha * max(mean - origin, 0)^m + (1 - alpha) * bonus^m)^(1/m).
// Qu, "Enhancing UCB-tuned and Asymptotically Optimal UCB Algorithms through Weighted Average
// Techniques in Multi-Armed Bandit Scenarios", equations 9 and 10, with origin 0. Equation 8 puts
// alpha on the second argument; we follow 9 and 10, where it weights the mean.
#pragma once
#include <algorithm>
#include <pullarm/core/policy.hpp>
#include <pullarm/policies/trusted.hpp>

namespace pullarm {

/// Its terms are MeanAndBonus, or they have a `mean` and its rule has a `bonus`.
template <class P>
concept MeanPlusBonusPolicy =
    FormulaPolicy<P> && detail::IndexRule<RuleOf<P>> && !detail::has_score<RuleOf<P>> &&
    (detail::has_bonus<RuleOf<P>> ||
     std::same_as<detail::TermsOf<RuleOf<P>, double>, MeanAndBonus<double>>);

template <MeanPlusBonusPolicy Inner>
struct WeightedAverage {
  Inner inner{};
  double alpha = 0.5;              ///< The mean's weight, in [0, 1].
  double m = 1;                    ///< The exponent.
  std::optional<double> origin{};  ///< The range's low end unless given.

  static std::string name() requires NamedPolicy<Inner> { return "wa-" + Inner::name(); }
  void keys(auto&& key) requires detail::ListsKeys<Inner> {
    key("alpha", alpha);
    key("m", m);
    key("origin", origin);
    inner.keys(key);
  }

  using InnerRule = RuleOf<Inner>;

  // The outer power is increasing, so it drops out of the comparison. So does a common unit, which
  // keeps the powers in range whatever the size of the rewards.
  struct Powers : InnerRule {
    double alpha, m, origin, least_mean, unit;

    template <class Stats, class... Pool>
    PULLARM_INLINE auto arm_terms(const Stats& arm, const Pool&... pool) const
        -> decltype(std::declval<const InnerRule&>().arm_terms(arm, pool...)) {
      auto terms = InnerRule::arm_terms(arm, pool...);
      terms.mean = alpha * math::pow(math::max(terms.mean - origin, least_mean) * unit, m);
      if constexpr (!detail::has_bonus<InnerRule>) terms.bonus = weighted(terms.bonus);
      return terms;
    }

    template <Number Real>
    PULLARM_INLINE Real weighted(const Real& inner_bonus) const {
      return (1 - alpha) * math::pow(inner_bonus * unit, m);
    }
  };

  // The mean and the bonus must each be monotone, as they are in our closed formulas.
  template <class Own>
  using IfMonotone =
      std::conditional_t<detail::is_trusted<Inner> && detail::MonotoneScore<InnerRule> &&
                             !detail::CostlyRisingScore<InnerRule>,
                         Own, void>;

  // The power of (arm's part * clock's part) splits, so a score is still a multiply and an add.
  struct SplitRule : Powers {
    using Monotone = IfMonotone<SplitRule>;

    PULLARM_HOST_DEVICE double clock_term(double t) const {
      return math::pow(detail::clock_of<InnerRule>(*this, t), this->m);
    }
    PULLARM_HOST_DEVICE bool ignores_clock() const {
      return detail::ignores_clock<InnerRule>(*this);
    }
  };

  struct JointRule : Powers {
    static constexpr bool costly_rising_score = detail::RisingScore<InnerRule>;
    using Monotone = IfMonotone<JointRule>;

    template <class Terms>
    PULLARM_HOST_DEVICE auto bonus(const Terms& arm, const detail::ClockOf<InnerRule>& clock) const
        -> decltype(std::declval<const InnerRule&>().bonus(arm, clock)) {
      return this->weighted(InnerRule::bonus(arm, clock));
    }
  };

  using Rule = std::conditional_t<detail::has_bonus<InnerRule>, JointRule, SplitRule>;

  Rule bind(const Problem& problem) const {
    require_within("weighted average: alpha", alpha, 0, 1);
    // Outside these limits the powers round to 1 or to 0 for every arm.
    require_within("weighted average: m", m, 1e-4, 50);
    const Rewards& rewards = problem.rewards;
    if (!origin && !rewards.bounded()) {
      if (m != 1)
        refuse("weighted average: origin", "given for unbounded rewards unless m = 1", "none");
      return {{inner.bind(problem), alpha, m, 0, -infinity, 1}};
    }
    const double from = require_finite("weighted average: origin", origin.value_or(rewards.low()));
    const double span = rewards.known() ? problem.span() : 1;
    const double size = rewards.bounded() ? std::max(span, rewards.high() - from) : span;
    // A power of two, so that changing the unit rounds nothing.
    return {{inner.bind(problem), alpha, m, from, 0, std::ldexp(1.0, -std::ilogb(size))}};
  }
};

template <class Inner, class... Parameters>
WeightedAverage(Inner, Parameters...) -> WeightedAverage<Inner>;

template <class Inner>
inline constexpr bool detail::is_trusted<WeightedAverage<Inner>> = detail::is_trusted<Inner>;

}  // namespace pullarm
