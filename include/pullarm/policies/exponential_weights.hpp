// The part that softmax, Exp3 and Exp3-IX share: weight = exp(rate * merit), where an arm's terms
// are its merit and the clock term is the rate.
#pragma once
#include <pullarm/core/policy.hpp>

namespace pullarm {

struct ExponentialWeights {
  static constexpr bool steady_weights = true;

  template <Number Real>
  struct Reference {
    Real merit;
    double rate;

    PULLARM_INLINE bool operator==(const Reference& other) const {
      return rate == other.rate && !math::any<Real>(merit != other.merit);
    }
  };

  // Weights are relative to a merit near the best, so none overflows however long the game. It
  // moves in steps, and between them an engine need only weigh the arm that has changed.
  template <class Arms>
  PULLARM_HOST_DEVICE auto round_terms(double rate, const Arms& arms) const {
    const auto best = arms.max([](const auto& merit) { return merit; });
    const auto steps = math::floor(best * (rate / 16) + 0.5);
    const auto merit = math::select(math::abs(steps) < 1e6, steps * (16 / (rate + 1e-300)), best);
    return Reference<std::remove_const_t<decltype(best)>>{merit, rate};
  }

  template <Number Real>
  PULLARM_HOST_DEVICE Real weight(const Real& merit, const Reference<Real>& shared) const {
    return math::exp(shared.rate * (merit - shared.merit));
  }
};

}  // namespace pullarm
