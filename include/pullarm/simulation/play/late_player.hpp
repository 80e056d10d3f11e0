// A rule playing one batch of runs whose rewards come late. Its state is an agent's, and it tells
// that state what an agent's bookkeeping would.
#pragma once
#include <pullarm/core/problem.hpp>
#include <pullarm/engine/sums_by_run.hpp>
#include <pullarm/simulation/play/calendar.hpp>
#include <pullarm/simulation/play/chooser.hpp>
#include <pullarm/simulation/play/reward_queue.hpp>
#include <pullarm/simulation/play/standing_law.hpp>

namespace pullarm::detail {

/// What a rule's tally may need to know of the round in which a reward was earned.
struct Circumstances {
  double probability = 1, earlier_pulls = 0, uniform = 0, time = 0;
};

/// One run's reward on its way.
template <bool Tallies, bool Forgets>
struct Letter {
  Place place;
  double reward;
  [[no_unique_address]] std::conditional_t<Forgets, std::uint64_t, std::false_type> step{};
  [[no_unique_address]] std::conditional_t<Tallies, Circumstances, Nothing> then{};
};

/// A round's rewards on their way.
template <Number Real, bool Tallies>
struct Parcel {
  Real value[Tallies ? 3 : 1];  ///< The reward, the choice's probability and its earlier pulls.
};

/// Rewards that come in step go through a queue, a batch of runs at a time. Any others go through
/// a calendar, one by one.
template <class Rule, class Layout>
class LatePlayer : public Chooser<Rule, Layout, Rewarded::late> {
  using Base = Chooser<Rule, Layout, Rewarded::late>;
  using Real = typename Layout::PerRun;
  using Ops = NumberOps<Real>;
  using ArmSums = typename Base::State::ArmSums;
  using OneRunsSums = typename ArmSums::OfOneRun;
  static constexpr bool tallies = has_tally<Rule>, forgets = has_forgetting<Rule>;
  using OwnLetter = Letter<tallies, forgets>;
  using Base::order;
  using Base::state;

 public:
  using Now = typename Base::Now;

  /// `top` is the largest reward there can be.
  PULLARM_COLD LatePlayer(const Rule& rule, const RunGroup& group, std::size_t first, double shift,
                          std::uint64_t horizon, const Delivery& delivery, double top)
      : Base(rule, group, first, shift, horizon, {}),
        unreported_(delivery.unreported),
        in_step_(delivery.is_in_step(forgets)),
        awaits_(!unreported_ && !delivery.ignore_outstanding &&
                (Spreads<Rule> || !StartsFromPrior<Rule> || has_pool<Rule>)),
        busiest_(unreported_ ? 0 : delivery.batch + 2),
        top_(top),
        timetable_(delivery, horizon, group.seed(), order().runs()),
        tally_draws_(group.seed(), order().runs(), Purpose::tally),
        queue_(delivery, in_step_ ? horizon : 1),
        calendar_(in_step_ ? 0 : timetable_.reach(),
                  in_step_ || unreported_ ? 0 : delivery.in_flight(horizon) * lanes<Real>),
        by_run_(forgetting_of(rule), in_step_ ? 0 : group.arms(), horizon) {
    least_.fill(infinity);
    if constexpr (HasStandingLaw<Rule>) {
      const auto [a, b] = rule.beta_shapes(StatsOf<Rule, double>{});
      law_.emplace(delivery, group.arms(), horizon, Shapes<>{a, b}, group.seed(), order().runs());
    }
  }

  PULLARM_HOST_INLINE void select(const Now& now, std::uint32_t* slots) {
    if constexpr (HasStandingLaw<Rule>) {
      const auto law_of = [&](std::size_t slot) { return state().law_in(order(), slot); };
      if (law_->applies())
        return Ops::store_whole(slots, law_->draw(now.t, now.exploration, law_of));
    }
    Turn<Real> turn = this->turn_in(now.t);
    turn.only_full_marks = Ops::load(least_.data()) == top_;
    this->choose(now, turn, slots);
  }

  PULLARM_HOST_INLINE void update(const Now& now, const std::uint32_t* slots,
                                  const double* rewards) {
    Real earlier_pulls(0.0);
    if (awaits_) state().await({slots}, 1);
    if (unreported_) earlier_pulls = presume({slots}, now.time);
    if (!in_step_) return update_apart(now, slots, rewards, earlier_pulls);
    Parcel<Real, tallies> parcel{{Ops::generate([&](std::size_t lane) { return rewards[lane]; })}};
    if constexpr (tallies) parcel = {{parcel.value[0], this->probability(), earlier_pulls}};
    queue_.post(now.t, slots, parcel);
    if (handover_after(now.t) == 0) return;
    queue_.hand_over(now.t, [&](std::uint64_t round, RowPerLane pulled, const auto& come)
                                PULLARM_INLINE_LAMBDA { unpack(come, pulled, round, now.time); });
  }

  /// For the next choice.
  PULLARM_HOST_INLINE void prepare() { state().refresh_stale(order()); }

  PULLARM_HOST_INLINE void take_lane(const LaneMove& move, const LatePlayer& donor) {
    Base::take_lane(move, donor);
    move(least_, donor.least_);
    timetable_.take_lane(move, donor.timetable_);
    tally_draws_.take_lane(move, donor.tally_draws_);
    queue_.take_lane(move, donor.queue_);
    calendar_.take_lane(move, donor.calendar_);
    by_run_.take_lane(move, donor.by_run_);
    if constexpr (HasStandingLaw<Rule>) law_->take_lane(move, *donor.law_);
  }

 private:
  template <Number Of>
  PULLARM_HOST_INLINE Observation<Of> observed(const Of& reward, const Of& earlier_pulls,
                                               const Of& probability, double time) {
    return {reward, reward - state().shift(), earlier_pulls, probability, Of(0.0), time};
  }

  /// What was counted for that choice until its reward came.
  template <class Sums, Number Of>
  PULLARM_HOST_INLINE Sums miss_for(const Observation<Of>& seen) {
    return presumed_sums<Sums>(state().rule(), observed(Of(*unreported_), seen.earlier_pulls,
                                                        seen.probability, seen.round));
  }

  /// Other rules seldom look at it, and the compiler then drops a draw that keeps no state.
  PULLARM_HOST_INLINE Real tally_draw(std::uint64_t round) {
    if constexpr (DrawsScores<Rule>) return tally_draws_.in_round(round);
    return this->turn_in(round).stream(Purpose::tally).uniforms().first;
  }

  PULLARM_HOST_INLINE std::uint64_t handover_after(std::uint64_t t) {
    const std::uint64_t handover = timetable_.handover_after(t);
    if constexpr (HasStandingLaw<Rule>) {
      if (handover > 0) law_->expire();
    }
    return handover;
  }

  Counted<ArmSums, forgets> counted() { return {state().sums(), state().feedback()}; }

  /// Counts a miss, and returns the pulls before it.
  PULLARM_HOST_INLINE Real presume(RowPerLane pulled, double time) {
    const ArmSums before = state().sums().load(pulled);
    const auto choice = observed(Real(0.0), before.pulls(), this->probability(), time);
    by_run_.presume(counted(), pulled, before, miss_for<ArmSums>(choice));
    return before.pulls();
  }

  PULLARM_HOST_INLINE void unpack(const Parcel<Real, tallies>& parcel, RowPerLane pulled,
                                  std::uint64_t round, double time) {
    const Real& reward = parcel.value[0];
    const bool corrects = !forgets && unreported_;
    if (corrects && !math::any<Real>(reward != *unreported_)) return;
    if (awaits_) state().feedback().await(pulled, -1);
    if (Spreads<Rule>) Ops::store(least_.data(), math::min(Ops::load(least_.data()), reward));
    const ArmSums before = state().sums().load(pulled);
    auto seen = observed(reward, before.pulls(), Real(1.0), time);
    if constexpr (tallies) {
      if (has_weight<Rule>) seen.probability = parcel.value[1];
      if (corrects) seen.earlier_pulls = parcel.value[2], seen.round = static_cast<double>(round);
      seen.uniform = tally_draw(round);
    }
    ArmSums change = ArmSums::of(state().rule(), seen);
    if (corrects)
      change =
          (change + miss_for<ArmSums>(seen) * -1.0).where(reward != *unreported_, ArmSums::zero());
    state().learn(pulled, before, change);
  }

  PULLARM_NOINLINE PULLARM_NO_IF_CONVERSION void update_apart(const Now& now,
                                                              const std::uint32_t* slots,
                                                              const double* rewards,
                                                              Real earlier_pulls) {
    post(now, slots, rewards, earlier_pulls);
    if (const std::uint64_t handover = handover_after(now.t)) {
      state().feedback().expect(busiest_);
      calendar_.hand_over(
          handover, [&](const auto& letter) PULLARM_INLINE_LAMBDA { read(letter, now.time); });
    }
    if (by_run_.catch_up(counted())) state().untried().look_again();
  }

  PULLARM_HOST_INLINE void post(const Now& now, const std::uint32_t* slots, const double* rewards,
                                const Real& earlier_pulls) {
    const Real reward = Ops::generate([&](std::size_t lane) { return rewards[lane]; });
    const Mask<Real> told = reward != unreported_.value_or(double{infinity});
    if (!math::any<Real>(told)) return;
    const Real handover = timetable_.handover_for(now.t);
    const auto handovers =
        lanes_of(math::select(told && (handover <= timetable_.last()), handover, 0.0));
    // As bits, since a branch for each run would be a coin toss.
    std::uint32_t reported = 0;
    PULLARM_UNROLL(8)
    for (std::size_t lane = 0; lane < lanes<Real>; ++lane)
      reported |= static_cast<std::uint32_t>(handovers[lane] > 0) << lane;
    const auto probabilities = lanes_of(this->probability());
    const auto pulls = lanes_of(earlier_pulls);
    const auto uniforms = lanes_of(tallies ? tally_draws_.in_round(now.t) : Real(0.0));
    for (; reported != 0; reported &= reported - 1) {
      const auto lane = static_cast<std::uint32_t>(std::countr_zero(reported));
      OwnLetter letter{{slots[lane], lane}, rewards[lane]};
      if constexpr (forgets) letter.step = by_run_.step(lane);
      if constexpr (tallies)
        letter.then = {probabilities[lane], pulls[lane], uniforms[lane], now.time};
      calendar_.post(static_cast<std::uint64_t>(static_cast<std::int64_t>(handovers[lane])),
                     letter);
    }
  }

  PULLARM_HOST_INLINE void read(const OwnLetter& letter, double time) {
    const Place place = letter.place;
    Circumstances then;
    if constexpr (tallies) then = letter.then;
    auto seen = observed(letter.reward, then.earlier_pulls, then.probability, then.time);
    seen.uniform = then.uniform;
    if (unreported_) {
      return by_run_.correct(counted(), place, letter.step, miss_for<OneRunsSums>(seen),
                             OneRunsSums::of(state().rule(), seen));
    }
    if (awaits_) state().feedback().settle(place);
    if (Spreads<Rule> && letter.reward < least_[place.lane]) least_[place.lane] = letter.reward;
    seen.earlier_pulls = by_run_.pulls(counted(), place);
    seen.round = time;
    by_run_.add(counted(), place, OneRunsSums::of(state().rule(), seen));
  }

  std::optional<double> unreported_;
  bool in_step_;
  bool awaits_;            ///< Whether outstanding choices can make any difference.
  std::uint64_t busiest_;  ///< About the most rows that change in any run at a handover.
  double top_;
  alignas(Real) std::array<double, lanes<Real>> least_;  ///< Of the rewards that have come.
  Timetable<Real> timetable_;
  RoundUniforms<Real> tally_draws_;
  RewardQueue<Parcel<Real, tallies>, Real> queue_;
  Calendar<OwnLetter> calendar_;
  SumsByRun<ArmSums, forgets> by_run_;
  std::conditional_t<HasStandingLaw<Rule>, std::optional<StandingLaw<Real>>, Nothing> law_;
};

}  // namespace pullarm::detail
