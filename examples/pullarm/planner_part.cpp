// Compiled once for each PULLARM_PLANNER_PART.
#include <pullarm/simulation/cpu.hpp>

#include "planner.hpp"

namespace pullarm::command {
namespace {

template <std::size_t Index>
Plan plan_from(const BuiltInPolicy& policy, const std::shared_ptr<const io::AnyArms>& arms,
               const RunOptions& options) {
  if constexpr (Index + planner_parts < std::variant_size_v<BuiltInPolicy>) {
    if (policy.index() != Index) return plan_from<Index + planner_parts>(policy, arms, options);
  }
  return Cpu::plan(std::get<Index>(policy), arms, options);
}

}  // namespace

template <>
Plan plan_in_part<PULLARM_PLANNER_PART>(const BuiltInPolicy& policy,
                                        const std::shared_ptr<const io::AnyArms>& arms,
                                        const RunOptions& options) {
  return plan_from<PULLARM_PLANNER_PART>(policy, arms, options);
}

}  // namespace pullarm::command
