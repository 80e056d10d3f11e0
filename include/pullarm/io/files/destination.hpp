// Where an output's path really leads.
#pragma once
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <pullarm/core/text.hpp>

namespace pullarm::io {

inline bool is_open_as(const std::filesystem::path& path, int descriptor) {
  struct stat named {};
  struct stat held {};
  return stat(path.c_str(), &named) == 0 && fstat(descriptor, &held) == 0 &&
         named.st_dev == held.st_dev && named.st_ino == held.st_ino;
}

struct Destination {
  std::filesystem::path file;  ///< With every link followed, even to a file that is not there yet.
  /// One of this process's streams, such as /dev/stdout or the file that it goes to.
  std::optional<int> stream{};

  explicit Destination(const std::filesystem::path& path) : file(std::filesystem::absolute(path)) {
    std::error_code ignored;
    for (int links = 0; links < 40; ++links) {
      const std::filesystem::path folder = weakly_canonical(file.parent_path(), ignored);
      if (!folder.empty()) file = folder / file.filename();
      const auto number = to_number(file.filename().string());
      if (number && std::abs(*number) < 1e9 && equivalent(folder, "/dev/fd", ignored)) {
        stream = static_cast<int>(*number);
        return;
      }
      if (!is_symlink(file, ignored)) break;
      file = file.parent_path() / read_symlink(file);
    }
    for (const int descriptor : {STDERR_FILENO, STDOUT_FILENO}) {
      if (is_open_as(file, descriptor)) stream = descriptor;
    }
  }

  /// A stream, pipe or device is written to as it is. Anything else is replaced.
  bool is_replaced() const {
    std::error_code ignored;
    return !stream && (!exists(file, ignored) || is_regular_file(file, ignored));
  }

  bool is_writable() const {
    if (stream) {
      const int flags = fcntl(*stream, F_GETFL);
      return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
    }
    std::error_code ignored;
    const bool there = exists(symlink_status(file, ignored));
    if (there && (is_directory(file, ignored) || access(file.c_str(), W_OK) != 0)) return false;
    return !is_replaced() || (is_directory(file.parent_path(), ignored) &&
                              access(file.parent_path().c_str(), W_OK | X_OK) == 0);
  }
};

}  // namespace pullarm::io
