// What a rule's state keeps when rewards come late: the choices that await one, and the arms whose
// terms are out of date. Rows are as in the SumsTable.
#pragma once
#include <pullarm/engine/stale_rows.hpp>
#include <pullarm/engine/sums.hpp>

namespace pullarm::detail {

/// Every reward comes before the next choice.
struct ImmediateFeedback {
  static PULLARM_INLINE double outstanding(Row /*row*/) { return 0; }
  static void take_lane(const LaneMove& /*move*/, const ImmediateFeedback& /*donor*/) {}
};

template <class ArmSums>
class LateFeedback {
  using Real = typename ArmSums::Value;

 public:
  /// The `costly` terms of a row take far longer to work out than to fetch from each run's own.
  void resize(std::size_t rows, bool costly) {
    by_row_.resize(rows);
    stale_.resize(rows, costly ? 2 * rows : (rows + 1) / 2);
  }

  /// Exact for one run, or for runs whose rewards come in step.
  std::uint64_t most_outstanding() const { return all_; }
  PULLARM_HOST_INLINE Real outstanding() const {
    const auto all = static_cast<double>(static_cast<std::int64_t>(all_));
    return lanes<Real> == 1 ? Real(all) : all - NumberOps<Real>::load(settled_apart_.data());
  }
  template <class Where>
  PULLARM_HOST_INLINE Real outstanding(Where row) const {
    return by_row_.load(row);
  }

  /// `count` more choices in each run, or fewer if it is negative.
  PULLARM_HOST_INLINE void await(RowPerLane rows, std::int64_t count) {
    PULLARM_UNROLL(8)
    for (std::size_t lane = 0; lane < lanes<Real>; ++lane)
      by_row_.cell(rows.index[lane])[lane] += static_cast<double>(count);
    all_ += static_cast<std::uint64_t>(count);
  }

  /// One fewer in one run.
  PULLARM_HOST_INLINE void settle(Place place) {
    by_row_.cell(place.row)[place.lane] -= 1;
    if constexpr (lanes<Real> == 1) {
      --all_;
    } else {
      settled_apart_[place.lane] += 1;
    }
  }

  /// One pull with the mean reward of all arms, as of the last pooling.
  const ArmSums& typical() const { return typical_; }
  void set_typical(const ArmSums& sums) { typical_ = sums; }
  void find_typical(const ArmSums& all) {
    typical_ = (all * math::select(all.pulls() > 0.0, 1.0 / all.pulls(), 0.0)).with_pulls(1.0);
  }

  /// Each outstanding choice counts as a pull with the reward to be expected: the arm's own mean,
  /// drawn a little toward a typical reward so that it exists for an untried arm too.
  template <class Where>
  PULLARM_HOST_INLINE ArmSums with_outstanding(Where row, const ArmSums& sums) const {
    const Real more = outstanding(row);
    if (lanes<Real> == 1 && !math::any<Real>(more > 0.0)) return sums;
    return (sums + (sums + typical_) * (more / (sums.pulls() + 1.0)))
        .with_pulls(sums.pulls() + more);
  }

  PULLARM_HOST_INLINE void touch(RowPerLane rows) { stale_.touch(rows); }
  PULLARM_HOST_INLINE void touch(Place place) {
    if (!all_stale_) stale_.touch(place);
  }

  /// Before the busiest run gets about that many rewards. It saves listing them where they are
  /// many.
  PULLARM_HOST_INLINE void expect(std::uint64_t rewards) {
    if (stale_.would_be_many(rewards)) all_stale_ = true;
  }
  void touch_all() { all_stale_ = true; }

  /// Adds a reward to the table. Returns whether every arm's sums have changed.
  template <class Table>
  PULLARM_HOST_INLINE bool add(Table& table, RowPerLane pulled, const ArmSums& before,
                               const ArmSums& reward) {
    const auto changed = [this](RowPerLane rows, const ArmSums& /*sums*/) { touch(rows); };
    if (!table.add(pulled, before, reward, changed)) return false;
    return all_stale_ = true;
  }

  /// The same out of line, since forgetting takes much code and many rules can share it.
  template <class Table>
  PULLARM_NOINLINE bool add_apart(Table& table, RowPerLane pulled, const ArmSums& before,
                                  const ArmSums& reward) {
    return add(table, pulled, before, reward);
  }

  template <class RefreshAll, class Refresh>
  PULLARM_HOST_INLINE void take_stale(RefreshAll refresh_all, Refresh refresh) {
    if (!all_stale_ && !stale_.are_many()) [[likely]] {
      return stale_.take(refresh);
    }
    take_all();
    refresh_all();
  }

  /// Before every arm is refreshed.
  PULLARM_HOST_INLINE void take_all() {
    all_stale_ = false;
    stale_.clear();
  }

  PULLARM_NOINLINE void take_lane(const LaneMove& move, const LateFeedback& donor) {
    by_row_.take_lane(move, donor.by_row_);
    move(settled_apart_, donor.settled_apart_);
    move(typical_, donor.typical_);
  }

 private:
  RecordTable<Real, Real> by_row_;
  std::uint64_t all_ = 0;
  std::array<double, lanes<Real>> settled_apart_{};
  ArmSums typical_ = ArmSums::zero();
  StaleRows<lanes<Real>> stale_;
  bool all_stale_ = true;
};

}  // namespace pullarm::detail
