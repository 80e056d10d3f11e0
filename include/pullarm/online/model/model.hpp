// The part of an agent that depends on the rule: the engine's state, and the turning of
// rewards into its sums.
#pragma once
#include <pullarm/engine/presumption.hpp>
#include <pullarm/engine/promise_trial.hpp>
#include <pullarm/engine/rule_state.hpp>
#include <pullarm/online/model/draw_chances.hpp>
#include <pullarm/online/model/model_interface.hpp>
#include <pullarm/online/model/rows.hpp>

namespace pullarm::detail {

inline void require_no_features(const Problem& problem) {
  if (problem.context_length() > 0) {
    throw std::invalid_argument(
        "features need a ContextualAgent and a contextual policy; this one would ignore them");
  }
}

template <FormulaPolicy P>
class Model final : public ModelInterface {
  using Rule = RuleOf<P>;
  /// An agent reports each arm's variance, so it keeps squares whatever its rule needs.
  using State = RuleState<Rule, ArmsInLanes<WidestFor<Rule>>, Rewarded::late, true>;
  using ArmSums = typename State::ArmSums;
  using Pool = typename State::Pool;

 public:
  static constexpr bool may_merge = !has_forgetting<Rule> && !DependsOnOrder<Rule>;

  PULLARM_COLD Model(P policy, const Problem& problem)
      : policy_(std::move(policy)),
        state_(policy_.bind(problem), 0, 0, limits::horizon),
        top_(problem.rewards.high()) {
    require_no_features(problem);
    state_.sums().reserve_window();
    // A known shift keeps merged sums exact. Where the range is no guide, the first reward is used.
    if (problem.rewards.bounded() && problem.rewards.span() <= 1e6)
      set_shift(problem.rewards.low());
    rebind(problem);
    if constexpr (!is_trusted<P>) {
      try_promises(state_.rule(), problem, shift());
      const OrderUse use = order_use_of(state_.rule(), problem, shift());
      order_matters_ = use.earlier_pulls || (use.above_shift && !knows_shift_);
    }
  }

  // The same syntax as AnyModel's pointer.
  Model* operator->() { return this; }
  const Model* operator->() const { return this; }
  Model& operator*() { return *this; }
  const Model& operator*() const { return *this; }

  std::unique_ptr<ModelInterface> clone() const override {
    return std::unique_ptr<ModelInterface>(new Model(*this));
  }

  Traits traits() const override {
    const bool forgets = forgetting_of(state_.rule()).applies;
    return {DrawsScores<Rule>, has_weight<Rule> && has_tally<Rule>, forgets,
            !forgets && !DependsOnOrder<Rule>, ArmSums::size};
  }

  bool order_matters() const override { return order_matters_ || !traits().merges; }

  bool explores() const override { return has_exploration<Rule>; }

  const P& policy() const { return policy_; }

  PULLARM_COLD PolicyText text() const override {
    if constexpr (NamedPolicy<P>) {
      return full_text(policy_);
    } else {
      return {};
    }
  }

  void rebind(const Problem& problem) override {
    const std::size_t ids = problem.names.size();
    state_.rebind(policy_.bind(problem), ids, problem.arms,
                  problem.horizon.value_or(limits::horizon));
    while (extremes_.size() < 2 * ids) extremes_.insert(extremes_.end(), {no_reward, -no_reward});
  }

  PULLARM_COLD SparseRows level_newcomer(const Roster& roster) override {
    ArmSums start = state_.sums().total(roster) * (1 / static_cast<double>(roster.size() - 1));
    std::fill_n(start.value, ArmSums::first_tally, 0);
    const auto arm = static_cast<std::uint32_t>(roster.ids() - 1);
    add(arm, start);
    starts_.arms.push_back(arm);
    starts_.values.insert(starts_.values.end(), std::begin(start.value), std::end(start.value));
    return {{arm}, {std::begin(start.value), std::end(start.value)}};
  }

  std::uint64_t rewards() const override { return rewards_; }
  std::uint64_t steps() const override { return steps_.count; }
  double shift() const override { return state_.shift(); }
  double pulls(std::size_t arm) const override { return state_.sums().load(Row{arm}).pulls(); }
  std::span<const double> sums() const override { return state_.sums().values(); }
  std::span<const double> extremes() const override { return extremes_; }

  std::uint64_t awaited() const override { return state_.feedback().most_outstanding(); }
  std::uint64_t awaited(std::size_t arm) const override {
    return static_cast<std::uint64_t>(state_.feedback().outstanding(Row{arm}));
  }
  PULLARM_HOST_INLINE void await(std::size_t arm, std::int64_t count) override {
    const auto row = static_cast<std::uint32_t>(arm);
    state_.await(RowPerLane{&row}, count);
  }
  void look_for_untried() override { state_.untried().look_again(); }

  PULLARM_HOST_INLINE double draw(std::uint64_t seed) override {
    if constexpr (!has_tally<Rule>) return 0;
    return Stream<double>::at(seed, 0, Purpose::tally, 0, draws_++).uniforms().first;
  }

  void learn(const Lesson& lesson) override {
    meet(lesson.arm, lesson.reward);
    count(lesson.arm, sums_of(lesson));
  }

  PULLARM_NOINLINE void draw_and_learn(const Lesson& lesson, std::uint64_t seed) override {
    meet(lesson.arm, lesson.reward);
    count(lesson.arm, ArmSums::of(state_.rule(), observed(lesson, draw(seed))));
  }

  double remembered(std::uint64_t step) const override {
    return steps_.remembered(state_.sums(), step);
  }

  void replace(const Lesson& presumed, const Lesson& actual, double share) override {
    const bool withdrawn = actual.reward == no_reward;
    if (withdrawn) rewards_ -= std::min<std::uint64_t>(rewards_, 1);
    if (!withdrawn) meet(actual.arm, actual.reward);
    if (actual.reward == presumed.reward) return;
    const ArmSums now = withdrawn ? ArmSums::zero() : sums_of(actual);
    state_.feedback().touch(Place{static_cast<std::uint32_t>(presumed.arm), 0});
    steps_.correct(state_.sums(), presumed.arm, presumed.t, share, sums_of(presumed), now,
                   [&] { add(actual.arm, now); });
  }

  PULLARM_COLD void recount(const Lesson& lesson, int times) override {
    if (lesson.reward == no_reward) return;
    add(lesson.arm, sums_of(lesson) * times);
    rewards_ += static_cast<std::uint64_t>(times);
  }

  PULLARM_COLD void learn_counts(std::span<const std::vector<Outcome>> counts,
                                 double total) override {
    const std::uint64_t t = next_round();
    std::vector<ArmSums> by_arm(counts.size(), ArmSums::zero());
    for (std::size_t arm = 0; arm < counts.size(); ++arm) {
      const double share = total_weight(counts[arm]) / total;
      for (const auto& [value, count] : counts[arm]) {
        if (count == 0) continue;
        meet(arm, value);
        const auto seen = observed({arm, value, share, t, pulls(arm)}, 0);
        by_arm[arm] = by_arm[arm] + average_sums<ArmSums>(state_.rule(), seen, 4096) * count;
      }
    }
    state_.sums().add_mixed(by_arm, total);
    rewards_ += static_cast<std::uint64_t>(total);
    steps_.count += static_cast<std::uint64_t>(total);
    state_.start_over();
  }

// nvcc's pass for the device would find the engine, which kernels share, calling the roster.
#ifdef __CUDA_ARCH__
  Choice choose(const ChoiceRequest&) override;
  bool find_chances(const Mixture<double>&, const ChoiceRequest&) override;
  double chance_of(std::uint32_t, const Mixture<double>&, const ChoiceRequest&) const override;
#else
  PULLARM_HOST_INLINE Choice choose(const ChoiceRequest& request) override {
    const Turn<double> turn = turn_for(request);
    const std::optional<Threshold> threshold = state_.threshold();
    const Mixture<double> mixture =
        state_.mixture(request.roster, request.offer, state_.clock(next_round()), turn);
    if (request.is_trial) state_.set_threshold(threshold);
    if (has_weight<Rule> && !mixture.has_usable_weights()) refuse_nan_score();
    const double slot = state_.draw(mixture, request.roster.size(), request.offer);
    return {static_cast<std::uint32_t>(slot), mixture};
  }

  bool find_chances([[maybe_unused]] const Mixture<double>& mixture,
                    [[maybe_unused]] const ChoiceRequest& request) override {
    chances_.assign(request.roster.size(), 0);
    if constexpr (HasLaw<Rule>) {
      const auto law_in = [&](std::size_t slot) { return state_.law_in(request.roster, slot); };
      if (request.options.probability_draws >= draws_worth_integrating &&
          integrated_.work_out(request.offer, law_in, chances_))
        return true;
    }
    if constexpr (DrawsScores<Rule>) {
      const std::optional<Threshold> threshold = state_.threshold();
      const auto now = state_.clock(next_round());
      const auto another = [&](std::size_t draw) {
        return state_.best(request.offer, now, turn_for(request, draw).stream(Purpose::score));
      };
      count_chances(mixture.favourite, request.options.probability_draws, another, chances_);
      state_.set_threshold(threshold);
    }
    return false;
  }

  double chance_of(std::uint32_t slot, const Mixture<double>& mixture,
                   const ChoiceRequest& request) const override {
    return std::min(1.0, DrawsScores<Rule> && mixture.is_a_draw
                             ? mixture.chance(chances_[slot], 1.0, request.offer)
                             : state_.chance_of(mixture, RowPerLane{&slot}, request.offer));
  }
#endif

  ModelState state() const override {
    ModelState state{revision_of<Rule>(),
                     knows_shift_ ? std::optional(shift()) : std::nullopt,
                     rewards_,
                     steps_.count,
                     steps_.restarted,
                     draws_,
                     {},
                     extremes_,
                     starts_};
    state_.sums().save(state);
    for (std::size_t i = 0; i != field_count<Pool, double>; ++i)
      state.pool.push_back(field<double>(state_.pool(), i));
    const ArmSums& typical = state_.feedback().typical();
    state.typical.assign(std::begin(typical.value), std::end(typical.value));
    state.next_pooling = static_cast<std::uint64_t>(state_.pooling().settled);
    state.next_pooling_round = static_cast<std::uint64_t>(state_.pooling().chosen);
    if (const auto threshold = state_.threshold())
      state.threshold = {threshold->level, threshold->waste};
    return state;
  }

  void restore(const ModelState& state) override {
    // Another revision's pool is of no use, and the sums give a new one.
    const bool same_rule = state.revision == revision_of<Rule>();
    if ((same_rule && state.pool.size() != field_count<Pool, double>) ||
        state.typical.size() != ArmSums::size || !state_.sums().restore(state)) {
      throw std::invalid_argument(
          "the agent's state is damaged: its statistics are not this policy's");
    }
    state_.set_pool(
        make_record<Pool, double>([&](std::size_t i) { return same_rule ? state.pool[i] : 0; }),
        {same_rule ? static_cast<double>(state.next_pooling) : 0,
         static_cast<double>(state.next_pooling_round)});
    state_.feedback().set_typical(
        make_record<ArmSums, double>([&](std::size_t i) { return state.typical[i]; }));
    if (!state.threshold.empty())
      state_.set_threshold(Threshold{state.threshold[0], state.threshold[1]});
    set_shift(state.shift);
    rewards_ = state.rewards;
    steps_ = {state.steps, state.restarted};
    draws_ = state.draws;
    extremes_ = state.extremes;
    starts_ = state.starts;
    for (std::size_t i = 0; i < extremes_.size(); i += 2) least_ = std::min(least_, extremes_[i]);
  }

 private:
  static constexpr double least_probability = 1e-100;

  /// The round that the policy is to think it is deciding.
  std::uint64_t next_round() const { return 1 + rewards_ + awaited(); }

  PULLARM_HOST_INLINE Turn<double> turn_for(const ChoiceRequest& request,
                                            std::uint64_t draw = 0) const {
    Turn<double> turn{request.options.seed, draw, request.round, 0, least_ == top_};
    if (request.options.min_probability > 0) [[unlikely]] {
      turn.floor = std::min(1.0, request.options.min_probability * request.offer.count());
    }
    return turn;
  }

  void set_shift(const std::optional<double>& shift) {
    knows_shift_ = shift.has_value();
    state_.set_shift(shift.value_or(0));
  }

  PULLARM_HOST_INLINE void meet(std::size_t arm, double reward) {
    if (!knows_shift_) set_shift(reward);
    double* const seen = &extremes_[2 * arm];
    if (reward < seen[0] || reward > seen[1]) [[unlikely]] {
      seen[0] = std::min(seen[0], reward);
      seen[1] = std::max(seen[1], reward);
      least_ = std::min(least_, reward);
    }
  }

  PULLARM_HOST_INLINE Observation<double> observed(const Lesson& lesson, double uniform) const {
    return {lesson.reward,
            lesson.reward - shift(),
            lesson.earlier_pulls,
            std::max(lesson.probability, least_probability),
            uniform,
            time_of(state_.rule(), lesson.t)};
  }

  PULLARM_NOINLINE ArmSums average_of(const Lesson& lesson) const {
    return presumed_sums<ArmSums>(state_.rule(), observed(lesson, 0));
  }

  PULLARM_HOST_INLINE ArmSums sums_of(const Lesson& lesson) const {
    if (has_tally<Rule> && lesson.uniform == Lesson::average) [[unlikely]] {
      return average_of(lesson);
    }
    return ArmSums::of(state_.rule(), observed(lesson, lesson.uniform));
  }

  PULLARM_HOST_INLINE void count(std::size_t arm, const ArmSums& sums) {
    ++rewards_;
    steps_.note(state_.sums(), add(arm, sums));
  }

  /// Returns whether every arm's sums have changed.
  PULLARM_HOST_INLINE bool add(std::size_t arm, const ArmSums& sums) {
    const auto row = static_cast<std::uint32_t>(arm);
    return state_.learn(RowPerLane{&row}, state_.sums().load(Row{arm}), sums);
  }

  P policy_;
  State state_;
  double top_, least_ = infinity;
  bool knows_shift_ = false;
  std::uint64_t rewards_ = 0, draws_ = 0;
  Steps steps_;
  std::vector<double> extremes_;
  SparseRows starts_;
  std::vector<double> chances_;  ///< By slot, of having the largest draw.
  OverLawOf<IntegratedChances, Rule> integrated_;
  bool order_matters_ = false;
};

}  // namespace pullarm::detail
