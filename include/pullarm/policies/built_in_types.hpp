// Between a list of policies' types and BuiltInPolicy, which erases them.
#pragma once
#include <pullarm/core/contextual_policy.hpp>
#include <pullarm/core/erased.hpp>
#include <pullarm/policies/built_in_policy.hpp>
#include <pullarm/policies/forgetful.hpp>
#include <tuple>

namespace pullarm::detail {

template <class Types, class P, std::size_t Index = 0>
constexpr std::size_t built_in_index() {
  if constexpr (std::same_as<P, std::tuple_element_t<Index, Types>>) {
    return Index;
  } else {
    return built_in_index<Types, P, Index + 1>();
  }
}

template <class Types, class P>
BuiltInPolicy built_in(const P& policy) {
  static constexpr BuiltInType type{
      built_in_index<Types, P>(),
      ForgettablePolicy<P>,
      Identifies<RuleOf<P>>,
      ContextualPolicy<P>,
      [] { return P::name(); },
      [](const void* held) { return keys_of(held ? *static_cast<const P*>(held) : P{}); },
      [](void* held, const std::string& owner, const Key& key) {
        return set_key(*static_cast<P*>(held), owner, key);
      },
      [](const void* held) { return erased(*static_cast<const P*>(held)); }};
  return {type, &policy};
}

/// visit(policy), with its own type. That must be at First, or a multiple of Step further on.
template <class Types, std::size_t First = 0, std::size_t Step = 1, class Visit>
PULLARM_COLD auto visit_built_in(const BuiltInPolicy& policy, const Visit& visit) {
  if (policy.is_contextual() != ContextualPolicy<std::tuple_element_t<First, Types>>)
    refuse("the policy", policy.is_contextual() ? "one without contexts" : "a contextual one",
           policy.description());
  if constexpr (First + Step < std::tuple_size_v<Types>) {
    if (policy.type_index() != First)
      return visit_built_in<Types, First + Step, Step>(policy, visit);
  }
  return visit(*static_cast<const std::tuple_element_t<First, Types>*>(policy.inner()));
}

}  // namespace pullarm::detail
