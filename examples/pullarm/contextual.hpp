#pragma once
#include <pullarm/simulation/built_in_planner.hpp>

namespace pullarm::command {

Plan plan_with_contexts(const BuiltInPolicy& policy, const std::shared_ptr<const AnyArms>& arms,
                        const RunOptions& options);

}  // namespace pullarm::command
