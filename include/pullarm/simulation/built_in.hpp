// Simulations from policy strings. This compiles every built-in policy in each source file that
// calls it, unless the program links to pullarm::builtin.
#pragma once
#include <pullarm/policies/catalogue.hpp>
#include <pullarm/simulation/built_in_planner.hpp>
#include <pullarm/simulation/study.hpp>

#ifndef PULLARM_BUILTIN
#include <pullarm/simulation/built_in_engines.hpp>
#endif

namespace pullarm {

/// On the CPU.
PULLARM_ON_USE Plan plan_built_in(const BuiltInPolicy& policy,
                                  const std::shared_ptr<const AnyArms>& arms,
                                  const RunOptions& options) {
  constexpr auto parts = []<std::size_t... Part>(std::index_sequence<Part...>) {
    return std::array{detail::plan_in_part<Part>...};
  }
  (std::make_index_sequence<detail::built_in_parts>());
  return parts[policy.type_index() % parts.size()](policy, arms, options);
}

/// Each string is a policy, or a sweep such as "ucb1:scale=0.1..1/0.1". It is also the label.
PULLARM_ON_USE void add_built_in(Study<AnyArms>& study, const std::vector<std::string>& policies) {
  for (const std::string& text : policies) {
    for (const Cell& cell : expand_sweep(text)) {
      const auto planner = [policy = parse_policy(cell.policy)](
                               const std::shared_ptr<const AnyArms>& arms,
                               const RunOptions& options) {
        return plan_built_in(policy, arms, options);
      };
      study.add_planner(cell.policy.joined(), planner, cell.parameters);
    }
  }
}

PULLARM_ON_USE Study<AnyArms> study_of(AnyArms arms, const std::vector<std::string>& policies) {
  Study<AnyArms> study{std::move(arms)};
  add_built_in(study, policies);
  return study;
}

PULLARM_ON_USE Study<AnyArms> study_of(std::vector<Group<AnyArms>> groups,
                                       const std::vector<std::string>& policies) {
  Study<AnyArms> study{std::move(groups)};
  add_built_in(study, policies);
  return study;
}

}  // namespace pullarm
