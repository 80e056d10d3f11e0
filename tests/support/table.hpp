// A table as the command understands it.
#pragma once
#include "support/command.hpp"

namespace pullarm::test {

struct Table {
  Scratch scratch;
  std::string arms;

  Table(std::string_view content, const std::string& options)
      : arms("--arms " + scratch.write("table.csv", content) + options) {}

  /// name:observations:mean for each arm.
  std::string summary(const std::vector<std::string>& more = {}) const {
    std::string text;
    for (const Record& row : csv_from("arms " + arms, more))
      text += row.at("arm") + ":" + row.at("observations") + ":" + row.at("mean") + " ";
    return text;
  }
  std::string notes() const { return command_line("arms --format csv " + arms).err; }
  void check_error(std::string_view cause) const { check_rejected("arms " + arms, cause); }
};

}  // namespace pullarm::test
