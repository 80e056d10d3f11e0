// Every built-in policy's kernel.
#include <pullarm/simulation/cuda.hpp>

#include "cuda_planner.hpp"

namespace pullarm::command {

const CudaPlanner* cuda_planner() {
  static const CudaPlanner planner = CudaPlanner::on<Cuda>();
  return &planner;
}

}  // namespace pullarm::command
