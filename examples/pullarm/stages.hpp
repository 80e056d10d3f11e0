// What simulate and sweep found, and how it is printed.
#pragma once
#include <pullarm/arms/any_arms.hpp>
#include <pullarm/simulation/results/ranking.hpp>

#include "commands.hpp"

namespace pullarm::command {

/// One horizon's results, from the first pass or from --confirm.
struct Stage {
  Ranking ranking;
  std::vector<std::uint64_t> rounds;
  bool confirms;
};

/// To standard output, then to the --per-run file if there is one.
void print_stages(const std::vector<Stage>& stages, const AnyArms& arms,
                  const SimulateRequest& request, const std::vector<std::string>& notes,
                  const Output& output);

}  // namespace pullarm::command
