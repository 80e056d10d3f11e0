// Runs built-in policies by name on the engines that pullarm::builtin has already compiled.
#pragma once
#include <pullarm/arms/movielens.hpp>
#include <pullarm/simulation/built_in.hpp>

namespace pullarm::test {

Result run(const std::string& policy, const AnyArms& arms, const RunOptions& options);

std::vector<Pull> trace(const std::string& policy, const AnyArms& arms, const RunOptions& options,
                        std::size_t run = 0);

std::vector<std::size_t> arms_of(const std::vector<Pull>& pulls);

/// The shared suite's list: a policy joins by being in the catalogue.
std::vector<std::string> every_policy();

}  // namespace pullarm::test
