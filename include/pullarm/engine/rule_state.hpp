// All that a rule knows in one batch of runs, and the choice that follows from it. The simulator,
// the GPU and the agent each hold one.
//
// An Order, which the caller keeps, has size() slots. It gives each slot's row_in() the table of
// sums, and each row's arm as id_at(). Under late feedback rows need not be in the order of the
// slots in a lone run, so it also gives a row's slot_of(), unless it has been removed().
#pragma once
#include <pullarm/engine/late_feedback.hpp>
#include <pullarm/engine/mixture.hpp>
#include <pullarm/engine/owed_arms.hpp>
#include <pullarm/engine/rule_law.hpp>
#include <pullarm/engine/score_table.hpp>
#include <pullarm/engine/sums_table.hpp>

namespace pullarm::detail {

enum class Rewarded : std::uint8_t { at_once, late };

/// Its choices are not random, so outstanding ones must count as pulls or it would repeat them.
template <class Rule>
concept Spreads = !has_weight<Rule> && !DrawsScores<Rule> && !IgnoresRewards<Rule>;

/// The rounds at which a pool is next due: by the rewards seen, and by those and the outstanding.
template <Number Real>
struct PoolingDue {
  Real settled{0.0}, chosen{0.0};
};

template <class Rule, class Layout, Rewarded When = Rewarded::at_once,
          bool KeepsSquares = !IgnoresVariance<Rule>>
class RuleState {
  static constexpr bool late = When == Rewarded::late;
  static constexpr bool may_owe = late || (has_forgetting<Rule> && !StartsFromPrior<Rule>);
  static constexpr bool may_be_blind = late && (Spreads<Rule> || !StartsFromPrior<Rule>);
  static constexpr bool may_sample = Layout::arms_in_lanes && HasLaw<Rule>;
  using Storage = typename Layout::Storage;
  using Offer = typename Layout::Offer;

 public:
  using PerRun = typename Layout::PerRun;
  using ArmSums = SumsOf<Rule, PerRun, KeepsSquares>;
  using Due = PoolingDue<std::conditional_t<late, PerRun, double>>;
  using Pool = PoolOf<Rule, PerRun>;
  using Now = RoundClock<ClockOf<Rule>>;

  /// It will be given at most `horizon` rewards.
  PULLARM_INLINE RuleState(const Rule& rule, std::size_t arms, double shift, std::uint64_t horizon,
                           const Storage& storage = {})
      : rule_(rule),
        shift_(shift),
        fixed_clock_(clock_of(rule, 1)),
        sums_(forgetting_of(rule), arms, horizon, storage),
        scores_(rule, arms, sums_.discounts(), time_of(rule, horizon), storage.for_scans()) {
    PULLARM_ON_HOST(if constexpr (late) feedback_.resize(arms, CostlyRisingScore<Rule>));
    PULLARM_ON_HOST(size_sampler(arms));
  }

  /// For a new list of arms. Rows are only ever added.
  void rebind(const Rule& rule, std::size_t rows, std::size_t slots,
              std::uint64_t horizon) requires late {
    rule_ = rule;
    fixed_clock_ = clock_of(rule, 1);
    sums_.resize(rows);
    feedback_.resize(rows, CostlyRisingScore<Rule>);
    scores_.reset(rule, slots, sums_.discounts(), time_of(rule, horizon));
    size_sampler(slots);
    start_over();
  }

  /// After the sums have been changed wholesale.
  void start_over() requires late {
    feedback_.touch_all();
    untried_.look_again();
    pooling_.settled = PerRun(0.0);
  }

  PULLARM_INLINE const Rule& rule() const { return rule_; }
  PULLARM_INLINE auto& sums() { return sums_; }
  PULLARM_INLINE const auto& sums() const { return sums_; }
  auto& feedback() { return feedback_; }
  const auto& feedback() const { return feedback_; }
  auto& untried() { return untried_; }

  /// For saving and restoring.
  const Pool& pool() const { return pool_; }
  const Due& pooling() const { return pooling_; }
  void set_pool(const Pool& pool, const Due& due) { pool_ = pool, pooling_ = due; }
  std::optional<Threshold> threshold() const {
    if constexpr (may_sample) return sampler_.threshold();
    return {};
  }
  void set_threshold([[maybe_unused]] const std::optional<Threshold>& threshold) {
    if constexpr (may_sample) sampler_.set_threshold(threshold);
  }
  void set_shift(double shift) { shift_ = shift; }
  PULLARM_INLINE double shift() const { return shift_; }

  PULLARM_INLINE Now clock(std::uint64_t t) const {
    const double time = time_of(rule_, t);
    const bool fixed = Layout::arms_in_lanes || ignores_clock(rule_);
    return {t, time, fixed ? fixed_clock_ : clock_of(rule_, time), exploration_of(rule_, time)};
  }

  /// Whether clock() is worth sharing out among a GPU's threads.
  PULLARM_INLINE bool has_costly_clock() const {
    return !ignores_clock(rule_) || sums_.discounts();
  }

  /// The law of the next choice: an arm that is owed a pull, or else the rule's choice, mixed with
  /// its exploration.
  template <class Order>
  PULLARM_INLINE Mixture<PerRun> mixture(const Order& order, const Offer& offer, const Now& now,
                                         const Turn<PerRun>& turn) {
    if constexpr (!late && !StartsFromPrior<Rule>) {
      // Runs make their first pass in step, so there is nothing to search for.
      if (now.t <= order.size()) [[unlikely]] {
        return {0.0, static_cast<double>(static_cast<std::uint32_t>(now.t - 1))};
      }
    }
    PerRun owed(double{no_slot});
    bool all_owe = false;
    const bool some_may_owe = may_owe && might_owe(order, now, turn);
    if constexpr (may_owe) {
      if (some_may_owe) [[unlikely]] {
        owed = owed_slot(order, offer, now, turn);
        all_owe = late && !math::any<PerRun>(is_none(owed));
      }
    }
    double uniform = all_owe ? 0 : now.exploration;
    if (late && turn.floor > 0) [[unlikely]] {
      uniform = turn.floor + (1 - turn.floor) * uniform;
    }
    // Before the scores, which the processor can then work out while it waits for these.
    TwoDraws<PerRun> random{PerRun(1.0), PerRun(0.0)};
    if (has_weight<Rule> || ((late || MayExplore<Rule>)&&uniform > 0))
      random = turn.stream(Purpose::choice).uniforms();
    PerRun favourite(0.0);
    PerRun total_weight(1.0);
    const bool scored = !all_owe && (!(late || MayExplore<Rule>) || uniform < 1);
    // Where rewards come at once, runs pool in step, whatever any of them owes.
    if (scored || !late) bring_up_to_date(order, now, owed);
    if (scored) {
      if constexpr (has_weight<Rule>) {
        favourite = PerRun(double{no_slot});
        total_weight = inlined_if_simd<std::conditional_t<late, typename Layout::Lanes, double>>(
            [&] { return scores_.weigh(rule_, offer, now); });
      } else {
        favourite = best(offer, now, turn.stream(Purpose::score));
      }
    }
    PerRun share(math::min(uniform, 1.0));
    if (some_may_owe) [[unlikely]] {
      share = math::select(is_none(owed), share, turn.floor);
      favourite = math::select(is_none(owed), favourite, owed);
    }
    return {share, favourite, total_weight, random, DrawsScores<Rule> && scored};
  }

  /// Another draw of the favourite, after mixture().
  PULLARM_INLINE PerRun best(const Offer& offer, const Now& now, const Stream<PerRun>& random) {
    if constexpr (may_sample) {
      if (sampler_.applies()) return static_cast<std::uint32_t>(sampler_.best(offer, random));
    }
    return scores_.best(rule_, offer, now, random);
  }

  /// Of a slot's draw.
  template <class Order>
  PULLARM_HOST_INLINE auto law_in(const Order& order, std::size_t slot) const {
    const Row row = order.row_in(slot);
    return law_of(rule_, stats(order, row, sums_.load(row)));
  }

  /// After a choice by score: the last round before any other arm's terms or bounds may change.
  std::uint64_t last_steady_round() const requires(!late) {
    const double pooled = has_pool<Rule> ? pooling_.chosen - 1 : double{limits::horizon};
    return static_cast<std::uint64_t>(math::min(scores_.bounds_until(), pooled));
  }

  /// For the slot just chosen: no other's score is more, at the clock of that round or an earlier.
  PULLARM_HOST_INLINE double rivals_at_most(const Offer& offer, std::size_t slot,
                                            const ClockOf<Rule>& clock) {
    return scores_.rivals_at_most(rule_, offer, slot, clock);
  }

  /// Each run's slot, give or take a fraction.
  PULLARM_INLINE PerRun draw(const Mixture<PerRun>& mixture, std::size_t slots,
                             const Offer& offer) const {
    if constexpr (has_weight<Rule>) {
      return mixture.draw(offer, slots, [this](Row slot) { return scores_.weight(slot); });
    } else if constexpr (late || MayExplore<Rule>) {
      return mixture.draw(offer);
    } else {
      return mixture.favourite;
    }
  }

  /// Exact unless the mixture's favourite is a draw.
  PULLARM_INLINE PerRun chance_of(const Mixture<PerRun>& mixture, RowPerLane slots,
                                  const Offer& offer) const {
    if constexpr (has_weight<Rule>) {
      return mixture.chance_of(slots, offer, scores_.weight(slots));
    } else {
      return mixture.chance_of(slots, offer, 0.0);
    }
  }

  /// Adds a reward to sums that were `before`.
  template <class Order>
  PULLARM_INLINE void learn(const Order& order, RowPerLane pulled, const ArmSums& before,
                            const ArmSums& reward) requires(!late) {
    const auto changed = [&](RowPerLane rows, const ArmSums& sums) {
      refresh(order, rows, rows, sums);
    };
    if (sums_.add(pulled, before, reward, changed)) refresh_all(order);
  }

  /// Returns whether every arm's sums have changed.
  PULLARM_HOST_INLINE bool learn(RowPerLane pulled, const ArmSums& before,
                                 const ArmSums& reward) requires late {
    if constexpr (has_forgetting<Rule>) return feedback_.add_apart(sums_, pulled, before, reward);
    return feedback_.add(sums_, pulled, before, reward);
  }

  /// `count` more choices in each run are outstanding, or fewer if it is negative.
  PULLARM_HOST_INLINE void await(RowPerLane rows, std::int64_t count) requires late {
    feedback_.await(rows, count);
    if constexpr (Spreads<Rule>) feedback_.touch(rows);
  }

  /// A lone run does this when it chooses. Runs in lanes must be told to, before they choose.
  template <class Order>
  PULLARM_HOST_INLINE void refresh_stale(const Order& order) requires late {
    if (lanes<PerRun> != 1 && awaits_pool()) return;
    feedback_.take_stale([&] { refresh_all(order); },
                         [&](auto rows) PULLARM_INLINE_LAMBDA { refresh_at(order, rows); });
  }

  /// Gives every arm its terms, which a rule with a prior needs before its first choice.
  template <class Order>
  PULLARM_HOST_DEVICE PULLARM_NOINLINE void refresh_all(const Order& order) {
    inlined_if_simd<PerRun>([&] {
      scores_.start_over();
      if constexpr (may_sample) sampler_.start_over();
      for (std::size_t slot = 0; slot < order.size(); ++slot) {
        const Row row = order.row_in(slot);
        if constexpr (late && lanes<PerRun> == 1) {
          refresh_row(order, Row{slot}, row);
        } else {
          refresh(order, Row{slot}, row, sums_.load(row));
        }
      }
    });
  }

  /// Gives a lane to a run of another batch, or of this one, that is at the same round.
  PULLARM_HOST_INLINE void take_lane(const LaneMove& move, const RuleState& donor) {
    sums_.take_lane(move, donor.sums_);
    scores_.take_lane(move, donor.scores_);
    feedback_.take_lane(move, donor.feedback_);
    untried_.look_again();
    move(pool_, donor.pool_);
    if constexpr (late) move(pooling_, donor.pooling_);
  }

  /// Where it holds, a run has met a score of NaN.
  PULLARM_INLINE Mask<PerRun> has_nan(const Offer& offer, const Now& now) const {
    if (awaits_pool()) return Mask<PerRun>(false);
    return scores_.has_nan(rule_, offer, now);
  }

 private:
  /// Under a discount every law changes in every round.
  void size_sampler([[maybe_unused]] std::size_t slots) {
    if constexpr (may_sample) sampler_.resize(sums_.discounts() ? 0 : slots);
  }

  /// Until then there are no terms.
  PULLARM_INLINE bool awaits_pool() const {
    return (late || has_pool<Rule>)&&!math::any<decltype(Due::chosen)>(pooling_.chosen > 0.0);
  }

  /// A quick test, which in most rounds spares the search.
  template <class Order>
  PULLARM_INLINE bool might_owe(const Order& order, const Now& now, const Turn<PerRun>& turn) {
    if (sums_.take_untried_warning()) untried_.look_again();
    if constexpr (may_be_blind) {
      if (feedback_.most_outstanding() > 0 && math::any<PerRun>(is_blind(now, turn))) return true;
    }
    return StartsFromPrior<Rule> ? now.t == 1 : !untried_.none_among(order.size());
  }

  /// Whether the rewards give nothing to expect of an outstanding choice. Full marks give nothing:
  /// no bonus shrinks there.
  PULLARM_HOST_INLINE Mask<PerRun> is_blind(const Now& now, const Turn<PerRun>& turn) const {
    const PerRun outstanding = feedback_.outstanding();
    const Mask<PerRun> none_yet = outstanding == round_of(now) - 1;
    return Spreads<Rule> ? none_yet || ((outstanding > 0.0) && turn.only_full_marks) : none_yet;
  }

  /// An untried arm, or in a run that is blind, the least chosen.
  template <class Order>
  PULLARM_INLINE PerRun owed_slot(const Order& order, const Offer& offer, const Now& now,
                                  const Turn<PerRun>& turn) {
    PerRun owed(double{no_slot});
    if (!StartsFromPrior<Rule> && !untried_.none_among(order.size()))
      owed = untried_.template first<PerRun>(order, offer, sums_, feedback_);
    if constexpr (may_be_blind) {
      const Mask<PerRun> blind = is_blind(now, turn) && is_none(owed);
      if (math::any<PerRun>(blind)) [[unlikely]] {
        owed = math::select(blind, least_awaited<PerRun>(order, offer, feedback_), owed);
      }
    }
    return owed;
  }

  static PULLARM_INLINE double round_of(const Now& now) {
    return static_cast<double>(static_cast<std::int64_t>(now.t));
  }

  /// A run that owes a pull has no use for a pool yet.
  template <class Order>
  PULLARM_INLINE void bring_up_to_date(const Order& order, const Now& now,
                                       [[maybe_unused]] const PerRun& owed) {
    if constexpr (late) {
      const PerRun t(round_of(now));
      const PerRun settled = t - feedback_.outstanding();
      const Mask<PerRun> due = (settled >= pooling_.settled) || (t >= pooling_.chosen);
      if (math::any<PerRun>(due && is_none(owed))) [[unlikely]] {
        pool_late(order, now.t, settled, due, due && is_none(owed));
      }
      if (lanes<PerRun> == 1) refresh_stale(order);
    } else if constexpr (has_pool<Rule>) {
      if (round_of(now) >= pooling_.chosen) [[unlikely]] {
        find_pool(order, now.t);
        pooling_.chosen = static_cast<double>(next_pooling_round(rule_, now.t, order.size()));
        refresh_all(order);
      }
    }
  }

  template <class Order>
  PULLARM_HOST_DEVICE PULLARM_NOINLINE PULLARM_NO_IF_CONVERSION void find_pool(const Order& order,
                                                                               std::uint64_t t) {
    const auto load = [&](std::size_t slot) {
      const Row row = order.row_in(slot);
      // Rewards that are only expected would pass for evidence that the arms are alike.
      if constexpr (StartsFromPrior<Rule>) {
        return sums_.load(row).template stats<Rule>(order.id_at(row), shift_);
      } else {
        return stats(order, row, sums_.load(row));
      }
    };
    pool_ = pool_of(rule_, time_of(rule_, t), all_arms<PerRun>({order.size()}, load));
  }

  /// Each run keeps to its own times, so that none depends on the others in its batch. One that
  /// is due but not `done` will be due still when it next chooses.
  template <class Order>
  PULLARM_NOINLINE void pool_late(const Order& order, std::uint64_t t, PerRun settled,
                                  Mask<PerRun> due, Mask<PerRun> done) {
    const ArmSums typical = feedback_.typical();
    feedback_.find_typical(sums_.total(order));
    feedback_.set_typical(feedback_.typical().where(due, typical));
    if constexpr (has_pool<Rule>) {
      const Pool old = pool_;
      find_pool(order, t);
      pool_ = select_record<PerRun>(due, pool_, old);
    }
    const auto next = [&](double round) {
      return static_cast<double>(
          next_pooling_round(rule_, static_cast<std::uint64_t>(round), order.size()));
    };
    auto each = lanes_of(settled);
    for (double& round : each) round = next(round);
    pooling_ = {math::select(done, NumberOps<PerRun>::load(each.data()), pooling_.settled),
                math::select(done, next(static_cast<double>(t)), pooling_.chosen)};
    if constexpr (has_pool<Rule> || lanes<PerRun> != 1) {
      feedback_.take_all();
      refresh_all(order);
    } else if constexpr (Spreads<Rule> || !StartsFromPrior<Rule>) {
      // Only these arms' terms depend on a typical reward.
      for (std::size_t slot = 0; slot < order.size(); ++slot) {
        const Row row = order.row_in(slot);
        if (feedback_.outstanding(row) > 0 || sums_.load(row).pulls() == 0)
          feedback_.touch(Place{static_cast<std::uint32_t>(row.index), 0});
      }
    }
  }

  template <class Order>
  PULLARM_HOST_INLINE void refresh_at(const Order& order, Row row) {
    if (!order.removed(row.index)) refresh_row(order, Row{order.slot_of(row.index)}, row);
  }
  template <class Order>
  PULLARM_HOST_INLINE void refresh_at(const Order& order, RowPerLane rows) {
    refresh(order, rows, rows, sums_.load(rows));
  }

  /// An untried arm is pulled next in any case. Its stand-in, a typical reward or else one at the
  /// shift, keeps 0 / 0 out of what it shares with the other arms.
  template <class Order, class Where>
  PULLARM_INLINE StatsOf<Rule, PerRun> stats(const Order& order, Where row, ArmSums sums) const {
    if constexpr (late && Spreads<Rule>) sums = feedback_.with_outstanding(row, sums);
    if constexpr (late && !StartsFromPrior<Rule>) {
      const Mask<PerRun> untried = sums.pulls() == 0.0;
      if (math::any<PerRun>(untried)) sums = feedback_.typical().where(untried, sums);
    } else if constexpr (may_owe && !late) {
      sums = sums.with_pulls(math::select(sums.pulls() > 0.0, sums.pulls(), 1.0));
    }
    return sums.template stats<Rule>(order.id_at(row), shift_);
  }

  template <class Order, class Where>
  PULLARM_INLINE void refresh(const Order& order, Where slot, Where row, const ArmSums& sums) {
    if (!late && awaits_pool()) return;
    if constexpr (may_sample) {
      if (sampler_.applies())
        return sampler_.set(index_of(slot), law_of(rule_, stats(order, row, sums)));
    }
    scores_.refresh(rule_, slot, terms_of(rule_, stats(order, row, sums), pool_));
  }

  // Never inlined, so that a restored agent's terms are rounded exactly as the original's were.
  template <class Order>
  PULLARM_NOINLINE void refresh_row(const Order& order, Row slot, Row row) {
    refresh(order, slot, row, sums_.load(row));
  }

  Rule rule_;
  double shift_;
  ClockOf<Rule> fixed_clock_;
  SumsTable<ArmSums, has_forgetting<Rule>, Storage> sums_;
  ScoreTable<Rule, Layout, late> scores_;
  std::conditional_t<late, LateFeedback<ArmSums>, ImmediateFeedback> feedback_;
  std::conditional_t<may_sample, OverLawOf<TailSampler, Rule>, Nothing> sampler_;
  std::conditional_t<Layout::arms_in_lanes, UntriedOnOffer, UntriedArms> untried_;
  Pool pool_{};
  Due pooling_;
};

}  // namespace pullarm::detail
