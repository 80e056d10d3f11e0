// Tsallis-INF pulls arm i with probability   p_i = 4 / (eta (L_i - x))^2,   eta = 2 / sqrt(t),
// where L_i sums loss / p over its pulls and x makes the probabilities add up to 1. Zimmert and
// Seldin (2021), "Tsallis-INF: An Optimal Algorithm for Stochastic and Adversarial Bandits", with
// alpha = 1/2 and importance-weighted estimates.
#pragma once
#include <pullarm/policies/unit_scale.hpp>

namespace pullarm {

struct TsallisInf {
  double rate = 2;  ///< eta times sqrt(t); smaller explores more.

  static std::string name() { return "tsallis-inf"; }
  void keys(auto&& key) { key("rate", rate); }

  /// p_i = 1 / (half_eta * (L_i - least) + offset)^2, so that no large sums cancel.
  template <Number Real>
  struct Normaliser {
    Real least, offset;
    double half_eta;

    PULLARM_HOST_DEVICE Real root_probability(const Real& loss) const {
      return 1.0 / math::fma(loss - least, half_eta, offset);
    }
  };

  template <Number Real>
  struct Powers {
    Real square, cube;
  };

  struct Rule {
    static constexpr bool ignores_variance = true;
    static constexpr bool starts_from_prior = true;
    UnitScale unit;
    double rate;

    template <Number Real>
    PULLARM_HOST_DEVICE Real tally(const Observation<Real>& seen) const {
      return (1.0 - unit.reward(seen)) / seen.probability;
    }
    template <Number Real>
    PULLARM_HOST_DEVICE Real arm_terms(const ArmStats<Real, Real>& arm) const {
      return arm.tally;
    }
    PULLARM_HOST_DEVICE double clock_term(double t) const { return rate / (2 * math::sqrt(t)); }

    // Newton's method on total^(-1/2), which is concave and nearly straight in the offset, so it
    // rises to the root in a few steps from 1, where the best arm alone has probability 1.
    template <class Arms>
    PULLARM_HOST_DEVICE auto round_terms(double half_eta, const Arms& arms) const {
      const auto least = -arms.max([](const auto& loss) { return -loss; });
      using Real = std::remove_const_t<decltype(least)>;
      Normaliser<Real> found{least, Real(1.0), half_eta};
      while (true) {
        const auto [total, slope] = arms.sum([&](const Real& loss) {
          const Real root = found.root_probability(loss);
          return Powers<Real>{root * root, root * root * root};
        });
        const Mask<Real> unsettled = total > 1 + 1e-9;
        if (!math::any<Real>(unsettled)) return found;
        found.offset += math::select(unsettled, (math::sqrt(total) - 1.0) * total / slope, 0.0);
      }
    }

    template <Number Real>
    PULLARM_HOST_DEVICE Real weight(const Real& loss, const Normaliser<Real>& shared) const {
      const Real root = shared.root_probability(loss);
      return root * root;
    }
  };

  Rule bind(const Problem& problem) const {
    return {UnitScale::of(problem, name()), require_within("tsallis-inf: rate", rate, 1e-12, 1e12)};
  }
};

}  // namespace pullarm
