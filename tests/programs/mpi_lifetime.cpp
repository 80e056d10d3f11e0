// usage: mpirun -n N mpi_lifetime own|twice    MpiRanks in a program that manages MPI, and twice
// over.
#include <iostream>
#include <pullarm/arms/bernoulli_arms.hpp>
#include <pullarm/policies/uniform.hpp>
#include <pullarm/simulation/mpi.hpp>
#include <pullarm/simulation/simulator.hpp>

using namespace pullarm;

namespace {

bool agrees_with_one_process(MpiRanks& ranks) {
  const Simulator simulator{Uniform{}, BernoulliArms{0.2, 0.7}};
  return simulator.run({.horizon = 100, .ranks = &ranks}) ==
         simulator.run({.horizon = 100, .threads = 1});
}

}  // namespace

int main(int /*argc*/, char** argv) {
  if (std::string_view(argv[1]) == "twice") {
    for (int time = 0; time < 2; ++time) {
      MpiRanks ranks;
      if (!ranks.allows_threads() || !agrees_with_one_process(ranks)) return 1;
    }
    return 0;
  }
  int level = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SINGLE, &level);
  MpiRanks ranks;
  if (ranks.allows_threads() != (level > MPI_THREAD_SINGLE) || !agrees_with_one_process(ranks))
    return 1;
  MPI_Finalize();
  try {
    const MpiRanks late;
  } catch (const std::runtime_error& error) {
    if (ranks.first()) std::cerr << error.what() << '\n';
    return 0;
  }
  return 1;
}
