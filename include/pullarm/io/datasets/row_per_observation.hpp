// Tables with a row for each observation, or for each reward that an arm paid with its count.
#pragma once
#include <pullarm/io/datasets/group_column.hpp>
#include <pullarm/io/datasets/screening.hpp>

namespace pullarm::io::detail {

/// Taking each row for one observation would be wrong if another column says how many it stands
/// for.
inline void refuse_unused_counts(const RowReader& table, const std::vector<std::size_t>& unused,
                                 const std::vector<ArmsTable>& groups) {
  std::vector<std::span<const Outcome>> arms;
  for (const ArmsTable& group : groups)
    arms.insert(arms.end(), group.counts.arms.begin(), group.counts.arms.end());
  bool each_row_differs = true;
  bool arms_alike = arms.size() > 1 && arms[0].size() > 1;
  const auto same = [](const Outcome& a, const Outcome& b) { return a.value == b.value; };
  for (const std::span<const Outcome> outcomes : arms) {
    for (const Outcome& outcome : outcomes) each_row_differs &= outcome.weight == 1;
    arms_alike &=
        std::equal(outcomes.begin(), outcomes.end(), arms[0].begin(), arms[0].end(), same);
  }
  for (const std::size_t column : unused) {
    const std::string& heading = table.columns()[column];
    const std::string key = column_key(heading);
    const bool says_so = names_a_count(heading);
    const bool may_say_so =
        (key.ends_with("count") && !key.ends_with("discount") && !key.ends_with("account")) ||
        is_word(key, {"n", "num", "number", "size", "weight", "users", "visitors", "votes",
                      "responses", "ratings", "observations"});
    const bool suspect =
        says_so || (each_row_differs && (may_say_so || (arms_alike && !names_an_id(heading))));
    if (suspect && table.starts_with_counts(column)) {
      table.fail_file(fmt::format(
          "column {} may say how many observations each row stands for; if so give `count_column` "
          "{}, and if not `ignore_columns`",
          in_quotes(heading), in_quotes(table.option_name(column))));
    }
  }
}

/// `unused` are the columns that no option has spoken of.
inline void read_observations(RowReader& table, GroupColumn& groups, const TableOptions& options,
                              std::vector<std::size_t> unused, GroupedTable& read) {
  const std::size_t arm_column = table.column(options.arm_column);
  const std::size_t reward_column = table.number_column(options.reward_column);
  const bool counted = !options.count_column.empty();
  const std::size_t count_column = counted ? table.number_column(options.count_column) : 0;
  std::vector<RewardTally> tallies;
  std::vector<std::pair<std::size_t, std::string>> arms;  // Each one's group and name.
  while (table.next_match()) {
    if (table.names_no_arm(arm_column, true) || groups.is_missing(true)) continue;
    const std::size_t group = groups.group();
    const std::size_t arm = groups.arm(group, table.arm_name(arm_column));
    if (arm == tallies.size()) {
      tallies.emplace_back();
      arms.emplace_back(group, table.arm_name(arm_column));
    }
    if (table.skip_blank(reward_column) || (counted && table.skip_blank(count_column))) continue;
    const double reward = table.reward(reward_column);
    const double count = counted ? table.count(count_column) : 1;
    tallies[arm].add(reward, count);
    if (groups.log()) groups.log()->add(table, arm, {count, reward, 0});
  }
  for (std::size_t arm = 0; arm < tallies.size(); ++arm) {
    std::vector<Outcome> outcomes = tallies[arm].finish();
    auto& [group, name] = arms[arm];
    // A total of the counts alone leaves its reward blank.
    if (outcomes.empty() && total_label(name) == TotalLabel::plain) continue;
    read[group].counts.arms.push_back(std::move(outcomes));
    read[group].counts.names.push_back(std::move(name));
  }
  if (options.rows.as_is) return;
  std::vector<std::string> dropped;
  for (ArmsTable& group : read.groups) drop_total_arms(group.counts, dropped);
  if (!dropped.empty()) read.notes.push_back("Totals, not arms: " + join(dropped, ", ") + ".");
  std::erase(unused, arm_column);
  std::erase(unused, reward_column);
  if (!counted) refuse_unused_counts(table, unused, read.groups);
}

}  // namespace pullarm::io::detail
