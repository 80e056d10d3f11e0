// The part of an agent that depends on the rule: its sums, its terms and its scores.
#pragma once
#include <pullarm/core/detail/arm_board.hpp>
#include <pullarm/core/detail/memory.hpp>
#include <pullarm/online/detail/learner_interface.hpp>

namespace pullarm::detail {

template <FormulaPolicy P>
class Learner final : public LearnerInterface {
  using Rule = RuleOf<P>;
  using Own = Memory<Rule, double, Heap, true>;
  using ArmSums = typename Own::ArmSums;
  using Pool = PoolOf<Rule, double>;
  using Lanes = WidestFor<Rule>;

 public:
  static constexpr bool may_merge = !has_forgetting<Rule> && !DependsOnOrder<Rule>;

  Learner(P policy, const Problem& problem)
      : policy_(std::move(policy)), rule_(policy_.bind(problem)), memory_(rule_, 0) {
    memory_.reserve_window();
  }

  // The same syntax as AnyAgent's pointer.
  Learner* operator->() { return this; }
  const Learner* operator->() const { return this; }

  std::unique_ptr<LearnerInterface> clone() const override {
    return std::make_unique<Learner>(*this);
  }

  Traits traits() const override {
    return {has_weight<Rule>,
            DrawsScores<Rule>,
            StartsFromPrior<Rule>,
            !has_weight<Rule> && !DrawsScores<Rule> && !IgnoresRewards<Rule>,
            has_weight<Rule> && has_tally<Rule>,
            may_merge,
            ArmSums::size};
  }

  const P& policy() const { return policy_; }

  PolicyText text() const override {
    if constexpr (NamedPolicy<P>) {
      return full_text(policy_);
    } else {
      return {};
    }
  }

  void rebind(const Problem& problem) override {
    rule_ = policy_.bind(problem);
    const std::size_t ids = problem.names.size();
    memory_.resize(ids);
    others_.resize(ids);
    is_stale_.resize(ids);
    board_.reset(rule_, problem.arms);
    stale_.reserve(is_stale_.capacity());
    all_stale_ = true;
    next_pooling_ = 0;
  }

  std::vector<double> level_newcomer(const AgentState& state) override {
    ArmSums start = total_of(state) * (1 / static_cast<double>(state.order.size() - 1));
    std::fill_n(start.value, ArmSums::first_tally, 0);
    others_.store(Row{state.arms.size() - 1}, start);
    return {std::begin(start.value) + ArmSums::first_tally, std::end(start.value)};
  }

  std::array<double, 3> moments(std::size_t arm) const override {
    const ArmSums sums = total(arm);
    return {sums.value[0], sums.value[1], sums.value[2]};
  }

  bool take_untried_warning() override {
    return has_forgetting<Rule> && memory_.take_untried_warning();
  }

  void touch(std::size_t arm) override {
    if (std::exchange(is_stale_[arm], 1) == 0) stale_.push_back(static_cast<std::uint32_t>(arm));
  }

  void learn(const Lesson& lesson, const Stream<double>& random) override {
    add(lesson.arm, sums_of(lesson, has_tally<Rule> ? random.uniforms().first : 0), true);
  }

  /// Many rewards at once. Evenly spread draws stand in for each reward's own.
  void learn_counts(Lesson lesson, std::span<const Outcome> outcomes) override {
    constexpr int strata = has_tally<Rule> ? 4096 : 1;
    ArmSums sums = ArmSums::zero();
    for (const auto& [value, count] : outcomes) {
      lesson.reward = value;
      ArmSums average = sums_of(lesson, 0.5);
      ArmSums spread = ArmSums::zero();
      for (int i = 0; i < strata; ++i) spread = spread + sums_of(lesson, (i + 0.5) / strata);
      for (std::size_t i = ArmSums::first_tally; i < ArmSums::size; ++i)
        average.value[i] = spread.value[i] / strata;
      sums = sums + average * count;
    }
    // Past counts are no evidence of a change.
    add(lesson.arm, sums, false);
    next_pooling_ = 0;
  }

  double exploration(std::uint64_t t) const override {
    return exploration_of(rule_, time_of(rule_, t));
  }

  void prepare(const AgentState& state, const Roster& roster, std::uint64_t t) override {
    const std::uint64_t settled = t - roster.all_outstanding;
    if (settled >= next_pooling_ || t >= next_pooling_round_) [[unlikely]] {
      pool_again(state, roster, t);
      next_pooling_ = next_pooling_round(rule_, settled);
      next_pooling_round_ = next_pooling_round(rule_, t);
    }
    if (all_stale_) [[unlikely]] {
      board_.reset(rule_, state.order.size());
      for (std::size_t slot = 0; slot < board_.padded_slots(); ++slot) {
        refresh(state, roster, slot, state.order[std::min(slot, state.order.size() - 1)]);
      }
      all_stale_ = false;
    }
    for (; !stale_.empty(); stale_.pop_back()) {
      const std::size_t arm = stale_.back();
      if (!state.arms[arm].removed) refresh(state, roster, roster.slot_of[arm], arm);
      is_stale_[arm] = 0;
    }
  }

  std::size_t best(const Offer& offer, std::uint64_t t, const Stream<double>& random) override {
    return board_
        .best(rule_, offer.mask.data(), offer.slots.size() == board_.slots(), time_of(rule_, t),
              random)
        .value_or(offer.slots.front());
  }
  const double* chances(const Offer& offer, std::uint64_t t) override {
    return inlined_if_simd<Lanes>(
        [&] { return board_.chances(rule_, offer.mask.data(), time_of(rule_, t)); });
  }

  LearnerState state() const override {
    LearnerState state{.next_pooling = next_pooling_, .next_pooling_round = next_pooling_round_};
    memory_.save(state);
    for (std::size_t i = 0; i != field_count<Pool, double>; ++i)
      state.pool.push_back(field<double>(pool_, i));
    state.typical.assign(std::begin(typical_.value), std::end(typical_.value));
    return state;
  }

  void restore(const LearnerState& state, std::span<const double> others) override {
    if (state.pool.size() != field_count<Pool, double> || state.typical.size() != ArmSums::size ||
        !memory_.restore(state)) {
      throw std::invalid_argument(
          "the agent's state is damaged: its statistics are not this policy's");
    }
    std::fill(std::copy(others.begin(), others.end(), others_.values().begin()),
              others_.values().end(), 0);
    pool_ = make_record<Pool, double>([&](std::size_t i) { return state.pool[i]; });
    std::copy(state.typical.begin(), state.typical.end(), typical_.value);
    next_pooling_ = state.next_pooling;
    next_pooling_round_ = state.next_pooling_round;
  }

 private:
  PULLARM_HOST_INLINE ArmSums total(std::size_t arm) const {
    return memory_.load(Row{arm}) + others_.load(Row{arm});
  }

  PULLARM_HOST_INLINE ArmSums sums_of(const Lesson& lesson, double uniform) const {
    return ArmSums::of(rule_,
                       {lesson.reward, lesson.reward - lesson.shift, total(lesson.arm).pulls(),
                        lesson.probability, uniform, time_of(rule_, lesson.t)});
  }

  PULLARM_HOST_INLINE void add(std::size_t arm, const ArmSums& sums, bool may_restart) {
    const auto row = static_cast<std::uint32_t>(arm);
    const auto changed = [this](RowPerLane rows, const ArmSums& /*after*/) { touch(*rows.index); };
    if (memory_.add(RowPerLane{&row}, memory_.load(Row{arm}), sums, changed, may_restart))
      all_stale_ = true;
  }

  ArmSums total_of(const AgentState& state) const {
    ArmSums all = ArmSums::zero();
    for (const std::uint32_t arm : state.order) all = all + total(arm);
    return all;
  }

  /// Each outstanding choice counts as a pull with the reward to be expected: the arm's own mean,
  /// drawn a little toward a typical reward so that it exists for an untried arm too.
  PULLARM_HOST_INLINE StatsOf<Rule, double> stats(const AgentState& state, const Roster& roster,
                                                  std::size_t arm) const {
    ArmSums sums = total(arm);
    const auto waiting = static_cast<double>(static_cast<std::int64_t>(roster.outstanding[arm]));
    if (traits().spreads && waiting > 0) {
      const double pulls = sums.pulls() + waiting;
      sums = sums + (sums + typical_) * (waiting / (sums.pulls() + 1));
      sums.value[0] = pulls;
    } else if (!StartsFromPrior<Rule> && sums.pulls() == 0) {
      sums = typical_;
    }
    return sums.stats(static_cast<double>(static_cast<std::int64_t>(arm)), state.shift.value_or(0));
  }

  // Never inlined, so that a restored agent's terms are rounded exactly as the original's were.
  PULLARM_NOINLINE void refresh(const AgentState& state, const Roster& roster, std::size_t slot,
                                std::size_t arm) {
    board_.set(rule_, slot, terms_of(rule_, stats(state, roster, arm), pool_));
  }

  PULLARM_NOINLINE void pool_again(const AgentState& state, const Roster& roster, std::uint64_t t) {
    const ArmSums all = total_of(state);
    typical_ = all * (all.pulls() > 0 ? 1 / all.pulls() : 0);
    typical_.value[0] = 1;
    const auto load = [&](std::size_t slot) { return stats(state, roster, state.order[slot]); };
    pool_ = pool_of(rule_, time_of(rule_, t),
                    all_arms<double>(state.order.size(), load,
                                     ArmsInLanes<double>{roster.everyone.mask.data()}));
    all_stale_ = true;
  }

  P policy_;
  Rule rule_;
  Own memory_;
  RecordTable<ArmSums, double> others_;
  ArmBoard<Rule> board_;
  Pool pool_{};
  ArmSums typical_ = ArmSums::zero();
  std::uint64_t next_pooling_ = 0, next_pooling_round_ = 0;
  std::vector<std::uint32_t> stale_;
  std::vector<std::uint16_t> is_stale_;  ///< Not bytes, whose stores could alias every member.
  bool all_stale_ = true;
};

}  // namespace pullarm::detail
