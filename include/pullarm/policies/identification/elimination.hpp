// Drops arms on a schedule, from their statistics alone. The arms still in go up a pull at a time,
// the best mean first, and a quota says how many may have each pull. Those left out stay behind.
#pragma once
#include <pullarm/core/policy.hpp>

namespace pullarm::elimination {

template <Number Real>
struct Standing {
  Real mean, pulls;
};

/// A Schedule has `planned` pulls in all, and quota(n): how many arms get an nth pull. Once that
/// is 1, the survivor gets every pull.
template <class Schedule>
struct Rule {
  static constexpr bool ignores_variance = true;
  static constexpr bool identifies = true;
  Schedule schedule;

  std::uint64_t pulls_planned() const { return static_cast<std::uint64_t>(schedule.planned); }

  template <Number Real>
  PULLARM_HOST_DEVICE Standing<Real> arm_terms(const ArmStats<Real>& arm) const {
    return {arm.sum / arm.pulls, arm.pulls};
  }

  /// The pulls of the arms from which the next is chosen.
  template <class Arms>
  PULLARM_HOST_DEVICE auto round_terms(double /*clock*/, const Arms& all) const {
    const auto most = all.max([](const auto& arm) { return arm.pulls; });
    const auto there = all.sum([&](const auto& arm) {
      return math::indicator<std::decay_t<decltype(most)>>(arm.pulls == most);
    });
    const auto next =
        all.max([&](const auto& arm) { return math::select(arm.pulls < most, arm.pulls, 0.0); });
    return math::select((there < schedule.quota(most)) && (next > 0.0), next, most);
  }

  template <Number Real>
  PULLARM_HOST_DEVICE Real score(const Standing<Real>& arm, const Real& pulls) const {
    return math::select(arm.pulls == pulls, arm.mean, -1e300);
  }
};

/// The horizon, which is the policy's budget.
inline double budget_for(const Problem& problem, const std::string& policy) {
  if (problem.goal.confidence) {
    throw std::invalid_argument(
        std::string(policy).append(" spends a budget, and cannot be run to a confidence"));
  }
  return problem.horizon_for(policy);
}

}  // namespace pullarm::elimination
