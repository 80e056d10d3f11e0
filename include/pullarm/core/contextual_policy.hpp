// The concepts of a policy that chooses by context. docs/extending.md lists the members.
#pragma once
#include <pullarm/core/policy.hpp>

namespace pullarm {

/// The visitor's features, and then each arm's own if arms have any.
using ContextSpan = std::span<const double>;

/// What a rule's model expects of one arm for this visitor.
template <Number Real>
struct Prediction {
  Real mean;
  Real width;   ///< The uncertainty of that mean.
  Real pulls;   ///< The rewards that the arm's model has learnt from.
  double all;   ///< The same for all the models together.
  double arms;  ///< How many there are to choose from.
};

/// A ridge regression of the reward on the context. Its width is for noise of sd 1.
struct LinearModel {
  double ridge = 1;
  double discount = 1;
};

/// A logistic regression, for rewards in a range. Its means and widths are in log odds.
struct LogisticModel {
  double ridge = 1;
  double discount = 1;
};

/// The better so far of a linear and a radial regression, which scale the features themselves.
struct AdaptiveModel {
  double discount = 1;
};

namespace detail {

template <class Rule, class Real>
concept ScoresPredictions = requires(const Rule rule, Prediction<Real> arm) {
  { rule.score(arm) } -> std::convertible_to<Real>;
};
template <class Rule, class Real>
concept PerturbsPredictions = requires(const Rule rule, Prediction<Real> arm, Real normal) {
  { rule.perturbed_score(arm, normal) } -> std::convertible_to<Real>;
};
/// Gives the chance of an arm whose mean is that far below the best. The leader has the rest.
template <class Rule, class Real>
concept WeighsGaps = requires(const Rule rule, Prediction<Real> arm, Real gap) {
  { rule.chance(arm, gap) } -> std::convertible_to<Real>;
};

template <class Model>
concept KnownModel = std::same_as<Model, LinearModel> || std::same_as<Model, LogisticModel> ||
    std::same_as<Model, AdaptiveModel>;

template <class Rule>
concept NamesModel = KnownModel<decltype(Rule::model)>;

}  // namespace detail

/// A formula over the predictions of a model, which the engines keep.
template <class Rule, class Real>
concept ContextualRuleOver = detail::NamesModel<Rule> &&
    (detail::ScoresPredictions<Rule, Real> || detail::PerturbsPredictions<Rule, Real> ||
     detail::WeighsGaps<Rule, Real>);

/// An algorithm that keeps its own state. It is copied for each run.
template <class Rule>
concept StatefulContextualRule = std::copy_constructible<Rule> &&
    requires(Rule rule, std::uint64_t t, ContextSpan context, Engine& engine, std::size_t arm) {
  { rule.select(t, context, engine) } -> std::convertible_to<std::size_t>;
  rule.update(context, arm, 1.0);
};

template <class P>
concept ContextualFormulaPolicy = Bindable<P> && ContextualRuleOver < RuleOf<P>,
double > ;

template <class P>
concept ContextualPolicy = ContextualFormulaPolicy<P> ||
    (Bindable<P>&& StatefulContextualRule<RuleOf<P>>);

}  // namespace pullarm
