// A table of any shape, or a MovieLens folder, as each arm's counts.
#pragma once
#include <pullarm/io/datasets/column_per_arm.hpp>
#include <pullarm/io/datasets/row_per_arm.hpp>
#include <pullarm/io/datasets/row_per_observation.hpp>
#include <pullarm/io/datasets/screening.hpp>
#include <pullarm/io/movielens_reader.hpp>

namespace pullarm::io {

namespace detail {

inline void require_one_shape(const TableOptions& options) {
  const bool successes = !options.successes.empty() || !options.trials.empty();
  const bool observations = !options.reward_column.empty();
  const bool summaries = !options.mean_column.empty() || !options.sd_column.empty();
  const bool shapes[] = {!options.counts.empty(), successes, observations, options.wide, summaries};
  if (std::count(std::begin(shapes), std::end(shapes), true) > 1) {
    throw std::invalid_argument(
        "give only one of `counts`, `successes` with `trials`, `reward_column`, `mean_column` and "
        "`wide`");
  }
  if (options.successes.empty() != options.trials.empty())
    throw std::invalid_argument("`successes` and `trials` go together");
  if (summaries &&
      (options.count_column.empty() || options.mean_column.empty() || options.sd_column.empty()))
    throw std::invalid_argument("`count_column`, `mean_column` and `sd_column` go together");
  if (!options.count_column.empty() && !summaries && !observations)
    throw std::invalid_argument("`count_column` goes with `reward_column` or `mean_column`");
  if (options.blank_is_zero && !successes)
    throw std::invalid_argument("`blank_is_zero` goes with `successes`");
  if (observations && options.arm_column.empty())
    throw std::invalid_argument("`reward_column` needs `arm_column`");
  if (options.wide && !options.arm_column.empty())
    throw std::invalid_argument("`wide` takes no `arm_column`");
}

/// The columns that no option speaks of.
inline std::vector<std::size_t> unused_columns(const RowReader& table, const TableOptions& options,
                                               const std::vector<std::string>& named) {
  std::vector<std::size_t> unused = kept_columns(table, options);
  for (const std::string& name : named) {
    if (!name.empty()) std::erase(unused, table.column(name));
  }
  if (options.counts.empty() && options.rows.csv.header)
    std::erase_if(
        unused, [&](std::size_t column) { return to_number(table.columns()[column]).has_value(); });
  return unused;
}

inline GroupedTable read_file(const std::filesystem::path& path, TableOptions options,
                              RowLog* log) {
  require_one_shape(options);
  std::vector<std::string> wanted{options.successes,     options.trials,       options.arm_column,
                                  options.reward_column, options.count_column, options.mean_column,
                                  options.sd_column,     options.group_by};
  for (const auto& declared : options.counts) wanted.push_back(declared.first);
  RowReader table(path, options.rows, wanted);
  if (log != nullptr) {
    for (const std::size_t column : log->period_columns(table))
      options.ignore_columns.push_back(table.option_name(column));
    log->start(table, options, unused_columns(table, options, wanted));
  }
  GroupColumn groups(table, options, log);
  GroupedTable read;
  if (options.wide) {
    read_wide(table, groups, options, read);
  } else if (!options.reward_column.empty()) {
    read_observations(table, groups, options, kept_columns(table, options), read);
  } else if (!options.mean_column.empty()) {
    read_summaries(table, groups, options, read);
  } else if (!options.successes.empty()) {
    read_successes(table, groups, options, read);
  } else {
    read_counts(table, groups, options, kept_columns(table, options), read);
  }
  if (groups.log()) log->finish(table, groups.arm_names(), read.notes);
  for (std::size_t group = 0; group < groups.names().size(); ++group)
    read[group].group = groups.names()[group];
  std::erase_if(read.groups, [](const ArmsTable& group) { return group.size() == 0; });
  if (!options.rows.as_is) drop_total_groups(read);
  for (std::string& note : table.notes()) read.notes.push_back(std::move(note));
  std::vector<std::string> names;
  for (const ArmsTable& group : read.groups) {
    note_doubtful_names(group.counts.names, "arm", !options.arm_column.empty(), read.notes);
    names.push_back(group.group);
  }
  note_doubtful_names(names, "group", true, read.notes);
  return read;
}

inline GroupedTable read_folder(const std::filesystem::path& path) {
  MovieLens data = read_movielens(path);
  GroupedTable read{
      {ArmsTable{std::move(data.counts)}},
      {fmt::format("{} ratings; each counts once for every genre of its film.", data.ratings)}};
  if (data.without_genre > 0)
    read.notes.push_back(
        fmt::format("Ratings of films with no genre, skipped: {}.", data.without_genre));
  return read;
}

}  // namespace detail

/// In one pass. The path "-" is standard input.
inline GroupedTable read_grouped_table(const std::filesystem::path& path,
                                       const TableOptions& options, detail::RowLog* log = nullptr) {
  std::error_code not_a_folder;
  GroupedTable table = is_directory(path, not_a_folder) ? detail::read_folder(path)
                                                        : detail::read_file(path, options, log);
  detail::drop_thin_arms(table, path.string(), options.min_observations);
  return table;
}

}  // namespace pullarm::io
