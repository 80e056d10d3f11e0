// What simulate, sweep and identify share: the policies to compare, and how their runs are made.
#pragma once
#include <pullarm/io/checkpoint.hpp>
#include <pullarm/simulation/built_in.hpp>

#include "delivery.hpp"

namespace pullarm::command {

/// Those of --policy, or else the defaults.
std::vector<Cell> cells_of(const SimulateRequest& request,
                           const std::vector<std::string>& defaults);

RunOptions options_of(const SimulateRequest& request);

/// `about` is all that the results depend on and the library cannot see.
io::Checkpoint checkpoint_for(const SimulateRequest& request, const std::string& about,
                              const Output& output, Ranks* ranks);

/// Adds the checkpoint if one was asked for, the ranks, and progress on a terminal.
void connect(RunOptions& options, const SimulateRequest& request, io::Checkpoint& checkpoint,
             Ranks* ranks);

using Line = std::pair<std::string, std::vector<Key>>;

/// Adds every policy under every way of feedback, and returns their labels and swept parameters.
std::vector<Line> add_cells(Study<AnyArms>& study, const std::vector<Cell>& cells,
                            const std::vector<DeliveryCell>& ways,
                            decltype(BuiltInPlanner::plan) plan);

}  // namespace pullarm::command
