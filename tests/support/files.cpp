#include "support/files.hpp"

#include <sstream>

namespace pullarm::test {

std::string read_text(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::vector<Record> records_in(const std::string& csv) {
  std::vector<std::vector<std::string>> rows{{""}};
  bool inside_quotes = false;
  for (const char c : csv) {
    if (c == '"') {
      inside_quotes = !inside_quotes;
    } else if (c == ',' && !inside_quotes) {
      rows.back().emplace_back();
    } else if (c == '\n' && !inside_quotes) {
      rows.push_back({""});
    } else if (c != '\r') {
      rows.back().back() += c;
    }
  }
  std::vector<Record> records;
  for (std::size_t row = 1; row + 1 < rows.size(); ++row) {
    Record& record = records.emplace_back();
    for (std::size_t i = 0; i < rows[0].size(); ++i) record[rows[0][i]] = rows[row].at(i);
  }
  return records;
}

std::vector<Record> reference(const std::string& name) {
  return records_in(read_text(PULLARM_TESTS_DIR "/reference/" + name));
}

}  // namespace pullarm::test
