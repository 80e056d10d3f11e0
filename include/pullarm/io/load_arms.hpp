// Everything that the command's --arms takes: built-in arms, a table, a folder or a matrix.
#pragma once
#include <pullarm/io/arms_spec.hpp>
#include <pullarm/io/datasets/arms_report.hpp>
#include <pullarm/io/table_reader.hpp>

namespace pullarm::io {

struct LoadedArms {
  AnyArms arms;                          ///< Under `minimise`, with costs turned into rewards.
  std::optional<RewardCounts> counts{};  ///< As read, where the arms come from observations.
  std::vector<std::string> notes{};
  std::vector<ArmSummary> summaries{};  ///< Of the counts, or as the table gave them.
};

namespace detail {

inline LoadedArms from_summaries(ArmsTable table, const TableOptions& options) {
  if (options.resample_arms || options.range.known())
    throw std::invalid_argument("`resample_arms` and `range` do not apply to `mean_column`");
  std::vector<GaussianArms::Arm> arms;
  std::vector<std::string> names;
  for (const ArmSummary& arm : table.summaries) {
    arms.push_back({options.minimise ? -arm.mean : arm.mean, arm.sd});
    names.push_back(arm.name);
  }
  table.notes.emplace_back("Each arm's rewards are taken to be normal.");
  if (auto doubt = doubt_about_best(table.summaries, {}, options.minimise))
    table.notes.push_back(std::move(*doubt));
  return {GaussianArms(std::move(arms), std::move(names)),
          {},
          std::move(table.notes),
          std::move(table.summaries)};
}

inline LoadedArms from_table(ArmsTable table, const TableOptions& options) {
  if (!table.summaries.empty()) return from_summaries(std::move(table), options);
  table.summaries = summaries_of(table.counts);
  Rewards range = options.range;
  RewardCounts mirrored;
  if (options.minimise) {
    range = table.counts.rewards_within(options.range);
    mirrored = table.counts;
    for (auto& outcomes : mirrored.arms) {
      for (Outcome& outcome : outcomes) outcome.value = range.mirror(outcome.value);
    }
  }
  const RewardCounts& rewards = options.minimise ? mirrored : table.counts;
  AnyArms arms = options.resample_arms ? AnyArms(PosteriorArms(rewards, range))
                                       : AnyArms(CategoricalArms(rewards, range));
  if (auto doubt = doubt_about_best(table.summaries, arms.rewards(), options.minimise))
    table.notes.push_back(std::move(*doubt));
  return {std::move(arms), std::move(table.counts), std::move(table.notes),
          std::move(table.summaries)};
}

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
                     options.blank_is_zero;
  const bool columns = options.wide || !options.ignore_columns.empty() || !rows.where.empty() ||
                       !rows.where_not.empty() || rows.as_is || !rows.missing.empty() ||
                       rows.csv.delimiter != 0 || rows.csv.decimal != 0 || !rows.csv.header;
  if (shape || (columns && !reads_columns)) {
    throw std::invalid_argument(
        fmt::format("the options for a table's columns do not apply to {}", arms));
  }
}

inline void refuse_count_options(const TableOptions& options, std::string_view arms) {
  if (options.resample_arms || options.min_observations > 0) {
    throw std::invalid_argument(
        fmt::format("`resample_arms` and `min_observations` do not apply to {}", arms));
  }
}

}  // namespace detail

inline LoadedArms load_arms(std::string_view text, const TableOptions& options = {}) {
  if (text == "movielens") {
    detail::refuse_file_options(options, text, false);
    ArmsTable table{movielens_counts()};
    detail::drop_thin_arms(table, text, options.min_observations);
    return detail::from_table(std::move(table), options);
  }
  if (text.starts_with("matrix:")) {
    detail::refuse_file_options(options, "a matrix", true);
    detail::refuse_count_options(options, "a matrix");
    RowReader table(cut(text, ":").second, options.rows, {});
    RewardMatrix matrix = detail::read_matrix(table, options);
    return {std::move(matrix), {}, table.notes()};
  }
  if (const auto built_in = parse_built_in_arms(text)) {
    detail::refuse_file_options(options, "built-in arms", false);
    detail::refuse_count_options(options, "built-in arms");
    if (options.range.known())
      throw std::invalid_argument("`range` does not apply to built-in arms");
    return {options.minimise ? detail::as_costs(*built_in) : *built_in};
  }
  std::error_code missing;
  if (text != "-" && !std::filesystem::exists(text, missing)) {
    refuse("the arms", "a table file or MovieLens folder that exists, or one of " + arms_syntax(),
           in_quotes(text));
  }
  if (std::filesystem::is_directory(text, missing))
    detail::refuse_file_options(options, "a MovieLens folder", false);
  return detail::from_table(read_arms_table(text, options), options);
}

}  // namespace pullarm::io
