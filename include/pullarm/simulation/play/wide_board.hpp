// The scoreboard of one run with many arms. Arms go in the lanes, so none is idle however few runs
// there are, and a run's terms stay in the nearest cache.
#pragma once
#include <pullarm/engine/arm_board.hpp>

namespace pullarm::detail {

template <class Rule>
concept SuitsManyArms = RuleOver<Rule, Batch> && !has_weight<Rule> && !has_forgetting<Rule>;

/// Scalar and SIMD terms are rounded differently, so this must depend on neither runs nor threads.
template <class Rule>
bool has_many_arms(const Rule& rule, std::size_t arms) {
  if (IndexRule<Rule> && ignores_clock(rule)) return arms >= 150;
  // A costly score gains more from the cached bounds of runs in lanes.
  return arms >= 256 && !CostlyRisingScore<Rule>;
}

template <SuitsManyArms Rule, Number Real = Batch>
class WideBoard {
 public:
  WideBoard(const Rule& rule, std::size_t arms, bool /*caches*/, const Heap& /*storage*/)
      : rule_(rule) {
    board_.reset(rule, arms);
    everyone_.resize(board_.padded_slots());
    std::fill_n(everyone_.begin(), arms, 1);
  }

  PULLARM_HOST_INLINE void refresh(Row row, const TermsOf<Rule, double>& terms) {
    const std::size_t end = row.index + 1 == board_.slots() ? board_.padded_slots() : row.index + 1;
    for (std::size_t slot = row.index; slot < end; ++slot) board_.set(rule_, slot, terms);
  }
  PULLARM_HOST_INLINE void refresh(RowPerLane row, const TermsOf<Rule, double>& terms) {
    refresh(Row{*row.index}, terms);
  }

  PULLARM_HOST_INLINE double best(std::uint64_t /*t*/, double time, const ClockOf<Rule>& /*clock*/,
                                  const Stream<double>& random) {
    return static_cast<double>(
        board_.best(rule_, everyone_.data(), true, time, random).value_or(0));
  }

  /// refresh() has thrown already.
  static bool has_nan(std::size_t /*lane*/, const ClockOf<Rule>& /*clock*/) { return false; }

 private:
  Rule rule_;
  ArmBoard<Rule, Real> board_;
  std::vector<double> everyone_;
};

}  // namespace pullarm::detail
