// A contextual agent from a policy string. This compiles all six contextual policies.
#pragma once
#include <pullarm/online/contextual_agent.hpp>
#include <pullarm/policies/contextual/contextual_list.hpp>

namespace pullarm {

PULLARM_ON_USE AnyContextualPolicy any_contextual_policy(const BuiltInPolicy& policy) {
  return detail::visit_built_in<detail::ContextualTypes>(
      policy, [](const auto& own) { return AnyContextualPolicy(own); });
}

PULLARM_ON_USE ContextualAgent make_contextual_agent(std::string_view policy,
                                                     const AgentOptions& options) {
  return {any_contextual_policy(parse_contextual_policy(PolicyText::split_from(policy))), options};
}

}  // namespace pullarm
