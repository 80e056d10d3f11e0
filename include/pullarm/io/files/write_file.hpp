// Replaces a file in one step, so that a failure or a kill leaves the old one whole.
#pragma once
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <pullarm/io/files/destination.hpp>
#include <pullarm/io/files/pending_file.hpp>

namespace pullarm::io {

/// A new folder for temporary files that only this user can enter. It goes with this object.
class PrivateFolder {
 public:
  PrivateFolder() {
    // Absolute, so that it cannot begin with the | that gnuplot takes for a command.
    std::string name = absolute(std::filesystem::temp_directory_path() / "pullarm-XXXXXX").string();
    detail::check_call(mkdtemp(name.data()) != nullptr, "create", name);
    path_ = name;
  }
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Throws std::invalid_argument if writing is sure to fail. Call it before long work.
inline void require_writable(std::string_view name, const std::filesystem::path& path) {
  if (path.empty() || !Destination(path).is_writable())
    refuse(name, "a writable file in a writable folder that exists", in_quotes(path.string()));
}

/// Only the superuser can give a new file to another. For anyone else, replacing another's file
/// either makes it theirs or cannot be done in one step.
enum class OthersFile : bool { keep_owner, replace_in_one_step };

inline void write_file(const std::filesystem::path& path,
                       const std::function<void(std::ostream&)>& write,
                       OthersFile others = OthersFile::keep_owner) {
  const auto fill = [&](const std::filesystem::path& file, std::ios::openmode mode,
                        const auto& with) {
    std::ofstream out(file, std::ios::binary | mode);
    detail::check_call(out.good(), "write", path.native());
    with(out);
    out.close();
    detail::check_call(out.good(), "write", path.native());
  };
  const Destination to(path);
  if (!to.is_replaced()) {
    if (to.stream) require_writable("an output", path);
    fill(to.file, std::ios::app, write);
    // Or the stream's next output would overwrite this.
    if (to.stream) lseek(*to.stream, 0, SEEK_END);
    return;
  }
  detail::PendingFile pending(to.file, path.string());
  bool keeps_owner = true;
  fill(pending.path(), {}, [&](std::ostream& out) {
    keeps_owner = pending.take_owner_and_mode();
    write(out);
  });
  if (keeps_owner || others == OthersFile::replace_in_one_step) return pending.commit();
  fill(to.file, {}, [&](std::ostream& out) {
    std::ifstream finished(pending.path(), std::ios::binary);
    std::copy(std::istreambuf_iterator<char>(finished), {}, std::ostreambuf_iterator<char>(out));
  });
}

}  // namespace pullarm::io
