// Everything that the command's --arms takes: built-in arms, a table, a folder or a matrix.
#pragma once
#include <pullarm/io/arms_spec.hpp>
#include <pullarm/io/datasets/labelled_table.hpp>
#include <pullarm/io/table_reader.hpp>
#include <pullarm/simulation/group.hpp>

namespace pullarm::io {

namespace detail {

inline AnyArms as_costs(const AnyArms& arms) {
  if (const auto* coins = std::get_if<BernoulliArms>(&arms.alternatives())) {
    std::vector<double> misses;
    for (std::size_t arm = 0; arm < coins->size(); ++arm) misses.push_back(1 - coins->mean(arm));
    return BernoulliArms(std::move(misses));
  }
  if (const auto* normal = std::get_if<GaussianArms>(&arms.alternatives())) {
    std::vector<GaussianArms::Arm> negated;
    for (std::size_t arm = 0; arm < normal->size(); ++arm)
      negated.push_back({-normal->mean(arm), normal->sd(arm)});
    return GaussianArms(std::move(negated));
  }
  throw std::invalid_argument("`minimise` takes a table, a matrix, or bernoulli or gaussian arms");
}

/// An option that cannot apply is refused rather than ignored.
inline void refuse_file_options(const TableOptions& options, std::string_view arms,
                                bool reads_columns) {
  const RowOptions& rows = options.rows;
  const bool shape = !options.counts.empty() || !options.successes.empty() ||
                     !options.trials.empty() || !options.arm_column.empty() ||
                     !options.reward_column.empty() || !options.count_column.empty() ||
                     !options.mean_column.empty() || !options.sd_column.empty() ||
                     options.blank_is_zero || !options.group_by.empty();
  const bool columns = options.wide || !options.ignore_columns.empty() || !rows.where.empty() ||
                       !rows.where_not.empty() || rows.as_is || !rows.missing.empty() ||
                       rows.csv.delimiter != 0 || rows.csv.decimal != 0 || !rows.csv.header;
  if (shape || (columns && !reads_columns)) {
    throw std::invalid_argument(
        fmt::format("the options for a table's columns do not apply to {}", arms));
  }
}

inline GroupedTable table_named(std::string_view text, const TableOptions& options,
                                RowLog* log = nullptr) {
  if (text == "movielens") {
    refuse_file_options(options, text, false);
    GroupedTable table{{ArmsTable{movielens_counts()}}};
    drop_thin_arms(table, text, options.min_observations);
    return table;
  }
  std::error_code missing;
  if (text != "-" && !std::filesystem::exists(text, missing)) {
    refuse("the arms", "a table file or MovieLens folder that exists, or one of " + arms_syntax(),
           in_quotes(text));
  }
  if (std::filesystem::is_directory(text, missing))
    refuse_file_options(options, "a MovieLens folder", false);
  return read_grouped_table(text, options, log);
}

inline void require_one_way(const TableOptions& options) {
  if (options.resample_arms && options.as_observed)
    throw std::invalid_argument("give only one of `resample_arms` and `as_observed`");
}

inline void refuse_count_options(const TableOptions& options, std::string_view arms) {
  if (options.resample_arms || options.as_observed || options.min_observations > 0) {
    throw std::invalid_argument(fmt::format(
        "`resample_arms`, `as_observed` and `min_observations` do not apply to {}", arms));
  }
}

inline LoadedArms load_labelled(std::string_view text, const TableOptions& options) {
  refuse_file_options(options, "a labelled table, whose other columns are all features", true);
  refuse_count_options(options, "a labelled table");
  if (options.wide || options.minimise || options.range.known())
    throw std::invalid_argument("`wide`, `minimise` and `range` do not apply to a labelled table");
  return read_labelled(text, options);
}

}  // namespace detail

inline LoadedArms load_arms(std::string_view text, const TableOptions& options = {}) {
  detail::require_one_way(options);
  if (!options.label_column.empty()) return detail::load_labelled(text, options);
  if (options.reuse_rows) throw std::invalid_argument("`reuse_rows` goes with `label_column`");
  if (text.starts_with("matrix:")) {
    detail::refuse_file_options(options, "a matrix", true);
    detail::refuse_count_options(options, "a matrix");
    RowReader table(cut(text, ":").second, options.rows, {});
    RewardMatrix matrix = detail::read_matrix(table, options);
    return {std::move(matrix), {}, table.notes()};
  }
  if (const auto built_in = text == "movielens" ? std::nullopt : parse_built_in_arms(text)) {
    detail::refuse_file_options(options, "built-in arms", false);
    detail::refuse_count_options(options, "built-in arms");
    if (options.range.known())
      throw std::invalid_argument("`range` does not apply to built-in arms");
    return {options.minimise ? detail::as_costs(*built_in) : *built_in};
  }
  if (!options.group_by.empty()) refuse("`group_by`", "given to load_groups", "load_arms");
  GroupedTable table = detail::table_named(text, options);
  LoadedArms loaded =
      std::move(detail::from_tables(std::move(table.groups), options, options.resample_arms)[0]);
  loaded.notes = std::move(table.notes);
  if (!loaded.counts) loaded.notes.emplace_back(detail::normal_note);
  if (auto doubt = doubt_about_best(
          loaded.summaries, loaded.counts ? loaded.arms.rewards() : Rewards{}, options.minimise))
    loaded.notes.push_back(std::move(*doubt));
  return loaded;
}

struct LoadedGroups {
  std::vector<GroupFacts> facts{};
  std::vector<LoadedArms> arms{};
  std::vector<std::string> notes{};

  /// For a Study.
  std::vector<Group<AnyArms>> groups() const {
    std::vector<Group<AnyArms>> all;
    for (const GroupFacts& own : facts) all.push_back({own, arms[all.size()].arms});
    return all;
  }
};

/// A problem for each value of the column `group_by`, resampled unless `as_observed` is set.
inline LoadedGroups load_groups(std::string_view text, const TableOptions& options) {
  detail::require_one_way(options);
  if (options.group_by.empty()) refuse("`group_by`", "a column", "none");
  if (!options.label_column.empty() || options.reuse_rows)
    throw std::invalid_argument("`group_by` does not go with a labelled table; use `where`");
  if (text.starts_with("matrix:") || parse_built_in_arms(text))
    throw std::invalid_argument("`group_by` takes a table, not built-in arms or a matrix");
  GroupedTable table = detail::table_named(text, options);
  LoadedGroups loaded{.notes = std::move(table.notes)};
  for (const ArmsTable& group : table.groups)
    loaded.facts.push_back(
        {group.group, static_cast<std::uint64_t>(std::min(group.observations(), 0x1p62))});
  loaded.arms = detail::from_tables(std::move(table.groups), options, !options.as_observed);
  for (std::size_t group = 0; options.minimise && group < loaded.arms.size(); ++group) {
    const Rewards range = loaded.arms[group].arms.rewards();
    if (range.bounded()) loaded.facts[group].zero = range.low() + range.high();
  }
  double evidence = 0;
  for (const LoadedArms& group : loaded.arms) evidence += evidence_of_spread(group.summaries);
  // Arms that differ by 15% would not show.
  if (!options.as_observed && evidence < 1 / std::pow(0.15, 4))
    loaded.notes.emplace_back(
        "There are too few observations to say how far the arms differ, so the gains rest much on "
        "the prior.");
  if (!loaded.arms[0].counts) loaded.notes.emplace_back(detail::normal_note);
  return loaded;
}

}  // namespace pullarm::io
