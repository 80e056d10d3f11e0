// Runs the command in this process.
#pragma once
#include "commands.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"

namespace pullarm::test {

struct Reply {
  int status;
  std::string out, err;
};

/// `line` is split at spaces; `more` is passed as it is.
Reply command_line(const std::string& line, const std::vector<std::string>& more = {},
                   const command::BackEnds& back_ends = {});

std::vector<Record> csv_from(const std::string& line, const std::vector<std::string>& more = {});

void check_rejected(const std::string& line, std::string_view cause);

}  // namespace pullarm::test
