#pragma once
#include "commands.hpp"

namespace pullarm::command {

/// Refuses, before any work, an output that cannot be written, or that would destroy an input,
/// another output or a stream.
/// Each is an option and its path, which may be empty.
void check_output_files(std::string_view arms,
                        const std::vector<std::pair<std::string, std::string>>& outputs);

inline void check_output_files(const SimulateRequest& request) {
  check_output_files(request.arms, {{"--plot", request.plot.path},
                                    {"--checkpoint", request.checkpoint},
                                    {"--per-run", request.per_run}});
}

}  // namespace pullarm::command
