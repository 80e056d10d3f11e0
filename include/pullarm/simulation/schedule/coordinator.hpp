// The way from a simulation to the code that checkpoints and ranks need. It is a pointer that they
// carry, so that programs with neither do not compile that code.
#pragma once
#include <pullarm/numeric/number.hpp>
#include <span>
#include <vector>

namespace pullarm {

struct Plan;
struct RunOptions;
class Result;

namespace detail {

PULLARM_ON_USE std::vector<Result> run_coordinated(std::span<const Plan> plans,
                                                   const RunOptions& options);

struct Coordinator {
  std::vector<Result> (*run)(std::span<const Plan>, const RunOptions&);

  PULLARM_ON_USE Coordinator() : run(run_coordinated<>) {}
};

}  // namespace detail
}  // namespace pullarm
