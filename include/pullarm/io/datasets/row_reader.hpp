// A table's rows after `where` and `missing`, with a count of everything passed over.
#pragma once
#include <pullarm/io/datasets/table_options.hpp>

namespace pullarm::io {

class RowReader : public CsvReader {
 public:
  RowReader(const std::filesystem::path& path, const RowOptions& options,
            std::vector<std::string> wanted)
      : CsvReader(path, options.csv, with_filters(std::move(wanted), options)),
        has_header_(options.csv.header) {
    for (const auto& [name, value] : options.where)
      filters_.push_back({column(name), Wanted(value, false), true});
    for (const auto& [name, value] : options.where_not)
      filters_.push_back({column(name), Wanted(value, false), false});
    for (const std::string& value : options.missing) missing_.emplace_back(value, true);
  }

  /// Moves to the next row that matches. At the end, throws if there was none.
  bool next_match() {
    while (next()) {
      ++rows_;
      if (std::all_of(filters_.begin(), filters_.end(), [&](const Filter& filter) {
            return filter.value.matches(text(filter.column)) == filter.keeps;
          })) {
        ++matches_;
        return true;
      }
    }
    if (rows_ == 0) fail_file("it has no rows of data");
    if (matches_ == 0) {
      std::vector<std::string> tests;
      for (const Filter& filter : filters_) tests.push_back(describe(filter));
      fail_file("no row matches `where` " + join(tests, " and "));
    }
    return false;
  }

  /// Among all the rows of data, from 1.
  std::uint64_t row() const { return rows_; }

  bool means_blank(std::string_view cell) const {
    return cell.empty() || std::any_of(missing_.begin(), missing_.end(),
                                       [&](const Wanted& value) { return value.matches(cell); });
  }

  /// Whether the cell is blank, which is then counted.
  bool skip_blank(std::size_t column) {
    const bool skipped = means_blank(text(column));
    if (skipped) ++blanks_;
    return skipped;
  }

  /// Whether the cell holds a value that `missing` gave.
  bool is_missing(std::size_t column) const {
    return !text(column).empty() && means_blank(text(column));
  }

  /// A number that means a missing reward, such as 99, may well be an arm's name.
  bool names_no_arm(std::size_t column, bool if_empty) {
    const std::string_view cell = text(column);
    const bool none = cell.empty() ? if_empty : means_blank(cell) && !to_number(cell);
    if (none && if_empty) ++blanks_;
    return none;
  }

  static std::optional<double> truth_of(std::string_view cell) {
    if (cell.empty() || cell.size() > 5 || cell[0] <= '9') return {};
    if (detail::is_word(cell, {"true", "yes", "t", "y"})) return 1;
    if (detail::is_word(cell, {"false", "no", "f", "n"})) return 0;
    return {};
  }

  /// A single letter is more likely a name.
  static bool spells_truth(std::string_view cell) { return cell.size() > 1 && truth_of(cell); }

  /// The first column, unless it is the row numbers that pandas and R write.
  std::size_t first_label_column() const {
    const auto cells = first_cells(0);
    const bool numbers =
        std::all_of(cells.begin(), cells.end(), detail::NumberStyle::is_bare_number);
    const bool unnamed = columns()[0].empty() || columns()[0] == "Unnamed: 0";
    if (!numbers || !unnamed || columns().size() == 1) return 0;
    const auto next = first_cells(1);
    return std::all_of(next.begin(), next.end(), detail::NumberStyle::is_number) ? 0 : 1;
  }

  /// Whether the first rows hold whole numbers there, and some above 1.
  bool starts_with_counts(std::size_t column) const {
    bool several = false;
    for (const std::string_view cell : first_cells(column)) {
      try {
        const double value = detail::NumberStyle(0, true).parse(cell, true);
        if (value < 0 || value != std::floor(value)) return false;
        several = several || value > 1;
      } catch (const std::invalid_argument&) {
        if (!detail::NumberStyle::is_bare_number(cell) && !means_blank(cell)) return false;
        several = several || !means_blank(cell);
      }
    }
    return several;
  }

  /// A column of numbers. A heading that is itself a number means that the file has no header.
  std::size_t number_column(std::string_view wanted) {
    const std::size_t found = column(wanted);
    if (wanted.starts_with('#') && has_header_ &&
        (detail::NumberStyle::is_number(columns()[found]) || spells_truth(columns()[found]))) {
      fail_file(fmt::format(
          "column {} is headed by a number; if that row is data, give `header = false`", wanted));
    }
    expect_numbers(found);
    return found;
  }

  /// A number, or true, false, yes or no in any case.
  double reward(std::size_t column) {
    const std::string_view cell = text(column);
    if (!cell.empty() && cell[0] <= '9') return number(column);
    const std::optional<double> truth = truth_of(cell);
    return truth ? *truth : number(column);
  }

  /// Without the apostrophe that keeps a name such as =x from being a spreadsheet's formula.
  std::string_view arm_name(std::size_t column) const {
    const std::string_view cell = text(column);
    const bool guarded = cell.size() > 1 && cell[0] == '\'' && cell.find_first_of("=+-@", 1) == 1;
    return cell.substr(guarded ? 1 : 0);
  }

  std::vector<std::string> notes() const {
    std::vector<std::string> notes;
    if (title_rows() > 0)
      notes.push_back(fmt::format("Rows above the header, skipped: {}.", title_rows()));
    if (footer_rows() > 0)
      notes.push_back(fmt::format("Lines of text below the table, skipped: {}.", footer_rows()));
    if (matches_ < rows_)
      notes.push_back(fmt::format("`where` kept {} of {} rows.", matches_, rows_));
    if (blanks_ > 0) notes.push_back(fmt::format("Blank or missing values, skipped: {}.", blanks_));
    return notes;
  }

 private:
  /// Matches the same text, the same truth, or the same number: 99 is 99.00 and 99,00. Unless it is
  /// a quantity, a fraction must have the same digits, since version 1.10 is not 1.1.
  struct Wanted {
    std::string text;
    std::optional<double> number;
    bool same_digits;

    Wanted(const std::string& value, bool is_quantity)
        : text(detail::as_read(value)),
          number(short_number(text)),
          same_digits(!is_quantity && number && *number != std::floor(*number)) {}

    bool matches(std::string_view cell) const {
      if (cell == text) return true;
      if (number)
        return short_number(cell) == number && (!same_digits || cell.size() == text.size());
      return (detail::is_word(text, {"true"}) && detail::is_word(cell, {"true"})) ||
             (detail::is_word(text, {"false"}) && detail::is_word(cell, {"false"}));
    }

    /// Long ids, and those with letters or leading zeros, are compared as text.
    static std::optional<double> short_number(std::string_view cell) {
      if (cell.size() > 15 || cell.find_first_of("eE") != std::string_view::npos ||
          (cell.size() > 1 && cell[0] == '0' && cell[1] != '.' && cell[1] != ',')) {
        return {};
      }
      std::string plain(cell);
      if (plain.size() - plain.rfind(',') != 4) std::replace(plain.begin(), plain.end(), ',', '.');
      return to_number(plain);
    }
  };

  struct Filter {
    std::size_t column;
    Wanted value;
    bool keeps;
  };

  std::string describe(const Filter& filter) const {
    std::string test = columns()[filter.column] + (filter.keeps ? "=" : "!=") + filter.value.text;
    for (const std::string_view cell : first_cells(filter.column)) {
      if (!filter.value.matches(cell) && Wanted(filter.value.text, true).matches(cell))
        return fmt::format("{} (the file has {}, which may be another version or id)", test, cell);
    }
    return test;
  }

  static std::vector<std::string> with_filters(std::vector<std::string> wanted,
                                               const RowOptions& options) {
    for (const auto& filter : options.where) wanted.push_back(filter.first);
    for (const auto& filter : options.where_not) wanted.push_back(filter.first);
    std::erase(wanted, "");
    return wanted;
  }

  bool has_header_;
  std::vector<Filter> filters_;
  std::vector<Wanted> missing_;
  std::uint64_t rows_ = 0, matches_ = 0, blanks_ = 0;
};

}  // namespace pullarm::io
