// The next contents of a file, written beside it under a name that depends only on the file's.
// So whatever a killed writer leaves, the next one finds and removes. A lock tells a live writer
// from a dead one, and makes writers of one file take turns.
#pragma once
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <pullarm/io/files/descriptor.hpp>

namespace pullarm::io::detail {

class PendingFile {
 public:
  /// `shown` is what messages call it.
  PendingFile(std::filesystem::path target, std::string shown)
      : target_(std::move(target)),
        shown_(std::move(shown)),
        path_(target_.parent_path() /
              (".pullarm-" + std::to_string(crc_of(target_.filename().string())))),
        file_(create()) {}
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile() {
    if (!committed_) unlink(path_.c_str());
  }

  const std::filesystem::path& path() const { return path_; }

  /// Of the target, if it exists. Returns whether the owner could be kept.
  bool take_owner_and_mode() const {
    struct stat old {};
    if (stat(target_.c_str(), &old) != 0) return true;
    const bool kept = fchown(file_.number(), old.st_uid, old.st_gid) == 0;
    [[maybe_unused]] const bool in_group =
        kept || fchown(file_.number(), geteuid(), old.st_gid) == 0;
    check(fchmod(file_.number(), old.st_mode & 07777) == 0);
    return kept;
  }

  /// Syncs it, renames it, and syncs the folder, without which a power cut could undo the rename.
  void commit() {
    check(fsync(file_.number()) == 0 && rename(path_.c_str(), target_.c_str()) == 0);
    committed_ = true;
    const Descriptor folder(open(target_.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
    // A folder may be writable and not readable, and some file systems cannot sync one.
    check(folder.number() < 0 || fsync(folder.number()) == 0 || errno == EINVAL);
  }

 private:
  Descriptor create() const {
    while (true) {
      Descriptor own(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
      if (own.number() >= 0) {
        if (lock_in_place(own)) return own;
        continue;
      }
      check(errno == EEXIST);
      const Descriptor left(open(path_.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
      check_call(left.number() >= 0 || errno == ENOENT, "take over", path_.string());
      if (left.number() >= 0 && lock_in_place(left))
        check_call(unlink(path_.c_str()) == 0, "take over", path_.string());
    }
  }

  /// Waits for the lock, and says whether the file still has this name.
  bool lock_in_place(const Descriptor& file) const {
    while (flock(file.number(), LOCK_EX) != 0 && errno == EINTR) continue;
    struct stat held {};
    struct stat named {};
    return fstat(file.number(), &held) == 0 && lstat(path_.c_str(), &named) == 0 &&
           held.st_ino == named.st_ino;
  }

  void check(bool succeeded) const { check_call(succeeded, "write", shown_); }

  std::filesystem::path target_;
  std::string shown_;
  std::filesystem::path path_;
  Descriptor file_;
  bool committed_ = false;
};

}  // namespace pullarm::io::detail
