// The library's messages name its options, such as `arm_column`. The command's name its flags.
#pragma once
#include <string>
#include <vector>

namespace pullarm::command {

std::string with_flags(std::string message);
std::vector<std::string> with_flags(std::vector<std::string> notes);

}  // namespace pullarm::command
