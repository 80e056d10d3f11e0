// Tables with a row for each arm: counts of each reward, successes and trials, or summaries.
#pragma once
#include <pullarm/io/datasets/arm_rows.hpp>
#include <pullarm/io/datasets/arms_table.hpp>

namespace pullarm::io::detail {

inline void add_counts(GroupedTable& read, const std::vector<double>& values,
                       std::vector<ArmRows> groups) {
  for (ArmRows& rows : groups)
    read.groups.push_back({RewardCounts::from_table(values, rows.sums, std::move(rows.names))});
}

/// For ArmRowsReader, where a row has a count for each of the values.
inline auto moments_over(const std::vector<double>& values) {
  return [values](const std::vector<double>& counts) {
    SampleMoments seen;
    for (std::size_t i = 0; i < values.size(); ++i) seen = pooled(seen, {counts[i], values[i], 0});
    return seen;
  };
}

inline void read_successes(RowReader& table, GroupColumn& groups, const TableOptions& options,
                           GroupedTable& read) {
  const std::size_t successes = table.number_column(options.successes);
  const std::size_t trials = table.column(options.trials);
  const auto read_row = [&](std::vector<double>& counts) {
    const bool none = options.blank_is_zero && table.means_blank(table.text(successes));
    if ((table.is_missing(successes) && !none) || table.is_missing(trials)) return false;
    if (table.text(successes).empty() && !none) {
      table.fail(
          successes,
          fmt::format(
              "it is blank; give `blank_is_zero`, or leave such rows out with `where_not` '{}!='",
              table.option_name(successes)));
    }
    const double won = none ? 0 : table.count(successes);
    const double tried = table.count(trials);
    if (won > tried)
      table.fail(successes, fmt::format("{} is more than the {} in {}", won, tried,
                                        in_quotes(table.columns()[trials])));
    counts = {tried - won, won};
    return true;
  };
  add_counts(read, {0, 1},
             ArmRowsReader(table, groups, options, {successes, trials}, 2)
                 .read(read_row, moments_over({0, 1}), read.notes));
}

/// Whether numbers in the first row read as a scale of rewards, rather than as an arm's counts.
inline bool heads_a_scale(const std::vector<double>& values, std::string_view corner) {
  const auto is_count = [](double value) { return value >= 0 && value == std::floor(value); };
  const bool ordered = std::is_sorted(values.begin(), values.end()) ||
                       std::is_sorted(values.rbegin(), values.rend());
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  const bool unbroken = *most - *least + 1 == static_cast<double>(values.size());
  return !std::all_of(values.begin(), values.end(), is_count) ||
         (*least <= 1 && (unbroken || (ordered && *most <= 10))) || names_an_id(corner) ||
         is_word(column_key(corner), {"arm", "name", "variant", "group", "item", "product", "title",
                                      "treatment", "option", "rowlabels", "reward", "rating"});
}

inline void read_counts(RowReader& table, GroupColumn& groups, const TableOptions& options,
                        const std::vector<std::size_t>& kept, GroupedTable& read) {
  std::map<double, std::size_t> column_of;
  std::vector<double> values;
  const auto declare = [&](double value, std::size_t column) {
    values.push_back(value);
    if (!column_of.emplace(value, column).second) {
      table.fail_file(fmt::format(
          "two columns count the reward {}; if it has no header, give `header = false`", value));
    }
  };
  for (const auto& [name, value] : options.counts) declare(value, table.column(name));
  std::vector<std::string> unread;
  for (const std::size_t column : kept) {
    if (!options.counts.empty() || !options.rows.csv.header) break;
    if (const auto value = table.heading_value(column)) {
      declare(*value, column);
    } else if (column > (groups.is(0) ? 1U : 0U) && unread.size() < 20) {
      unread.push_back(in_quotes(table.columns()[column]));
    }
  }
  if (options.counts.empty() && column_of.size() < 2) {
    table.fail_file(fmt::format(
        "its columns ({}) are not headed by reward values; say what they hold with `counts`, "
        "`successes` and `trials`, `arm_column` and `reward_column`, `mean_column`, or `wide`",
        table.column_list()));
  }
  if (options.counts.empty() && !options.numeric_header && options.arm_column.empty() &&
      !groups.column() && !heads_a_scale(values, table.columns()[0])) {
    table.fail_file(
        fmt::format("its first row ({}) could be an arm's counts; if so give `header = false` and "
                    "`counts`, or if "
                    "those are the rewards, `numeric_header`",
                    table.column_list()));
  }
  if (!unread.empty())
    read.notes.push_back("Columns not headed by a reward, so not counted: " + join(unread, ", ") +
                         ".");
  std::vector<std::size_t> columns;
  for (const auto& declared : column_of) columns.push_back(declared.second);
  const auto read_row = [&](std::vector<double>& counts) {
    counts.clear();
    // A pivot table leaves a count of 0 blank.
    for (const std::size_t column : columns)
      counts.push_back(table.skip_blank(column) ? 0 : table.count(column));
    return true;
  };
  std::sort(values.begin(), values.end());
  add_counts(read, values,
             ArmRowsReader(table, groups, options, columns, columns.size())
                 .read(read_row, moments_over(values), read.notes));
}

inline void read_summaries(RowReader& table, GroupColumn& groups, const TableOptions& options,
                           GroupedTable& read) {
  const std::size_t count = table.number_column(options.count_column);
  const std::size_t mean = table.column(options.mean_column);
  const std::size_t sd = table.column(options.sd_column);
  // The last three give a lone row back as it was written.
  enum Sum { observations, values, squares, rows, means, sds };
  std::map<std::size_t, double> origins;  // By group.
  const auto read_row = [&](std::vector<double>& sums) {
    if (table.is_missing(count) || table.is_missing(mean)) return false;
    const double n = table.count(count);
    if (n == 0) return false;
    const double average = table.reward(mean);
    // One observation has no standard deviation.
    const double spread = n == 1 && table.means_blank(table.text(sd)) ? 0 : table.reward(sd);
    if (spread < 0) table.fail(sd, "a standard deviation cannot be negative");
    const double above = average - origins.try_emplace(groups.group(), average).first->second;
    sums = {n, n * above, (n - 1) * spread * spread + n * above * above, 1, average, spread};
    return true;
  };
  const auto moments_of = [](const std::vector<double>& row) {
    const double n = row[observations];
    return SampleMoments{n, row[means], row[sds] * row[sds] * (n - 1) / n};
  };
  for (const ArmRows& group : ArmRowsReader(table, groups, options, {count, mean, sd}, 1)
                                  .read(read_row, moments_of, read.notes)) {
    const double origin = origins[read.groups.size()];
    std::vector<ArmSummary>& arms = read.groups.emplace_back().summaries;
    for (const std::vector<double>& sum : group.sums) {
      const double n = sum[observations];
      ArmSummary& own =
          arms.emplace_back(ArmSummary{group.names[arms.size()], n, sum[means], sum[sds]});
      if (sum[rows] == 1) continue;
      own.mean = origin + sum[values] / n;
      own.sd = std::sqrt(std::max(sum[squares] - sum[values] * sum[values] / n, 0.0) / (n - 1));
    }
  }
}

}  // namespace pullarm::io::detail
