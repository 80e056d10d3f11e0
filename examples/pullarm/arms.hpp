// --arms and the table options.
#pragma once
#include <pullarm/arms/any_arms.hpp>

#include "commands.hpp"

namespace pullarm::command {

struct ChosenArms {
  AnyArms arms;
  bool from_observations;
  std::vector<std::string> notes;
  std::string fingerprint;
};

ChosenArms choose_arms(const std::string& text, const TableRequest& table, bool fingerprinted);

}  // namespace pullarm::command
