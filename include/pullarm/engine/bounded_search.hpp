// The best of some dear scores in each lane's run, given an upper bound on each.
#pragma once
#include <pullarm/engine/layouts.hpp>

namespace pullarm::detail {

/// Scores the favourite, which has the highest bound, then only those whose bounds could beat it.
template <class Rule, Number Real, class Storage>
PULLARM_HOST_DEVICE Real
best_within_bounds(const Rule& rule, const RecordTable<TermsOf<Rule, Real>, Real, Storage>& terms,
                   const RecordTable<Real, Real, Storage>& bounds, std::size_t rows,
                   const ClockOf<Rule>& clock, const Real& favourite) {
  std::uint32_t its_slot[lanes<Real>];
  NumberOps<Real>::store_whole(its_slot, favourite);
  Leader<Real> leader{score_of(rule, terms.load(RowPerLane{its_slot}), clock), favourite};
  Real slot(0.0);
  for (std::size_t row = 0;; ++row, slot += 1.0) {
    // A loop of its own, so that a GPU's threads each find a rival and then score them together.
    Mask<Real> open(false);
    for (; row < rows; ++row, slot += 1.0) {
      open = leader.loses_to(bounds.load(Row{row}), slot) && (slot != favourite);
      if (math::any<Real>(open)) break;
    }
    if (row == rows) return leader.slot;
    leader.offer_where(open, score_of(rule, terms.load(Row{row}), clock), slot);
  }
}

}  // namespace pullarm::detail
