// Top two pulls the arm a with the best mean and its rival, in turn. The rival is the b with the
// least   Z = T_a kl(mean_a, m) + T_b kl(mean_b, m),   where m is their pooled mean.
// Jourdan, Degenne, Baudry, de Heide and Kaufmann (2022), "Top Two Algorithms Revisited", call it
// EB-TC, and toss a coin where this takes turns. It also has forced exploration.
//
// kl is the closed form in contest.hpp, which suits any rewards by their own variances. The safe
// threshold asks more evidence of a pair whose pulls are uneven, so their Z counts for that much
// less.
#pragma once
#include <pullarm/policies/identification/contest.hpp>

namespace pullarm {

struct TopTwo {
  std::optional<double> tolerance{};  ///< An arm this near the best is as good.

  static std::string name() { return "top-two"; }
  void keys(auto&& key) { key("tolerance", tolerance); }

  struct Rule : contest::Rule {
    double handicap;  ///< About the most extra evidence that an uneven pair needs.

    template <class Arms>
    PULLARM_HOST_DEVICE auto round_terms(const contest::Clock& clock, const Arms& all) const {
      return clock.leaders_turn > 0 ? contest::best_among(all, clock)
                                    : contest::lead_among(all, clock);
    }

    template <Number Real>
    PULLARM_HOST_DEVICE Real score(const contest::Contender<Real>& arm,
                                   const contest::Lead<Real>& lead) const {
      const Mask<Real> leads = arm.mean == lead.mean;
      if (lead.clock.leaders_turn > 0)
        return contest::score_by(math::select(leads, -arm.pulls, -1e300), arm, lead);
      const auto [gap, leaders, own, share] = contest::pair_of(arm, lead, tolerance);
      const Real tilt = 1.0 - 2.0 * share;
      const Real evidence =
          0.5 * gap * gap * share * lead.pulls / (leaders * share + own * (1.0 - share));
      const Real threat = handicap * tilt * tilt - math::select(evidence > 0.0, evidence, 0.0);
      return contest::score_by(math::select(leads, -1e300, threat), arm, lead);
    }
  };

  Rule bind(const Problem& problem) const {
    return {
        {static_cast<double>(problem.arms),
         require_non_negative("top-two: tolerance", tolerance.value_or(problem.goal.tolerance))},
        problem.goal.heuristic ? 0.0 : 3.0};
  }
};

}  // namespace pullarm
