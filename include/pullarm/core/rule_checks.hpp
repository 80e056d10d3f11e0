// Mistakes in a rule that would otherwise compile and give wrong results.
#pragma once
#include <pullarm/core/policy.hpp>
#include <pullarm/numeric/fields.hpp>

namespace pullarm::detail {

// A member counts as misspelt only if it could be called as the real one would be, and the real one
// is missing. So a rule's own data, and helpers with other parameters, may have any names.
#define PULLARM_CALLS(member, arguments) (requires(Rule rule) { rule.member arguments; })
#define PULLARM_HOOK(hook, arguments, a, b, c, d)                                         \
  static_assert(                                                                          \
      has_##hook<Rule> || !(PULLARM_CALLS(a, arguments) || PULLARM_CALLS(b, arguments) || \
                            PULLARM_CALLS(c, arguments) || PULLARM_CALLS(d, arguments)),  \
      "pullarm: the rule has a member that looks like a misspelling of " #hook);

#define PULLARM_DECLARES(Type, member) (requires { std::bool_constant<Type::member>{}; })
#define PULLARM_PROMISE(promise, a, b, c)                                                          \
  static_assert(                                                                                   \
      !has_##promise<Rule> || requires { requires IsConstantBool<decltype(&Rule::promise)>; },     \
      "pullarm: " #promise " must be a public static constexpr bool");                             \
  static_assert(has_##promise<Rule> || !(PULLARM_DECLARES(Rule, a) || PULLARM_DECLARES(Rule, b) || \
                                         PULLARM_DECLARES(Rule, c)),                               \
                "pullarm: the rule has a member that looks like a misspelling of " #promise);      \
  static_assert(has_##promise<Rule> || !PULLARM_DECLARES(P, promise),                              \
                "pullarm: " #promise " belongs in the rule that bind returns, not in the policy");

template <class Pointer>
concept IsConstantBool = std::same_as<Pointer, const bool*>;

template <class P, class Rule>
constexpr bool check_spellings() {
  using Terms = TermsOf<Rule, double>;
  using Context = ContextOf<Rule, double>;
  using std::declval;
  PULLARM_HOOK(clock_term, (1.0), clock_terms, clockterm, clockTerm, clock_trem)
  PULLARM_HOOK(exploration, (1.0), explorations, Exploration, exploraton, explortion)
  PULLARM_HOOK(ignores_clock, (), ignore_clock, ignoresClock, ignoreClock, ignores_clocks)
  PULLARM_HOOK(tally, (declval<Observation<double>>()), tallies, tallys, taly, Tallies)
  PULLARM_HOOK(round_terms, (declval<ClockOf<Rule>>(), ArmsArchetype<double, Terms>{}), round_term,
               roundterms, roundTerms, rounds_terms)
  PULLARM_HOOK(score, (declval<Terms>(), declval<Context>()), scores, Score, socre, scroe)
  PULLARM_HOOK(bonus, (declval<Terms>(), declval<Context>()), bonuses, Bonus, bonous, bouns)
  PULLARM_HOOK(weight, (declval<Terms>(), declval<Context>()), weights, Weight, wieght, weigth)
  PULLARM_HOOK(perturbed_score, (declval<Terms>(), declval<Context>(), 1.0), perturbed_scores,
               perturb_score, perturbedScore, pertubed_score)
  PULLARM_HOOK(sampled_score, (declval<Terms>(), declval<Context>(), declval<Draws<double>>()),
               sampled_scores, sample_score, sampledScore, samples_score)
  PULLARM_PROMISE(rising_score, rising_scores, risingScore, raising_score)
  PULLARM_PROMISE(costly_rising_score, costly_rising_scores, costlyRisingScore, costly_score)
  PULLARM_PROMISE(ignores_variance, ignore_variance, ignoresVariance, ignores_variances)
  PULLARM_PROMISE(starts_from_prior, start_from_prior, startsFromPrior, starts_from_priors)
  PULLARM_PROMISE(depends_on_order, depend_on_order, dependsOnOrder, order_dependent)
  return true;
}

#undef PULLARM_CALLS
#undef PULLARM_HOOK
#undef PULLARM_DECLARES
#undef PULLARM_PROMISE

/// The engine stores these as lists of numbers, and a saved agent writes them down as such.
template <class Rule, Number Real>
constexpr bool check_fields() {
  static_assert(MadeOf<TallyOf<Rule, Real>, Real>,
                "pullarm: tally must return a Real or a plain struct of Reals, with no float, int "
                "or other constructor");
  static_assert(MadeOf<TermsOf<Rule, Real>, Real>,
                "pullarm: arm_terms must return a Real or a plain struct of Reals, with no float, "
                "int or other constructor");
  static_assert(MadeOf<PoolOf<Rule, double>, double>,
                "pullarm: pool must return a Real or a plain struct of Reals, with no float, int "
                "or other constructor");
  return true;
}

template <class Rule>
constexpr bool check_declarations() {
  static_assert(IndexRule<Rule> || !RisingScore<Rule>,
                "pullarm: rising_score cannot hold of a rule with draws, weights or round_terms");
  static_assert(IndexRule<Rule> || !MonotoneScore<Rule>,
                "pullarm: Monotone cannot hold of a rule with draws, weights or round_terms");
  static_assert(
      !has_ignores_clock<Rule> ||
          requires(const Rule rule) {
            { rule.ignores_clock() } -> std::same_as<bool>;
          },
      "pullarm: ignores_clock must be a public const function that returns bool");
  static_assert(
      !has_exploration<Rule> ||
          requires(const Rule rule) {
            { rule.exploration(1.0) } -> std::convertible_to<double>;
          },
      "pullarm: exploration must be public and const, and take the round as a double");
  return true;
}

}  // namespace pullarm::detail
