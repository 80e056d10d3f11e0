// A table of any shape, or a MovieLens folder, as each arm's counts.
#pragma once
#include <pullarm/io/datasets/column_per_arm.hpp>
#include <pullarm/io/datasets/row_per_arm.hpp>
#include <pullarm/io/datasets/row_per_observation.hpp>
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

/// Names that may not be what was meant stay as they are, but not silently.
inline void note_doubtful_names(ArmsTable& table, bool rows_share_names) {
  std::map<std::string, std::string_view> by_key;
  bool noted = !rows_share_names;
  for (const std::string& name : table.counts.names) {
    const bool doubtful =
        total_label(name) == TotalLabel::plain || is_word(name, {"na", "nan", "null"});
    if (doubtful && table.notes.size() < 10)
      table.notes.push_back(in_quotes(name) + " is read as an arm.");
    if (noted) continue;
    const auto [earlier, is_new] = by_key.emplace(column_key(name), name);
    noted = !is_new;
    if (noted)
      table.notes.push_back(fmt::format("{} and {} are read as different arms.",
                                        in_quotes(earlier->second), in_quotes(name)));
  }
}

inline ArmsTable read_file(const std::filesystem::path& path, const TableOptions& options) {
  require_one_shape(options);
  std::vector<std::string> wanted{options.successes,     options.trials,       options.arm_column,
                                  options.reward_column, options.count_column, options.mean_column,
                                  options.sd_column};
  for (const auto& declared : options.counts) wanted.push_back(declared.first);
  RowReader table(path, options.rows, wanted);
  ArmsTable read;
  if (options.wide) {
    read.counts = read_wide(table, options);
  } else if (!options.reward_column.empty()) {
    read.counts = read_observations(table, options, kept_columns(table, options), read.notes);
  } else if (!options.mean_column.empty()) {
    read.summaries = read_summaries(table, options, read.notes);
  } else if (!options.successes.empty()) {
    read.counts = read_successes(table, options, read.notes);
  } else {
    read.counts = read_counts(table, options, kept_columns(table, options), read.notes);
  }
  for (std::string& note : table.notes()) read.notes.push_back(std::move(note));
  note_doubtful_names(read, !options.arm_column.empty());
  return read;
}

inline ArmsTable read_folder(const std::filesystem::path& path) {
  MovieLens data = read_movielens(path);
  ArmsTable read{
      std::move(data.counts),
      {fmt::format("{} ratings; each counts once for every genre of its film.", data.ratings)}};
  if (data.without_genre > 0)
    read.notes.push_back(
        fmt::format("Ratings of films with no genre, skipped: {}.", data.without_genre));
  return read;
}

inline void drop_thin_arms(ArmsTable& table, std::string_view source, std::uint64_t least) {
  ArmsTable kept{{}, std::move(table.notes)};
  std::vector<std::string> dropped;
  const bool summarised = !table.summaries.empty();
  const std::size_t arms = summarised ? table.summaries.size() : table.counts.arms.size();
  for (std::size_t arm = 0; arm < arms; ++arm) {
    const double observations =
        summarised ? table.summaries[arm].observations : table.counts.observations(arm);
    std::string& name = summarised ? table.summaries[arm].name : table.counts.names[arm];
    if (observations < static_cast<double>(least)) {
      if (dropped.size() <= 5) dropped.push_back(dropped.size() < 5 ? in_quotes(name) : "...");
    } else if (observations == 0) {
      throw std::invalid_argument(
          fmt::format("{}: arm {} has no observations; `min_observations` 1 drops such arms",
                      source, in_quotes(name)));
    } else if (summarised) {
      kept.summaries.push_back(std::move(table.summaries[arm]));
    } else {
      kept.counts.arms.push_back(std::move(table.counts.arms[arm]));
      kept.counts.names.push_back(std::move(name));
    }
  }
  const std::size_t left = kept.summaries.size() + kept.counts.arms.size();
  if (left == 0)
    throw std::invalid_argument(fmt::format("{}: no arm has {} or more observations", source,
                                            std::max<std::uint64_t>(least, 1)));
  if (!dropped.empty()) {
    kept.notes.push_back(fmt::format("`min_observations` dropped {} of {} arms: {}.", arms - left,
                                     arms, join(dropped, ", ")));
  }
  table = std::move(kept);
}

}  // namespace detail

/// The path "-" is standard input.
inline ArmsTable read_arms_table(const std::filesystem::path& path,
                                 const TableOptions& options = {}) {
  std::error_code not_a_folder;
  ArmsTable table = is_directory(path, not_a_folder) ? detail::read_folder(path)
                                                     : detail::read_file(path, options);
  detail::drop_thin_arms(table, path.string(), options.min_observations);
  return table;
}

}  // namespace pullarm::io
