// Turns the table options' text into the library's options.
#pragma once
#include <pullarm/io/datasets/table_options.hpp>

#include "commands.hpp"

namespace pullarm::command {

inline char parse_delimiter(const std::string& text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text.size() > 1 || text == "\"" || text == "\n")
    refuse("--delimiter", "one character, or tab", in_quotes(text));
  return text.empty() ? '\0' : text[0];
}

inline io::RowOptions row_options(const TableRequest& request) {
  io::RowOptions options{{parse_delimiter(request.delimiter),
                          request.decimal.empty()      ? '\0'
                          : request.decimal == "comma" ? ','
                                                       : '.',
                          !request.no_header},
                         {},
                         request.missing};
  for (const std::string& test : request.where) {
    if (test.find('=') == std::string::npos) refuse("--where", "COLUMN=VALUE", in_quotes(test));
    const bool negated = cut(test, "=").first.ends_with('!');
    (negated ? options.where_not : options.where).emplace_back(cut(test, negated ? "!=" : "="));
  }
  options.as_is = request.as_is;
  return options;
}

inline Rewards parse_range(const std::string& text) {
  if (text.empty()) return {};
  const auto [low, high] = cut(text, "..");
  if (!to_number(low) || !to_number(high) || *to_number(low) >= *to_number(high))
    refuse("--range", "LOW..HIGH", in_quotes(text));
  return {*to_number(low), *to_number(high)};
}

inline std::vector<std::string> columns_in(const std::vector<std::string>& lists) {
  std::vector<std::string> columns;
  for (const std::string& list : lists) {
    for (const std::string_view column : split(list, ',')) columns.emplace_back(column);
  }
  return columns;
}

inline io::TableOptions table_options(const TableRequest& request) {
  io::TableOptions options{
      .rows = row_options(request),
      .successes = request.successes,
      .trials = request.trials,
      .arm_column = request.arm_column,
      .reward_column = request.reward_column,
      .wide = request.wide,
      .numeric_header = request.header,
      .min_observations = parse_count("--min-observations", request.min_observations),
      .range = parse_range(request.range),
      .minimise = request.minimise,
      .resample_arms = request.resample_arms,
      .count_column = request.count_column,
      .mean_column = request.mean_column,
      .sd_column = request.sd_column,
      .blank_is_zero = request.blank_is_zero,
      .group_by = request.group_by,
      .as_observed = request.as_observed,
      .label_column = request.label_column,
      .reuse_rows = request.reuse_rows};
  for (const std::string_view declared : split(request.counts, ',')) {
    const auto [column, value] = cut(declared, "=");
    if (!to_number(value))
      refuse("--counts", "COLUMN=REWARD,COLUMN=REWARD,...", in_quotes(declared));
    options.counts.emplace_back(column, *to_number(value));
  }
  options.ignore_columns = columns_in(request.ignore_columns);
  return options;
}

}  // namespace pullarm::command
