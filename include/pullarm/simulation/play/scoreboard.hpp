// Each arm's terms in a batch of runs, and the choice that follows from them.
#pragma once
#include <pullarm/core/forgetting.hpp>
#include <pullarm/engine/scan.hpp>

namespace pullarm::detail {

/// Each lane is a whole run, so nothing is hidden and nothing is folded across lanes.
struct RunsInLanes {
  template <Number Real>
  PULLARM_INLINE Real mask(std::size_t /*row*/, const Real& value, double /*neutral*/) const {
    return value;
  }
  template <Number Real, class Combine>
  PULLARM_INLINE Real finish(const Real& total, Combine /*combine*/) const {
    return total;
  }
};

template <class Rule, Number Real, class Storage>
class Scoreboard {
  using Terms = TermsOf<Rule, Real>;
  using Clock = ClockOf<Rule>;

 public:
  /// Where `caches`, a score is worked out when its arm changes rather than in every round. It is
  /// exact if the rule ignores the clock, and otherwise an upper bound for some rounds to come.
  PULLARM_INLINE Scoreboard(const Rule& rule, std::size_t arms, bool caches, const Storage& storage)
      : rule_(rule),
        arms_(arms),
        caches_(IndexRule<Rule> && caches),
        exact_(caches_ && ignores_clock(rule)),
        ceiling_(clock_of(rule, 1)),
        terms_(storage, exact_ ? 0 : arms),
        scores_(storage, caches_ || has_weight<Rule> ? arms : 0) {}

  template <class Where>
  PULLARM_INLINE void refresh(Where where, const Terms& terms) {
    if constexpr (IndexRule<Rule>) {
      if (caches_) scores_.store(where, score_of(rule_, terms, ceiling_));
      if (exact_) return;
    }
    terms_.store(where, terms);
  }

  /// The row with the largest score in each lane.
  PULLARM_INLINE Real best([[maybe_unused]] std::uint64_t t, double /*time*/, const Clock& clock,
                           const Stream<Real>& random) {
    if constexpr (IndexRule<Rule> && CostlyRisingScore<Rule>) {
      if (caches_ && !exact_ && t > bounded_until_) [[unlikely]] {
        raise_bounds(t);
      }
    }
    Leader<Real> leader;
    Real row(0.0);
    const auto offer = [&](std::size_t /*index*/, const Real& score) {
      leader.offer(score, row);
      row += 1.0;
    };
    if (IndexRule<Rule> && caches_) {
      PULLARM_UNROLL(2)
      for (std::size_t index = 0; index < arms_; ++index) offer(index, scores_.load(Row{index}));
      if constexpr (IndexRule<Rule> && CostlyRisingScore<Rule>) {
        if (!exact_) return confirm(leader.row, clock);
      }
    } else {
      for_each_score(rule_, terms_, arms_, context(clock), random, 1, offer);
    }
    return leader.row;
  }

  /// Works out each arm's weight, for draw_by_weight and weight_of, and gives their total.
  PULLARM_INLINE Real weigh(const Clock& clock) {
    const auto shared = context(clock);
    Real total(0.0);
    for (std::size_t row = 0; row < arms_; ++row) {
      const Real weight = rule_.weight(terms_.load(Row{row}), shared);
      scores_.store(Row{row}, weight);
      total += weight;
    }
    return total;
  }

  /// The row at which the running total of the weights passes the target.
  PULLARM_INLINE Real draw_by_weight(const Real& target) const {
    Real passed(0.0);
    Real row(0.0);
    for (std::size_t index = 0; index + 1 < arms_; ++index) {
      passed += scores_.load(Row{index});
      row += math::indicator<Real>(passed <= target);
    }
    return row;
  }

  PULLARM_INLINE Real weight_of(RowPerLane rows) const { return scores_.load(rows); }

  /// An arm whose score is NaN is never pulled again, so its NaN is still there at the end.
  PULLARM_HOST_DEVICE bool has_nan(std::size_t lane, const Clock& clock) const {
    bool found = false;
    const auto look = [&](std::size_t /*row*/, const Real& score) {
      found = found || std::isnan(lanes_of(score)[lane]);
    };
    if constexpr (!has_weight<Rule>) {
      if (!exact_) for_each_score(rule_, terms_, arms_, context(clock), {0, 0, 0}, 1, look);
    }
    for (std::size_t row = 0; row < arms_ && (exact_ || has_weight<Rule>); ++row) {
      look(row, scores_.load(Row{row}));
    }
    return found;
  }

 private:
  PULLARM_INLINE auto context(const Clock& clock) const {
    const auto load = [this](std::size_t row) { return terms_.load(Row{row}); };
    return context_of(rule_, clock, all_arms<Real>(arms_, load, RunsInLanes{}));
  }

  /// Makes the cached scores bound the rounds to come: enough of them for this to cost one score a
  /// round, since a longer stretch would loosen the bounds.
  PULLARM_HOST_DEVICE PULLARM_NOINLINE void raise_bounds(std::uint64_t t) {
    bounded_until_ = t + arms_;
    ceiling_ = clock_of(rule_, time_of(rule_, bounded_until_));
    for (std::size_t row = 0; row < arms_; ++row) refresh(Row{row}, terms_.load(Row{row}));
  }

  /// Scores the arm with the highest bound, then only those whose bounds could still beat it.
  PULLARM_HOST_DEVICE Real confirm(const Real& favourite, const Clock& clock) const {
    std::uint32_t slots[lanes<Real>];
    NumberOps<Real>::store_whole(slots, favourite);
    Leader<Real> leader{score_of(rule_, terms_.load(RowPerLane{slots}), clock), favourite};
    Real row(0.0);
    const auto beats = [&](const Real& score) {
      return Mask<Real>((score > leader.score) || ((score == leader.score) && (row < leader.row)));
    };
    for (std::size_t index = 0;; ++index, row += 1.0) {
      // A loop of its own, so that a GPU's threads each find a rival and then score them together.
      Mask<Real> open(false);
      for (; index < arms_; ++index, row += 1.0) {
        open = beats(scores_.load(Row{index})) && (row != favourite);
        if (math::any<Real>(open)) break;
      }
      if (index == arms_) break;
      const Real score = score_of(rule_, terms_.load(Row{index}), clock);
      const Mask<Real> wins = open && beats(score);
      leader = {math::select(wins, score, leader.score), math::select(wins, row, leader.row)};
    }
    return leader.row;
  }

  Rule rule_;
  std::size_t arms_;
  bool caches_;
  bool exact_;
  Clock ceiling_;
  std::uint64_t bounded_until_ = 0;
  RecordTable<Terms, Real, Storage> terms_;
  RecordTable<Real, Real, Storage> scores_;
};

}  // namespace pullarm::detail
