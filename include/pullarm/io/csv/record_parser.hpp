// libcsv, fed a line at a time so that every record knows its line number.
#pragma once
#include <csv.h>

#include <pullarm/io/csv/line_reader.hpp>
#include <span>

namespace pullarm::io::detail {

class RecordParser {
 public:
  enum class State : std::uint8_t { complete, inside_quotes, bad_quotes };

  explicit RecordParser(char delimiter) : delimiter_(delimiter) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
    csv_set_blk_size(&parser_, std::size_t{1} << 16);
    // A tab that separates is not padding.
    if (delimiter == '\t')
      csv_set_space_func(&parser_, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  }
  RecordParser(const RecordParser&) = delete;
  RecordParser& operator=(const RecordParser&) = delete;
  ~RecordParser() { csv_free(&parser_); }

  State feed(std::string_view line) {
    const bool continues = state_ == State::inside_quotes;
    if (!continues) fields_.clear();
    const bool has_quote = line.find('"') != std::string_view::npos;
    // With no quotes there is nothing for libcsv to decide, and memchr is several times faster.
    if (!continues && !has_quote) return split_plain(line);
    if (!continues) {
      text_.clear();
      ends_.clear();
    }
    // Strict, or a stray quote would swallow rows; but 5" and the like are plain text.
    const bool strict = continues || opens_a_quote(line);
    csv_set_opts(&parser_, strict ? CSV_STRICT : 0);
    records_ = 0;
    bool parsed = parse(line);
    if (!line.ends_with('\n') && !line.ends_with('\r')) parsed = parsed && parse("\n");
    if (!parsed || records_ > 1 || text_.size() + parser_.entry_pos > longest_record) {
      return state_ = State::bad_quotes;
    }
    if (records_ == 0) return state_ = State::inside_quotes;
    for (std::size_t i = 0; i < ends_.size(); ++i) {
      const std::size_t start = i == 0 ? 0 : ends_[i - 1];
      fields_.push_back(trim(std::string_view(text_).substr(start, ends_[i] - start)));
    }
    return state_ = State::complete;
  }

  /// Trimmed. They may point into the line that was fed.
  std::span<const std::string_view> fields() const { return fields_; }

 private:
  State split_plain(std::string_view line) {
    for (std::size_t end = 0; end != std::string_view::npos; line.remove_prefix(end + 1)) {
      end = line.find(delimiter_);
      fields_.push_back(trim(line.substr(0, end)));
    }
    return state_ = State::complete;
  }

  bool opens_a_quote(std::string_view line) const {
    bool at_start = true;
    for (const char c : line) {
      if (c == '"' && at_start) return true;
      at_start = c == delimiter_ || (at_start && c == ' ');
    }
    return false;
  }

  bool parse(std::string_view bytes) {
    const auto on_field = [](void* field, std::size_t size, void* self) {
      auto& parser = *static_cast<RecordParser*>(self);
      if (size > 0) parser.text_.append(static_cast<const char*>(field), size);
      parser.ends_.push_back(parser.text_.size());
    };
    const auto on_record = [](int /*ending*/, void* self) {
      ++static_cast<RecordParser*>(self)->records_;
    };
    return csv_parse(&parser_, bytes.data(), bytes.size(), on_field, on_record, this) ==
           bytes.size();
  }

  char delimiter_;
  csv_parser parser_{};
  State state_ = State::complete;
  std::size_t records_ = 0;
  std::string text_;
  std::vector<std::size_t> ends_;
  std::vector<std::string_view> fields_;
};

}  // namespace pullarm::io::detail
