// Every built-in policy, compiled once against every built-in arms type.
#pragma once
#include <pullarm/io/arms_spec.hpp>
#include <pullarm/policies/catalogue.hpp>
#include <pullarm/simulation/schedule/run_plans.hpp>

namespace pullarm::command {

/// The policies are spread over this many translation units, which compile side by side.
inline constexpr std::size_t planner_parts = PULLARM_PLANNER_PARTS;

template <std::size_t Part>
Plan plan_in_part(const BuiltInPolicy& policy, const std::shared_ptr<const io::AnyArms>& arms,
                  const RunOptions& options);

template <std::size_t Part = 0>
Plan plan_for(const BuiltInPolicy& policy, const std::shared_ptr<const io::AnyArms>& arms,
              const RunOptions& options) {
  if constexpr (Part + 1 < planner_parts) {
    if (policy.index() % planner_parts != Part) return plan_for<Part + 1>(policy, arms, options);
  }
  return plan_in_part<Part>(policy, arms, options);
}

}  // namespace pullarm::command
