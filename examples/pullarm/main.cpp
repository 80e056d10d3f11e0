#include <cstdlib>
#include <iostream>
#include <sstream>

#include "commands.hpp"

#ifdef PULLARM_WITH_MPI
#include <pullarm/simulation/mpi.hpp>
#endif

namespace {

/// Starting MPI takes a good part of a second, so a process that runs alone does not.
bool started_with_other_ranks() {
  const char* const ranks = std::getenv("OMPI_COMM_WORLD_SIZE");
  return ranks != nullptr ? std::string_view(ranks) != "1" : std::getenv("PMIX_RANK") != nullptr;
}

}  // namespace

int main(int argc, char** argv) {
  using pullarm::command::run;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
#ifdef PULLARM_WITH_CUDA
  const pullarm::command::CudaPlanner* const cuda = pullarm::command::cuda_planner();
#else
  const pullarm::command::CudaPlanner* const cuda = nullptr;
#endif
  if (!started_with_other_ranks()) return run(arguments, std::cout, std::cerr, {nullptr, cuda});
#ifdef PULLARM_WITH_MPI
  pullarm::MpiRanks ranks;
  std::ostringstream unheard;
  return run(arguments, ranks.first() ? std::cout : unheard, ranks.first() ? std::cerr : unheard,
             {&ranks, cuda});
#else
  std::cerr << "pullarm: this build has no MPI; install Open MPI and build it again\n";
  return 1;
#endif
}
