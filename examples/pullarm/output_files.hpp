#pragma once
#include "commands.hpp"

namespace pullarm::command {

/// Refuses, before any work, an output that cannot be written, or that would destroy an input,
/// another output or a stream.
void check_output_files(const SimulateRequest& request);

}  // namespace pullarm::command
