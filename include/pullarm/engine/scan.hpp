// Passes over a table of terms, a row at a time. A row is one arm in several runs for the
// simulator, and several arms of one run for an agent.
#pragma once
#include <pullarm/core/rule_members.hpp>
#include <pullarm/engine/record_table.hpp>
#include <pullarm/random/bulk_draws.hpp>

namespace pullarm::detail {

/// The largest score so far in each lane and its row. The earliest row wins a tie.
template <Number Real>
struct Leader {
  Real score{-infinity};
  Real row{0.0};

  PULLARM_INLINE void offer(const Real& candidate, const Real& candidate_row) {
    row = math::select(candidate > score, candidate_row, row);
    score = math::max(candidate, score);
  }
};

/// Calls visit(row, score) for each row in order. Row r's draws come from random.for_arm(r * step).
template <class Rule, Number Real, class Storage, class Context, class Visit>
PULLARM_INLINE void for_each_score(const Rule& rule,
                                   const RecordTable<TermsOf<Rule, Real>, Real, Storage>& terms,
                                   std::size_t rows, const Context& context,
                                   const Stream<Real>& random, std::size_t step, Visit visit) {
  if constexpr (DrawsScores<Rule>) {
    // A block is four normals, for four rows, or two normals and two uniforms, for one.
    constexpr std::size_t each = has_perturbed_score<Rule> ? 1 : 4;
    constexpr std::size_t chunk = 96 / each;
    Real draws[chunk * each];
    for (std::size_t first = 0; first < rows; first += chunk) {
      const std::size_t count = rows - first < chunk ? rows - first : chunk;
      fill_uniforms(random.for_arm(first * step), step * 4 / each, (count * each + 3) / 4, draws);
      make_normal(draws, count * each, each == 1 ? 2 : 4);
      for (std::size_t row = first; row < first + count; ++row) {
        const Real* const own = draws + (row - first) * each;
        if constexpr (has_perturbed_score<Rule>) {
          visit(row, rule.perturbed_score(terms.load(Row{row}), context, own[0]));
        } else {
          const Draws<Real> ready{{own[0], own[1]}, {own[2], own[3]}, random.for_arm(row * step)};
          visit(row, rule.sampled_score(terms.load(Row{row}), context, ready));
        }
      }
    }
  } else {
    PULLARM_UNROLL(2)
    for (std::size_t row = 0; row < rows; ++row)
      visit(row, score_of(rule, terms.load(Row{row}), context));
  }
}

/// What `pool` and `round_terms` are given: sums and maxima over all the arms.
/// `load(row)` gives a row, `mask(row, value, neutral)` hides arms that take no part, and
/// `finish(value, combine)` folds the lanes where they belong to one run.
template <Number Real, class Load, class Layout>
struct AllArms {
  std::size_t rows;
  Load load;
  Layout layout;

  template <class F>
  PULLARM_INLINE Real sum(F of_arm) const {
    return reduce(of_arm, 0.0, [](const auto& a, const auto& b) { return a + b; });
  }
  template <class F>
  PULLARM_INLINE Real max(F of_arm) const {
    return reduce(of_arm, -infinity, [](const auto& a, const auto& b) { return math::max(a, b); });
  }

 private:
  template <class F, class Combine>
  PULLARM_INLINE Real reduce(F of_arm, double neutral, Combine combine) const {
    Real total(neutral);
    for (std::size_t row = 0; row < rows; ++row) {
      total = combine(layout.mask(row, Real(of_arm(load(row))), neutral), total);
    }
    return layout.finish(total, combine);
  }
};

template <Number Real, class Load, class Layout>
PULLARM_INLINE AllArms<Real, Load, Layout> all_arms(std::size_t rows, Load load, Layout layout) {
  return {rows, load, layout};
}

}  // namespace pullarm::detail
