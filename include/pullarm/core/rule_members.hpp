// Calls a rule's optional members, with the default for each that it lacks.
#pragma once
#include <concepts>
#include <pullarm/core/arm_stats.hpp>
#include <pullarm/random/normal.hpp>
#include <type_traits>

namespace pullarm::detail {

// Members are found by name, not by trying a call: one with the wrong signature is then a compile
// error instead of being silently ignored. A name in both bases is ambiguous in the derived class.
#define PULLARM_DETECT_MEMBER(member)                    \
  struct Has_##member {                                  \
    int member; /* NOLINT(bugprone-macro-parentheses) */ \
  };                                                     \
  template <class Rule>                                  \
  struct Probe_##member : Rule, Has_##member {};         \
  template <class Rule>                                  \
  inline constexpr bool has_##member = !requires {       \
    &Probe_##member<Rule>::member;                       \
  };

PULLARM_DETECT_MEMBER(arm_terms)
PULLARM_DETECT_MEMBER(bonus)
PULLARM_DETECT_MEMBER(clock_term)
PULLARM_DETECT_MEMBER(exploration)
PULLARM_DETECT_MEMBER(forgetting)
PULLARM_DETECT_MEMBER(ignores_clock)
PULLARM_DETECT_MEMBER(may_stop)
PULLARM_DETECT_MEMBER(perturbed_score)
PULLARM_DETECT_MEMBER(pool)
PULLARM_DETECT_MEMBER(pulls_planned)
PULLARM_DETECT_MEMBER(recommend)
PULLARM_DETECT_MEMBER(revision)
PULLARM_DETECT_MEMBER(round_terms)
PULLARM_DETECT_MEMBER(sampled_score)
PULLARM_DETECT_MEMBER(score)
PULLARM_DETECT_MEMBER(tally)
PULLARM_DETECT_MEMBER(weight)
PULLARM_DETECT_MEMBER(costly_rising_score)
PULLARM_DETECT_MEMBER(depends_on_order)
PULLARM_DETECT_MEMBER(ignores_variance)
PULLARM_DETECT_MEMBER(rising_score)
PULLARM_DETECT_MEMBER(starts_from_prior)
#undef PULLARM_DETECT_MEMBER

template <class Rule>
concept IgnoresVariance = Rule::ignores_variance;
template <class Rule>
concept StartsFromPrior = Rule::starts_from_prior;
template <class Rule>
concept CostlyRisingScore = Rule::costly_rising_score;
template <class Rule>
concept RisingScore = Rule::rising_score || CostlyRisingScore<Rule>;
/// Each arm has the same chance in every round.
template <class Rule>
concept IgnoresRewards = Rule::ignores_rewards;
/// What its round_terms gives can be compared, and seldom changes.
template <class Rule>
concept SteadyWeights = has_weight<Rule> && Rule::steady_weights;
template <class Rule>
concept DependsOnOrder = Rule::depends_on_order;
/// It samples to find the best arm, not to earn.
template <class Rule>
concept Identifies = Rule::identifies;

/// The length of a schedule at whose end only the most pulled arms are left, or 0 if it has none.
template <class Rule>
std::uint64_t pulls_planned_by(const Rule& rule) {
  if constexpr (has_pulls_planned<Rule>) {
    return rule.pulls_planned();
  } else {
    return 0;
  }
}

/// A rule raises its `revision` when its choices change, so that stored runs are told apart.
template <class Rule>
constexpr std::uint32_t revision_of() {
  if constexpr (has_revision<Rule>) {
    return Rule::revision;
  } else {
    return 0;
  }
}

template <class Rule>
concept DrawsScores = has_perturbed_score<Rule> || has_sampled_score<Rule>;

/// The score is a function of the arm's own terms and the clock alone.
template <class Rule>
concept IndexRule = !DrawsScores<Rule> && !has_weight<Rule> && !has_round_terms<Rule>;

/// The score never falls as an arm's mean or variance rises, nor as its pulls fall. A rule promises
/// that by naming itself, so that one which inherits from it, and changes the formula, does not.
template <class Rule>
concept MonotoneScore = std::same_as<typename Rule::Monotone, Rule>;

template <class Owner, class Result, class... Arguments>
Owner owner_of(Result (Owner::*)(Arguments...) const);

/// A rule that inherits a law may have replaced the draw that it describes.
template <auto Law, auto Terms, auto Score>
concept Describes = std::same_as<decltype(owner_of(Law)), decltype(owner_of(Terms))> &&
    std::same_as<decltype(owner_of(Law)), decltype(owner_of(Score))>;

template <class Rule>
concept DrawsBetas = !has_pool<Rule> && requires {
  requires Describes < &Rule::template beta_shapes<double>,
  &Rule::template arm_terms<double>, &Rule::template sampled_score < double >> ;
};
template <class Rule>
concept DrawsNormals = !has_pool<Rule> && requires {
  requires Describes < &Rule::template mean_and_sd<double>,
  &Rule::template arm_terms<double>, &Rule::template perturbed_score < double >> ;
};

/// Its draws rank the arms as independent draws from a Beta or a normal law would.
template <class Rule>
concept HasLaw = DrawsBetas<Rule> || DrawsNormals<Rule>;

/// A number adds up to a Real, and a struct of Reals field by field.
template <class Part, Number Real>
using TotalOf = std::conditional_t<std::is_convertible_v<Part, Real>, Real, Part>;

/// Only its type matters: what `pool` and `round_terms` return when given the arms.
template <Number Lanes, class Element>
struct ArmsArchetype {
  using Real = Lanes;

  template <class F>
  PULLARM_HOST_DEVICE TotalOf<std::invoke_result_t<F, Element>, Real> sum(F of_arm) const {
    return of_arm(Element{});
  }
  template <class F>
  PULLARM_HOST_DEVICE Real max(F of_arm) const {
    return of_arm(Element{});
  }
};

template <class Rule, Number Real>
PULLARM_INLINE auto tally_of(const Rule& rule, const Observation<Real>& seen) {
  if constexpr (has_tally<Rule>) {
    return rule.tally(seen);
  } else {
    return Nothing{};
  }
}

template <class Rule, Number Real>
using TallyOf = decltype(tally_of(std::declval<const Rule&>(), std::declval<Observation<Real>>()));
template <class Rule, Number Real>
using StatsOf = ArmStats<Real, TallyOf<Rule, Real>>;

template <class Rule, class AllStats>
PULLARM_INLINE auto pool_of(const Rule& rule, double t, const AllStats& arms) {
  if constexpr (has_pool<Rule>) {
    return rule.pool(t, arms);
  } else {
    return Nothing{};
  }
}

template <class Rule, Number Real>
using PoolOf =
    decltype(pool_of(std::declval<const Rule&>(), 1.0, ArmsArchetype<Real, StatsOf<Rule, Real>>{}));

template <class Rule, class Stats, class Pool>
PULLARM_INLINE auto terms_of(const Rule& rule, const Stats& arm, const Pool& pool) {
  if constexpr (has_pool<Rule>) {
    return rule.arm_terms(arm, pool);
  } else {
    return rule.arm_terms(arm);
  }
}

template <class Rule, Number Real>
using TermsOf = decltype(terms_of(std::declval<const Rule&>(), std::declval<StatsOf<Rule, Real>>(),
                                  std::declval<PoolOf<Rule, Real>>()));

template <class Rule>
PULLARM_INLINE auto clock_of(const Rule& rule, double t) {
  if constexpr (has_clock_term<Rule>) {
    return rule.clock_term(t);
  } else {
    return 1.0;
  }
}

template <class Rule>
using ClockOf = decltype(clock_of(std::declval<const Rule&>(), 1.0));

template <class Rule>
PULLARM_INLINE bool ignores_clock(const Rule& rule) {
  if constexpr (has_ignores_clock<Rule>) {
    return rule.ignores_clock();
  } else {
    return !has_clock_term<Rule>;
  }
}

/// What every arm's score shares in one round.
template <class Rule, class AllTerms>
PULLARM_INLINE auto context_of(const Rule& rule, const ClockOf<Rule>& clock, const AllTerms& arms) {
  if constexpr (has_round_terms<Rule>) {
    return rule.round_terms(clock, arms);
  } else {
    return clock;
  }
}

template <class Rule, class Terms, class Context>
PULLARM_INLINE auto score_of(const Rule& rule, const Terms& terms, const Context& context) {
  if constexpr (has_score<Rule>) {
    return rule.score(terms, context);
  } else if constexpr (has_bonus<Rule>) {
    return terms.mean + rule.bonus(terms, context);
  } else if constexpr (Number<Terms>) {
    return terms;
  } else {
    return math::fma(terms.bonus, context, terms.mean);
  }
}

/// The rule has a score of its own, or terms for which score_of has one.
template <class Rule>
concept HasScore = has_score<Rule> || has_bonus<Rule> || has_weight<Rule> || DrawsScores<Rule> ||
    std::same_as<TermsOf<Rule, double>, MeanAndBonus<double>> ||
    (Number<TermsOf<Rule, double>> && !has_clock_term<Rule>);

template <class Rule>
concept KeepsTime = !has_clock_term<Rule> || requires(const Rule rule) {
  rule.clock_term(1.0);
};

// Whether each member that the rule has accepts Real. One written for double alone does not.
template <class Rule, class Real>
concept TalliesOver = !has_tally<Rule> || requires(const Rule rule, Observation<Real> seen) {
  rule.tally(seen);
};

template <class Rule, class Real>
concept PoolsOver =
    !has_pool<Rule> || requires(const Rule rule, ArmsArchetype<Real, StatsOf<Rule, Real>> arms) {
  rule.pool(1.0, arms);
};

template <class Rule, class Real>
concept HasTermsOver = requires(const Rule rule, StatsOf<Rule, Real> arm, PoolOf<Rule, Real> pool) {
  requires has_pool<Rule> || requires { rule.arm_terms(arm); };
  requires !has_pool<Rule> || requires { rule.arm_terms(arm, pool); };
};

template <class Rule, class Real>
concept SharesOver =
    !has_round_terms<Rule> ||
    requires(const Rule rule, ClockOf<Rule> clock, ArmsArchetype<Real, TermsOf<Rule, Real>> arms) {
  rule.round_terms(clock, arms);
};

template <class Rule, Number Real>
using ContextOf = decltype(context_of(std::declval<const Rule&>(), std::declval<ClockOf<Rule>>(),
                                      ArmsArchetype<Real, TermsOf<Rule, Real>>{}));

// clang-format off
template <class Rule, class Real>
concept ScoresOver = requires(const Rule rule, TermsOf<Rule, Real> terms,
                              ContextOf<Rule, Real> context, Real normal, Draws<Real> random) {
  requires !has_score<Rule> || requires { rule.score(terms, context); };
  requires !has_bonus<Rule> || has_score<Rule> || requires { rule.bonus(terms, context); };
  requires !has_weight<Rule> || requires { rule.weight(terms, context); };
  requires !has_perturbed_score<Rule> || requires { rule.perturbed_score(terms, context, normal); };
  requires !has_sampled_score<Rule> || requires { rule.sampled_score(terms, context, random); };
};
// clang-format on

}  // namespace pullarm::detail
