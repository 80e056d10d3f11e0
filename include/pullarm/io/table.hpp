// A table of text and numbers, written as CSV, as aligned text or as Markdown.
#pragma once
#include <csv.h>
#include <fmt/format.h>

#include <ostream>
#include <pullarm/core/text.hpp>
#include <variant>

namespace pullarm::io {

/// A NaN is written as a blank.
using Field = std::variant<std::string, double, std::uint64_t>;
using TableRow = std::vector<Field>;

inline constexpr double blank = std::numeric_limits<double>::quiet_NaN();

struct Table {
  std::vector<std::string> columns;
  std::vector<TableRow> rows{};
};

/// Control characters become spaces, so that users' text cannot steer a terminal or break a line.
inline std::string printable(std::string_view text) {
  std::string safe;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool c1_control = byte == 0xC2 && i + 1 < text.size() &&
                            (static_cast<unsigned char>(text[i + 1]) & 0xE0) == 0x80;
    if (c1_control) ++i;
    safe += byte < 0x20 || byte == 0x7F || c1_control ? ' ' : text[i];
  }
  return safe;
}

/// Four significant digits, and all the digits before the point.
inline std::string rounded(double value) {
  if (std::isnan(value)) return "";
  const double size = std::abs(value);
  if (size == 0) return "0";
  if (size < 1e-4 || size >= 1e15) return fmt::format("{:.3e}", value);
  return fmt::format("{:.{}f}", value,
                     std::max(0, 3 - static_cast<int>(std::floor(std::log10(size)))));
}

inline std::string percent(double share) { return fmt::format("{:.10g}%", 100 * share); }

/// A sum of counts, as a field that is written in full.
inline std::uint64_t as_count(double count) {
  return static_cast<std::uint64_t>(std::min(count, 0x1p63));
}

namespace detail {

inline std::string csv_text(std::string text) {
  // A spreadsheet would run this as a formula; the apostrophe keeps it text.
  if (text.find_first_of("=+-@\t\r") == 0 && !to_number(text)) text.insert(text.begin(), '\'');
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos && trim(text) == text) return text;
  std::string escaped(2 * text.size() + 2, '\0');
  escaped.resize(csv_write(escaped.data(), escaped.size(), text.data(), text.size()));
  return escaped;
}

template <class ShowText, class ShowNumber>
std::vector<std::string> show(const TableRow& row, ShowText text, ShowNumber number) {
  std::vector<std::string> shown;
  for (const Field& field : row) {
    if (const auto* words = std::get_if<std::string>(&field)) {
      shown.push_back(text(*words));
    } else if (const auto* real = std::get_if<double>(&field)) {
      shown.push_back(std::isnan(*real) ? "" : number(*real));
    } else {
      shown.push_back(std::to_string(std::get<std::uint64_t>(field)));
    }
  }
  return shown;
}

inline bool holds_text(const Table& table, std::size_t column) {
  return !table.rows.empty() && std::holds_alternative<std::string>(table.rows[0][column]);
}

}  // namespace detail

/// Numbers keep full precision.
inline void write_csv_row(std::ostream& out, const TableRow& row) {
  out << join(detail::show(row, detail::csv_text, to_text), ",") << '\n';
}

inline void write_csv(std::ostream& out, const Table& table) {
  write_csv_row(out, {table.columns.begin(), table.columns.end()});
  for (const TableRow& row : table.rows) write_csv_row(out, row);
}

inline void write_text(std::ostream& out, const Table& table) {
  std::vector<std::vector<std::string>> lines{
      detail::show({table.columns.begin(), table.columns.end()}, printable, rounded)};
  for (const TableRow& row : table.rows) lines.push_back(detail::show(row, printable, rounded));
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    // One very long name overflows its column rather than widening every line.
    constexpr std::size_t widest = 90;
    std::size_t width = 0;
    for (const auto& line : lines) width = std::clamp(line[column].size(), width, widest);
    for (auto& line : lines) {
      line[column] = detail::holds_text(table, column) ? fmt::format("{:<{}}", line[column], width)
                                                       : fmt::format("{:>{}}", line[column], width);
    }
  }
  for (const auto& line : lines) {
    const std::string text = join(line, "  ");
    out << text.substr(0, text.find_last_not_of(' ') + 1) << '\n';
  }
}

inline void write_markdown(std::ostream& out, const Table& table) {
  const auto literal = [](std::string_view text) {
    std::string escaped;
    for (const char c : printable(text)) {
      if (std::string_view("\\|`*[<").find(c) != std::string_view::npos) escaped += '\\';
      escaped += c;
    }
    return escaped;
  };
  const auto write = [&](const TableRow& row) {
    out << "| " << join(detail::show(row, literal, rounded), " | ") << " |\n";
  };
  write({table.columns.begin(), table.columns.end()});
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    out << (detail::holds_text(table, column) ? "|---" : "|--:");
  }
  out << "|\n";
  for (const TableRow& row : table.rows) write(row);
}

}  // namespace pullarm::io
