// Finds the delimiter and the header from a file's first lines.
#pragma once
#include <map>
#include <pullarm/io/csv/record_parser.hpp>
#include <set>

namespace pullarm::io::detail {

inline bool all_blank(std::span<const std::string_view> fields) {
  return std::all_of(fields.begin(), fields.end(),
                     [](std::string_view field) { return field.empty(); });
}

/// A blank row, or the rule that a database draws under a header.
inline bool holds_nothing(std::span<const std::string_view> fields) {
  return all_blank(fields) || (fields.size() == 1 && fields[0].starts_with("--") &&
                               fields[0].find_first_not_of("-+") == std::string_view::npos &&
                               fields[0].find('+') != std::string_view::npos);
}

/// The first records that are not blank, read with one delimiter.
struct Sample {
  using Fields = std::vector<std::string>;
  char delimiter;
  std::vector<Fields> records{};
  std::size_t width = 1;     ///< The commonest number of fields above 1.
  std::size_t agreeing = 0;  ///< The records that have that many.

  static Sample read(const std::vector<std::string>& lines, char delimiter) {
    Sample sample{delimiter};
    std::map<std::size_t, std::size_t> widths;
    RecordParser parser(delimiter);
    for (const std::string& line : lines) {
      const RecordParser::State state = parser.feed(line);
      if (state == RecordParser::State::bad_quotes) break;
      if (state != RecordParser::State::complete || holds_nothing(parser.fields())) continue;
      sample.records.emplace_back(parser.fields().begin(), parser.fields().end());
      ++widths[parser.fields().size()];
    }
    for (const auto& [size, count] : widths) {
      if (size == 1 || count < sample.agreeing) continue;
      sample.width = size;
      sample.agreeing = count;
    }
    return sample;
  }

  /// The delimiter under which most records agree. The comma loses a tie, since it may be decimal.
  static Sample best_of(const std::vector<std::string>& lines, std::string_view delimiters) {
    Sample best = read(lines, delimiters.back());
    for (const char delimiter : delimiters.substr(0, delimiters.size() - 1)) {
      Sample other = read(lines, delimiter);
      if (other.agreeing > 0 && other.agreeing >= best.agreeing) best = std::move(other);
    }
    return best;
  }

  /// Whether each row starts with a name that the header has no field for, as R writes them.
  /// Unquoted commas in numbers look the same, so among commas the names must be in quotes.
  bool has_row_names(std::size_t header, bool quoted) const {
    std::set<std::string_view> names;
    bool ends_in_delimiter = true;
    for (std::size_t row = header + 1; row < records.size(); ++row) {
      const Fields& record = records[row];
      const bool numbered = delimiter != ',' && to_number(record[0]);
      if (record.size() != records[header].size() + 1 || !(quoted || numbered) ||
          !names.insert(record[0]).second)
        return false;
      ends_in_delimiter = ends_in_delimiter && record.back().empty();
    }
    return !ends_in_delimiter;
  }

  /// The first record with all the wanted names; failing that, the first that is not a title.
  std::size_t header_index(const std::vector<std::string>& wanted) const {
    const auto has_wanted = [&](const Fields& record) {
      return !wanted.empty() &&
             std::all_of(wanted.begin(), wanted.end(), [&](const std::string& name) {
               return std::any_of(record.begin(), record.end(),
                                  [key = column_key(name)](const std::string& field) {
                                    return column_key(field) == key;
                                  });
             });
    };
    auto found = std::find_if(records.begin(), records.end(), has_wanted);
    if (found != records.end()) return static_cast<std::size_t>(found - records.begin());
    // A title fills a cell or two at the left; a header reaches across at least half the table.
    const auto spans_table = [&](const Fields& record) {
      std::size_t reach = record.size();
      while (record[reach - 1].empty()) --reach;
      return record.size() + 1 >= width && (reach > 1 || width == 1) && 2 * reach > width;
    };
    found = std::find_if(records.begin(), records.end(), spans_table);
    return found == records.end() ? 0 : static_cast<std::size_t>(found - records.begin());
  }
};

}  // namespace pullarm::io::detail
