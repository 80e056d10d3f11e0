// An agent from a policy string, such as one in a configuration file. This compiles every built-in
// policy in each source file that calls it, unless the program links to pullarm::builtin.
#pragma once
#include <pullarm/online/any_agent.hpp>
#include <pullarm/policies/catalogue.hpp>

namespace pullarm {

namespace detail {
template <class Erased>
Erased live_built_in(const BuiltInPolicy& policy);
}

PULLARM_ON_USE AnyPolicy any_policy(const BuiltInPolicy& policy) {
  return detail::live_built_in<AnyPolicy>(policy);
}

PULLARM_ON_USE AnyAgent make_agent(std::string_view policy, const AgentOptions& options) {
  return {any_policy(parse_policy(policy)), options};
}

}  // namespace pullarm

#ifndef PULLARM_BUILTIN
#include <pullarm/online/model/built_in_models.hpp>
#endif
