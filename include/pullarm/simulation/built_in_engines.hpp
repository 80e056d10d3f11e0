// Compiles every built-in policy for a back end.
#pragma once
#include <pullarm/policies/built_in_list.hpp>
#include <pullarm/simulation/built_in_planner.hpp>
#include <pullarm/simulation/cpu.hpp>

namespace pullarm {
namespace detail {

#ifdef PULLARM_BUILTIN
extern template class AlternativeWorld<AnyArms, AnyArms::Variant>;
extern template Problem bind_arms(Plan&, const std::shared_ptr<const AnyArms>&, const RunOptions&);
#endif

template <BackEnd On, std::size_t First = 0, std::size_t Step = 1>
Plan plan_built_in_on(const BuiltInPolicy& policy, const std::shared_ptr<const AnyArms>& arms,
                      const RunOptions& options) {
  return visit_built_in<BuiltInTypes, First, Step>(policy, [&]<class P>(const P& inner) {
    if constexpr (ForgettablePolicy<P>) {
      if (policy.forgetting().any())
        return On::plan(Forgetful<P>{inner, policy.forgetting()}, arms, options);
    }
    return On::plan(inner, arms, options);
  });
}

template <std::size_t Part>
Plan plan_in_part(const BuiltInPolicy& policy, const std::shared_ptr<const AnyArms>& arms,
                  const RunOptions& options) {
  return plan_built_in_on<Cpu, Part, built_in_parts>(policy, arms, options);
}

}  // namespace detail

/// For a device, such as Cuda. built_in.hpp has the CPU's.
template <BackEnd On>
inline constexpr BuiltInPlanner planner_on{On::template check_arms<AnyArms>,
                                           detail::plan_built_in_on<On>};

}  // namespace pullarm
