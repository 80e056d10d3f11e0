#include <iostream>
#include <pullarm/io/load_arms.hpp>
#include <pullarm/simulation/built_in.hpp>
using namespace pullarm;

int main() {
  const io::LoadedGroups tests =
      io::load_groups("tests.csv", {.successes = "clicks", .trials = "views", .group_by = "test"});
  const Study study = study_of(tests.groups(), {"auto", "thompson"});
  const Ranking ranking = study.run({.horizon = observed_horizon, .delay = 500, .batch = 1000});

  std::cout << gain_of(ranking["auto"]).extra.mean << " more clicks in all\n";
  for (const Ranking& test : ranking.groups)
    std::cout << test.name << ": " << 100 * gain_of(test["auto"]).mean << "%\n";
}
