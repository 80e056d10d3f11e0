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
inline Reply command_line(const std::string& line, const std::vector<std::string>& more = {},
                          const command::BackEnds& back_ends = {}) {
  std::vector<std::string> arguments;
  for (const std::string_view word : split(line, ' ')) arguments.emplace_back(word);
  arguments.insert(arguments.end(), more.begin(), more.end());
  std::ostringstream out;
  std::ostringstream err;
  const int status = command::run(arguments, out, err, back_ends);
  return {status, out.str(), err.str()};
}

inline std::vector<Record> csv_from(const std::string& line,
                                    const std::vector<std::string>& more = {}) {
  const Reply reply = command_line(line + " --format csv", more);
  REQUIRE_MESSAGE(reply.status == 0, reply.err);
  return records_in(reply.out);
}

inline void check_rejected(const std::string& line, std::string_view cause) {
  const Reply reply = command_line(line);
  INFO(line, " -> ", reply.err);
  CHECK(reply.status == 2);
  CHECK(reply.out.empty());
  CHECK(contains(reply.err, cause));
  CHECK(std::count(reply.err.begin(), reply.err.end(), '\n') == 1);
}

}  // namespace pullarm::test
