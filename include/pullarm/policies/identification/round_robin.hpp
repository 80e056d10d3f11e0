// Round robin takes the arms in turn: the exactly even split of an A/B test. Bubeck, Munos and
// Stoltz (2009), "Pure Exploration in Multi-armed Bandits Problems", call it uniform allocation.
#pragma once
#include <pullarm/core/policy.hpp>

namespace pullarm {

struct RoundRobin {
  static std::string name() { return "round-robin"; }
  void keys(auto&& /*key*/) {}

  struct Rule {
    static constexpr bool ignores_variance = true;
    static constexpr bool identifies = true;

    template <Number Real>
    PULLARM_HOST_DEVICE Real arm_terms(const ArmStats<Real>& arm) const {
      return -arm.pulls;
    }
  };

  static Rule bind(const Problem& /*problem*/) { return {}; }
};

}  // namespace pullarm
