#include <iostream>
#include <pullarm/io/checkpoint.hpp>
#include <pullarm/pullarm.hpp>
#include <pullarm/simulation/mpi.hpp>
using namespace pullarm;

int main() {
  MpiRanks ranks;
  io::Checkpoint checkpoint("study.checkpoint");
  const Simulator simulator{Ucb1{}, movielens()};
  const Result result =
      simulator.run({.horizon = 10'000, .checkpoint = &checkpoint, .ranks = &ranks});
  if (ranks.first()) std::cout << result.regret().mean << '\n';
}
