// The policy concepts. docs/extending.md lists every required and optional member.
#pragma once
#include <pullarm/core/problem.hpp>
#include <pullarm/core/rule_members.hpp>
#include <pullarm/random/engine.hpp>
#include <pullarm/random/gamma.hpp>
#include <span>

namespace pullarm {

/// A formula over per-arm statistics, which the engines keep. Every built-in policy is one.
template <class Rule, class Real>
concept RuleOver = detail::has_arm_terms<Rule> && detail::TalliesOver<Rule, Real> &&
    detail::PoolsOver<Rule, Real> && detail::HasTermsOver<Rule, Real> && detail::KeepsTime<Rule> &&
    detail::SharesOver<Rule, Real> && detail::ScoresOver<Rule, Real> && detail::HasScore<Rule>;

/// All the arms, in a random order of one run's own.
using ArmOrder = std::span<const std::uint32_t>;

template <class Rule, class... Order>
concept Selects = requires(Rule rule, std::uint64_t t, Engine& engine, Order... order) {
  { rule.select(t, engine, order...) } -> std::convertible_to<std::size_t>;
};

/// An algorithm that keeps its own state. It is copied for each run.
template <class Rule>
concept StatefulRule = std::copy_constructible<Rule> &&
    (Selects<Rule> || Selects<Rule, ArmOrder>)&&requires(Rule rule, std::size_t arm,
                                                         double reward) {
  rule.update(arm, reward);
};

template <class P>
concept Bindable = requires(const P policy, const Problem& problem) {
  policy.bind(problem);
};

template <Bindable P>
using RuleOf = decltype(std::declval<const P&>().bind(std::declval<const Problem&>()));

template <class P>
concept FormulaPolicy = Bindable<P> && RuleOver < RuleOf<P>,
double > ;

/// Holds parameters; `bind` checks them against a problem and returns the rule that engines run.
template <class P>
concept Policy = Bindable<P> &&(RuleOver<RuleOf<P>, double> || StatefulRule<RuleOf<P>>);

/// A policy that gives its name, and lists its parameters through `keys`.
template <class P>
concept NamedPolicy = Bindable<P> && requires(P policy) {
  { policy.name() } -> std::convertible_to<std::string>;
};

namespace detail {

struct AnyKey {
  void operator()(const char* /*name*/, const auto& /*value*/) const {}
};

template <class P>
concept ListsKeys = requires(P policy, AnyKey key) {
  policy.keys(key);
};

template <StatefulRule Rule>
std::size_t selection_of(Rule& rule, std::uint64_t t, Engine& engine,
                         [[maybe_unused]] ArmOrder order) {
  if constexpr (Selects<Rule, ArmOrder>) {
    return static_cast<std::size_t>(rule.select(t, engine, order));
  } else {
    return static_cast<std::size_t>(rule.select(t, engine));
  }
}

[[noreturn]] inline void refuse_nan_score() {
  throw std::domain_error(
      "the policy gave an arm a score of NaN, or the arms weights whose sum is 0 or infinite");
}

}  // namespace detail

}  // namespace pullarm
