// Simulations of the contextual policies from policy strings.
#pragma once
#include <pullarm/policies/contextual/contextual_list.hpp>
#include <pullarm/simulation/built_in_engines.hpp>
#include <pullarm/simulation/contextual_plan.hpp>

namespace pullarm {

PULLARM_ON_USE Plan plan_contextual(const BuiltInPolicy& policy,
                                    const std::shared_ptr<const AnyArms>& arms,
                                    const RunOptions& options) {
  return detail::visit_built_in<detail::ContextualTypes>(
      policy, [&](const auto& own) { return Cpu::plan(own, arms, options); });
}

}  // namespace pullarm
