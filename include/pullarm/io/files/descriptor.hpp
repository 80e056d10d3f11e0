// The POSIX pieces that the writers of files share.
#pragma once
#include <unistd.h>

#include <boost/crc.hpp>
#include <string>
#include <system_error>
#include <utility>

namespace pullarm::io::detail {

class Descriptor {
 public:
  explicit Descriptor(int opened) : number_(opened) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  /// Negative if it could not be opened.
  int number() const { return number_; }

 private:
  int number_;
};

/// Throws with errno's meaning.
inline void check_call(bool succeeded, const char* verb, const std::string& path) {
  if (succeeded) return;
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(),
                          std::string("cannot ") + verb + " " + path);
}

inline std::uint32_t crc_of(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

}  // namespace pullarm::io::detail
