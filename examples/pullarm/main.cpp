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
  // Open MPI's launcher sets the first, and MPICH's and Intel's the second.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* const ranks = std::getenv(name)) return std::string_view(ranks) != "1";
  }
  return std::getenv("PMIX_RANK") != nullptr;
}

}  // namespace

int main(int argc, char** argv) {
  using pullarm::command::run;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
#ifdef PULLARM_WITH_CUDA
  const pullarm::BuiltInPlanner* const cuda = pullarm::command::cuda_planner();
#else
  const pullarm::BuiltInPlanner* const cuda = nullptr;
#endif
  if (!started_with_other_ranks()) return run(arguments, std::cout, std::cerr, {nullptr, cuda});
#ifdef PULLARM_WITH_MPI
  pullarm::MpiRanks ranks;
  if (std::getenv("PMI_SIZE") != nullptr && ranks.gather("").size() == 1) {
    std::cerr << "pullarm: this launcher is for another MPI than the one pullarm was built with, "
                 "so every rank would run the whole job\n";
    return 1;
  }
  std::ostringstream unheard;
  return run(arguments, ranks.first() ? std::cout : unheard, ranks.first() ? std::cerr : unheard,
             {&ranks, cuda});
#else
  std::cerr << "pullarm: this build has no MPI; install one and build it again\n";
  return 1;
#endif
}
