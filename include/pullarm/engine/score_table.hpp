// Each arm's terms, and the best score or the weights that follow from them.
//
// Exact shortcuts spare it from scoring every arm in every round:
// - Where the rule ignores the clock, a score is kept until its arm changes. So is a weight, while
//   what the arms share stays the same.
// - A score that only rises is bounded, for a stretch of rounds, by its values at the two ends.
//   For runs in lanes, if it is costly, only arms whose upper bound could win are scored.
// - With arms in lanes there is one leader. Among few arms, nothing is scored while its lower bound
//   is above all the others' upper bounds. Many go in a ScoreQueue, or among Contenders.
#pragma once
#include <pullarm/core/rule_checks.hpp>
#include <pullarm/engine/bounded_search.hpp>
#include <pullarm/engine/contenders.hpp>
#include <pullarm/engine/leader_streak.hpp>
#include <pullarm/engine/round_clock.hpp>
#include <pullarm/engine/scan.hpp>

namespace pullarm::detail {

/// It `Follows` a leader from round to round unless its owner plays whole streaks.
template <class Rule, class Layout, bool Follows>
class ScoreTable {
  using PerRun = typename Layout::PerRun;
  using Lanes = typename Layout::Lanes;
  using Storage = typename Layout::Storage;
  using Offer = typename Layout::Offer;
  using Clock = ClockOf<Rule>;
  using Now = RoundClock<Clock>;
  static constexpr std::size_t step = Layout::slots_a_row;
  static constexpr bool has_leader = Layout::arms_in_lanes && IndexRule<Rule>;
  static constexpr bool follows_leader = has_leader && Follows;
  static constexpr bool may_contend = has_leader && RisingScore<Rule>;
  static constexpr bool costly = !has_leader && IndexRule<Rule> && CostlyRisingScore<Rule>;
  static constexpr bool keeps_weights = !Layout::arms_in_lanes && SteadyWeights<Rule>;
  /// Runs in lanes choose once in each round, by that round's stream.
  static constexpr bool draws_ahead = DrawsScores<Rule> && lanes<PerRun> > 1;
  static_assert(check_fields<Rule, Lanes>());

 public:
  /// `restless` says that every arm changes in every round, which makes bounds useless.
  PULLARM_INLINE ScoreTable(const Rule& rule, std::size_t slots, bool restless, double last_time,
                            const Storage& storage)
      : shape_(rule, slots, restless, last_time),
        stretch_(first_stretch(rule)),
        terms_(storage, term_rows()),
        kept_(storage, kept_rows()) {
    PULLARM_ON_HOST(size_shortcuts());
  }

  /// For another list of arms, all of which must then be refreshed.
  void reset(const Rule& rule, std::size_t slots, bool restless, double last_time) {
    shape_ = {rule, slots, restless, last_time};
    stretch_ = first_stretch(rule);
    terms_.resize(term_rows());
    kept_.resize(kept_rows());
    size_shortcuts();
  }

  /// Before every slot is refreshed, so that none of them pays for a shortcut.
  PULLARM_INLINE void start_over() {
    if constexpr (has_leader) one_run_.queue.start_over();
    if constexpr (follows_leader) one_run_.streak.restart(0);
    if constexpr (may_contend) one_run_.contenders.start_over();
    if constexpr (keeps_weights) weighed_.is_current = false;
    if (!keeps_scores()) stretch_.until = 0;
    padded_ = false;
  }

  template <class Slot>
  PULLARM_INLINE void refresh(const Rule& rule, Slot slot, const TermsOf<Rule, PerRun>& terms) {
    if constexpr (has_leader) {
      if (ranks()) return one_run_.queue.set(index_of(slot), score_of(rule, terms, stretch_.last));
      if (contends()) {
        if constexpr (may_contend) one_run_.contenders.refresh(rule, index_of(slot), terms);
      } else if (keeps_scores() || (follows_leader && may_contend && !shape_.restless)) {
        const bool leads = index_of(slot) == one_run_.streak.leader;
        const double bound = score_of(rule, terms, leads ? stretch_.first : stretch_.last);
        if constexpr (follows_leader) one_run_.streak.note(index_of(slot), bound);
        if (keeps_scores()) Layout::put(kept_, slot, bound);
        if (keeps_scores() && std::isnan(bound)) refuse_nan_score();
      }
    } else if constexpr (IndexRule<Rule>) {
      if (keeps_scores() || keeps_bounds())
        Layout::put(kept_, slot, score_of(rule, terms, stretch_.last));
    } else if constexpr (keeps_weights) {
      if (weighed_.is_current) kept_.store(slot, weight_of(rule, terms, weighed_.shared));
    }
    if (keeps_scores()) return;
    if constexpr (Layout::arms_in_lanes) {
      if (!same_fields<double>(terms, terms)) [[unlikely]] {
        refuse_unless_unused(rule, terms);
      }
    }
    if constexpr (step > 1) {
      // Spare lanes get the first terms that come, since a formula may be slow or loop on zeros.
      if (!std::exchange(padded_, true)) [[unlikely]] {
        terms_.store(Row{shape_.rows - 1}, in_every_lane<TermsOf<Rule, Lanes>, Lanes>(terms));
      }
    }
    Layout::put(terms_, slot, terms);
  }

  PULLARM_HOST_INLINE void take_lane(const LaneMove& move, const ScoreTable& donor) {
    terms_.take_lane(move, donor.terms_);
    kept_.take_lane(move, donor.kept_);
    if constexpr (draws_ahead) ahead_.discard();
    start_over();
  }

  /// The slot with the largest score in each run, and the lowest of them in a tie.
  PULLARM_INLINE PerRun best(const Rule& rule, const Offer& offer, const Now& now,
                             const Stream<PerRun>& random) {
    if constexpr (Layout::arms_in_lanes) {
      if constexpr (follows_leader) {
        if (offer.size() == shape_.slots && stretch_.covers(now.time) && one_run_.streak.holds())
          return static_cast<std::uint32_t>(one_run_.streak.leader);
      }
      if constexpr (has_leader) {
        if (ranks()) {
          one_run_.queue.admit(offer);
          return static_cast<std::uint32_t>(one_run_.queue.first(offer).value_or(0));
        }
      }
      if constexpr (may_contend) {
        if (contends())
          return static_cast<std::uint32_t>(
              one_run_.contenders.best(rule, terms_, offer, now.time));
      }
      // Copies, so that a round that returned above has put neither in memory.
      return inlined_if_simd<Lanes>([&, now, random] {
        const double slot = search(rule, offer, now, random);
        if constexpr (follows_leader) {
          if (offer.size() == shape_.slots && (keeps_scores() || (may_contend && !shape_.restless)))
            follow(rule, offer, static_cast<std::uint32_t>(slot), now.time);
        }
        return slot;
      });
    } else {
      return search(rule, offer, now, random);
    }
  }

  /// The last time at which rivals_at_most() may be asked for.
  double bounds_until() const {
    if constexpr (may_contend) {
      if (contends()) return one_run_.contenders.until();
    }
    return infinity;
  }

  /// For the slot that best() has just given: no other's score is more at that clock.
  PULLARM_HOST_INLINE double rivals_at_most(const Rule& rule, const Offer& offer, std::size_t slot,
                                            const Clock& clock) {
    if (ranks()) return one_run_.queue.best_score_but(slot);
    if constexpr (may_contend) {
      if (contends()) return one_run_.contenders.rivals_at_most(rule, slot, clock);
    }
    return best_score_but(rule, offer, static_cast<std::uint32_t>(slot), clock);
  }

  /// Works out each arm's weight, for weight(), and gives their total.
  PULLARM_INLINE PerRun weigh(const Rule& rule, const Offer& offer, const Now& now) {
    const auto shared = context(rule, offer, term_of(rule, now));
    Lanes total(0.0);
    if constexpr (keeps_weights) {
      if (!weighed_.is_current || !(shared == weighed_.shared)) [[unlikely]] {
        weighed_ = {shared, true};
        for (std::size_t row = 0; row < shape_.rows; ++row)
          kept_.store(Row{row}, weight_of(rule, terms_.load(Row{row}), shared));
      }
      for (std::size_t row = 0; row < shape_.rows; ++row) total += kept_.load(Row{row});
    } else {
      for (std::size_t row = 0; row < shape_.rows; ++row) {
        const Lanes weight = offer.hide(row, Lanes(rule.weight(terms_.load(Row{row}), shared)), 0);
        kept_.store(Row{row}, weight);
        total += weight;
      }
    }
    return Layout::fold(total, math::Plus{});
  }

  template <class Slot>
  PULLARM_INLINE PerRun weight(Slot slot) const {
    return Layout::get(kept_, slot);
  }

  /// Where it holds, a run has a score of NaN. Such an arm is never pulled again, so one look at
  /// the end of a run is enough. With arms in lanes, refresh() has seen most.
  PULLARM_INLINE Mask<PerRun> has_nan(const Rule& rule, const Offer& offer, const Now& now) const {
    Mask<PerRun> found(false);
    if constexpr (has_leader || (!Layout::arms_in_lanes && !has_weight<Rule>)) {
      const auto look = [&](const Lanes& score, const Lanes& /*slots*/) {
        const Lanes is_nan = math::indicator<Lanes>(!(score >= Lanes(-infinity)));
        found = found || (Layout::fold(is_nan, math::Larger{}) > 0.0);
      };
      if (!ranks()) scan(rule, offer, term_of(rule, now), {0, 0, 0}, keeps_scores(), look);
    }
    return found;
  }

 private:
  struct Shape {
    std::size_t slots, rows;
    bool timeless, restless;
    double last_time;

    PULLARM_INLINE Shape(const Rule& rule, std::size_t count, bool changes_throughout, double end)
        : slots(count),
          rows((count + step - 1) / step),
          timeless(ignores_clock(rule)),
          restless(changes_throughout),
          last_time(end) {}
  };

  /// Rounds for which bounds hold, and the clock terms of the first and the last of them.
  struct Stretch {
    double from, until;
    Clock first, last;

    PULLARM_INLINE bool covers(double time) const { return time >= from && time <= until; }
  };

  struct OneRun {
    LeaderStreak streak;
    ScoreQueue queue;
    std::conditional_t<may_contend, Contenders<Rule, Lanes>, Nothing> contenders;
  };

  /// What the kept weights were worked out from.
  struct Weighed {
    ContextOf<Rule, Lanes> shared{};
    bool is_current = false;
  };

  PULLARM_INLINE bool keeps_scores() const {
    return IndexRule<Rule> && (has_ignores_clock<Rule> ? shape_.timeless : !has_clock_term<Rule>);
  }
  PULLARM_INLINE bool keeps_bounds() const { return costly && !keeps_scores() && !shape_.restless; }
  PULLARM_INLINE bool ranks() const { return has_leader && keeps_scores() && shape_.slots >= 100; }
  PULLARM_INLINE bool contends() const {
    return may_contend && !keeps_scores() && !shape_.restless &&
           (CostlyRisingScore<Rule> || shape_.rows >= 90);
  }
  PULLARM_INLINE std::size_t term_rows() const { return keeps_scores() ? 0 : shape_.rows; }
  PULLARM_INLINE std::size_t kept_rows() const {
    return (keeps_scores() && !ranks()) || keeps_bounds() || has_weight<Rule> ? shape_.rows : 0;
  }

  /// For terms with a NaN among them, which the score may pass over.
  PULLARM_NOINLINE PULLARM_COLD static void refuse_unless_unused(
      [[maybe_unused]] const Rule& rule, [[maybe_unused]] const TermsOf<Rule, double>& terms) {
    if constexpr (IndexRule<Rule>) {
      if (!std::isnan(score_of(rule, terms, clock_of(rule, 1)))) return;
    }
    refuse_nan_score();
  }

  void size_shortcuts() {
    if constexpr (has_leader) {
      if (ranks()) one_run_.queue.resize(shape_.slots);
    }
    if constexpr (may_contend) {
      if (contends()) one_run_.contenders.resize(shape_.slots, shape_.last_time);
    }
  }

  // Never inlined, so that a weight is rounded alike whichever of the runs made it be worked out.
  PULLARM_HOST_DEVICE PULLARM_NOINLINE PULLARM_FLATTEN static Lanes weight_of(
      const Rule& rule, TermsOf<Rule, Lanes> terms, const ContextOf<Rule, Lanes>& shared) {
    return rule.weight(terms, shared);
  }

  PULLARM_INLINE Stretch first_stretch(const Rule& rule) const {
    return {0, keeps_scores() ? infinity : 0, clock_of(rule, 1), clock_of(rule, 1)};
  }

  static PULLARM_INLINE Clock term_of(const Rule& rule, const Now& now) {
    return Layout::arms_in_lanes ? clock_of(rule, now.time) : now.term;
  }

  PULLARM_INLINE auto context(const Rule& rule, const Offer& offer, const Clock& clock) const {
    const auto load = [this](std::size_t row) { return terms_.load(Row{row}); };
    return context_of(rule, clock, AllArms<Layout, decltype(load)>{shape_.rows, load, offer});
  }

  /// Calls take(scores, slots) for each row, with -infinity for a slot that is not on offer.
  template <class Take>
  PULLARM_INLINE void scan(const Rule& rule, const Offer& offer, const Clock& clock,
                           const Stream<PerRun>& random, bool kept, Take take,
                           const Lanes* drawn = nullptr) const {
    Lanes slots = Layout::first_slots();
    const auto visit = [&](std::size_t row, const Lanes& score) {
      take(offer.hide(row, score, -infinity), slots);
      slots += static_cast<double>(step);
    };
    if (kept) {
      kept_.for_each(shape_.rows, visit);
    } else {
      for_each_score(rule, terms_, shape_.rows, context(rule, offer, clock),
                     Layout::by_lane(random), step, drawn, visit);
    }
  }

  PULLARM_INLINE PerRun search(const Rule& rule, const Offer& offer, const Now& now,
                               const Stream<PerRun>& random) {
    if constexpr (costly) {
      if (keeps_bounds() && !stretch_.covers(now.time)) [[unlikely]] {
        bound_rows(rule, now.time);
      }
    }
    const Clock clock = keeps_scores() ? stretch_.first : term_of(rule, now);
    const Lanes* drawn = nullptr;
    if constexpr (draws_ahead) drawn = draws_from<Rule>(ahead_, random, now.t, shape_.rows);
    typename Layout::Leaders leaders;
    scan(
        rule, offer, clock, random, keeps_scores() || keeps_bounds(),
        [&](const Lanes& score, const Lanes& slots) { leaders.offer(score, slots); }, drawn);
    const PerRun favourite = Layout::winner(leaders, offer);
    if constexpr (costly) {
      if (keeps_bounds())
        return best_within_bounds(rule, terms_, kept_, shape_.rows, clock, favourite);
    }
    return favourite;
  }

  /// Long enough for new bounds to cost a row a round or less; any longer would loosen them.
  PULLARM_INLINE void start_stretch(const Rule& rule, double time) {
    const double least = keeps_bounds() && shape_.rows > 16 ? static_cast<double>(shape_.rows) : 16;
    stretch_.from = time;
    stretch_.until = time + least + time / 512;
    // A rule's clock may mean nothing past its horizon, though an agent can be kept on.
    if (time <= shape_.last_time) stretch_.until = math::min(stretch_.until, shape_.last_time);
    if constexpr (follows_leader) {
      stretch_.first = clock_of(rule, time);
      one_run_.streak.restart(one_run_.streak.leader);
    }
    stretch_.last = clock_of(rule, stretch_.until);
  }

  PULLARM_HOST_DEVICE PULLARM_NOINLINE PULLARM_NO_IF_CONVERSION void bound_rows(const Rule& rule,
                                                                                double time) {
    start_stretch(rule, time);
    for (std::size_t row = 0; row < shape_.rows; ++row)
      kept_.store(Row{row}, score_of(rule, terms_.load(Row{row}), stretch_.last));
  }

  /// An arm that wins twice running usually goes on, so it pays to bound its rivals for a while.
  PULLARM_HOST_INLINE void follow(const Rule& rule, const Offer& offer, std::uint32_t slot,
                                  double time) {
    const bool again = one_run_.streak.leader == slot;
    one_run_.streak.restart(slot);
    if (!again) return;
    if (!stretch_.covers(time)) start_stretch(rule, time);
    one_run_.streak.rivals_at_most = best_score_but(rule, offer, slot, stretch_.last);
  }

  PULLARM_HOST_INLINE double best_score_but(const Rule& rule, const Offer& offer,
                                            std::uint32_t slot, const Clock& clock) const {
    Lanes rivals(-infinity);
    scan(rule, offer, clock, {}, keeps_scores(), [&](const Lanes& score, const Lanes& slots) {
      rivals = math::max(math::select(slots == double(slot), -infinity, score), rivals);
    });
    return Layout::fold(rivals, math::Larger{});
  }

  Shape shape_;
  bool padded_ = false;
  Stretch stretch_;
  RecordTable<TermsOf<Rule, Lanes>, Lanes, Storage> terms_;
  RecordTable<Lanes, Lanes, Storage> kept_;  ///< Scores, upper bounds or weights.
  std::conditional_t<has_leader, OneRun, Nothing> one_run_;
  std::conditional_t<keeps_weights, Weighed, Nothing> weighed_;
  std::conditional_t<draws_ahead, DrawsAhead<Lanes>, Nothing> ahead_;
};

}  // namespace pullarm::detail
