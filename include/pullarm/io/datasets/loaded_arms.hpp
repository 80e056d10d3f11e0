// What has been read from a table, as arms to simulate.
#pragma once
#include <pullarm/arms/any_arms.hpp>
#include <pullarm/io/datasets/arms_report.hpp>
#include <pullarm/io/datasets/feature_columns.hpp>
#include <pullarm/io/datasets/table_options.hpp>

namespace pullarm::io {

struct LoadedArms {
  AnyArms arms;                          ///< Under `minimise`, with costs turned into rewards.
  std::optional<RewardCounts> counts{};  ///< As read, where the arms come from observations.
  std::vector<std::string> notes{};
  std::vector<ArmSummary> summaries{};   ///< Of the counts, or as the table gave them.
  std::vector<FeatureColumn> columns{};  ///< Of a labelled table.
};

namespace detail {

inline constexpr std::string_view normal_note = "Each arm's rewards are taken to be normal.";

inline std::vector<AnyArms> from_summaries(const std::vector<ArmsTable>& groups,
                                           const TableOptions& options, bool resampled) {
  if (options.range.known()) throw std::invalid_argument("`range` does not apply to `mean_column`");
  std::vector<AnyArms> as_given;
  std::vector<PosteriorGaussianArms::Observed> observed;
  for (const ArmsTable& group : groups) {
    std::vector<GaussianArms::Arm> arms;
    std::vector<std::string> names;
    std::vector<double> counts;
    for (const ArmSummary& arm : group.summaries) {
      arms.push_back({options.minimise ? -arm.mean : arm.mean, arm.sd});
      names.push_back(arm.name);
      counts.push_back(arm.observations);
    }
    observed.push_back({GaussianArms(std::move(arms), std::move(names)), std::move(counts)});
    if (!resampled) as_given.emplace_back(observed.back().arms);
  }
  if (!resampled) return as_given;
  const auto drawn = PosteriorGaussianArms::of_groups(observed);
  return {drawn.begin(), drawn.end()};
}

inline RewardCounts mirrored(RewardCounts costs, const Rewards& range) {
  for (std::vector<Outcome>& outcomes : costs.arms) {
    for (Outcome& outcome : outcomes) outcome.value = range.mirror(outcome.value);
  }
  return costs;
}

/// As observed, a group has a range of its own, so that it does not depend on the others.
inline std::vector<AnyArms> from_counts(const std::vector<ArmsTable>& groups,
                                        const TableOptions& options, bool resampled) {
  std::vector<AnyArms> arms;
  std::vector<RewardCounts> rewards;
  for (const ArmsTable& group : groups) {
    if (resampled) {
      rewards.push_back(group.counts);
    } else if (options.minimise) {
      const Rewards range = group.counts.rewards_within(options.range);
      arms.emplace_back(CategoricalArms(mirrored(group.counts, range), range));
    } else {
      arms.emplace_back(CategoricalArms(group.counts, options.range));
    }
  }
  if (!resampled) return arms;
  const Rewards range = options.minimise
                            ? RewardCounts::joined(rewards).rewards_within(options.range)
                            : options.range;
  for (RewardCounts& group : rewards) {
    if (options.minimise) group = mirrored(std::move(group), range);
  }
  for (PosteriorArms& group : PosteriorArms::of_groups(std::move(rewards), range))
    arms.emplace_back(std::move(group));
  return arms;
}

inline std::vector<LoadedArms> from_tables(std::vector<ArmsTable> groups,
                                           const TableOptions& options, bool resampled) {
  const bool summarised = !groups[0].summaries.empty();
  std::vector<LoadedArms> all;
  for (AnyArms& arms : (summarised ? from_summaries : from_counts)(groups, options, resampled)) {
    ArmsTable& table = groups[all.size()];
    LoadedArms& own = all.emplace_back(LoadedArms{std::move(arms)});
    own.summaries = summarised ? std::move(table.summaries) : summaries_of(table.counts);
    if (!summarised) own.counts = std::move(table.counts);
  }
  return all;
}

}  // namespace detail
}  // namespace pullarm::io
