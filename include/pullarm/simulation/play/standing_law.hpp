// Between two handovers a Beta sampler's posteriors stand still, and so does the law of its choice.
// That is worked out once, and each choice then takes one uniform instead of a draw for every arm.
#pragma once
#include <pullarm/core/forgetting.hpp>
#include <pullarm/engine/record_table.hpp>
#include <pullarm/simulation/play/timetable.hpp>
#include <pullarm/statistics/chance_of_best.hpp>

namespace pullarm::detail {

template <class Rule>
concept HasStandingLaw = DrawsBetas<Rule> && StartsFromPrior<Rule> && !has_exploration<Rule>;

template <Number Real>
class StandingLaw {
 public:
  /// `prior` is that of an arm with no reward.
  PULLARM_NOINLINE StandingLaw(const Delivery& delivery, std::size_t arms, std::uint64_t horizon,
                               const Shapes<>& prior, std::uint64_t seed, const Bits<Real>& runs)
      : arms_(pays(delivery) && fits(prior, horizon) ? arms : 0),
        chances_(arms_),
        below_({}, arms_),
        uniforms_(seed, runs, Purpose::choice) {}

  bool applies() const { return arms_ > 0; }
  void expire() { is_stale_ = true; }

  /// Each run's slot. law_of(slot) gives its posterior, and `uniform` is the share of uniform
  /// play.
  template <class LawOf>
  PULLARM_HOST_INLINE Real draw(std::uint64_t t, double uniform, LawOf law_of) {
    if (is_stale_) [[unlikely]] {
      for (std::size_t slot = 0; slot < arms_; ++slot) chances_.law(slot) = law_of(slot);
      work_out(uniform);
    }
    const Real point = uniforms_.in_round(t);
    if constexpr (lanes<Real> == 1) {
      const std::span<const double> below = below_.values().first(arms_ - 1);
      return static_cast<double>(std::upper_bound(below.begin(), below.end(), point) -
                                 below.begin());
    } else {
      Real slot(0.0);
      for (std::size_t row = 0; row + 1 < arms_; ++row)
        slot += math::indicator<Real>(below_.load(Row{row}) <= point);
      return slot;
    }
  }

  PULLARM_NOINLINE void take_lane(const LaneMove& move, const StandingLaw& donor) {
    below_.take_lane(move, donor.below_);
    uniforms_.take_lane(move, donor.uniforms_);
  }

 private:
  /// Working it out costs about as much as 45 rounds of draws in lanes, or several hundred without.
  static bool pays(const Delivery& delivery) {
    return !delivery.unreported && delivery.batch >= (lanes<Real> > 1 ? 64 : 400);
  }
  static bool fits(const Shapes<>& prior, std::uint64_t horizon) {
    return std::min(prior.a, prior.b) >= BetaLaw<Real>::least_shape &&
           prior.total() + static_cast<double>(horizon) <= BetaLaw<Real>::most_shape;
  }

  PULLARM_NOINLINE void work_out(double uniform) {
    const Real scale = (1 - uniform) / chances_.work_out();
    Real so_far(0.0);
    for (std::size_t slot = 0; slot < arms_; ++slot) {
      so_far +=
          math::max(chances_.chance(slot), 0.0) * scale + uniform / static_cast<double>(arms_);
      below_.store(Row{slot}, so_far);
    }
    is_stale_ = false;
  }

  std::size_t arms_;
  ChanceOfBest<Real> chances_;
  RecordTable<Real, Real> below_;  ///< The chance of a slot or any before it.
  RoundUniforms<Real> uniforms_;
  bool is_stale_ = true;
};

}  // namespace pullarm::detail
