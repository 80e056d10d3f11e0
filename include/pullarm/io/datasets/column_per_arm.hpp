// Tables with a column for each arm: observations under `wide`, and reward matrices.
#pragma once
#include <pullarm/arms/reward_matrix.hpp>
#include <pullarm/io/datasets/arms_table.hpp>
#include <pullarm/io/datasets/group_column.hpp>
#include <pullarm/io/datasets/id_columns.hpp>

namespace pullarm::io::detail {

/// The columns that `ignore_columns`, `where` and `group_by` leave.
inline std::vector<std::size_t> kept_columns(const RowReader& table, const TableOptions& options) {
  std::vector<std::size_t> kept(table.columns().size());
  std::iota(kept.begin(), kept.end(), 0);
  for (const std::string& name : options.ignore_columns) std::erase(kept, table.column(name));
  for (const auto& filter : options.rows.where) std::erase(kept, table.column(filter.first));
  if (!options.group_by.empty()) std::erase(kept, table.column(options.group_by));
  if (kept.empty()) table.fail_file("no column is left");
  return kept;
}

inline bool is_sum(double cell, double sum) {
  return std::abs(cell) > 1 && std::abs(cell - sum) < 1e-6 * std::abs(cell);
}

inline void refuse_total(const RowReader& table, std::size_t column) {
  if (total_label(table.text(column)) != TotalLabel::plain) return;
  table.fail(column, fmt::format("this row is a total, not an observation; leave it out with "
                                 "`where_not` '{}!={}', or give `as_is`",
                                 table.option_name(column), table.text(column)));
}

/// Calls take(arm, reward) for each cell, with no reward for a blank, and returns the arms' names.
template <class Take>
std::vector<std::string> read_cells(RowReader& table, const TableOptions& options,
                                    const std::vector<std::size_t>& kept, Take take) {
  const auto hint = [](std::size_t column) {
    return fmt::format("if it is not an arm, give `ignore_columns` '#{}'", column + 1);
  };
  std::vector<std::string> names;
  for (const std::size_t column : kept) {
    table.expect_numbers(column);
    names.push_back(table.columns()[column]);
  }
  const bool numeric = std::all_of(kept.begin(), kept.end(), [&](std::size_t column) {
    // Arms may be called 5% and 10%, but not above rewards that are written like that.
    const std::string& name = table.columns()[column];
    const auto below = table.first_cells(column);
    const bool same_style = !below.empty() && !NumberStyle::is_bare_number(below[0]) &&
                            (NumberStyle::is_number(below[0])
                                 ? NumberStyle::is_number(name)
                                 : RowReader::truth_of(name) && name.size() == below[0].size());
    return table.means_blank(name) || NumberStyle::is_bare_number(name) || same_style ||
           RowReader::spells_truth(name);
  });
  if (numeric && options.rows.csv.header && !options.numeric_header) {
    if (table.title_rows() > 0) {
      table.fail_file(
          "its numbers have more fields than the line above them; if their commas are decimal, "
          "give `delimiter` ';', and if that line is a title, `numeric_header`");
    }
    table.fail_file(
        "its header is all numbers; give `header = false` if that row is data, or `numeric_header` "
        "if it names "
        "the arms");
  }
  if (names[0].empty())
    table.fail_file(fmt::format("column {} has no name; {}", kept[0] + 1, hint(kept[0])));

  // A column of ids, or a row that adds up the others, would pass for large rewards.
  const bool wary = !options.rows.as_is;
  std::vector<ColumnProfile> profiles(kept.size());
  std::vector<double> first_row(kept.size());
  bool adds_up = false;
  std::vector<double> sums(kept.size());
  std::uint64_t rows = 0;
  for (; table.next_match(); ++rows) {
    adds_up = true;
    if (wary) refuse_total(table, 0);
    const double largest = profiles[0].largest();
    for (std::size_t arm = 0; arm < kept.size(); ++arm) {
      std::optional<double> reward;
      try {
        if (!table.skip_blank(kept[arm])) reward = table.reward(kept[arm]);
      } catch (const std::invalid_argument& error) {
        // Text in the first row is likelier a label than a slip.
        if (rows > 0 || stands_for_nothing(table.text(kept[arm]))) throw;
        throw std::invalid_argument(fmt::format("{}; {}", error.what(), hint(kept[arm])));
      }
      if (reward) profiles[arm].add(*reward);
      if (rows == 0) first_row[arm] = reward.value_or(0);
      adds_up = adds_up && is_sum(reward.value_or(0), sums[arm]);
      sums[arm] += reward.value_or(0);
      take(arm, reward);
    }
    // A label may stand in any column, but only an outsize row is worth the search.
    if (wary && profiles[0].largest() > largest) {
      for (std::size_t column = 1; column < table.columns().size(); ++column)
        refuse_total(table, column);
    }
  }
  if (const auto arm = wary ? find_id_column(profiles, names) : std::nullopt) {
    table.fail_file(fmt::format("column {} holds ids or counts the rows; {}, and if it is, `as_is`",
                                in_quotes(names[*arm]), hint(kept[*arm])));
  }
  const double all = std::accumulate(sums.begin(), sums.end(), 0.0);
  for (std::size_t arm = 0; wary && kept.size() > 2 && arm < kept.size(); ++arm) {
    const double others = (all - sums[arm]) /
                          (names_an_average(names[arm]) ? static_cast<double>(kept.size() - 1) : 1);
    if (total_label(names[arm]) != TotalLabel::none && is_sum(sums[arm], others))
      table.fail_file(fmt::format("column {} sums up the others; {}, and if it is, `as_is`",
                                  in_quotes(names[arm]), hint(kept[arm])));
  }
  const bool leads =
      std::equal(first_row.begin(), first_row.end(), sums.begin(),
                 [](double first, double sum) { return is_sum(first, sum - first); });
  if (wary && (adds_up || leads) && rows > 3 && kept.size() > 1) {
    table.fail_file(fmt::format("its {} row adds up the others; remove it, or give `as_is`",
                                adds_up ? "last" : "first"));
  }
  return names;
}

/// A column that is blank throughout a group is no arm of that group.
inline void read_wide(RowReader& table, GroupColumn& groups, const TableOptions& options,
                      GroupedTable& read) {
  const std::vector<std::size_t> kept = kept_columns(table, options);
  std::vector<RewardTally> tallies;
  bool skipped = false;
  std::size_t first = 0;
  const std::vector<std::string> names =
      read_cells(table, options, kept, [&](std::size_t arm, std::optional<double> reward) {
        if (arm == 0) skipped = groups.is_missing(true);
        if (arm == 0 && !skipped && (first = groups.group() * kept.size()) == tallies.size())
          tallies.resize(require_arm_count(first + kept.size()));
        if (!reward || skipped) return;
        tallies[first + arm].add(*reward);
        if (groups.log())
          groups.log()->add(table, groups.arm(first / kept.size(), table.columns()[kept[arm]]),
                            {1, *reward, 0});
      });
  for (std::size_t arm = 0; arm < tallies.size(); ++arm) {
    RewardCounts& counts = read[arm / kept.size()].counts;
    std::vector<Outcome> outcomes = tallies[arm].finish();
    if (outcomes.empty() && groups.column()) continue;
    counts.arms.push_back(std::move(outcomes));
    counts.names.push_back(names[arm % kept.size()]);
  }
}

/// A row for each round.
inline RewardMatrix read_matrix(RowReader& table, const TableOptions& options) {
  const std::vector<std::size_t> kept = kept_columns(table, options);
  std::vector<double> values;
  std::vector<std::string> names =
      read_cells(table, options, kept, [&](std::size_t arm, std::optional<double> reward) {
        if (!reward) table.fail(kept[arm], "a reward matrix can have no blanks");
        values.push_back(*reward);
      });
  if (options.minimise) {
    const Rewards range = RewardMatrix(kept.size(), values, options.range).rewards();
    for (double& value : values) value = range.mirror(value);
  }
  return {kept.size(), std::move(values), options.range, std::move(names)};
}

}  // namespace pullarm::io::detail
