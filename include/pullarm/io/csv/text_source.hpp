// The text of a file or of standard input, unpacked if it is gzip, and as UTF-8 if a byte-order
// mark says that it is UTF-16. Any other bytes pass as they are.
#pragma once
#include <unistd.h>
#include <zlib.h>

#include <boost/nowide/utf/convert.hpp>
#include <cstring>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <utility>

namespace pullarm::io::detail {

/// Throws std::invalid_argument with the cause alone.
class TextSource {
 public:
  static constexpr std::size_t piece = std::size_t{1} << 18;

  /// The path "-" is standard input.
  explicit TextSource(const std::filesystem::path& path)
      : file_(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"),
              gzclose) {
    if (!file_) throw std::invalid_argument(std::strerror(errno));
  }

  /// Returns false at the end.
  bool append_to(std::string& text) {
    const std::size_t start = text.size();
    text.resize(start + piece);
    const int got = gzread(file_.get(), &text[start], piece);
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status != Z_OK) {
      throw std::invalid_argument(status == Z_ERRNO ? std::strerror(errno)
                                                    : "its gzip data is cut short or damaged");
    }
    text.resize(start + static_cast<std::size_t>(got));
    if (!std::exchange(begun_, true)) {
      high_byte_first_ = text.starts_with("\xFE\xFF");
      utf16_ = high_byte_first_ || text.starts_with("\xFF\xFE");
    }
    if (utf16_) decode_from(start, text);
    return got > 0;
  }

 private:
  void decode_from(std::size_t start, std::string& text) {
    if ((text.size() - start) % 2 != 0) throw std::invalid_argument("its UTF-16 is cut short");
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
    for (std::size_t at = start; at < text.size(); at += 2) {
      units_ += static_cast<char16_t>(high_byte_first_ ? byte(at) << 8 | byte(at + 1)
                                                       : byte(at + 1) << 8 | byte(at));
    }
    // A piece may end between the two halves of a character.
    const bool halved = !units_.empty() && (units_.back() & 0xFC00) == 0xD800;
    const std::size_t whole = units_.size() - (halved ? 1 : 0);
    text.resize(start);
    text += boost::nowide::utf::convert_string<char>(units_.data(), units_.data() + whole);
    units_.erase(0, whole);
  }

  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
  bool begun_ = false, utf16_ = false, high_byte_first_ = false;
  std::u16string units_;
};

}  // namespace pullarm::io::detail
