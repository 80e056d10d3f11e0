// After a table is read: which arms and groups are dropped, and which get a note.
#pragma once
#include <fmt/format.h>

#include <map>
#include <pullarm/io/csv/labels.hpp>
#include <pullarm/io/datasets/arms_table.hpp>
#include <set>

namespace pullarm::io::detail {

/// Names that may not be what was meant stay as they are, but not silently. `kind` is "arm" or
/// "group".
inline void note_doubtful_names(const std::vector<std::string>& names, std::string_view kind,
                                bool rows_share_names, std::vector<std::string>& notes) {
  std::map<std::string, std::string_view> by_key;
  bool noted = !rows_share_names;
  for (const std::string& name : names) {
    const bool doubtful =
        total_label(name) >= (kind == "arm" ? TotalLabel::plain : TotalLabel::possible) ||
        is_word(name, {"na", "nan", "null"});
    if (doubtful && notes.size() < 10)
      notes.push_back(
          fmt::format("{} is read as {} {}.", in_quotes(name), kind == "arm" ? "an" : "a", kind));
    if (noted) continue;
    const auto [earlier, is_new] = by_key.emplace(column_key(name), name);
    noted = !is_new;
    if (noted && notes.size() < 20)
      notes.push_back(fmt::format("{} and {} are read as different {}s.",
                                  in_quotes(earlier->second), in_quotes(name), kind));
  }
}

/// Drops arms that are labelled as totals and add up another arm, or all the others, and lists
/// the first few.
inline void drop_total_arms(RewardCounts& counts, std::vector<std::string>& dropped) {
  std::vector<double> sums(counts.arms.size());
  std::vector<std::pair<double, double>> parts{
      {0, 0}};  // A sum and its observations; first of all.
  std::vector<std::size_t> suspects;
  for (std::size_t arm = 0; arm < sums.size(); ++arm) {
    for (const auto& [value, count] : counts.arms[arm]) sums[arm] += value * count;
    if (total_label(counts.names[arm]) != TotalLabel::none) {
      if (suspects.size() < 1000) suspects.push_back(arm);
    } else {
      parts[0] = {parts[0].first + sums[arm], parts[0].second + counts.observations(arm)};
      parts.emplace_back(sums[arm], counts.observations(arm));
    }
  }
  for (auto arm = suspects.rbegin(); arm != suspects.rend(); ++arm) {
    const std::string& name = counts.names[*arm];
    const double sum = sums[*arm];
    const double observations = counts.observations(*arm);
    const bool adds_up = std::any_of(parts.begin(), parts.end(), [&](const auto& part) {
      const auto is_near = [&](double value) {
        return std::abs(value - sum) <= 1e-6 * std::abs(sum);
      };
      if (observations == 1 && part.second > 1) {
        return names_an_average(name) ? is_near(part.first / part.second)
                                      : std::abs(sum) > 1 && is_near(part.first);
      }
      // Counted rows repeat all the arms' counts, by reward or in one row.
      const bool in_one_row =
          counts.arms[*arm].size() == 1 && total_label(name) == TotalLabel::plain;
      return &part == parts.data() && parts.size() > 2 && observations == part.second &&
             (in_one_row || is_near(part.first));
    });
    if (!adds_up) continue;
    if (dropped.size() < 10) dropped.push_back(in_quotes(counts.names[*arm]));
    counts.arms.erase(counts.arms.begin() + static_cast<std::ptrdiff_t>(*arm));
    counts.names.erase(counts.names.begin() + static_cast<std::ptrdiff_t>(*arm));
  }
}

/// Judged as if each group were one arm.
inline void drop_total_groups(GroupedTable& read) {
  const auto is_labelled = [](const ArmsTable& own) {
    return total_label(own.group) != TotalLabel::none;
  };
  if (std::none_of(read.groups.begin(), read.groups.end(), is_labelled)) return;
  RewardCounts wholes;
  for (const ArmsTable& group : read.groups) {
    std::vector<Outcome>& whole = wholes.arms.emplace_back();
    for (const auto& outcomes : group.counts.arms)
      whole.insert(whole.end(), outcomes.begin(), outcomes.end());
    for (const ArmSummary& arm : group.summaries) whole.push_back({arm.mean, arm.observations});
    wholes.names.push_back(group.group);
  }
  std::vector<std::string> dropped;
  drop_total_arms(wholes, dropped);
  if (dropped.empty()) return;
  const std::set<std::string> kept(wholes.names.begin(), wholes.names.end());
  std::erase_if(read.groups, [&](const ArmsTable& group) { return !kept.contains(group.group); });
  read.notes.push_back("Totals, not groups: " + join(dropped, ", ") + ".");
}

inline void drop_thin_arms(GroupedTable& table, std::string_view source, std::uint64_t least) {
  std::vector<std::string> dropped;
  std::size_t arms = 0;
  std::size_t left = 0;
  for (ArmsTable& group : table.groups) {
    ArmsTable kept{.counts = {}, .group = group.group};
    const bool summarised = !group.summaries.empty();
    for (std::size_t arm = 0; arm < group.size(); ++arm) {
      std::string& name = summarised ? group.summaries[arm].name : group.counts.names[arm];
      const auto described = [&] {
        return in_quotes(name) + (group.group.empty() ? "" : " of " + in_quotes(group.group));
      };
      if (group.observations(arm) < static_cast<double>(least)) {
        if (dropped.size() <= 5) dropped.push_back(dropped.size() < 5 ? described() : "...");
      } else if (group.observations(arm) == 0) {
        throw std::invalid_argument(
            fmt::format("{}: arm {} has no observations; `min_observations` 1 drops such arms",
                        source, described()));
      } else if (summarised) {
        kept.summaries.push_back(std::move(group.summaries[arm]));
      } else {
        kept.counts.arms.push_back(std::move(group.counts.arms[arm]));
        kept.counts.names.push_back(std::move(name));
      }
    }
    arms += group.size();
    left += kept.size();
    group = std::move(kept);
  }
  if (left == 0)
    throw std::invalid_argument(fmt::format("{}: no arm has {} or more observations", source,
                                            std::max<std::uint64_t>(least, 1)));
  if (!dropped.empty()) {
    table.notes.push_back(fmt::format("`min_observations` dropped {} of {} arms: {}.", arms - left,
                                      arms, join(dropped, ", ")));
  }
  const auto emptied =
      std::erase_if(table.groups, [](const ArmsTable& group) { return group.size() == 0; });
  if (emptied > 0)
    table.notes.push_back(fmt::format("Groups with no arm left, skipped: {}.", emptied));
}

}  // namespace pullarm::io::detail
