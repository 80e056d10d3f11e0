// Scratch files, and CSV read back independently of the library's reader.
#pragma once
#include <map>
#include <pullarm/io/files/write_file.hpp>

namespace pullarm::test {

std::string read_text(const std::filesystem::path& path);

class Scratch {
 public:
  std::string path(const std::string& name = "") const { return (folder_.path() / name).string(); }

  std::string write(const std::string& name, std::string_view content) const {
    std::ofstream(path(name), std::ios::binary) << content;
    return path(name);
  }

 private:
  io::PrivateFolder folder_;
};

struct Record : std::map<std::string, std::string> {
  double number(const std::string& column) const { return std::stod(at(column)); }
  std::size_t count(const std::string& column) const { return std::stoul(at(column)); }
};

std::vector<Record> records_in(const std::string& csv);

std::vector<Record> reference(const std::string& name);

}  // namespace pullarm::test
