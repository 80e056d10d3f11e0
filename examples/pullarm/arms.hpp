// --arms and the table options.
#pragma once
#include <pullarm/arms/any_arms.hpp>
#include <pullarm/simulation/group.hpp>

#include "commands.hpp"

namespace pullarm::command {

struct ChosenArms {
  std::vector<Group<AnyArms>> groups;  ///< Without --group-by, one that has no name.
  bool from_observations, resampled;
  std::vector<std::string> notes;
  std::string fingerprint;

  bool grouped() const { return !groups[0].facts.name.empty(); }
};

ChosenArms choose_arms(const std::string& text, const TableRequest& table, bool fingerprinted);

/// The rounds of the longest run.
std::uint64_t longest_run(const ChosenArms& chosen, std::uint64_t horizon);

}  // namespace pullarm::command
