// After a table is read: which arms and groups are dropped, and which get a note.
#pragma once
#include <fmt/format.h>

#include <map>
#include <pullarm/io/csv/labels.hpp>
#include <pullarm/io/datasets/arms_table.hpp>

namespace pullarm::io::detail {

/// Names that may not be what was meant stay as they are, but not silently. `kind` is "arm" or
/// "group".
inline void note_doubtful_names(const std::vector<std::string>& names, std::string_view kind,
                                bool rows_share_names, std::vector<std::string>& notes) {
  std::map<std::string, std::string_view> by_key;
  bool noted = !rows_share_names;
  for (const std::string& name : names) {
    const bool doubtful =
        total_label(name) == TotalLabel::plain || is_word(name, {"na", "nan", "null"});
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

/// One that is labelled as a total and has as many observations as all the others.
inline void drop_total_group(GroupedTable& read) {
  double all = 0;
  for (const ArmsTable& group : read.groups) all += group.observations();
  const auto total =
      std::find_if(read.groups.begin(), read.groups.end(), [&](const ArmsTable& own) {
        return total_label(own.group) != TotalLabel::none && 2 * own.observations() == all;
      });
  if (total == read.groups.end() || read.groups.size() < 3) return;
  read.notes.push_back("A total, not a group: " + in_quotes(total->group) + ".");
  read.groups.erase(total);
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
