// Passes over a table of terms, a row at a time, in either layout.
#pragma once
#include <pullarm/engine/layouts.hpp>
#include <pullarm/random/bulk_draws.hpp>

namespace pullarm::detail {

/// A block is four normals, for four rows, or two normals and two uniforms, for one.
template <class Rule>
inline constexpr std::size_t draws_a_row = has_perturbed_score<Rule> ? 1 : 4;

/// Every row's draws for round t, or null if there are too many rows to gain by drawing ahead.
template <class Rule, Number Real>
PULLARM_HOST_INLINE const Real* draws_from(DrawsAhead<Real>& ahead, const Stream<Real>& random,
                                           std::uint64_t t, std::size_t rows) {
  constexpr std::size_t each = draws_a_row<Rule>;
  const std::size_t blocks = (rows * each + 3) / 4;
  if (blocks > DrawsAhead<Real>::most_blocks) return nullptr;
  return ahead.in_round(random, t, blocks, 4 / each, each == 1 ? 2 : 4);
}

/// Calls visit(row, score) for each row in order. Row r's draws come from random.for_arm(r * step),
/// unless they have been `drawn` already.
template <class Rule, Number Real, class Storage, class Context, class Visit>
PULLARM_INLINE void for_each_score(const Rule& rule,
                                   const RecordTable<TermsOf<Rule, Real>, Real, Storage>& terms,
                                   std::size_t rows, const Context& context,
                                   const Stream<Real>& random, std::size_t step, const Real* drawn,
                                   Visit visit) {
  if constexpr (DrawsScores<Rule>) {
    constexpr std::size_t each = draws_a_row<Rule>;
    constexpr std::size_t chunk = 96 / each;
    Real draws[chunk * each];
    for (std::size_t first = 0; first < rows; first += chunk) {
      const std::size_t count = rows - first < chunk ? rows - first : chunk;
      if (drawn == nullptr) {
        fill_uniforms(random.for_arm(first * step), step * 4 / each, (count * each + 3) / 4, draws);
        make_normal(draws, count * each, each == 1 ? 2 : 4);
      }
      for (std::size_t row = first; row < first + count; ++row) {
        const Real* const own = (drawn == nullptr ? draws : drawn) + (row - first) * each;
        if constexpr (has_perturbed_score<Rule>) {
          visit(row, rule.perturbed_score(terms.load(Row{row}), context, own[0]));
        } else {
          const Draws<Real> ready{{own[0], own[1]}, {own[2], own[3]}, random.for_arm(row * step)};
          visit(row, rule.sampled_score(terms.load(Row{row}), context, ready));
        }
      }
    }
  } else {
    terms.for_each(rows, [&](std::size_t row, const TermsOf<Rule, Real>& own) {
      visit(row, score_of(rule, own, context));
    });
  }
}

/// What `pool` and `round_terms` are given: sums and maxima over all the arms on offer.
template <class Layout, class LoadRow>
struct AllArms {
  using Real = typename Layout::Lanes;

  std::size_t rows;
  LoadRow load;
  const typename Layout::Offer& offer;

  template <class F>
  PULLARM_INLINE auto sum(F of_arm) const {
    return reduce<TotalOf<decltype(of_arm(load(0))), Real>>(of_arm, 0.0, math::Plus{});
  }
  template <class F>
  PULLARM_INLINE Real max(F of_arm) const {
    return reduce<Real>(of_arm, -infinity, math::Larger{});
  }

 private:
  template <class Total, class F, class Combine>
  PULLARM_INLINE Total reduce(F of_arm, double neutral, Combine combine) const {
    auto total = filled<Total, Real>(neutral);
    for (std::size_t row = 0; row < rows; ++row) {
      const Total own(of_arm(load(row)));
      total = make_record<Total, Real>([&](std::size_t i) PULLARM_INLINE_LAMBDA {
        return combine(offer.hide(row, field<Real>(own, i), neutral), field<Real>(total, i));
      });
    }
    return make_record<Total, Real>([&](std::size_t i) PULLARM_INLINE_LAMBDA {
      return Real(Layout::fold(field<Real>(total, i), combine));
    });
  }
};

/// All of them, one at a time, where load(slot) gives a PerRun's worth.
template <Number Real, class Load>
PULLARM_INLINE AllArms<RunsInLanes<Real>, Load> all_arms(const EveryArm& arms, Load load) {
  return {arms.slots, load, arms};
}

}  // namespace pullarm::detail
