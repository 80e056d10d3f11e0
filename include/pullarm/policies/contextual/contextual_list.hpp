// Every built-in contextual policy, by type and by name. They are apart from the others because
// their engine needs Eigen.
#pragma once
#include <pullarm/policies/built_in_types.hpp>
#include <pullarm/policies/catalogue.hpp>
#include <pullarm/policies/contextual/contextual_auto.hpp>
#include <pullarm/policies/contextual/logistic_thompson.hpp>
#include <pullarm/policies/contextual/logistic_ucb.hpp>
#include <pullarm/policies/contextual/squarecb.hpp>
#include <pullarm/policies/discounted.hpp>

namespace pullarm {
namespace detail {

/// Has the text of P, or with a discount that of Discounted<P>.
template <ContextualFormulaPolicy P>
struct MaybeDiscounted {
  P inner{};
  std::optional<double> discount{};

  static std::string name() { return P::name(); }
  void keys(auto&& key) {
    inner.keys(key);
    key("discount", discount);
  }
  auto bind(const Problem& problem) const {
    return Discounted<P>{inner, discount.value_or(1)}.bind(problem);
  }
};

template <class... P>
using EachMaybeDiscounted = std::tuple<MaybeDiscounted<P>...>;
using ContextualTypes = EachMaybeDiscounted<ContextualAuto, LinUcb, LinearThompson, LogisticUcb,
                                            LogisticThompson, SquareCb>;

template <class P>
CatalogueEntry contextual_entry(const char* summary) {
  return {P::name(), built_in<ContextualTypes>(MaybeDiscounted<P>{}), summary};
}

}  // namespace detail

PULLARM_ON_USE const std::vector<CatalogueEntry>& contextual_catalogue() {
  using detail::contextual_entry;
  static const std::vector<CatalogueEntry> entries{
      contextual_entry<ContextualAuto>("the default with contexts; needs no tuning or scaling"),
      contextual_entry<LinUcb>("with contexts: a ridge regression's mean + alpha width"),
      contextual_entry<LinearThompson>("with contexts: a draw from a ridge regression"),
      contextual_entry<LogisticUcb>("with contexts: linucb in log odds, for clicks"),
      contextual_entry<LogisticThompson>("with contexts: linear-thompson in log odds, for clicks"),
      contextual_entry<SquareCb>("with contexts: chances that fall with the predicted gap")};
  return entries;
}

PULLARM_ON_USE BuiltInPolicy parse_contextual_policy(const PolicyText& parts) {
  return detail::policy_among({&contextual_catalogue()}, parts);
}

/// With contexts or without; BuiltInPolicy::is_contextual() says which.
PULLARM_ON_USE BuiltInPolicy parse_any_policy(std::string_view text) {
  return detail::policy_among({&catalogue(), &contextual_catalogue()},
                              PolicyText::split_from(text));
}

}  // namespace pullarm
