// --horizon and --at.
#pragma once
#include <cstdint>
#include <string>
#include <vector>

namespace pullarm::command {

/// In ascending order, each once. observed_horizon may be the last.
std::vector<std::uint64_t> parse_horizons(const std::string& list);
std::vector<std::uint64_t> parse_counts(const std::string& option, std::string_view list,
                                        std::uint64_t most);

}  // namespace pullarm::command
