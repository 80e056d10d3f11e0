// A table in the format that was asked for.
#pragma once
#include <pullarm/io/table.hpp>

#include "commands.hpp"

namespace pullarm::command {

struct NamedTable {
  std::string name;
  io::Table table;
};

/// Notes follow a table for reading, go to standard error beside CSV, and are a member of JSON.
/// JSON also records the version and the arguments, and holds the extra tables.
void print(const Output& output, const io::Table& table, const std::vector<std::string>& notes = {},
           const std::vector<NamedTable>& extras = {});

/// "1 arm", "2 arms".
inline std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void print_notes(const Output& output, const std::vector<std::string>& notes);

}  // namespace pullarm::command
