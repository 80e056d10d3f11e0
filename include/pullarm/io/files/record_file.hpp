// A file that grows a checksummed record at a time, so that a kill or a full disk can spoil only
// the record being written.
#pragma once
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <bit>
#include <cstring>
#include <filesystem>
#include <optional>
#include <pullarm/core/text.hpp>
#include <pullarm/io/files/descriptor.hpp>

namespace pullarm::io::detail {

static_assert(std::endian::native == std::endian::little, "records hold little-endian numbers");

template <class T>
std::string_view bytes_of(const T* values, std::size_t count = 1) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

struct Record {
  char kind;
  std::string content;

  /// The content's length in 8 bytes, the kind, the content, and the CRC-32 of all three.
  std::string encoded() const {
    const std::uint64_t length = content.size();
    std::string bytes = std::string(bytes_of(&length)).append(1, kind).append(content);
    const std::uint32_t crc = crc_of(bytes);
    return bytes.append(bytes_of(&crc));
  }
  std::uint64_t encoded_size() const { return content.size() + framing; }

  static constexpr std::size_t framing = 13;
};

class RecordFile {
 public:
  /// Creates the file if there is none, and keeps other processes out of it.
  explicit RecordFile(std::filesystem::path path)
      : path_(std::move(path)), file_{open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)} {
    check(file_.number() >= 0, "open");
    // Some cluster file systems have no locks; only a lock that is held is a reason to stop.
    if (flock(file_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
      throw std::runtime_error(path_.string() + " is in use by another process");
    struct stat status {};
    check(fstat(file_.number(), &status) == 0, "read");
    if (!S_ISREG(status.st_mode)) throw std::invalid_argument(path_.string() + " is not a file");
    size_ = static_cast<std::uint64_t>(status.st_size);
  }

  std::uint64_t size() const { return size_; }

  /// Fewer bytes where the file ends first.
  std::string read(std::uint64_t from, std::uint64_t most) const {
    std::string bytes(std::min(most, size_ - std::min(from, size_)), '\0');
    for (std::size_t done = 0; done < bytes.size();) {
      const ssize_t got =
          pread(file_.number(), &bytes[done], bytes.size() - done, static_cast<off_t>(from + done));
      check(got > 0, "read");
      done += static_cast<std::size_t>(got);
    }
    return bytes;
  }

  /// Nothing unless a whole and sound record starts there.
  std::optional<Record> record_at(std::uint64_t from) const {
    if (from + Record::framing > size_) return {};
    std::uint64_t length = 0;
    std::memcpy(&length, read(from, sizeof length).data(), sizeof length);
    if (length > size_ - from - Record::framing) return {};
    const std::string bytes = read(from, length + Record::framing);
    const std::uint32_t crc = crc_of(std::string_view(bytes).substr(0, bytes.size() - 4));
    if (!bytes.ends_with(bytes_of(&crc))) return {};
    return Record{bytes[sizeof length], bytes.substr(sizeof length + 1, length)};
  }

  /// If it fails, the file is as it was.
  void append(std::string_view bytes) {
    for (std::size_t done = 0; done < bytes.size();) {
      const ssize_t put = pwrite(file_.number(), &bytes[done], bytes.size() - done,
                                 static_cast<off_t>(size_ + done));
      if (put < 0) {
        const int cause = errno;
        cut_to(size_);
        errno = cause;
        check(false, "write");
      }
      done += static_cast<std::size_t>(put);
    }
    size_ += bytes.size();
  }

  /// For a few bytes, which are written whole or not at all.
  void overwrite(std::uint64_t from, std::string_view bytes) {
    check(pwrite(file_.number(), bytes.data(), bytes.size(), static_cast<off_t>(from)) ==
              std::ssize(bytes),
          "write");
  }

  void cut_to(std::uint64_t size) {
    check(ftruncate(file_.number(), static_cast<off_t>(size)) == 0, "write");
    size_ = size;
  }

  void sync() const { check(fsync(file_.number()) == 0, "write"); }

 private:
  void check(bool succeeded, const char* verb) const {
    check_call(succeeded, verb, path_.native());
  }

  std::filesystem::path path_;
  Descriptor file_;
  std::uint64_t size_ = 0;
};

}  // namespace pullarm::io::detail
