#include <iostream>
#include <pullarm/pullarm.hpp>
using namespace pullarm;

int main() {
  const BernoulliArms arms{0.5, 0.45, 0.43, 0.4};
  const Result sure = Simulator{TopTwo{}, arms}.run({.runs = 1000, .stop = Confidence{0.95}});
  const Result quick = Simulator{Thompson{}, arms}.run({.runs = 1000, .stop = Budget{1000}});
  std::cout << sure.samples().median() << " samples, or " << quick.error_rate().mean << " wrong\n";
}
