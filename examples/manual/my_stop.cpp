#include <iostream>
#include <pullarm/pullarm.hpp>
using namespace pullarm;

// Stops when one of two arms is so many successes ahead.
struct Lead {
  double successes;

  template <Number Real>
  Mask<Real> stops(const Standings<Real>& arms) const {
    const Real lead = arms[0].count * arms[0].mean - arms[1].count * arms[1].mean;
    return math::abs(lead) > successes - 0.5;
  }
};

int main() {
  Simulator simulator{RoundRobin{}, BernoulliArms{0.03, 0.04}};
  std::cout << simulator.run({.runs = 1000, .stop = Lead{10}}).error_rate().mean << '\n';
}
