#include "support/command.hpp"

#include <sstream>

namespace pullarm::test {

Reply command_line(const std::string& line, const std::vector<std::string>& more,
                   const command::BackEnds& back_ends) {
  std::vector<std::string> arguments;
  for (const std::string_view word : split(line, ' ')) arguments.emplace_back(word);
  arguments.insert(arguments.end(), more.begin(), more.end());
  std::ostringstream out;
  std::ostringstream err;
  const int status = command::run(arguments, out, err, back_ends);
  // An option of the library's that the command has not turned into a flag.
  CHECK_FALSE(contains(err.str(), "`"));
  return {status, out.str(), err.str()};
}

std::vector<Record> csv_from(const std::string& line, const std::vector<std::string>& more) {
  const Reply reply = command_line(line + " --format csv", more);
  REQUIRE_MESSAGE(reply.status == 0, reply.err);
  return records_in(reply.out);
}

void check_rejected(const std::string& line, std::string_view cause) {
  const Reply reply = command_line(line);
  INFO(line, " -> ", reply.err);
  CHECK(reply.status == 2);
  CHECK(reply.out.empty());
  CHECK(contains(reply.err, cause));
  CHECK(std::count(reply.err.begin(), reply.err.end(), '\n') == 1);
}

}  // namespace pullarm::test
