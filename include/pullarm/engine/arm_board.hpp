// One game's terms with an arm in each lane, and the best score or the weights that follow.
#pragma once
#include <functional>
#include <pullarm/core/policy.hpp>
#include <pullarm/engine/scan.hpp>
#include <pullarm/engine/tournament.hpp>
#include <pullarm/numeric/batch.hpp>

namespace pullarm::detail {

template <Number Real, class Combine>
PULLARM_HOST_INLINE double fold_lanes(const Real& values, Combine combine) {
  auto each = lanes_of(values);
  PULLARM_UNROLL(4)
  for (std::size_t half = lanes<Real> / 2; half > 0; half /= 2) {
    PULLARM_UNROLL(4)
    for (std::size_t lane = 0; lane < half; ++lane)
      each[lane] = combine(each[lane], each[lane + half]);
  }
  return each[0];
}

template <Number Real>
struct ArmsInLanes {
  const double* offered;

  PULLARM_HOST_INLINE Real mask(std::size_t row, const Real& value, double neutral) const {
    return math::select(NumberOps<Real>::load(offered + row * lanes<Real>) > 0.0, value, neutral);
  }
  template <class Combine>
  PULLARM_HOST_INLINE Real finish(const Real& total, Combine combine) const {
    return Real(fold_lanes(total, combine));
  }
};

/// The widest number type that a rule is written for.
template <class Rule>
using WidestFor = std::conditional_t<RuleOver<Rule, Batch>, Batch, double>;

template <class Rule, Number Real = WidestFor<Rule>>
class ArmBoard {
  using Terms = TermsOf<Rule, Real>;
  static constexpr std::size_t width = lanes<Real>;
  static_assert(field_count<Terms, Real> == field_count<TermsOf<Rule, double>, double>,
                "pullarm: a rule's terms must be a Real or a plain struct of Reals");

 public:
  /// Every slot up to padded_slots() must then be set, so that spare lanes hold harmless values.
  void reset(const Rule& rule, std::size_t slots) {
    slots_ = slots;
    rows_ = (slots + width - 1) / width;
    caches_ = IndexRule<Rule> && ignores_clock(rule);
    // nvcc 13 drops the designators here unless the type is named.
    streak_ = Streak{.floor = clock_of(rule, 1), .ceiling = clock_of(rule, 1)};
    terms_.resize(caches_ ? 0 : rows_);
    scores_.resize(rows_);
    ranked_ = false;
    if (ranks()) tournament_.reserve(slots);
  }

  std::size_t slots() const { return slots_; }
  std::size_t padded_slots() const { return rows_ * width; }

  PULLARM_HOST_INLINE void set(const Rule& rule, std::size_t slot,
                               const TermsOf<Rule, double>& terms) {
    // A whole row is written, since a vector load soon after a scalar store would stall.
    const Mask<Real> here = lane_numbers() == static_cast<double>(slot % width);
    const auto put = [&](double* cell, double value) {
      if (std::isnan(value)) refuse_nan_score();
      NumberOps<Real>::store(cell, math::select(here, Real(value), NumberOps<Real>::load(cell)));
    };
    if constexpr (IndexRule<Rule>) {
      if (caches_ || RisingScore<Rule>) {
        const bool leads = slot == streak_.leader;
        const double bound = score_of(rule, terms, leads ? streak_.floor : streak_.ceiling);
        if (leads) {
          streak_.leader_at_least = bound;
        } else {
          streak_.rivals_at_most = math::max(bound, streak_.rivals_at_most);
        }
        if (ranked_ && slot < slots_) tournament_.set(slot, bound);
        if (caches_) return put(scores_.cell(slot / width), bound);
      }
    }
    for (std::size_t index = 0; index < field_count<Terms, Real>; ++index) {
      put(terms_.cell(slot / width, index), field<double>(terms, index));
    }
  }

  /// The slot with the largest score among those whose mask is 1, and the lowest of them in a tie.
  /// None if no score is above -infinity. `everyone` says that no slot is masked.
  PULLARM_HOST_INLINE std::optional<std::uint32_t> best(const Rule& rule, const double* mask,
                                                        bool everyone, double time,
                                                        const Stream<double>& random) {
    if (everyone && ranks()) {
      if (!std::exchange(ranked_, true)) rank_all();
      return static_cast<std::uint32_t>(tournament_.best());
    }
    if (everyone && leader_holds(time)) return static_cast<std::uint32_t>(streak_.leader);
    return inlined_if_simd<Real>([&] { return search(rule, {mask}, everyone, time, random); });
  }

  /// Each slot's chance under a rule with weights, valid until the next call.
  const double* chances(const Rule& rule, const double* mask, double time) {
    if constexpr (has_weight<Rule>) {
      const ArmsInLanes<Real> layout{mask};
      const auto shared = context(rule, layout, clock_of(rule, time));
      Real total(0.0);
      for (std::size_t row = 0; row < rows_; ++row) {
        const Real weight = layout.mask(row, rule.weight(terms_.load(Row{row}), shared), 0);
        scores_.store(Row{row}, weight);
        total += weight;
      }
      const double sum = fold_lanes(total, std::plus<>());
      if (!(sum > 0 && sum < infinity)) refuse_nan_score();
      for (std::size_t row = 0; row < rows_; ++row)
        scores_.store(Row{row}, scores_.load(Row{row}) / sum);
    }
    return scores_.values().data();
  }

 private:
  static PULLARM_HOST_INLINE Real lane_numbers() {
    return NumberOps<Real>::generate([](std::size_t lane) { return static_cast<double>(lane); });
  }

  bool ranks() const { return IndexRule<Rule> && caches_ && slots_ >= 100; }

  PULLARM_NOINLINE void rank_all() { tournament_.build(scores_.values().first(slots_)); }

  /// Whether the last leader is sure to have the largest score of all, with no need to look.
  PULLARM_HOST_INLINE bool leader_holds(double time) const {
    // The margin is for scalar and SIMD scores, which may be rounded differently.
    return IndexRule<Rule> && time >= streak_.from && time <= streak_.until &&
           streak_.leader_at_least >
               streak_.rivals_at_most + 1e-12 * std::abs(streak_.rivals_at_most);
  }

  PULLARM_HOST_INLINE std::optional<std::uint32_t> search(const Rule& rule,
                                                          const ArmsInLanes<Real>& layout,
                                                          bool everyone, double time,
                                                          const Stream<double>& random) {
    // Two leaders take the rows in turn, or each row would wait for the one before.
    Leader<Real> leader;
    Leader<Real> other;
    scan(rule, layout, caches_ ? streak_.floor : clock_of(rule, time), random,
         [&](const Real& slots, const Real& score) {
           leader.offer(score, slots);
           std::swap(leader, other);
         });
    const double top = fold_lanes(math::max(leader.score, other.score), larger);
    if (top == -infinity) return {};
    const auto negated_slots = [&](const Leader<Real>& found) {
      return math::select(found.score == top, -found.row, -infinity);
    };
    const auto slot = static_cast<std::uint32_t>(
        -fold_lanes(math::max(negated_slots(leader), negated_slots(other)), larger));
    if (IndexRule<Rule> && (caches_ || RisingScore<Rule>)&&everyone)
      follow(rule, layout, slot, time);
    return slot;
  }

  PULLARM_HOST_INLINE auto context(const Rule& rule, const ArmsInLanes<Real>& layout,
                                   const ClockOf<Rule>& clock) const {
    const auto load = [this](std::size_t row) { return terms_.load(Row{row}); };
    return context_of(rule, clock, all_arms<Real>(rows_, load, layout));
  }

  /// Calls take(slots, scores) for each row, with -infinity for a slot that is not offered.
  template <class Take>
  PULLARM_HOST_INLINE void scan(const Rule& rule, const ArmsInLanes<Real>& layout,
                                const ClockOf<Rule>& clock, const Stream<double>& random,
                                Take take) const {
    Real slots = lane_numbers();

    const auto visit = [&](std::size_t row, const Real& score) {
      take(slots, layout.mask(row, score, -infinity));
      slots += static_cast<double>(width);
    };
    if (IndexRule<Rule> && caches_) {
      for (std::size_t row = 0; row < rows_; ++row) visit(row, scores_.load(Row{row}));
    } else if constexpr (!has_weight<Rule>) {
      const Stream<Real> by_lane{
          random.seed,
          NumberOps<Real>::generate_bits([&](std::uint64_t lane) { return random.owner + lane; }),
          Bits<Real>(random.position)};
      for_each_score(rule, terms_, rows_, context(rule, layout, clock), by_lane, width, visit);
    }
  }

  /// An arm that wins twice running usually goes on, so it pays to bound its rivals for a while.
  PULLARM_HOST_INLINE void follow(const Rule& rule, const ArmsInLanes<Real>& layout,
                                  std::size_t slot, double time) {
    streak_.leader_at_least = -infinity;
    streak_.rivals_at_most = infinity;
    if (std::exchange(streak_.leader, slot) != slot) return;
    if (caches_) {
      streak_.until = infinity;
    } else if (time < streak_.from || time > streak_.until) {
      streak_.from = time;
      streak_.until = time + 16 + time / 512;
      streak_.floor = clock_of(rule, streak_.from);
      streak_.ceiling = clock_of(rule, streak_.until);
    }
    Real rivals(-infinity);
    const auto leading = static_cast<double>(static_cast<std::uint32_t>(slot));
    scan(rule, layout, streak_.ceiling, {}, [&](const Real& slots, const Real& score) {
      rivals = math::max(math::select(slots == leading, -infinity, score), rivals);
    });
    streak_.rivals_at_most = fold_lanes(rivals, larger);
  }

  /// Bounds that hold in every round from `from` to `until`, whose clocks are floor and ceiling.
  struct Streak {
    std::size_t leader = 0;
    double leader_at_least = -infinity, rivals_at_most = infinity;
    double from = 0, until = 0;
    ClockOf<Rule> floor{}, ceiling{};
  };

  static constexpr auto larger = [](double a, double b) { return math::max(a, b); };

  std::size_t slots_ = 0, rows_ = 0;
  bool caches_ = false;
  bool ranked_ = false;
  Tournament tournament_;
  Streak streak_;
  RecordTable<Terms, Real> terms_;
  RecordTable<Real, Real> scores_;
};

}  // namespace pullarm::detail
