#include <iostream>
#include <pullarm/pullarm.hpp>
using namespace pullarm;

int main() {
  const RunOptions options{.horizon = 10'000, .runs = 200, .at = {100, 1000}};
  const Result result = Simulator{Auto{}, movielens()}.run(options);
  std::cout << result.regret(1000).mean << ' ' << result.regret().quantile(0.99) << '\n';

  // Policies of any types, on the same rewards.
  Study study{movielens()};
  study.add("auto", Auto{});
  study.sweep(
      "ucb1", [](double scale) { return Ucb1{scale}; }, Axis{"scale", steps(0.1, 1, 0.1)});
  const Ranking ranking = study.run(options);
  for (const Placing& placing : ranking.placings()) {
    std::cout << placing.entry->label << " +" << placing.difference.mean << '\n';
  }
}
