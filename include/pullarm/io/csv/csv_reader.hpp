// Streams a table as people save it: any common delimiter, decimal commas, blank rows, a title.
#pragma once
#include <pullarm/io/csv/csv_layout.hpp>
#include <pullarm/io/csv/number_style.hpp>

namespace pullarm::io {

struct CsvOptions {
  char delimiter = 0;  ///< 0 finds it among comma, semicolon, tab and bar.
  char decimal = 0;    ///< '.' or ','; 0 finds it from the numbers.
  bool header = true;  ///< Without one, the columns are named 1, 2, ...
};

class CsvReader {
 public:
  /// `wanted` are column names that the header must have, which tells it from lines above it.
  explicit CsvReader(const std::filesystem::path& path, const CsvOptions& options = {},
                     const std::vector<std::string>& wanted = {})
      : lines_(path),
        head_(read_head(lines_)),
        sample_(detail::Sample::best_of(
            head_, options.delimiter != 0 ? std::string_view(&options.delimiter, 1) : "|;\t,")),
        parser_(sample_.delimiter),
        style_(options.decimal, sample_.delimiter == ',') {
    title_rows_ = options.header ? sample_.header_index(wanted) : 0;
    for (std::size_t row = 0; row <= title_rows_; ++row) {
      if (!next_record()) lines_.fail("it is empty");
    }
    for (const std::string_view name : parser_.fields()) {
      columns_.emplace_back(options.header ? std::string(name)
                                           : std::to_string(columns_.size() + 1));
    }
    // A delimiter at the end of every line makes no column.
    const auto blank_throughout = [&](const auto& record) {
      return record.size() < columns_.size() || record[columns_.size() - 1].empty();
    };
    while (columns_.size() > 1 &&
           (options.header
                ? columns_.back().empty()
                : std::all_of(sample_.records.begin(), sample_.records.end(), blank_throughout))) {
      columns_.pop_back();
    }
    const bool quoted = head_.size() > lines_read_ && head_[record_line_ - 1].starts_with('"') &&
                        head_[lines_read_].starts_with('"');
    if (options.header && sample_.has_row_names(title_rows_, quoted))
      columns_.emplace(columns_.begin());
    first_data_ = title_rows_ + (options.header ? 1 : 0);
    holds_unread_record_ = !options.header;
  }

  const std::string& name() const { return lines_.name(); }
  const std::vector<std::string>& columns() const { return columns_; }
  std::size_t title_rows() const { return title_rows_; }
  std::size_t footer_rows() const { return footer_rows_; }
  std::size_t line() const { return record_line_; }
  const detail::NumberStyle& number_style() const { return style_; }

  bool has_column(std::string_view wanted) const { return !matching(wanted).empty(); }

  /// By name, or as #N by position.
  std::size_t column(std::string_view wanted) const {
    const std::vector<std::size_t> found = matching(wanted);
    if (found.size() > 1)
      fail_file(
          fmt::format("several columns are named {}; #N names one by position", in_quotes(wanted)));
    if (found.size() == 1) return found[0];
    if (!wanted.starts_with('#'))
      fail_file(fmt::format("no column {}; it has {}", in_quotes(wanted), column_list()));
    const std::string what = name() + ": a column's position";
    return require_count(what, parse_count(what, wanted.substr(1)), 1, columns_.size()) - 1;
  }

  /// What to call it in an option.
  std::string option_name(std::size_t column) const {
    const bool usable = !columns_[column].empty() && matching(columns_[column]).size() == 1;
    return usable ? columns_[column] : fmt::format("#{}", column + 1);
  }

  std::string column_list() const {
    std::vector<std::string> present;
    for (std::size_t i = 0; i < std::min<std::size_t>(columns_.size(), 61); ++i)
      present.push_back(i < 60 ? in_quotes(columns_[i]) : "...");
    return join(present, ", ");
  }

  /// The column's cells in the first few hundred rows, but for blanks.
  std::vector<std::string_view> first_cells(std::size_t column) const {
    std::vector<std::string_view> cells;
    for (std::size_t row = first_data_; row < sample_.records.size(); ++row) {
      if (column < sample_.records[row].size() && !sample_.records[row][column].empty())
        cells.emplace_back(sample_.records[row][column]);
    }
    return cells;
  }

  /// Lets the first rows of a column settle the decimal mark before any of them is read.
  void expect_numbers(std::size_t column) {
    for (const std::string_view cell : first_cells(column)) style_.learn(cell);
  }

  /// Moves to the next row that is not blank, or returns false at the end.
  bool next() {
    if (std::exchange(holds_unread_record_, false)) return true;
    if (!next_record()) return false;
    const auto fields = parser_.fields();
    if (fields.size() < columns_.size()) return pass_footer();
    // Some reports put a total's label past the last column.
    for (const std::string_view extra : fields.subspan(columns_.size())) {
      if (!extra.empty() && detail::total_label(extra) != detail::TotalLabel::plain)
        return pass_footer();
    }
    return true;
  }

  std::string_view text(std::size_t column) const { return parser_.fields()[column]; }

  /// With any that are blank or label a total past the last column.
  std::span<const std::string_view> fields() const { return parser_.fields(); }

  double number(std::size_t column, bool counts = false) {
    try {
      return require_finite("a number", style_.parse(text(column), counts));
    } catch (const std::invalid_argument& error) {
      const bool placeholder = detail::stands_for_nothing(text(column));
      fail(column,
           error.what() + std::string(placeholder ? " (if it means blank, give `missing`)" : ""));
    }
  }

  double count(std::size_t column) {
    const double value = number(column, true);
    if (value < 0 || value != std::floor(value)) {
      fail(column, fmt::format("expected a count, whole and not negative; got {}",
                               in_quotes(text(column))));
    }
    return value;
  }

  /// A column's heading as a number, if it is one.
  std::optional<double> heading_value(std::size_t column) {
    if (!detail::NumberStyle::is_bare_number(columns_[column])) return {};
    try {
      return detail::NumberStyle(style_).parse(columns_[column], false);
    } catch (const std::invalid_argument& error) {
      fail(column, error.what());
    }
  }

  [[noreturn]] void fail(std::size_t column, std::string_view why) const {
    fail_at(record_line_, column, why);
  }
  [[noreturn]] void fail_at(std::size_t line, std::size_t column, std::string_view why) const {
    throw std::invalid_argument(
        fmt::format("{}, line {}, column {}: {}", name(), line, in_quotes(columns_[column]), why));
  }
  [[noreturn]] void fail_file(std::string_view why) const { lines_.fail(why); }

 private:
  using State = detail::RecordParser::State;

  /// A note under the table, such as a copyright, is one field with no row of data after it.
  bool pass_footer() {
    const std::size_t line = record_line_;
    const std::size_t fields = parser_.fields().size();
    while (parser_.fields().size() == 1) {
      ++footer_rows_;
      if (!next_record()) return false;
    }
    const char* const hint =
        fields == 1 && footer_rows_ > 0 ? "if a second table starts here, save it apart"
        : fields > columns_.size()      ? "a field that holds the delimiter must be in quotes"
                                        : "a blank cell needs its delimiter too";
    lines_.fail_at(
        line, fmt::format("{} fields where the table has {} columns; {}", fields, columns_.size(),
                          columns_.size() == 1 ? "give `delimiter`" : hint));
  }

  /// An exact match wins; otherwise case, spaces, underscores and hyphens are ignored.
  std::vector<std::size_t> matching(std::string_view wanted) const {
    std::vector<std::size_t> exact;
    std::vector<std::size_t> loose;
    const std::string key = detail::column_key(detail::as_read(std::string(wanted)));
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i] == wanted) exact.push_back(i);
      if (detail::column_key(columns_[i]) == key) loose.push_back(i);
    }
    return exact.empty() ? loose : exact;
  }

  static std::vector<std::string> read_head(LineReader& lines) {
    std::vector<std::string> head;
    for (std::size_t bytes = 0; head.size() < 500 && bytes < (std::size_t{1} << 20);) {
      const std::string_view line = lines.next();
      if (line.empty()) break;
      bytes += head.emplace_back(line).size();
    }
    return head;
  }

  bool next_record() {
    State state = State::complete;
    while (true) {
      const std::string_view line = lines_read_ < head_.size() ? head_[lines_read_] : lines_.next();
      ++lines_read_;
      if (state == State::complete) record_line_ = lines_read_;
      if (line.empty() && state == State::complete) return false;
      state = line.empty() ? State::bad_quotes : parser_.feed(line);
      if (state == State::bad_quotes) {
        lines_.fail_at(record_line_,
                       line.find("\" \"") != std::string_view::npos && sample_.agreeing == 0
                           ? "its fields seem to be separated by spaces; give `delimiter` ' '"
                           : "a quoted field is not closed, or a quote in it is not doubled");
      }
      if (state == State::complete && !detail::holds_nothing(parser_.fields())) return true;
    }
  }

  LineReader lines_;
  std::vector<std::string> head_;
  detail::Sample sample_;
  detail::RecordParser parser_;
  detail::NumberStyle style_;
  std::vector<std::string> columns_;
  std::size_t title_rows_ = 0, first_data_ = 0, lines_read_ = 0, record_line_ = 0;
  std::size_t footer_rows_ = 0;
  bool holds_unread_record_ = false;
};

}  // namespace pullarm::io
