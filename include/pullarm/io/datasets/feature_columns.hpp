// Turns a table's columns into contexts: 1, and then each column as what it is found to hold.
#pragma once
#include <pullarm/core/contexts.hpp>
#include <pullarm/core/named_features.hpp>
#include <pullarm/io/datasets/row_reader.hpp>
#include <pullarm/io/datasets/tallies.hpp>
#include <pullarm/io/table.hpp>

namespace pullarm::io {

struct FeatureColumn {
  enum class Kind : std::uint8_t { number, zero_or_one, category, hashed, id };

  std::string name;
  Kind kind = Kind::number;
  std::size_t features = 0;
  std::uint64_t levels = 0, missing = 0;
  double mean = blank, sd = blank;  ///< By which a number is standardised.
};

struct EncodedColumns {
  Contexts contexts;
  std::vector<FeatureColumn> columns;
};

inline Table columns_table(const std::vector<FeatureColumn>& columns) {
  constexpr const char* kinds[] = {"number", "0 or 1", "category", "hashed category",
                                   "id, left out"};
  Table table{{"column", "read_as", "features", "levels", "missing", "mean", "sd"}};
  for (const auto& [name, kind, features, levels, missing, mean, sd] : columns) {
    table.rows.push_back({name, kinds[static_cast<std::size_t>(kind)], std::uint64_t{features},
                          levels > 0 ? Field(levels) : Field(blank), missing, mean, sd});
  }
  return table;
}

namespace detail {

/// One column's text, until all of it has been seen.
class ColumnCells {
 public:
  void add(std::string_view cell) {
    text_.append(cell);
    ends_.push_back(text_.size());
  }
  std::size_t size() const { return ends_.size(); }
  std::string_view operator[](std::size_t row) const {
    const std::size_t start = row == 0 ? 0 : ends_[row - 1];
    return std::string_view(text_).substr(start, ends_[row] - start);
  }

 private:
  std::string text_;
  std::vector<std::size_t> ends_;
};

inline bool is_absent(std::string_view cell) { return cell.empty() || stands_for_nothing(cell); }

/// Oslo is OSLO, but in a code of a letter or two the case may matter.
inline std::string without_case(std::string_view cell) {
  std::string text(cell);
  if (text.size() > 2) std::transform(text.begin(), text.end(), text.begin(), lower_case);
  return text;
}

class FeatureColumns {
 public:
  static constexpr std::size_t most_levels = 64;  ///< More are hashed into as many features.

  FeatureColumns(const RowReader& table, std::vector<std::size_t> places, bool as_is)
      : places_(std::move(places)), cells_(places_.size()), as_is_(as_is) {
    if (places_.size() >= limits::features) refuse_size(table, places_.size() + 1);
  }

  void add_row(const RowReader& table) {
    lines_.push_back(table.line());
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const std::string_view cell = table.text(places_[i]);
      cells_[i].add(table.means_blank(cell) ? "" : cell);
    }
  }

  EncodedColumns encode(const RowReader& table, std::vector<std::string>& notes) {
    std::vector<Read> read(places_.size());
    NumberStyle style = table.number_style();
    for (std::size_t i = 0; i < read.size(); ++i) survey(table, i, read[i], style);
    std::size_t length = 1;
    std::vector<std::string> ids;
    for (std::size_t i = 0; i < read.size(); ++i) {
      if (read[i].about.kind == Kind::number) read_numbers(table, i, read[i], style);
      if (read[i].about.kind == Kind::category) read_categories(i, read[i]);
      if (read[i].about.kind == Kind::id) ids.push_back(in_quotes(read[i].about.name));
      length += read[i].about.features;
      cells_[i] = {};
    }
    if (length > limits::features) refuse_size(table, length);
    if (!ids.empty())
      notes.push_back(
          fmt::format("Ids are not features, unless `as_is` is given: {}.", join(ids, ", ")));

    EncodedColumns encoded{Contexts(length), {}};
    std::vector<double> context(length);
    for (std::size_t row = 0; row < lines_.size(); ++row) {
      std::fill(context.begin(), context.end(), 0);
      context[0] = 1;
      std::size_t start = 1;
      for (const Read& column : read) {
        column.put(row, std::span(context).subspan(start, column.about.features));
        start += column.about.features;
      }
      encoded.contexts.add(context);
    }
    for (Read& column : read) encoded.columns.push_back(std::move(column.about));
    return encoded;
  }

 private:
  using Kind = FeatureColumn::Kind;

  struct Read {
    FeatureColumn about{};
    std::vector<double> values{};  ///< By row: a number, or a level's.
    std::vector<std::string> levels{};

    void put(std::size_t row, std::span<double> features) const {
      if (about.kind == Kind::number || about.kind == Kind::zero_or_one) features[0] = values[row];
      if (about.kind == Kind::category) features[static_cast<std::size_t>(values[row])] = 1;
      if (about.kind == Kind::hashed)
        pullarm::detail::add_hashed("", levels[static_cast<std::size_t>(values[row])], features);
    }
  };

  [[noreturn]] static void refuse_size(const RowReader& table, std::size_t features) {
    table.fail_file(
        fmt::format("its columns make {} features or more, and the limit is {}; use fewer of them",
                    features, limits::features));
  }

  [[noreturn]] void fail(const RowReader& table, std::size_t i, std::size_t row,
                         std::string_view why) const {
    table.fail_at(lines_[row], places_[i], why);
  }

  /// Finds whether it holds numbers, and learns the decimal mark from them.
  void survey(const RowReader& table, std::size_t i, Read& column, NumberStyle& style) const {
    const ColumnCells& cells = cells_[i];
    column.about.name = table.option_name(places_[i]);
    std::size_t numbers = 0;
    std::size_t words = 0;
    std::size_t first_word = 0;
    NumberStyle learnt = style;
    for (std::size_t row = 0; row < cells.size() && 9 * words <= cells.size(); ++row) {
      if (to_number(cells[row]) || NumberStyle::is_number(cells[row])) {
        if (cells[row].find_first_of(".,") != std::string_view::npos) learnt.learn(cells[row]);
        ++numbers;
      } else if (!is_absent(cells[row]) && words++ == 0) {
        first_word = row;
      }
    }
    column.about.kind = words == 0 ? Kind::number : Kind::category;
    if (words == 0) style = learnt;
    if (words == 0 || numbers < 9 * words || as_is_) return;
    NameIndex distinct;
    for (std::size_t row = 0; row < cells.size() && distinct.names().size() <= 20; ++row)
      distinct[cells[row]];
    if (distinct.names().size() <= 20 || names_a_key(column.about.name)) return;
    fail(table, i, first_word,
         fmt::format("{} is among numbers; if it means blank give `missing`, and if all are "
                     "categories `as_is`",
                     in_quotes(cells[first_word])));
  }

  void read_numbers(const RowReader& table, std::size_t i, Read& column, NumberStyle style) const {
    const ColumnCells& cells = cells_[i];
    std::vector<double> present;
    column.values.assign(cells.size(), blank);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      if (is_absent(cells[row])) continue;
      try {
        present.push_back(column.values[row] =
                              require_finite("a number", style.parse(cells[row], false)));
      } catch (const std::invalid_argument& error) {
        fail(table, i, row, error.what());
      }
    }
    FeatureColumn& about = column.about;
    about.missing = cells.size() - present.size();
    about.kind = kind_of_numbers(present, table.columns()[places_[i]]);
    if (about.kind == Kind::number && has_codes(cells)) about.kind = Kind::category;
    if (about.kind != Kind::number && about.kind != Kind::zero_or_one) return;
    about.features = 1;
    if (about.kind == Kind::number) {
      const auto count = static_cast<double>(present.size());
      double squares = 0;
      about.mean = present[0];
      for (const double value : present) about.mean += (value - present[0]) / count;
      for (const double value : present) squares += (value - about.mean) * (value - about.mean);
      about.sd = std::sqrt(squares / count);
    }
    for (double& value : column.values) {
      if (about.kind == Kind::number) value = about.sd > 0 ? (value - about.mean) / about.sd : 0;
      if (std::isnan(value)) value = 0;
    }
  }

  /// Such as postcodes, which keep their leading zeros.
  static bool has_codes(const ColumnCells& cells) {
    for (std::size_t row = 0; row < cells.size(); ++row) {
      const std::string_view cell = cells[row];
      if (cell.size() > 2 && cell[0] == '0' &&
          cell.find_first_not_of("0123456789") == std::string_view::npos)
        return true;
    }
    return false;
  }

  /// Whole numbers that never repeat are ids if they are so headed, count the rows, or only rise.
  /// Codes that do repeat under a heading such as store_id are categories.
  Kind kind_of_numbers(std::vector<double> values, std::string_view heading) const {
    if (std::all_of(values.begin(), values.end(), [](double x) { return x == 0 || x == 1; }))
      return Kind::zero_or_one;
    if (as_is_ ||
        std::any_of(values.begin(), values.end(), [](double x) { return x != std::floor(x); }))
      return Kind::number;
    if (names_a_key(heading)) return Kind::category;
    const bool rises = std::is_sorted(values.begin(), values.end());
    std::sort(values.begin(), values.end());
    if (std::adjacent_find(values.begin(), values.end()) != values.end()) return Kind::number;
    const auto count = static_cast<double>(values.size());
    const bool counts_rows = count >= 20 && (rises || values.back() - values[0] < 1.5 * count);
    return counts_rows || names_an_id(heading) ? Kind::id : Kind::number;
  }

  void read_categories(std::size_t i, Read& column) const {
    const ColumnCells& cells = cells_[i];
    NameIndex levels;
    column.values.resize(cells.size());
    FeatureColumn& about = column.about;
    about.missing = 0;
    for (std::size_t row = 0; row < cells.size(); ++row) {
      column.values[row] = static_cast<double>(levels[without_case(cells[row])]);
      about.missing += is_absent(cells[row]) && !is_word(cells[row], {"none"}) ? 1U : 0U;
    }
    about.levels = levels.names().size();
    const bool seldom_repeats =
        2 * about.levels > cells.size() &&
        (about.levels > 20 || (about.levels == cells.size() && names_an_id(about.name)));
    about.kind = seldom_repeats && !as_is_    ? Kind::id
                 : about.levels > most_levels ? Kind::hashed
                                              : Kind::category;
    about.features = about.kind == Kind::id ? 0 : std::min<std::size_t>(about.levels, most_levels);
    if (about.kind == Kind::hashed) column.levels = levels.names();
  }

  std::vector<std::size_t> places_;
  std::vector<ColumnCells> cells_;
  std::vector<std::size_t> lines_;
  bool as_is_;
};

}  // namespace detail
}  // namespace pullarm::io
