// Policy, FormulaPolicy and Arms again, for the calls that users make. Where one does not hold, the
// compiler's first error is a sentence naming the missing piece, not a list of failed constraints.
#pragma once
#include <pullarm/core/arms.hpp>
#include <pullarm/core/contextual_policy.hpp>
#include <pullarm/core/rule_checks.hpp>

namespace pullarm {
namespace detail {

template <class P, class Rule>
constexpr bool explain_formula() {
  if constexpr (!TalliesOver<Rule, double>) {
    static_assert(TalliesOver<Rule, double>,
                  "pullarm: tally must be const and take an Observation<Real>");
  } else if constexpr (!PoolsOver<Rule, double>) {
    static_assert(PoolsOver<Rule, double>,
                  "pullarm: pool must be const and take (double t, const auto& arms)");
  } else if constexpr (!HasTermsOver<Rule, double>) {
    static_assert(HasTermsOver<Rule, double>,
                  "pullarm: arm_terms must be public and const, and take an ArmStats<Real>, or an "
                  "ArmStats<Real, Tally> if the rule has a tally, and then the pool if it has one");
  } else if constexpr (!KeepsTime<Rule>) {
    static_assert(KeepsTime<Rule>,
                  "pullarm: clock_term must be public and const, and take the round as a double");
  } else if constexpr (!SharesOver<Rule, double>) {
    static_assert(SharesOver<Rule, double>,
                  "pullarm: round_terms must be const and take (clock, const auto& arms)");
  } else {
    static_assert(check_spellings<P, Rule>() && check_fields<Rule, double>() &&
                  check_declarations<Rule>());
    static_assert(
        (has_score<Rule> || has_bonus<Rule>)+has_weight<Rule> + has_perturbed_score<Rule> +
                has_sampled_score<Rule> <=
            1,
        "pullarm: a rule takes only one of score, weight, perturbed_score and sampled_score");
    static_assert(ScoresOver<Rule, double>,
                  "pullarm: score, bonus or weight must be const and take (terms, clock); "
                  "perturbed_score and sampled_score take a third argument");
    static_assert(
        HasScore<Rule>,
        "pullarm: a rule needs a score, unless arm_terms returns MeanAndBonus, or returns "
        "a number and there is no clock_term");
  }
  return true;
}

template <class P, bool Live>
constexpr bool explain_policy() {
  if constexpr (!Bindable<P>) {
    static_assert(Bindable<P>, "pullarm: a policy needs `Rule bind(const Problem&) const`");
  } else if constexpr (!std::is_class_v<RuleOf<P>>) {
    static_assert(std::is_class_v<RuleOf<P>>, "pullarm: bind must return the rule, by value");
  } else if constexpr (ContextualPolicy<P>) {
    static_assert(!ContextualPolicy<P>, "pullarm: a contextual policy needs a ContextualAgent");
  } else if constexpr (NamesModel<RuleOf<P>>) {
    static_assert(!NamesModel<RuleOf<P>>,
                  "pullarm: a contextual rule needs a const score(arm), perturbed_score(arm, "
                  "normal) or chance(arm, gap), where arm is a Prediction<Real>");
  } else if constexpr (has_arm_terms<RuleOf<P>> && !StatefulRule<RuleOf<P>>) {
    if constexpr (!std::is_final_v<P>) {
      static_assert(!has_clock_term<P> || has_clock_term<RuleOf<P>>,
                    "pullarm: clock_term belongs in the rule that bind returns, not in the policy");
    }
    return explain_formula<P, RuleOf<P>>();
  } else {
    static_assert(StatefulRule<RuleOf<P>>,
                  "pullarm: a rule needs arm_terms(stats), or both select(t, engine) and "
                  "update(arm, reward)");
    static_assert(!has_arm_terms<RuleOf<P>>,
                  "pullarm: a rule has either arm_terms, or select and update, but not both");
    static_assert(!Live || has_arm_terms<RuleOf<P>>,
                  "pullarm: an agent needs a rule with arm_terms; one with select() and "
                  "update() runs only in Simulator and Study");
  }
  return true;
}

template <class A>
constexpr bool explain_arms() {
  static_assert(DescribedArms<A>, "pullarm: arms need `size() const` and `rewards() const`");
  static_assert(Arms<A> || !DescribedArms<A>,
                "pullarm: arms need `mean(arm) const`, and `pull(arm, Engine&) const` or "
                "`reward(arm, uniform) const`; docs/extending.md lists the other kinds");
  return true;
}

}  // namespace detail

template <class P>
concept ExplainedPolicy = ContextualPolicy<P> ||(detail::explain_policy<P, false>() && Policy<P>);

template <class P>
concept ExplainedFormulaPolicy = detail::explain_policy<P, true>() && FormulaPolicy<P>;

template <class A>
concept ExplainedArms = detail::explain_arms<A>() && Arms<A>;

}  // namespace pullarm
