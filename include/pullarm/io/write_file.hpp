// Replaces a file in one step, so that a failure or a kill leaves the old one whole.
#pragma once
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <functional>
#include <pullarm/core/text.hpp>
#include <pullarm/io/pending_file.hpp>
#include <random>

namespace pullarm::io {

/// An unused name beside `path`. Whatever is left under it is removed with this object.
class TemporaryPath {
 public:
  explicit TemporaryPath(const std::filesystem::path& beside)
      : path_(beside.parent_path() / (".pullarm-" + std::to_string(std::random_device{}()) + "-" +
                                      std::to_string(getpid()))) {}
  TemporaryPath(const TemporaryPath&) = delete;
  TemporaryPath& operator=(const TemporaryPath&) = delete;
  ~TemporaryPath() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Throws std::invalid_argument if writing is sure to fail. Call it before long work.
inline void require_writable(std::string_view name, const std::filesystem::path& path) {
  const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
  const std::filesystem::path& needed = exists(path) ? path : folder;
  if (path.empty() || is_directory(path) || !is_directory(folder) ||
      access(needed.c_str(), W_OK) != 0) {
    refuse(name, "a writable file in a folder that exists", in_quotes(path.string()));
  }
}

inline void write_file(const std::filesystem::path& path,
                       const std::function<void(std::ostream&)>& write) {
  namespace fs = std::filesystem;
  const auto check = [&](bool succeeded) { detail::check_call(succeeded, "write", path.native()); };
  const auto fill = [&](std::ofstream& out) {
    write(out);
    out.close();
    check(out.good());
  };
  // A pipe or a device such as /dev/stdout must be written to, not replaced.
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    std::ofstream out(path, std::ios::binary);
    check(out.good());
    return fill(out);
  }
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  detail::PendingFile pending(target, path.string());
  std::ofstream out(pending.path(), std::ios::binary);
  check(out.good());
  if (fs::exists(target)) fs::permissions(pending.path(), fs::status(target).permissions());
  fill(out);
  pending.commit();
}

}  // namespace pullarm::io
