// Streams a text file, or standard input, a line at a time.
#pragma once
#include <fmt/format.h>

#include <pullarm/io/csv/labels.hpp>
#include <pullarm/io/csv/text_source.hpp>

namespace pullarm::io {

inline constexpr std::size_t longest_record = std::size_t{16} << 20;  ///< In bytes.

class LineReader {
 public:
  /// The path "-" is standard input.
  explicit LineReader(const std::filesystem::path& path)
      : name_(path == "-" ? "standard input" : path.string()) {
    naming_the_file([&] { source_.emplace(path); });
    refill();
    require_text();
    if (unread_.starts_with("\xEF\xBB\xBF")) unread_.remove_prefix(3);
    if (unread_.find('\n') == std::string_view::npos &&
        unread_.find('\r') != std::string_view::npos) {
      line_end_ = '\r';
    }
  }
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;

  /// The next line with its ending, valid until the next call. Empty at the end of the file.
  std::string_view next() {
    std::size_t end = unread_.find(line_end_);
    while (end == std::string_view::npos && refill()) end = unread_.find(line_end_);
    const std::string_view text = unread_.substr(0, end == std::string_view::npos ? end : end + 1);
    unread_.remove_prefix(text.size());
    ++line_;
    return text;
  }

  const std::string& name() const { return name_; }
  std::size_t line() const { return line_; }

  [[noreturn]] void fail(std::string_view why) const {
    throw std::invalid_argument(fmt::format("{}: {}", name_, why));
  }
  [[noreturn]] void fail_at(std::size_t line, std::string_view why) const {
    throw std::invalid_argument(fmt::format("{}, line {}: {}", name_, line, why));
  }

 private:
  template <std::invocable Work>
  void naming_the_file(Work work) const {
    try {
      work();
    } catch (const std::invalid_argument& error) {
      fail(error.what());
    }
  }

  bool refill() {
    if (unread_.size() >= longest_record)
      fail_at(line_ + 1, "the line is longer than the limit of 16 MiB");
    buffer_.erase(0, buffer_.size() - unread_.size());
    bool added = false;
    naming_the_file([&] { added = source_->append_to(buffer_); });
    detail::plain_spaces(buffer_);
    unread_ = buffer_;
    return added;
  }

  void require_text() const {
    constexpr std::pair<std::string_view, std::string_view> packed[] = {
        {"BZh91AY", "bunzip2"},
        {"\xFD\x37zXZ", "unxz"},
        {"\x28\xB5\x2F\xFD", "unzstd"},
        {"PK\x03\x04", "unzip, or if it is a spreadsheet, save it as CSV"}};
    for (const auto& [magic, tool] : packed) {
      if (unread_.starts_with(magic))
        fail(fmt::format("it is compressed; unpack it with {}", tool));
    }
    if (unread_.find('\0') != std::string_view::npos) {
      fail("it is binary, or UTF-16 with no byte-order mark; save it as text in UTF-8");
    }
  }

  std::string name_;
  std::optional<detail::TextSource> source_;
  std::string buffer_;
  std::string_view unread_;
  char line_end_ = '\n';
  std::size_t line_ = 0;
};

}  // namespace pullarm::io
