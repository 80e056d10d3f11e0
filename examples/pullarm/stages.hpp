// What simulate and sweep found, and how it is printed.
#pragma once
#include <pullarm/simulation/results/ranking.hpp>

#include "commands.hpp"

namespace pullarm::command {

/// One horizon's results, from the first pass or from --confirm.
struct Stage {
  Ranking ranking;
  std::vector<std::uint64_t> rounds;
  bool confirms;
};

/// What was simulated, as far as the output tells of it.
struct Setting {
  std::vector<std::vector<std::string>>
      names;  ///< Of each group's arms; empty where they have none.
  std::size_t arms;
  std::string delivery;
  std::vector<std::string> notes;
};

/// To standard output, then to the --per-run file if there is one.
void print_stages(const std::vector<Stage>& stages, const Setting& setting,
                  const SimulateRequest& request, const Output& output);

}  // namespace pullarm::command
