// The count, mean and variance of each arm's rewards, in one batch of runs.
#pragma once
#include <pullarm/core/stopping.hpp>
#include <pullarm/engine/record_table.hpp>
#include <pullarm/numeric/batch.hpp>
#include <pullarm/simulation/worlds/run_group.hpp>

namespace pullarm::detail {

/// Each slot's moments, as Standings reads them, and the sums that they come from.
class MomentTable {
  template <Number Real>
  struct Totals {
    Real sum, squares;
  };
  struct Foreseen {
    Batch count;
    Totals<Batch> totals;
  };

 public:
  /// Foresight goes through every arm in every round.
  static constexpr std::size_t most_arms_to_foresee = 64;

  MomentTable(std::size_t arms, double shift)
      : arms_(arms),
        shift_(shift),
        moments_({}, arms),
        totals_({}, arms),
        foreseen_({}, arms <= most_arms_to_foresee ? arms : 0),
        lowest_({}, arms <= most_arms_to_foresee ? arms : 0),
        highest_(lowest_) {}

  PULLARM_HOST_INLINE void add(RowPerLane slots, const Batch& reward) {
    Moments<Batch> moments;
    Totals<Batch> totals{0.0, 0.0};
    if (arms_ > lanes<Batch>) {
      moments = moments_.load(slots);
      totals = totals_.load(slots);
      add_to(moments, totals, reward);
      moments_.store(slots, moments);
      return totals_.store(slots, totals);
    }
    // Whole rows, since a vector load soon after a scalar store would stall.
    const Batch slot = NumberOps<Batch>::load_whole(slots.index);
    Batch place(0.0);
    for (Row row{0}; row.index != arms_; ++row.index, place += 1.0) {
      moments.count = math::select(slot == place, moments_.load(row).count, moments.count);
      totals = select_record<Batch>(slot == place, totals_.load(row), totals);
    }
    add_to(moments, totals, reward);
    place = 0.0;
    for (Row row{0}; row.index != arms_; ++row.index, place += 1.0) {
      moments_.store(row, select_record<Batch>(slot == place, moments, moments_.load(row)));
      totals_.store(row, select_record<Batch>(slot == place, totals, totals_.load(row)));
    }
  }

  PULLARM_HOST_INLINE void add(Place place, double reward) {
    auto moments = moments_.load_lane<SampleMoments>(place);
    auto totals = totals_.load_lane<Totals<double>>(place);
    add_to(moments, totals, reward);
    moments_.store_lane(place, moments);
    totals_.store_lane(place, totals);
  }

  /// Works out where some rounds would lead, and bounds on the figures on the way, several times
  /// as fast as adding them. Their pulls start in that column of the log.
  PULLARM_NOINLINE PULLARM_NO_IF_CONVERSION void foresee(std::span<const RoundPulls> rounds,
                                                         std::size_t column) {
    Batch place(0.0);
    for (Row row{0}; row.index != arms_; ++row.index, place += 1.0) {
      const Moments<Batch> now = moments_.load(row);
      Batch count = now.count;
      Batch sum = totals_.load(row).sum;
      Batch squares = totals_.load(row).squares;
      Batch drift(0.0);
      Batch lowest(0.0);
      Batch highest(0.0);
      for (const RoundPulls& round : rounds) {
        const Mask<Batch> pulled = NumberOps<Batch>::load_whole(round.slots + column) == place;
        const Batch reward = NumberOps<Batch>::load(round.rewards + column);
        const Totals<Batch> more = with<Batch>({sum, squares}, reward);
        count = math::select(pulled, count + 1.0, count);
        sum = math::select(pulled, more.sum, sum);
        squares = math::select(pulled, more.squares, squares);
        drift = math::select(pulled, drift + (reward - now.mean), drift);
        lowest = math::min(lowest, drift);
        highest = math::max(highest, drift);
      }
      foreseen_.store(row, {count, {sum, squares}});
      lowest_.store(row,
                    {now.count, now.mean + lowest / now.count, now.variance * now.count / count});
      highest_.store(row, {count, now.mean + highest / now.count, infinity});
    }
  }

  /// In the rounds foreseen, the last of which is `last`.
  PULLARM_HOST_INLINE std::pair<Standings<Batch>, Standings<Batch>> bounds(
      std::uint64_t first, std::uint64_t last, const Mask<Batch>& asked) const {
    return {{lowest_.cell(0), lanes<Batch>, arms_, static_cast<double>(first), asked},
            {highest_.cell(0), lanes<Batch>, arms_, static_cast<double>(last), asked}};
  }

  /// The same as adding each of the rounds foreseen.
  PULLARM_HOST_INLINE void add_foreseen() {
    for (Row row{0}; row.index != arms_; ++row.index) {
      const auto [count, totals] = foreseen_.load(row);
      totals_.store(row, totals);
      moments_.store(row, moments_of(count, totals));
    }
  }

  PULLARM_HOST_INLINE Standings<Batch> standings(std::uint64_t t, const Mask<Batch>& asked) const {
    return {moments_.cell(0), lanes<Batch>, arms_,
            static_cast<double>(static_cast<std::int64_t>(t)), asked};
  }
  Standings<double> standings_in(std::size_t lane, std::uint64_t t) const {
    return {moments_.cell(0) + lane, lanes<Batch>, arms_, static_cast<double>(t), true};
  }

  /// The runs in which every arm has a reward.
  PULLARM_HOST_INLINE Mask<Batch> has_every_arm() {
    while (filled_ < arms_ && !math::any<Batch>(moments_.load(Row{filled_}).count == 0.0))
      ++filled_;
    Mask<Batch> full(true);
    for (std::size_t slot = filled_; slot < arms_ && math::any<Batch>(full); ++slot)
      full = full && (moments_.load(Row{slot}).count > 0.0);
    return full;
  }

  void take_lane(const LaneMove& move, const MomentTable& donor) {
    moments_.take_lane(move, donor.moments_);
    totals_.take_lane(move, donor.totals_);
    filled_ = std::min(filled_, donor.filled_);
  }

 private:
  template <Number Real>
  PULLARM_HOST_INLINE Totals<Real> with(const Totals<Real>& totals, const Real& reward) const {
    const Real above = reward - shift_;
    return {totals.sum + above, math::fma(above, above, totals.squares)};
  }

  template <Number Real>
  PULLARM_HOST_INLINE Moments<Real> moments_of(const Real& count,
                                               const Totals<Real>& totals) const {
    const Real average = totals.sum / math::max(count, 1.0);
    return {count, average + shift_,
            math::max(math::fma(-average, average, totals.squares / math::max(count, 1.0)), 0.0)};
  }

  template <Number Real>
  PULLARM_HOST_INLINE void add_to(Moments<Real>& moments, Totals<Real>& totals,
                                  const Real& reward) const {
    totals = with(totals, reward);
    moments = moments_of<Real>(moments.count + 1.0, totals);
  }

  std::size_t arms_, filled_ = 0;  ///< Every slot below this has a reward in every lane.
  double shift_;
  RecordTable<Moments<Batch>, Batch> moments_;
  RecordTable<Totals<Batch>, Batch> totals_;
  RecordTable<Foreseen, Batch> foreseen_;
  RecordTable<Moments<Batch>, Batch> lowest_, highest_;
};

}  // namespace pullarm::detail
