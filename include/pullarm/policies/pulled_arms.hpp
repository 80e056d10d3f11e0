// For the pool of a rule that starts from a prior: the arms that have a mean to speak of.
#pragma once
#include <pullarm/numeric/fields.hpp>

namespace pullarm::detail {

template <Number Real, class Arms>
struct PulledArms {
  const Arms& all;

  template <class F>
  PULLARM_INLINE auto sum(F of_arm) const {
    return all.sum([&](const auto& arm) { return or_else(0, arm, of_arm); });
  }
  template <class F>
  PULLARM_INLINE Real max(F of_arm) const {
    return all.max([&](const auto& arm) { return or_else(-infinity, arm, of_arm); });
  }

 private:
  template <class Stats, class F>
  static PULLARM_INLINE auto or_else(double neutral, const Stats& arm, F of_arm) {
    const auto none = filled<decltype(of_arm(arm)), Real>(neutral);
    const Mask<Real> pulled = arm.pulls > 0.0;
    return math::any<Real>(pulled) ? select_record<Real>(pulled, of_arm(arm), none) : none;
  }
};

}  // namespace pullarm::detail
