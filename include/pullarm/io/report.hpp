// A ranking as tables.
#pragma once
#include <pullarm/io/table.hpp>
#include <pullarm/simulation/results/groups.hpp>

namespace pullarm::io {

/// For reading: best first, with the paired difference from the leader. Of groups it gives the
/// totals, with their gain over the even split.
inline Table ranked_table(const Ranking& ranking, Result::Round round = {},
                          std::size_t most_rows = limits::cells) {
  Table table{{"rank", "policy", "regret", "se", "sd", "p99", "worst", "best arm %", "difference",
               "its se", "verdict"}};
  const bool gains = !ranking.groups.empty();
  if (gains) table.columns.insert(table.columns.begin() + 2, {"gain %", "its se", "extra"});
  for (const Placing& placing : ranking.placings(round)) {
    if (placing.rank > most_rows) break;
    const Summary& regret = placing.regret;
    const bool leads = placing.rank == 1;
    table.rows.push_back(
        {std::uint64_t{placing.rank}, placing.entry->label, regret.mean, regret.se, regret.sd,
         regret.quantile(0.99), regret.max(),
         100 * placing.entry->result.best_arm_share(round).mean,
         leads ? blank : placing.difference.mean, leads ? blank : placing.difference.se,
         leads ? "leader" : (placing.behind ? "behind" : "cannot be told from the leader")});
    if (!gains) continue;
    const Gain gain = gain_of(placing.entry->result, round);
    table.rows.back().insert(table.rows.back().begin() + 2,
                             {100 * gain.mean, 100 * gain.se, gain.extra.mean});
  }
  return table;
}

/// The names of the swept parameters, in the order they first appear.
inline std::vector<std::string> swept_names(const Ranking& ranking) {
  std::vector<std::string> names;
  for (const Entry& entry : ranking.entries) {
    for (const Key& key : entry.parameters) {
      if (std::count(names.begin(), names.end(), key.name) == 0) names.push_back(key.name);
    }
  }
  return names;
}

/// A swept parameter's value, or a blank where this entry has none.
inline Field swept_value(const Entry& entry, std::string_view name) {
  for (const Key& key : entry.parameters) {
    if (key.name != name) continue;
    if (const auto number = to_number(key.value)) return *number;
    return key.value;
  }
  return blank;
}

namespace detail {

/// Each metric has its mean, and a loss has its standard deviation too.
inline void add_metric_columns(Table& table, const std::vector<MetricInfo>& metrics) {
  for (const MetricInfo& info : metrics) {
    table.columns.emplace_back(info.name);
    if (info.kind == MetricInfo::Kind::loss)
      table.columns.push_back(info.name + std::string("_sd"));
  }
}

inline void add_metric_fields(TableRow& row, const Result& result, std::uint64_t round,
                              const std::vector<MetricInfo>& metrics) {
  for (const MetricInfo& info : metrics) {
    const Summary summary = result.summary(info.metric, round);
    row.emplace_back(summary.mean);
    if (info.kind == MetricInfo::Kind::loss) row.emplace_back(summary.sd);
  }
}

/// Calls visit(ranking) for each group, and then for the whole.
template <class Visit>
void for_groups_and_whole(const Ranking& whole, Visit visit) {
  for (const Ranking& group : whole.groups) visit(group);
  visit(whole);
}

/// What starts a row. A total's horizon and round are the sums of its groups'.
inline TableRow row_heading(const Ranking& whole, const Ranking& own, const Entry& entry,
                            std::uint64_t round) {
  TableRow row{entry.label, own.rounds_played(entry.result.horizon()), own.rounds_played(round)};
  if (!whole.groups.empty()) row.insert(row.begin() + 1, own.name);
  return row;
}

inline std::vector<std::string> heading_columns(bool grouped) {
  if (grouped) return {"policy", "group", "horizon", "round"};
  return {"policy", "horizon", "round"};
}

}  // namespace detail

/// For programs: a row for each entry, in the order added, at each of `rounds` (by default all
/// that were reported), with a column for each of `swept` (by default all). With groups, an entry
/// has such rows for each, and then for the total.
inline Table results_table(const Ranking& ranking, std::vector<std::uint64_t> rounds = {},
                           std::vector<std::string> swept = {}) {
  const Result& first = ranking.entries.at(0).result;
  const bool grouped = !ranking.groups.empty();
  if (rounds.empty()) rounds = first.rounds();
  if (swept.empty()) swept = swept_names(ranking);
  // Metrics that are measured only on request come last, so that they move no other column.
  std::vector<MetricInfo> usual;
  std::vector<MetricInfo> asked_for;
  for (const MetricInfo& info : first.metrics()) {
    if (info.metric != Metric::regret)
      (info.needs == MetricInfo::Needs::nothing ? usual : asked_for).push_back(info);
  }
  Table table{detail::heading_columns(grouped)};
  table.columns.insert(table.columns.end(),
                       {"runs", "regret", "regret_sd", "regret_se", "regret_p50", "regret_p99"});
  detail::add_metric_columns(table, usual);
  table.columns.insert(table.columns.end(),
                       {"difference", "difference_se", "rank", "behind", "seed"});
  detail::add_metric_columns(table, asked_for);
  if (grouped) table.columns.insert(table.columns.end(), {"extra", "extra_se", "gain", "gain_se"});
  table.columns.insert(table.columns.end(), swept.begin(), swept.end());
  table.columns.emplace_back("regret_max");
  const std::size_t rows_an_entry = (ranking.groups.size() + 1) * rounds.size();
  table.rows.resize(ranking.entries.size() * rows_an_entry);
  std::size_t place = 0;
  detail::for_groups_and_whole(ranking, [&](const Ranking& own) {
    for (const std::uint64_t asked : rounds) {
      const std::uint64_t round = own.last_round_by(asked);
      for (const auto& [entry, rank, regret, difference, behind] : own.placings(round)) {
        const Result& result = entry->result;
        TableRow& row =
            table
                .rows[static_cast<std::size_t>(entry - own.entries.data()) * rows_an_entry + place];
        row = detail::row_heading(ranking, own, *entry, round);
        row.insert(row.end(), {std::uint64_t{result.runs()}, regret.mean, regret.sd, regret.se,
                               regret.median(), regret.quantile(0.99)});
        detail::add_metric_fields(row, result, round, usual);
        row.insert(row.end(), {difference.mean, difference.se, std::uint64_t{rank},
                               std::uint64_t{behind ? 1U : 0U}, first.seed()});
        detail::add_metric_fields(row, result, round, asked_for);
        if (grouped) {
          const Gain gain = gain_of(result, round);
          row.insert(row.end(), {gain.extra.mean, gain.extra.se, gain.mean, gain.se});
        }
        for (const std::string& name : swept) row.push_back(swept_value(*entry, name));
        row.emplace_back(regret.max());
      }
      ++place;
    }
  });
  return table;
}

namespace detail {

inline std::vector<MetricInfo> per_run_metrics(const Ranking& ranking) {
  std::vector<MetricInfo> metrics = ranking.entries.at(0).result.metrics();
  std::erase_if(metrics,
                [](const MetricInfo& info) { return info.metric == Metric::sample_regret; });
  return metrics;
}

}  // namespace detail

inline void write_per_run_header(std::ostream& out, const Ranking& ranking) {
  std::vector<std::string> names = detail::heading_columns(!ranking.groups.empty());
  names.insert(names.end(), {"seed", "run"});
  for (const MetricInfo& info : detail::per_run_metrics(ranking)) names.emplace_back(info.name);
  write_csv_row(out, {names.begin(), names.end()});
}

/// Written as it goes, since there can be many millions of rows. Runs count from 0.
inline void write_per_run_rows(std::ostream& out, const Ranking& ranking,
                               const std::vector<std::uint64_t>& rounds) {
  detail::for_groups_and_whole(ranking, [&](const Ranking& own) {
    for (const Entry& entry : own.entries) {
      for (const std::uint64_t asked : rounds) {
        const std::uint64_t round = own.last_round_by(asked);
        std::vector<std::vector<double>> figures;
        for (const MetricInfo& info : detail::per_run_metrics(ranking))
          figures.push_back(entry.result.values(info.metric, round));
        const TableRow heading = detail::row_heading(ranking, own, entry, round);
        for (std::uint64_t run = 0; run < entry.result.runs(); ++run) {
          TableRow row = heading;
          row.insert(row.end(), {ranking.entries[0].result.seed(), run});
          for (const std::vector<double>& figure : figures) row.emplace_back(figure[run]);
          write_csv_row(out, row);
        }
      }
    }
  });
}

}  // namespace pullarm::io
