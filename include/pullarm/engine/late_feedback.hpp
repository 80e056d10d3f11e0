// What a rule's state keeps when rewards come late: the choices that await one, and the arms whose
// terms are out of date. Rows are as in the SumsTable.
#pragma once
#include <pullarm/engine/record_table.hpp>
#include <pullarm/engine/sums.hpp>

namespace pullarm::detail {

/// Every reward comes before the next choice.
struct ImmediateFeedback {
  static PULLARM_INLINE std::uint64_t outstanding() { return 0; }
  static PULLARM_INLINE double outstanding(Row /*row*/) { return 0; }
};

/// Runs that share a batch have equally many choices outstanding, on arms of their own.
template <class ArmSums>
class LateFeedback {
  using Real = typename ArmSums::Value;

 public:
  void resize(std::size_t rows) {
    by_row_.resize(rows);
    is_stale_.resize(rows);
    stale_.resize(rows);
  }

  std::uint64_t outstanding() const { return all_; }
  PULLARM_HOST_INLINE Real outstanding(Row row) const { return by_row_.load(row); }

  /// `count` more choices in each run, or fewer if it is negative.
  PULLARM_HOST_INLINE void await(RowPerLane rows, std::int64_t count) {
    by_row_.store(rows, by_row_.load(rows) + static_cast<double>(count));
    all_ += static_cast<std::uint64_t>(count);
    touch(rows);
  }

  /// One pull with the mean reward of all arms, as of the last pooling.
  const ArmSums& typical() const { return typical_; }
  void set_typical(const ArmSums& sums) { typical_ = sums; }
  void find_typical(const ArmSums& all) {
    typical_ = (all * math::select(all.pulls() > 0.0, 1.0 / all.pulls(), 0.0)).with_pulls(1.0);
  }

  /// Each outstanding choice counts as a pull with the reward to be expected: the arm's own mean,
  /// drawn a little toward a typical reward so that it exists for an untried arm too.
  PULLARM_HOST_INLINE ArmSums with_outstanding(Row row, const ArmSums& sums) const {
    const Real more = outstanding(row);
    if (!math::any<Real>(more > 0.0)) return sums;
    return (sums + (sums + typical_) * (more / (sums.pulls() + 1.0)))
        .with_pulls(sums.pulls() + more);
  }

  /// Terms are worked out before the next choice, not at each change: a reward often follows.
  PULLARM_HOST_INLINE void touch(RowPerLane rows) {
    for (std::size_t lane = 0; lane < lanes<Real>; ++lane) {
      const std::uint32_t row = rows.index[lane];
      if (std::exchange(is_stale_[row], 1) == 0) stale_[stale_count_++] = row;
    }
  }

  /// Adds a reward to the table. Returns whether every arm's sums have changed.
  template <class Table>
  PULLARM_HOST_INLINE bool add(Table& table, RowPerLane pulled, const ArmSums& reward) {
    const auto changed = [this](RowPerLane rows, const ArmSums& /*sums*/) { touch(rows); };
    if (!table.add(pulled, table.load(pulled), reward, changed)) return false;
    return all_stale_ = true;
  }

  /// The same out of line, since forgetting takes much code and many rules can share it.
  template <class Table>
  PULLARM_NOINLINE bool add_apart(Table& table, RowPerLane pulled, const ArmSums& reward) {
    return add(table, pulled, reward);
  }

  void touch_all() { all_stale_ = true; }

  PULLARM_HOST_INLINE bool take_all_stale() {
    return all_stale_ && std::exchange(all_stale_, false);
  }

  template <class Refresh>
  PULLARM_HOST_INLINE void take_stale(Refresh refresh) {
    while (stale_count_ > 0) {
      const std::size_t row = stale_[--stale_count_];
      is_stale_[row] = 0;
      refresh(Row{row});
    }
  }

 private:
  RecordTable<Real, Real> by_row_;
  std::uint64_t all_ = 0;
  ArmSums typical_ = ArmSums::zero();
  std::vector<std::uint32_t> stale_;
  std::size_t stale_count_ = 0;
  std::vector<std::uint16_t> is_stale_;  ///< Not bytes, whose stores could alias every member.
  bool all_stale_ = true;
};

}  // namespace pullarm::detail
