// nvcc must refuse this. Left to itself, it would warn and build a kernel that skips arm_terms.
#include <pullarm/arms/bernoulli_arms.hpp>
#include <pullarm/simulation/cuda.hpp>
#include <pullarm/simulation/simulator.hpp>

struct Unmarked {
  struct Rule {
    template <pullarm::Number Real>
    Real arm_terms(const pullarm::ArmStats<Real>& arm) const {
      return arm.mean();
    }
  };
  static Rule bind(const pullarm::Problem& /*problem*/) { return {}; }
};

int main() {
  pullarm::Simulator{Unmarked{}, pullarm::BernoulliArms{0.5}, pullarm::Cuda{}}.run({.horizon = 1});
}
