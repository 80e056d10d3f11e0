// What every arm, and every run that is played in step, shares in one round.
#pragma once
#include <cstdint>

namespace pullarm::detail {

template <class ClockTerm>
struct RoundClock {
  std::uint64_t t;
  double time;     ///< t, or the rounds remembered.
  ClockTerm term;  ///< Not yet worked out with arms in lanes, where many rounds need no score.
  double exploration;
};

}  // namespace pullarm::detail
