// A choice may be counted as a miss before its reward is known, and corrected afterwards. Agents
// and the simulator both do so with these.
#pragma once
#include <pullarm/engine/sums_table.hpp>

namespace pullarm::detail {

/// Evenly spread draws stand in for the observation's random one.
template <class ArmSums, class Rule, Number Real>
PULLARM_NOINLINE PULLARM_NO_IF_CONVERSION ArmSums average_sums(const Rule& rule,
                                                               Observation<Real> seen, int strata) {
  seen.uniform = Real(0.5);
  ArmSums average = ArmSums::of(rule, seen);
  ArmSums spread = ArmSums::zero();
  for (int i = 0; i < strata && has_tally<Rule>; ++i) {
    seen.uniform = Real((i + 0.5) / strata);
    spread = spread + ArmSums::of(rule, seen);
  }
  for (std::size_t i = ArmSums::first_tally; i < ArmSums::size; ++i)
    average.value[i] = spread.value[i] / static_cast<double>(strata);
  return average;
}

/// Those of a presumed reward. They rest on no draw, so they can be taken back exactly.
template <class ArmSums, class Rule, Number Real>
PULLARM_HOST_INLINE ArmSums presumed_sums(const Rule& rule, Observation<Real> seen) {
  seen.uniform = Real(0x1p-20);
  const ArmSums low = ArmSums::of(rule, seen);
  if constexpr (has_tally<Rule>) {
    // A miss is usually the same whatever the draw.
    seen.uniform = Real(1 - 0x1p-20);
    const ArmSums high = ArmSums::of(rule, seen);
    Mask<Real> differ(false);
    for (std::size_t i = ArmSums::first_tally; i < ArmSums::size; ++i)
      differ = differ || (low.value[i] != high.value[i]);
    if (math::any<Real>(differ)) return average_sums<ArmSums>(rule, seen, 256).where(differ, low);
  }
  return low;
}

/// Numbers the rewards that one run has counted, so that one of them can be found again.
struct Steps {
  std::uint64_t count = 0, restarted = 0;

  /// After the table has added a reward, and said whether every arm changed.
  template <class Table>
  PULLARM_HOST_INLINE void note(const Table& table, bool all_changed) {
    ++count;
    if (all_changed && !table.discounts()) restarted = count;
  }

  /// What is left of the reward counted at that step.
  template <class Table>
  double remembered(const Table& table, std::uint64_t step) const {
    if (step <= restarted) return 0;
    const auto age = static_cast<double>(count - std::min(step, count));
    return table.discounts() ? std::pow(table.forgetting().discount, age) : 1;
  }

  /// Puts `now` in the place of `share` of the reward counted at that step. If that has left the
  /// window it calls add_anew(), as dropping `now` would leave nothing but misses.
  template <class Table, class ArmSums, class AddAnew>
  void correct(Table& table, std::size_t arm, std::uint64_t step, double share, const ArmSums& old,
               const ArmSums& now, AddAnew add_anew) {
    // What a restart has forgotten belongs to the arms as they were.
    if (step <= restarted) return;
    const double weight = share * remembered(table, step);
    if (table.replace(arm, count - step, weight, old, now) || now.pulls() == 0) return;
    ++count;
    add_anew();
  }
};

}  // namespace pullarm::detail
