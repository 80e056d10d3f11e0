// Changes the sums of one run in a batch, for rewards that do not come in step.
#pragma once
#include <pullarm/engine/late_feedback.hpp>
#include <pullarm/engine/presumption.hpp>

namespace pullarm::detail {

/// The parts of a RuleState that a reward changes.
template <class ArmSums, bool Forgets>
struct Counted {
  SumsTable<ArmSums, Forgets>& sums;
  LateFeedback<ArmSums>& feedback;
};

/// Where nothing is forgotten, a run's lane is changed in place.
template <class ArmSums, bool Forgets>
class SumsByRun {
  using One = typename ArmSums::OfOneRun;
  using In = Counted<ArmSums, Forgets>;

 public:
  SumsByRun(const Forgetting& /*forgetting*/, std::size_t /*arms*/, std::uint64_t /*horizon*/) {}

  static PULLARM_HOST_INLINE double pulls(In in, Place place) {
    return in.sums.template load_lane<One>(place).pulls();
  }
  static PULLARM_HOST_INLINE void add(In in, Place place, const One& reward) {
    in.sums.store_lane(place, in.sums.template load_lane<One>(place) + reward);
    in.feedback.touch(place);
  }

  static PULLARM_HOST_INLINE void presume(In in, RowPerLane rows, const ArmSums& before,
                                          const ArmSums& miss) {
    in.feedback.add(in.sums, rows, before, miss);
  }

  static PULLARM_HOST_INLINE void correct(In in, Place place, std::uint64_t /*step*/,
                                          const One& miss, const One& reward) {
    add(in, place, reward + miss * -1.0);
  }

  /// Before the sums are read. Returns whether an arm may have lost its last pull.
  static bool catch_up(In /*in*/) { return false; }

  static void take_lane(const LaneMove& /*move*/, const SumsByRun& /*donor*/) {}
};

/// Each run forgets at a pace of its own, so it has a table like an agent's, copied into its lane.
template <class ArmSums>
class SumsByRun<ArmSums, true> {
  using Real = typename ArmSums::Value;
  using One = typename ArmSums::OfOneRun;
  using In = Counted<ArmSums, true>;

 public:
  /// With no arms, it is not to be used.
  PULLARM_NOINLINE SumsByRun(const Forgetting& forgetting, std::size_t arms, std::uint64_t horizon)
      : runs_(arms > 0 ? lanes<Real> : 0, Run{{forgetting, arms, horizon, {}}}), arms_(arms) {}

  double pulls(In /*in*/, Place place) const {
    return runs_[place.lane].sums.load(Row{place.row}).pulls();
  }
  PULLARM_NOINLINE void add(In in, Place place, const One& reward) {
    Run& run = runs_[place.lane];
    run.steps.note(run.sums, add_uncounted(in, place, reward));
  }

  PULLARM_NOINLINE void presume(In in, RowPerLane rows, const ArmSums& /*before*/,
                                const ArmSums& miss) {
    for (std::uint32_t lane = 0; lane < lanes<Real>; ++lane) {
      add(in, {rows.index[lane], lane},
          make_record<One, double>([&](std::size_t i) { return lanes_of(miss.value[i])[lane]; }));
    }
  }
  /// For finding the last miss again.
  std::uint64_t step(std::size_t lane) const { return runs_[lane].steps.count; }

  PULLARM_NOINLINE void correct(In in, Place place, std::uint64_t step, const One& miss,
                                const One& reward) {
    Run& run = runs_[place.lane];
    run.steps.correct(run.sums, place.row, step, 1, miss, reward,
                      [&] { add_uncounted(in, place, reward); });
    copy(in, place);
  }

  PULLARM_NOINLINE bool catch_up(In in) {
    bool may_have_untried = false;
    for (std::uint32_t lane = 0; lane < runs_.size(); ++lane) {
      Run& run = runs_[lane];
      may_have_untried = run.sums.take_untried_warning() || may_have_untried;
      if (!std::exchange(run.all_changed, false)) continue;
      for (std::uint32_t row = 0; row < arms_; ++row)
        in.sums.store_lane({row, lane}, run.sums.load(Row{row}));
      in.feedback.touch_all();
    }
    return may_have_untried;
  }

  PULLARM_NOINLINE void take_lane(const LaneMove& move, const SumsByRun& donor) {
    if (!runs_.empty()) runs_[move.to] = donor.runs_[move.from];
  }

 private:
  struct Run {
    SumsTable<One, true> sums;
    Steps steps{};
    bool all_changed = false;
  };

  bool add_uncounted(In in, Place place, const One& reward) {
    Run& run = runs_[place.lane];
    const RowPerLane pulled{&place.row};
    const bool all = run.sums.add(pulled, run.sums.load(pulled), reward,
                                  [&](RowPerLane rows, const One& /*sums*/) {
                                    copy(in, {*rows.index, place.lane});
                                  });
    run.all_changed = run.all_changed || all;
    return all;
  }

  void copy(In in, Place place) const {
    in.sums.store_lane(place, runs_[place.lane].sums.load(Row{place.row}));
    in.feedback.touch(place);
  }

  std::vector<Run> runs_;
  std::size_t arms_;
};

}  // namespace pullarm::detail
