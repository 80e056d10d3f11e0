#include "output_files.hpp"

#include <pullarm/io/files/write_file.hpp>

namespace pullarm::command {
namespace {

std::vector<std::filesystem::path> files_of_arms(std::string_view arms) {
  const std::filesystem::path given = arms.starts_with("matrix:") ? cut(arms, ":").second : arms;
  std::vector<std::filesystem::path> files{given};
  for (const std::string name :
       {"ratings.csv", "movies.csv", "ratings.dat", "movies.dat", "u.data", "u.item"})
    files.insert(files.end(), {given / name, given / (name + ".gz")});
  return files;
}

}  // namespace

void check_output_files(std::string_view arms,
                        const std::vector<std::pair<std::string, std::string>>& outputs) {
  std::vector<std::pair<std::string, std::filesystem::path>> taken;
  for (const auto& output : outputs) {
    const std::string& option = output.first;
    const std::string& path = output.second;
    if (path.empty()) continue;
    const auto refuse_as = [&](const std::string& owner) {
      refuse(option, "another file than " + owner, in_quotes(path));
    };
    const io::Destination to(path);
    std::error_code absent;
    for (const std::filesystem::path& input : files_of_arms(arms)) {
      if (equivalent(input, to.file, absent)) refuse_as("the arms'");
    }
    if (is_regular_file(to.file, absent) && io::is_open_as(to.file, STDIN_FILENO))
      refuse_as("standard input");
    // Rows of CSV can follow the results on a stream, but these two would be spoilt by them.
    if (option != "--per-run" && is_regular_file(to.file, absent) &&
        (io::is_open_as(to.file, STDOUT_FILENO) || io::is_open_as(to.file, STDERR_FILENO)))
      refuse_as("standard output or error");
    for (const auto& [owner, other] : taken) {
      if (other == to.file || equivalent(other, to.file, absent)) refuse_as(owner + "'s");
    }
    // A checkpoint grows in place, so its folder need not be writable.
    if (option != "--checkpoint" || access(path.c_str(), W_OK) != 0 ||
        is_directory(to.file, absent))
      io::require_writable(option, path);
    taken.emplace_back(option, to.file);
  }
}

}  // namespace pullarm::command
