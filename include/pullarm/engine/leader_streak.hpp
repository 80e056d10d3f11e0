// Knows when one run's last leader is sure to lead again, with no need to look at any other arm.
#pragma once
#include <pullarm/engine/layouts.hpp>

namespace pullarm::detail {

struct LeaderStreak {
  std::size_t leader = 0;
  double leader_at_least = -infinity, rivals_at_most = infinity;

  bool holds() const { return leader_at_least > beyond_rounding(rivals_at_most); }

  /// A lower bound on the leader's new score, or an upper bound on another's.
  void note(std::size_t slot, double bound) {
    if (slot == leader) {
      leader_at_least = bound;
    } else {
      rivals_at_most = math::max(bound, rivals_at_most);
    }
  }

  /// Forgets the bounds.
  void restart(std::size_t slot) { *this = {slot}; }
};

}  // namespace pullarm::detail
