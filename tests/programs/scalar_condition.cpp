// A rule may choose between batches by a plain bool. See PULLARM_NO_IF_CONVERSION, without which
// this fails under GCC at -O2 for AVX-512.
#include <pullarm/arms/bernoulli_arms.hpp>
#include <pullarm/simulation/simulator.hpp>

using namespace pullarm;

/// Counts the first reward of each arm, or all of them, less a toll on each pull.
struct FirstImpression {
  struct Rule {
    int only_first;

    template <Number Real>
    Real tally(const Observation<Real>& seen) const {
      const Real counted = math::indicator<Real>(seen.earlier_pulls < 1.0);
      return only_first != 0 ? counted * seen.above_shift : seen.above_shift;
    }
    template <Number Real>
    Real arm_terms(const ArmStats<Real, Real>& arm) const {
      return arm.tally - 0.6 * arm.pulls;
    }
  };
  int only_first;
  Rule bind(const Problem& /*problem*/) const { return {only_first}; }
};

int main() {
  const Simulator simulator{FirstImpression{1}, BernoulliArms{0, 1}};
  // The arm that paid stays up to two pulls ahead, and then they take turns.
  return simulator.run({.horizon = 20, .runs = 16}).mean_pulls() == std::vector<double>{9, 11} ? 0
                                                                                               : 1;
}
