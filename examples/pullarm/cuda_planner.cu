// Every built-in policy's kernel.
#include <pullarm/simulation/built_in_engines.hpp>
#include <pullarm/simulation/cuda.hpp>

#include "commands.hpp"

namespace pullarm::command {

const BuiltInPlanner* cuda_planner() { return &planner_on<Cuda>; }

}  // namespace pullarm::command
