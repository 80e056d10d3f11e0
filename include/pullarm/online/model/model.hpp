// The part of an agent that depends on the rule: its sums, its terms and its scores.
#pragma once
#include <pullarm/engine/arm_board.hpp>
#include <pullarm/engine/sums_table.hpp>
#include <pullarm/online/model/model_interface.hpp>
#include <pullarm/online/model/rows.hpp>

namespace pullarm::detail {

template <FormulaPolicy P>
class Model final : public ModelInterface {
  using Rule = RuleOf<P>;
  using Own = SumsTable<Rule, double, Heap, true>;
  using ArmSums = typename Own::ArmSums;
  using Pool = PoolOf<Rule, double>;
  using Lanes = WidestFor<Rule>;

 public:
  static constexpr bool may_merge = !has_forgetting<Rule> && !DependsOnOrder<Rule>;

  Model(P policy, const Problem& problem)
      : policy_(std::move(policy)),
        rule_(policy_.bind(problem)),
        memory_(rule_, 0),
        top_(problem.rewards.high()) {
    memory_.reserve_window();
    // A known shift keeps merged sums exact. Where the range is no guide, the first reward is used.
    if (problem.rewards.bounded() && problem.rewards.span() <= 1e6) shift_ = problem.rewards.low();
    rebind(problem);
  }

  // The same syntax as AnyModel's pointer.
  Model* operator->() { return this; }
  const Model* operator->() const { return this; }
  Model& operator*() { return *this; }
  const Model& operator*() const { return *this; }

  std::unique_ptr<ModelInterface> clone() const override { return std::make_unique<Model>(*this); }

  Traits traits() const override {
    return {has_weight<Rule>,
            DrawsScores<Rule>,
            StartsFromPrior<Rule>,
            !has_weight<Rule> && !DrawsScores<Rule> && !IgnoresRewards<Rule>,
            has_weight<Rule> && has_tally<Rule>,
            has_forgetting<Rule>,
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
    while (extremes_.size() < 2 * ids) extremes_.insert(extremes_.end(), {no_reward, -no_reward});
    is_stale_.resize(ids);
    board_.reset(rule_, problem.arms);
    stale_.resize(ids);
    all_stale_ = true;
    next_pooling_ = 0;
  }

  SparseRows level_newcomer(const Roster& roster) override {
    ArmSums start = total_of(roster) * (1 / static_cast<double>(roster.size() - 1));
    std::fill_n(start.value, ArmSums::first_tally, 0);
    const auto arm = static_cast<std::uint32_t>(roster.ids() - 1);
    add(arm, start);
    starts_.arms.push_back(arm);
    starts_.values.insert(starts_.values.end(), std::begin(start.value), std::end(start.value));
    return {{arm}, {std::begin(start.value), std::end(start.value)}};
  }

  std::uint64_t rewards() const override { return rewards_; }
  std::uint64_t steps() const override { return steps_; }
  double shift() const override { return shift_.value_or(0); }
  double pulls(std::size_t arm) const override { return memory_.load(Row{arm}).pulls(); }
  std::span<const double> sums() const override { return memory_.values(); }
  std::span<const double> extremes() const override { return extremes_; }
  bool has_only_full_marks() const override { return least_ == top_; }

  bool take_untried_warning() override {
    return has_forgetting<Rule> && memory_.take_untried_warning();
  }

  PULLARM_HOST_INLINE void touch(std::size_t arm) override {
    if (std::exchange(is_stale_[arm], 1) == 0)
      stale_[stale_count_++] = static_cast<std::uint32_t>(arm);
  }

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
    count(lesson.arm, drawn_sums(lesson, draw(seed)));
  }

  double remembered(std::uint64_t step) const override {
    if (step <= restarted_) return 0;
    const auto age = static_cast<double>(steps_ - std::min(step, steps_));
    return memory_.discounts() ? std::pow(forgetting_of(rule_).discount, age) : 1;
  }

  void replace(const Lesson& presumed, const Lesson& actual, double share) override {
    const bool withdrawn = actual.reward == no_reward;
    if (withdrawn) rewards_ -= std::min<std::uint64_t>(rewards_, 1);
    if (!withdrawn) meet(actual.arm, actual.reward);
    // What a restart has forgotten belongs to the arms as they were.
    if (actual.reward == presumed.reward || presumed.t <= restarted_) return;
    const ArmSums now = withdrawn ? ArmSums::zero() : sums_of(actual);
    touch(presumed.arm);
    if (memory_.replace(presumed.arm, steps_ - presumed.t, share * remembered(presumed.t),
                        sums_of(presumed), now) ||
        withdrawn)
      return;
    // Its miss has left the window. Dropping it would leave nothing but misses.
    ++steps_;
    add(actual.arm, now);
  }

  void recount(const Lesson& lesson, int times) override {
    if (lesson.reward == no_reward) return;
    add(lesson.arm, sums_of(lesson) * times);
    rewards_ += static_cast<std::uint64_t>(times);
  }

  void learn_counts(std::span<const std::vector<Outcome>> counts, double total,
                    std::uint64_t t) override {
    std::vector<ArmSums> by_arm(counts.size(), ArmSums::zero());
    for (std::size_t arm = 0; arm < counts.size(); ++arm) {
      const double share = total_weight(counts[arm]) / total;
      for (const auto& [value, count] : counts[arm]) {
        if (count == 0) continue;
        meet(arm, value);
        by_arm[arm] = by_arm[arm] + average_sums({arm, value, share, t, pulls(arm)}, 4096) * count;
      }
    }
    memory_.add_mixed(by_arm, total);
    rewards_ += static_cast<std::uint64_t>(total);
    steps_ += static_cast<std::uint64_t>(total);
    all_stale_ = true;
    next_pooling_ = 0;
  }

  double exploration(std::uint64_t t) const override {
    return exploration_of(rule_, time_of(rule_, t));
  }

  void prepare(const Roster& roster, const Waiting& waiting, std::uint64_t t) override {
    const std::uint64_t settled = t - waiting.all;
    if (settled >= next_pooling_ || t >= next_pooling_round_) [[unlikely]] {
      pool_again(roster, waiting, t);
      next_pooling_ = next_pooling_round(rule_, settled);
      next_pooling_round_ = next_pooling_round(rule_, t);
    }
    if (all_stale_) [[unlikely]] {
      board_.reset(rule_, roster.size());
      for (std::size_t slot = 0; slot < board_.padded_slots(); ++slot)
        refresh(waiting, slot, roster.id_in(std::min(slot, roster.size() - 1)));
      all_stale_ = false;
    }
    while (stale_count_ > 0) {
      const std::size_t arm = stale_[--stale_count_];
      if (!roster.removed(arm)) refresh(waiting, roster.slot_of(arm), arm);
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

  ModelState state() const override {
    ModelState state{revision_of<Rule>(), shift_, rewards_, steps_, restarted_, draws_, {},
                     extremes_,           starts_};
    memory_.save(state);
    for (std::size_t i = 0; i != field_count<Pool, double>; ++i)
      state.pool.push_back(field<double>(pool_, i));
    state.typical.assign(std::begin(typical_.value), std::end(typical_.value));
    state.next_pooling = next_pooling_;
    state.next_pooling_round = next_pooling_round_;
    return state;
  }

  void restore(const ModelState& state) override {
    // Another revision's pool is of no use, and the sums give a new one.
    const bool same_rule = state.revision == revision_of<Rule>();
    if ((same_rule && state.pool.size() != field_count<Pool, double>) ||
        state.typical.size() != ArmSums::size || !memory_.restore(state)) {
      throw std::invalid_argument(
          "the agent's state is damaged: its statistics are not this policy's");
    }
    if (same_rule) pool_ = make_record<Pool, double>([&](std::size_t i) { return state.pool[i]; });
    std::copy(state.typical.begin(), state.typical.end(), typical_.value);
    shift_ = state.shift;
    rewards_ = state.rewards;
    steps_ = state.steps;
    restarted_ = state.restarted;
    draws_ = state.draws;
    extremes_ = state.extremes;
    starts_ = state.starts;
    for (std::size_t i = 0; i < extremes_.size(); i += 2) least_ = std::min(least_, extremes_[i]);
    next_pooling_ = same_rule ? state.next_pooling : 0;
    next_pooling_round_ = state.next_pooling_round;
  }

 private:
  static constexpr double least_probability = 1e-100;

  PULLARM_HOST_INLINE void meet(std::size_t arm, double reward) {
    if (!shift_) shift_ = reward;
    double* const seen = &extremes_[2 * arm];
    if (reward < seen[0] || reward > seen[1]) [[unlikely]] {
      seen[0] = std::min(seen[0], reward);
      seen[1] = std::max(seen[1], reward);
      least_ = std::min(least_, reward);
    }
  }

  PULLARM_HOST_INLINE ArmSums drawn_sums(const Lesson& lesson, double uniform) const {
    return ArmSums::of(rule_, {lesson.reward, lesson.reward - shift(), lesson.earlier_pulls,
                               std::max(lesson.probability, least_probability), uniform,
                               time_of(rule_, lesson.t)});
  }

  /// Evenly spread draws stand in for a random one.
  PULLARM_NOINLINE ArmSums average_sums(const Lesson& lesson, int strata) const {
    ArmSums average = drawn_sums(lesson, 0.5);
    ArmSums spread = ArmSums::zero();
    for (int i = 0; i < strata && has_tally<Rule>; ++i)
      spread = spread + drawn_sums(lesson, (i + 0.5) / strata);
    for (std::size_t i = ArmSums::first_tally; i < ArmSums::size; ++i)
      average.value[i] = spread.value[i] / strata;
    return average;
  }

  PULLARM_NOINLINE ArmSums average_sums(const Lesson& lesson) const {
    // A miss is usually the same whatever the draw.
    const ArmSums low = drawn_sums(lesson, 0x1p-20);
    const ArmSums high = drawn_sums(lesson, 1 - 0x1p-20);
    const bool same = std::equal(std::begin(low.value), std::end(low.value), high.value);
    return same ? low : average_sums(lesson, 256);
  }

  PULLARM_HOST_INLINE ArmSums sums_of(const Lesson& lesson) const {
    if (has_tally<Rule> && lesson.uniform == Lesson::average) [[unlikely]] {
      return average_sums(lesson);
    }
    return drawn_sums(lesson, lesson.uniform);
  }

  PULLARM_HOST_INLINE void count(std::size_t arm, const ArmSums& sums) {
    ++rewards_;
    ++steps_;
    if (add(arm, sums) && !memory_.discounts()) restarted_ = steps_;
  }

  /// Returns whether every arm's sums have changed.
  PULLARM_HOST_INLINE bool add(std::size_t arm, const ArmSums& sums) {
    const auto row = static_cast<std::uint32_t>(arm);
    const auto changed = [this](RowPerLane rows, const ArmSums& /*after*/) { touch(*rows.index); };
    if (!memory_.add(RowPerLane{&row}, memory_.load(Row{arm}), sums, changed)) return false;
    return all_stale_ = true;
  }

  ArmSums total_of(const Roster& roster) const {
    ArmSums all = ArmSums::zero();
    for (const std::uint32_t arm : roster.state().order) all = all + memory_.load(Row{arm});
    return all;
  }

  /// Each waiting choice counts as a pull with the reward to be expected: the arm's own mean,
  /// drawn a little toward a typical reward so that it exists for an untried arm too.
  PULLARM_HOST_INLINE StatsOf<Rule, double> stats(const Waiting& waiting, std::size_t arm) const {
    ArmSums sums = memory_.load(Row{arm});
    const auto more = static_cast<double>(static_cast<std::int64_t>(waiting.by_arm[arm]));
    if (traits().spreads && more > 0) {
      const double pulls = sums.pulls() + more;
      sums = sums + (sums + typical_) * (more / (sums.pulls() + 1));
      sums.value[0] = pulls;
    } else if (!StartsFromPrior<Rule> && sums.pulls() == 0) {
      sums = typical_;
    }
    return sums.stats(static_cast<double>(static_cast<std::int64_t>(arm)), shift());
  }

  // Never inlined, so that a restored agent's terms are rounded exactly as the original's were.
  PULLARM_NOINLINE void refresh(const Waiting& waiting, std::size_t slot, std::size_t arm) {
    board_.set(rule_, slot, terms_of(rule_, stats(waiting, arm), pool_));
  }

  PULLARM_NOINLINE void pool_again(const Roster& roster, const Waiting& waiting, std::uint64_t t) {
    const ArmSums all = total_of(roster);
    typical_ = all * (all.pulls() > 0 ? 1 / all.pulls() : 0);
    typical_.value[0] = 1;
    const auto load = [&](std::size_t slot) { return stats(waiting, roster.id_in(slot)); };
    pool_ = pool_of(
        rule_, time_of(rule_, t),
        all_arms<double>(roster.size(), load, ArmsInLanes<double>{roster.everyone().mask.data()}));
    all_stale_ = true;
  }

  P policy_;
  Rule rule_;
  Own memory_;
  double top_, least_ = infinity;
  std::optional<double> shift_;
  std::uint64_t rewards_ = 0, steps_ = 0, restarted_ = 0, draws_ = 0;
  std::vector<double> extremes_;
  SparseRows starts_;
  ArmBoard<Rule> board_;
  Pool pool_{};
  ArmSums typical_ = ArmSums::zero();
  std::uint64_t next_pooling_ = 0, next_pooling_round_ = 0;
  std::vector<std::uint32_t> stale_;
  std::size_t stale_count_ = 0;
  std::vector<std::uint16_t> is_stale_;  ///< Not bytes, whose stores could alias every member.
  bool all_stale_ = true;
};

}  // namespace pullarm::detail
