// How a back end plans any built-in policy for any built-in arms.
#pragma once
#include <pullarm/arms/any_arms.hpp>
#include <pullarm/policies/built_in_policy.hpp>
#include <pullarm/simulation/schedule/plan.hpp>

namespace pullarm {

struct BuiltInPlanner {
  /// Throws, naming the arms, if the back end cannot play them.
  void (*check_arms)(const AnyArms&);
  Plan (*plan)(const BuiltInPolicy&, const std::shared_ptr<const AnyArms>&, const RunOptions&);
};

namespace detail {

/// The CPU's engines come in this many parts, which pullarm::builtin compiles side by side.
inline constexpr std::size_t built_in_parts = 4;

template <std::size_t Part>
Plan plan_in_part(const BuiltInPolicy& policy, const std::shared_ptr<const AnyArms>& arms,
                  const RunOptions& options);

}  // namespace detail
}  // namespace pullarm
