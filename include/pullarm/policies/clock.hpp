// Whether a confidence bound takes the logarithm of the round, t, or of the horizon, n.
#pragma once
#include <array>
#include <pullarm/core/policy.hpp>

namespace pullarm {

enum class Clock : std::uint8_t { round, horizon };

constexpr std::array<std::string_view, 2> spellings(Clock /*clock*/) {
  return {"round", "horizon"};
}

/// The base of a rule with a `clock` parameter.
struct ClockedRule {
  double horizon;  ///< 0 where the clock is the round.

  PULLARM_NOINLINE static ClockedRule bind(Clock clock, const Problem& problem,
                                           std::string_view policy) {
    if (clock == Clock::round) return {0};
    return {problem.horizon_for(std::string(policy).append(" with clock=horizon"))};
  }

  PULLARM_HOST_DEVICE double time(double t) const { return ignores_clock() ? horizon : t; }
  PULLARM_HOST_DEVICE bool ignores_clock() const { return horizon != 0; }
};

}  // namespace pullarm
