// The best of one run's scores, where they rise with the clock and are many or dear.
//
// An arm's score at the end of a stretch of rounds bounds it throughout. Arms sleep in the order of
// those bounds, and are woken only when theirs reaches the best score among those awake. A longer
// stretch bounds every arm less often but wakes more, so its length follows the work done.
#pragma once
#include <pullarm/engine/cohorts.hpp>
#include <pullarm/engine/layouts.hpp>
#include <pullarm/engine/score_queue.hpp>

namespace pullarm::detail {

template <class Rule, Number Lanes>
class Contenders {
  using Layout = ArmsInLanes<Lanes>;
  using Clock = ClockOf<Rule>;
  using Terms = TermsOf<Rule, double>;
  using Table = RecordTable<TermsOf<Rule, Lanes>, Lanes>;
  static constexpr std::size_t step = lanes<Lanes>;
  /// Scores within a rounding of each other stay awake however short the stretch is.
  static constexpr double least_length = 32;

 public:
  /// A rule's clock may mean nothing past `last_time`, though an agent can be kept on.
  PULLARM_NOINLINE void resize(std::size_t slots, double last_time) {
    rows_ = (slots + step - 1) / step;
    last_time_ = last_time;
    awake_terms_.resize(rows_);
    awake_.resize(slots);
    asleep_.resize(slots);
    start_over();
  }

  void start_over() { until_ = 0; }

  /// The last time for which the bounds hold.
  double until() const { return until_; }

  PULLARM_HOST_INLINE void refresh(const Rule& rule, std::size_t slot, const Terms& terms) {
    if (until_ == 0) return;
    // The last winner is likely to win again, and needs no bound until it loses.
    if (slot != leader_) return put_to_sleep(rule, slot, terms);
    if (!awake_.is_alone(slot)) {
      dismiss(slot);
      awake_.found(slot);
    }
    list(awake_.cohort_of(slot), terms);
  }

  /// The lowest slot on offer with the largest score. `all` has every arm's terms.
  PULLARM_NOINLINE PULLARM_FLATTEN std::size_t best(const Rule& rule, const Table& all,
                                                    const Offer& offer, double time) {
    if (time > until_ || (rows_scored_ > 2 * cost_of_bounds() && time > from_ + least_length))
        [[unlikely]] {
      start_stretch(rule, all, time);
    }
    asleep_.admit(offer);
    const Clock clock = clock_of(rule, time);
    if constexpr (CostlyRisingScore<Rule>) {
      if (leader_is_unrivalled(rule, offer, clock)) return leader_;
    }
    for (;;) {
      const std::size_t winner = search(rule, all, offer, clock);
      if (leader_ != winner && leader_ != Cohorts::none)
        put_to_sleep(rule, leader_, terms_in(all, leader_));
      leader_ = winner;
      if (offer.has(winner)) return winner;
      put_to_sleep(rule, std::exchange(leader_, Cohorts::none), terms_in(all, winner));
    }
  }

  /// At a clock no later than until()'s, for the slot that best() has just given.
  PULLARM_HOST_INLINE double rivals_at_most(const Rule& rule, std::size_t slot,
                                            const Clock& clock) {
    Lanes rivals(asleep_.best_score_but(slot));
    const bool alone = awake_.is_alone(slot);
    if (alone && awake_.size() == 1) return lanes_of(rivals)[0];
    const double own = alone ? static_cast<double>(slot) : -1;
    for (std::size_t row = 0; row * step < awake_.size(); ++row, ++rows_scored_) {
      const Lanes scores = score_of(rule, awake_terms_.load(Row{row}), clock);
      rivals = math::max(math::select(is_listed(row) && (heads_in(row) != own), scores, -infinity),
                         rivals);
    }
    return Layout::fold(rivals, math::Larger{});
  }

 private:
  /// In rows scored. Putting cheap scores in order costs more than working them out.
  std::size_t cost_of_bounds() const { return (CostlyRisingScore<Rule> ? 1 : 6) * rows_ + 4; }

  static PULLARM_HOST_INLINE Terms terms_in(const Table& table, std::size_t place) {
    return make_record<Terms, double>(
        [&](std::size_t index) { return Layout::get(table, Row{place}, index); });
  }

  PULLARM_HOST_INLINE Lanes heads_in(std::size_t row) const {
    return NumberOps<Lanes>::load_whole(awake_.heads() + row * step);
  }

  PULLARM_HOST_INLINE Mask<Lanes> is_listed(std::size_t row) const {
    return Layout::first_slots() <
           static_cast<double>(static_cast<std::int64_t>(awake_.size() - row * step));
  }

  /// One dear score is quicker than a row of them.
  PULLARM_NOINLINE bool leader_is_unrivalled(const Rule& rule, const Offer& offer,
                                             const Clock& clock) {
    if (awake_.size() != 1 || leader_ == Cohorts::none || !offer.has(leader_)) return false;
    const std::optional<std::size_t> next = asleep_.first(offer);
    return awake_.is_alone(leader_) && next &&
           score_of(rule, terms_in(awake_terms_, 0), clock) > beyond_rounding(asleep_.score(*next));
  }

  /// Among those awake, on offer or not, after waking all that could beat them.
  PULLARM_HOST_INLINE std::size_t search(const Rule& rule, const Table& all, const Offer& offer,
                                         const Clock& clock) {
    Leader<Lanes> leader{Lanes(-infinity), Lanes(infinity)};
    double top = -infinity;
    for (std::size_t row = 0, scored = 0;; row = scored / step) {
      for (; scored < awake_.size(); scored = std::min(++row * step, awake_.size()))
        leader.offer_where(is_listed(row), score_of(rule, awake_terms_.load(Row{row}), clock),
                           heads_in(row));
      top = Layout::fold(leader.score, math::Larger{});
      const std::optional<std::size_t> next = asleep_.first(offer);
      if (!next || beyond_rounding(asleep_.score(*next)) < top) break;
      wake_first(all, offer);
    }
    rows_scored_ += (awake_.size() - 1) / step;
    const Lanes negated = math::select(leader.score == top, -leader.slot, -infinity);
    const double slot = -Layout::fold(negated, math::Larger{});
    if (slot == infinity) refuse_nan_score();
    return static_cast<std::uint32_t>(slot);
  }

  /// Wakes the first sleeper, and any next to it with the same terms.
  PULLARM_HOST_INLINE void wake_first(const Table& all, const Offer& offer) {
    std::size_t last = asleep_.first(offer).value_or(0);
    const double bound = asleep_.score(last);
    const Terms terms = terms_in(all, last);
    const std::size_t cohort = enlist(last, terms);
    for (;;) {
      asleep_.take_out(last);
      const std::optional<std::size_t> next = asleep_.first(offer);
      if (!next || asleep_.score(*next) != bound) return;
      if (!same_fields<double>(terms_in(all, *next), terms)) return;
      awake_.join(*next, cohort);
      last = *next;
    }
  }

  /// A search for an arm's like is worth its time only where it can save a dear score, and only
  /// among the latest cohorts.
  PULLARM_HOST_INLINE std::size_t enlist(std::size_t slot, const Terms& terms) {
    const std::size_t searched =
        CostlyRisingScore<Rule> ? std::min<std::size_t>(awake_.size(), 32) : 0;
    for (std::size_t cohort = awake_.size(); cohort-- > awake_.size() - searched;) {
      if (same_fields<double>(terms_in(awake_terms_, cohort), terms) &&
          awake_.may_join(slot, cohort)) {
        awake_.join(slot, cohort);
        return cohort;
      }
    }
    const std::size_t cohort = awake_.found(slot);
    list(cohort, terms);
    return cohort;
  }

  /// Spare lanes get terms too, since a formula may be slow or loop on zeros.
  PULLARM_HOST_INLINE void list(std::size_t cohort, const Terms& terms) {
    if (cohort % step == 0 && cohort + 1 == awake_.size()) {
      awake_terms_.store(Row{cohort / step}, in_every_lane<TermsOf<Rule, Lanes>, Lanes>(terms));
    } else {
      Layout::put(awake_terms_, Row{cohort}, terms);
    }
  }

  PULLARM_HOST_INLINE void dismiss(std::size_t slot) {
    if (!awake_.holds(slot)) return;
    awake_.remove(slot, [this](std::size_t place) {
      Layout::put(awake_terms_, Row{place}, terms_in(awake_terms_, awake_.size()));
    });
  }

  PULLARM_NOINLINE void put_to_sleep(const Rule& rule, std::size_t slot, const Terms& terms) {
    dismiss(slot);
    asleep_.put_back(slot, score_of(rule, terms, last_clock_));
  }

  PULLARM_NOINLINE PULLARM_FLATTEN void start_stretch(const Rule& rule, const Table& all,
                                                      double time) {
    if (rows_scored_ > 2 * cost_of_bounds()) {
      length_ = math::max((time - from_) / 2, double{least_length});
    } else if (until_ > 0 && 2 * rows_scored_ < cost_of_bounds()) {
      length_ = math::max(math::min(2 * length_, time), double{least_length});
    }
    from_ = time;
    until_ = time + std::floor(length_);
    if (time <= last_time_) until_ = math::min(until_, last_time_);
    last_clock_ = clock_of(rule, until_);
    for (std::size_t row = 0; row < rows_; ++row) {
      NumberOps<Lanes>::store(asleep_.scores() + row * step,
                              score_of(rule, all.load(Row{row}), last_clock_));
    }
    asleep_.start_over();
    awake_.clear();
    leader_ = Cohorts::none;
    rows_scored_ = 0;
  }

  ScoreQueue asleep_;
  Cohorts awake_;
  Table awake_terms_;
  std::size_t leader_ = Cohorts::none;
  std::size_t rows_ = 0, rows_scored_ = 0;
  double last_time_ = 0, from_ = 0, until_ = 0, length_ = 64;
  Clock last_clock_{};
};

}  // namespace pullarm::detail
