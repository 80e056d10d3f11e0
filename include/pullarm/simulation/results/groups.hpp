// The results of many problems as one, and what a policy gains over the even split.
#pragma once
#include <pullarm/simulation/results/ranking.hpp>

namespace pullarm {

/// Run by run, so that the errors of totals are paired as any others are. A group whose horizon is
/// before a reported round counts as it ended.
PULLARM_ON_USE Result total_result(std::span<const Result* const> groups,
                                   const RunOptions& options) {
  Result total(options, 0);
  const std::vector<MetricInfo> metrics = total.metrics();
  Block block;
  double* const figures = block.add_runs(0, options.runs, total.rounds().size() * metrics.size());
  for (std::size_t column = 0; column < total.rounds().size(); ++column) {
    const auto round_of = [&](const Result* group) {
      return std::min(total.rounds()[column], group->horizon());
    };
    double played = 0;
    for (const Result* group : groups) played += static_cast<double>(round_of(group));
    for (const Result* group : groups) {
      for (std::size_t i = 0; i < metrics.size(); ++i) {
        const bool is_share = metrics[i].kind == MetricInfo::Kind::share;
        const double weight = is_share ? static_cast<double>(round_of(group)) / played : 1;
        const std::vector<double> values = group->values(metrics[i].metric, round_of(group));
        for (std::size_t run = 0; run < options.runs; ++run)
          figures[(run * total.rounds().size() + column) * metrics.size() + i] +=
              weight * values[run];
      }
    }
  }
  total.add(block);
  return total;
}

/// The groups' rankings have the same entries.
PULLARM_ON_USE Ranking total_of(std::vector<Ranking> groups, const RunOptions& options) {
  Ranking total{{}, std::move(groups)};
  for (const Entry& entry : total.groups.at(0).entries) {
    std::vector<const Result*> parts;
    for (const Ranking& group : total.groups)
      parts.push_back(&group.entries[total.entries.size()].result);
    total.entries.push_back({entry.label, entry.parameters, total_result(parts, options)});
  }
  return total;
}

struct Gain {
  Summary extra;    ///< Expected reward beyond the even split's.
  double mean, se;  ///< The same as a share of the even split's, and NaN where that is 0.
};

/// It needs RunOptions::expected_rewards, which a study of groups sets.
PULLARM_ON_USE Gain gain_of(const Result& result, Result::Round round = {}) {
  const Summary even = result.summary(Metric::even_split_reward, round);
  std::vector<double> values = result.values(Metric::expected_reward, round);
  for (std::size_t run = 0; run < values.size(); ++run) values[run] -= even.values[run];
  Summary extra(values);
  const double size =
      even.mean == 0 ? std::numeric_limits<double>::quiet_NaN() : std::abs(even.mean);
  // The even split's reward varies too where the arms are redrawn.
  for (std::size_t run = 0; run < values.size(); ++run)
    values[run] -= extra.mean / size * std::copysign(1.0, even.mean) * even.values[run];
  const double mean = extra.mean / size;
  return {std::move(extra), mean, Summary(std::move(values)).se / size};
}

}  // namespace pullarm
