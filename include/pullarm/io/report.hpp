// A ranking as tables.
#pragma once
#include <pullarm/io/table.hpp>
#include <pullarm/simulation/results/ranking.hpp>

namespace pullarm::io {

/// For reading: best first, with the paired difference from the leader.
inline Table ranked_table(const Ranking& ranking, Result::Round round = {},
                          std::size_t most_rows = limits::cells) {
  Table table{{"rank", "policy", "regret", "se", "sd", "p99", "best arm %", "difference", "its se",
               "verdict"}};
  for (const Placing& placing : ranking.placings(round)) {
    if (placing.rank > most_rows) break;
    const Summary& regret = placing.regret;
    const bool leads = placing.rank == 1;
    table.rows.push_back(
        {std::uint64_t{placing.rank}, placing.entry->label, regret.mean, regret.se, regret.sd,
         regret.quantile(0.99), 100 * placing.entry->result.best_arm_share(round).mean,
         leads ? blank : placing.difference.mean, leads ? blank : placing.difference.se,
         leads ? "leader" : (placing.behind ? "behind" : "cannot be told from the leader")});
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

}  // namespace detail

/// For programs: a row for each entry, in the order added, at each of `rounds` (by default all
/// that were reported), with a column for each of `swept` (by default all).
inline Table results_table(const Ranking& ranking, std::vector<std::uint64_t> rounds = {},
                           std::vector<std::string> swept = {}) {
  const Result& first = ranking.entries.at(0).result;
  if (rounds.empty()) rounds = first.rounds();
  if (swept.empty()) swept = swept_names(ranking);
  // Metrics that are measured only on request come last, so that they move no other column.
  std::vector<MetricInfo> usual;
  std::vector<MetricInfo> asked_for;
  for (const MetricInfo& info : first.metrics()) {
    if (info.metric != Metric::regret)
      (info.asked_by == nullptr ? usual : asked_for).push_back(info);
  }
  Table table{{"policy", "horizon", "round", "runs", "regret", "regret_sd", "regret_se",
               "regret_p50", "regret_p99"}};
  detail::add_metric_columns(table, usual);
  table.columns.insert(table.columns.end(),
                       {"difference", "difference_se", "rank", "behind", "seed"});
  detail::add_metric_columns(table, asked_for);
  table.columns.insert(table.columns.end(), swept.begin(), swept.end());
  table.rows.resize(ranking.entries.size() * rounds.size());
  for (std::size_t column = 0; column < rounds.size(); ++column) {
    const std::uint64_t round = rounds[column];
    for (const auto& [entry, rank, regret, difference, behind] : ranking.placings(round)) {
      const Result& result = entry->result;
      const auto index = static_cast<std::size_t>(entry - ranking.entries.data());
      TableRow& row = table.rows[index * rounds.size() + column];
      row = {entry->label,         result.horizon(), round,     std::uint64_t{result.runs()},
             regret.mean,          regret.sd,        regret.se, regret.median(),
             regret.quantile(0.99)};
      detail::add_metric_fields(row, result, round, usual);
      row.insert(row.end(), {difference.mean, difference.se, std::uint64_t{rank},
                             std::uint64_t{behind ? 1U : 0U}, result.seed()});
      detail::add_metric_fields(row, result, round, asked_for);
      for (const std::string& name : swept) row.push_back(swept_value(*entry, name));
    }
  }
  return table;
}

inline void write_per_run_header(std::ostream& out) {
  TableRow names{"policy", "horizon", "round", "seed", "run"};
  for (const MetricInfo& info : usual_metrics()) names.emplace_back(info.name);
  write_csv_row(out, names);
}

/// Written as it goes, since there can be many millions of rows. Runs count from 0.
inline void write_per_run_rows(std::ostream& out, const Ranking& ranking,
                               const std::vector<std::uint64_t>& rounds) {
  for (const auto& [label, parameters, result] : ranking.entries) {
    for (const std::uint64_t round : rounds) {
      std::vector<Summary> figures;
      for (const MetricInfo& info : usual_metrics())
        figures.push_back(result.summary(info.metric, round));
      for (std::uint64_t run = 0; run < result.runs(); ++run) {
        TableRow row{label, result.horizon(), round, result.seed(), run};
        for (const Summary& figure : figures) row.emplace_back(figure.values[run]);
        write_csv_row(out, row);
      }
    }
  }
}

}  // namespace pullarm::io
