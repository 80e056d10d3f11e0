// Multinomial Thompson sampling, for rating scales: draws each level's probability from
// Dirichlet(1 + times seen), and pulls the arm whose draw has the largest mean. A reward between
// two levels is rounded to one of them at random, without bias. Riou and Honda (2020), "Bandit
// Algorithms Based on Thompson Sampling for Bounded Reward Distributions".
#pragma once
#include <pullarm/policies/unit_scale.hpp>
#include <pullarm/random/gamma.hpp>

namespace pullarm {

struct MultinomialThompson {
  static constexpr std::size_t most_levels = 12;
  std::optional<std::size_t> levels{};  ///< The rewards' own if they have 2 to 12; otherwise 5.

  static std::string name() { return "multinomial-thompson"; }
  void keys(auto&& key) { key("levels", levels); }

  template <Number Real>
  struct Histogram {
    Real count[most_levels];
  };

  struct Rule {
    static constexpr bool ignores_variance = true;
    static constexpr bool starts_from_prior = true;
    UnitScale unit;
    std::size_t levels;

    template <Number Real>
    PULLARM_HOST_DEVICE Histogram<Real> tally(const Observation<Real>& seen) const {
      const auto top = static_cast<double>(levels - 1);
      const Real level = math::min(math::floor(unit.reward(seen) * top + seen.uniform), top);
      Histogram<Real> one;
      for (std::size_t i = 0; i < most_levels; ++i) {
        one.count[i] = math::indicator<Real>(level == static_cast<double>(i));
      }
      return one;
    }

    template <Number Real>
    PULLARM_HOST_DEVICE Histogram<Real> arm_terms(
        const ArmStats<Real, Histogram<Real>>& arm) const {
      return arm.tally;
    }

    template <Number Real>
    PULLARM_HOST_DEVICE Real sampled_score(const Histogram<Real>& arm, double /*clock*/,
                                           const Draws<Real>& random) const {
      Real total(0.0);
      Real weighted(0.0);
      for (std::size_t i = 0; i < levels; i += 2) {
        const TwoDraws<Real> gamma = gamma_pair(LargeGammaShape<Real>::of(arm.count[i] + 1.0),
                                                LargeGammaShape<Real>::of(arm.count[i + 1] + 1.0),
                                                i == 0 ? random : random.part(i));
        const Real upper = i + 1 < levels ? gamma.second : Real(0.0);
        total += gamma.first + upper;
        weighted += (gamma.first + upper) * static_cast<double>(i) + upper;
      }
      return weighted / total;
    }
  };

  Rule bind(const Problem& problem) const {
    const std::size_t own = problem.rewards.levels();
    const std::size_t chosen = levels.value_or(own >= 2 && own <= most_levels ? own : 5);
    return {UnitScale::of(problem, name()),
            require_count("multinomial-thompson: levels", chosen, 2, most_levels)};
  }
};

}  // namespace pullarm
