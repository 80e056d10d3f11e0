// Track-and-Stop pulls the arm that is furthest below its share of the optimal split for the means
// so far. Garivier and Kaufmann (2016), "Optimal Best Arm Identification with Fixed Confidence",
// D-Tracking and Theorem 5. Its stopping is the rule Confidence.
//
// The split is that of the normal arms in contest.hpp. A rival gets x = q / (c u - 1) of the
// leader's pulls, where c is its squared gap and q its variance, both over the leader's variance,
// and u solves   sum of x^2 / q = 1.   On the paper's coins each share is within 0.02 of the exact.
#pragma once
#include <pullarm/policies/identification/contest.hpp>

namespace pullarm {

struct TrackAndStop {
  std::optional<double> tolerance{};  ///< An arm this near the best is as good.

  static std::string name() { return "track-and-stop"; }
  void keys(auto&& key) { key("tolerance", tolerance); }

  template <Number Real>
  struct Rival {
    Real c, q;
  };

  template <Number Real>
  struct Split {
    contest::Lead<Real> lead;
    Real u, leaders_pulls;
  };

  struct Rule : contest::Rule {
    template <class Arms>
    PULLARM_HOST_DEVICE auto round_terms(const contest::Clock& clock, const Arms& all) const {
      const auto lead = contest::lead_among(all, clock);
      using Real = decltype(lead.sharers);
      const auto of_rival = [&](auto value) {
        return [&, value](const auto& arm) {
          return math::select(arm.mean < lead.mean, value(rival(arm, lead)), Real(0.0));
        };
      };
      // One term alone is 1 here. The sum's inverse root is nearly straight, so two of Newton's
      // steps from there are enough.
      Real u = all.max(
          of_rival([](const Rival<Real>& own) { return (1.0 + math::sqrt(own.q)) / own.c; }));
      for (int step = 0; step < 2; ++step) {
        const Real sum = all.sum(of_rival([&](const Rival<Real>& own) {
          return own.q / ((own.c * u - 1.0) * (own.c * u - 1.0));
        }));
        const Real slope = all.sum(of_rival([&](const Rival<Real>& own) {
          const Real excess = own.c * u - 1.0;
          return own.q * own.c / (excess * excess * excess);
        }));
        u += sum * (math::sqrt(sum) - 1.0) / slope;
      }
      const Real others = all.sum(of_rival([&](const Rival<Real>& own) { return ratio(own, u); }));
      return Split<Real>{lead, u, (clock.t - 1) / (1.0 + others)};
    }

    template <Number Real>
    PULLARM_HOST_DEVICE Real score(const contest::Contender<Real>& arm,
                                   const Split<Real>& split) const {
      const Real x =
          math::select(arm.mean < split.lead.mean, ratio(rival(arm, split.lead), split.u), 1.0);
      const Real due = x * split.leaders_pulls;
      return contest::score_by(math::select(due > 0.0, due, 0.0) - arm.pulls, arm, split.lead);
    }

    template <Number Real>
    PULLARM_INLINE Rival<Real> rival(const contest::Contender<Real>& arm,
                                     const contest::Lead<Real>& lead) const {
      const auto [gap, leaders, own, share] = contest::pair_of(arm, lead, tolerance);
      return {gap * gap / leaders, own / leaders};
    }

    template <Number Real>
    static PULLARM_INLINE Real ratio(const Rival<Real>& own, const Real& u) {
      return own.q / (own.c * u - 1.0);
    }
  };

  Rule bind(const Problem& problem) const {
    return {{static_cast<double>(problem.arms),
             require_non_negative("track-and-stop: tolerance",
                                  tolerance.value_or(problem.goal.tolerance))}};
  }
};

}  // namespace pullarm
