// A ranking of runs that had a stopping rule, as tables and figures.
#pragma once
#include <pullarm/io/figures.hpp>
#include <pullarm/io/output/interval_plot.hpp>
#include <pullarm/io/report.hpp>
#include <pullarm/statistics/one_look.hpp>

namespace pullarm::io {

/// At 95%.
inline Interval error_interval(const Result& result) {
  const auto runs = static_cast<double>(result.runs());
  return exact_rate_interval(std::round(result.error_rate().mean * runs), runs);
}

/// For reading, the best first by `metric`.
inline Table ranked_identification(const Ranking& ranking, Metric metric) {
  Table table{{"rank", "policy", "samples", "se", "p5", "p50", "p95", "errors %", "low", "high",
               "simple regret", "unfinished %", "verdict"}};
  for (const Placing& placing : ranking.placings({}, metric)) {
    const Result& result = placing.entry->result;
    const Summary samples = result.samples();
    const Interval errors = error_interval(result);
    table.rows.push_back(
        {std::uint64_t{placing.rank}, placing.entry->label, samples.mean, samples.se,
         samples.quantile(0.05), samples.median(), samples.quantile(0.95),
         100 * result.error_rate().mean, 100 * errors.low, 100 * errors.high,
         result.simple_regret().mean, 100 * result.unfinished().mean,
         placing.rank == 1 ? "leader"
                           : (placing.behind ? "behind" : "cannot be told from the leader")});
  }
  return table;
}

/// For programs: a row for each entry, in the order added.
inline Table identification_table(const Ranking& ranking, Metric metric,
                                  double lower_bound = blank) {
  Table table{{"policy",           "runs",        "samples",
               "samples_sd",       "samples_se",  "samples_p5",
               "samples_p50",      "samples_p95", "error_rate",
               "error_low",        "error_high",  "simple_regret",
               "simple_regret_se", "unfinished",  "regret",
               "regret_se",        "lower_bound", "rank",
               "behind",           "horizon",     "seed"}};
  const std::vector<std::string> swept = swept_names(ranking);
  table.columns.insert(table.columns.end(), swept.begin(), swept.end());
  table.rows.resize(ranking.entries.size());
  for (const auto& [entry, rank, regret, difference, behind] : ranking.placings({}, metric)) {
    const Result& result = entry->result;
    const Summary samples = result.samples();
    const Summary simple_regret = result.simple_regret();
    const Interval errors = error_interval(result);
    TableRow& row = table.rows[static_cast<std::size_t>(entry - ranking.entries.data())];
    row = {entry->label,
           std::uint64_t{result.runs()},
           samples.mean,
           samples.sd,
           samples.se,
           samples.quantile(0.05),
           samples.median(),
           samples.quantile(0.95),
           result.error_rate().mean,
           errors.low,
           errors.high,
           simple_regret.mean,
           simple_regret.se,
           result.unfinished().mean,
           regret.mean,
           regret.se,
           lower_bound,
           std::uint64_t{rank},
           std::uint64_t{behind ? 1U : 0U},
           result.horizon(),
           result.seed()};
    for (const std::string& name : swept) row.push_back(swept_value(*entry, name));
  }
  return table;
}

/// The share of runs that have an answer by each number of samples.
inline LinePlot finishing_curves(const Ranking& ranking, std::string_view title = "") {
  LinePlot plot{std::string(title), "samples", "share of runs finished"};
  for (const auto& [label, parameters, result] : ranking.entries) {
    std::vector<double> samples = result.samples().values;
    std::sort(samples.begin(), samples.end());
    const double finished = 1 - result.unfinished().mean;
    Series& line = plot.series.emplace_back(Series{label, {{0, 0}}});
    for (std::size_t run = 0; run < samples.size(); run += 1 + samples.size() / 200) {
      const double share = static_cast<double>(run + 1) / static_cast<double>(samples.size());
      line.points.push_back({samples[run], std::min(share, finished)});
    }
    line.points.push_back({samples.back(), finished});
  }
  return plot;
}

inline IntervalPlot error_intervals(const Ranking& ranking, std::string_view title = "") {
  IntervalPlot plot{std::string(title), "error rate, with its 95% interval"};
  for (const auto& [label, parameters, result] : ranking.entries) {
    const Interval errors = error_interval(result);
    plot.rows.push_back({label, result.error_rate().mean, errors.low, errors.high});
  }
  return plot;
}

}  // namespace pullarm::io
