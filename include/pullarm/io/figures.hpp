// The standard figures of a ranking. Each is a plain struct that can be changed before save().
#pragma once
#include <pullarm/io/output/heat_map.hpp>
#include <pullarm/io/output/line_plot.hpp>
#include <pullarm/io/report.hpp>

namespace pullarm::io {

enum class Band : std::uint8_t { se, sd, quantiles };

namespace detail {

inline Point banded(double x, const Summary& y, Band band) {
  if (band == Band::quantiles) return {x, y.mean, y.quantile(0.05), y.quantile(0.95)};
  const double width = band == Band::se ? y.se : y.sd;
  return {x, y.mean, y.mean - width, y.mean + width};
}

inline std::string caption(std::string_view title, const Ranking& ranking, Band band) {
  constexpr std::array bands{"±1 standard error", "±1 standard deviation", "5% to 95% of runs"};
  const std::size_t runs = ranking.entries.at(0).result.runs();
  const std::string what = runs == 1 ? "one run"
                                     : fmt::format("mean of {} runs; band: {}", runs,
                                                   bands[static_cast<std::size_t>(band)]);
  return title.empty() ? what : fmt::format("{} ({})", title, what);
}

inline std::vector<std::string> require_swept(const Ranking& ranking, std::size_t count,
                                              std::string_view figure) {
  std::vector<std::string> names = swept_names(ranking);
  if (names.size() != count) {
    refuse(fmt::format("the number of swept parameters in {}", figure), std::to_string(count),
           std::to_string(names.size()));
  }
  return names;
}

/// The value's place among the labels, which gain it if it is new.
inline std::size_t place_of(const std::string& value, std::vector<std::string>& labels) {
  const auto place = std::find(labels.begin(), labels.end(), value) - labels.begin();
  if (place == std::ssize(labels)) labels.push_back(value);
  return static_cast<std::size_t>(place);
}

}  // namespace detail

/// Each entry at every reported round; run with `.at = curve_rounds(horizon)`.
inline LinePlot regret_curves(const Ranking& ranking, std::string_view title = "",
                              Band band = Band::se, Metric metric = Metric::regret) {
  LinePlot plot{detail::caption(title, ranking, band), "round", info_of(metric).label};
  for (const auto& [label, parameters, result] : ranking.entries) {
    Series& line = plot.series.emplace_back(Series{label});
    for (const std::uint64_t round : result.rounds()) {
      line.points.push_back(
          detail::banded(static_cast<double>(round), result.summary(metric, round), band));
    }
  }
  return plot;
}

/// The share of runs that end with at least each regret. Its logarithmic axis shows rare lock-ins.
inline LinePlot regret_distribution(const Ranking& ranking, std::string_view title = "") {
  const std::string runs = fmt::format("{} runs", ranking.entries.at(0).result.runs());
  LinePlot plot{.title = title.empty() ? runs : fmt::format("{} ({})", title, runs),
                .x_label = "final pseudo-regret",
                .y_label = "share of runs with at least this regret",
                .log_y = true};
  for (const Entry& entry : ranking.entries) {
    std::vector<double> regrets = entry.result.regret().values;
    std::sort(regrets.rbegin(), regrets.rend());
    Series& line = plot.series.emplace_back(Series{entry.label});
    const auto count = static_cast<double>(regrets.size());
    for (std::size_t worse = 1; worse < regrets.size(); worse += 1 + worse / 20) {
      line.points.push_back({regrets[worse - 1], static_cast<double>(worse) / count});
    }
    line.points.push_back({regrets.back(), 1});
  }
  return plot;
}

/// The share of groups in which each entry gains at least so much over the even split.
inline LinePlot gain_by_group(const Ranking& ranking, std::string_view title = "") {
  const std::string groups = fmt::format(
      "{} groups", require_count("the number of groups", ranking.groups.size(), 1, limits::plans));
  LinePlot plot{title.empty() ? groups : fmt::format("{} ({})", title, groups),
                "gain over the even split, %", "share of groups with at least this gain"};
  for (const Entry& entry : ranking.entries) {
    std::vector<double> gains;
    for (const Ranking& group : ranking.groups) {
      // A group in which the even split earns nothing has nothing to gain.
      const double gain = gain_of(group.entries[plot.series.size()].result).mean;
      gains.push_back(std::isnan(gain) ? 0 : 100 * gain);
    }
    std::sort(gains.rbegin(), gains.rend());
    Series& line = plot.series.emplace_back(Series{entry.label});
    const auto count = static_cast<double>(gains.size());
    for (std::size_t better = 1; better < gains.size(); better += 1 + gains.size() / 1000)
      line.points.push_back({gains[better - 1], static_cast<double>(better) / count});
    line.points.push_back({gains.back(), 1});
  }
  return plot;
}

/// Final regret against the one swept parameter, with a line for each policy. A policy that was
/// not swept is a level line.
inline LinePlot regret_by_parameter(const Ranking& ranking, std::string_view title = "",
                                    Band band = Band::se) {
  const std::string name = detail::require_swept(ranking, 1, "a parameter's curve")[0];
  LinePlot plot{detail::caption(title, ranking, band), name, "final pseudo-regret"};
  std::vector<std::string> labels;
  std::vector<double> xs;
  for (const Entry& entry : ranking.entries) {
    if (entry.parameters.empty()) continue;
    // A value such as geometric:100 is a kind, which has its own line, and a number.
    const auto [kind, number] = cut(entry.parameters[0].value, ":");
    xs.push_back(parse_number(name + ", to be an axis,", number.empty() ? kind : number));
    PolicyText family = PolicyText::split_from(entry.label);
    std::erase(family.keys, entry.parameters[0]);
    if (!number.empty()) family.keys.push_back({name, std::string(kind)});
    const std::size_t line = detail::place_of(family.joined(), labels);
    if (line == plot.series.size()) plot.series.push_back({labels.back()});
    plot.series[line].points.push_back(detail::banded(xs.back(), entry.result.regret(), band));
  }
  const auto [low, high] = std::minmax_element(xs.begin(), xs.end());
  for (const Entry& entry : ranking.entries) {
    if (!entry.parameters.empty()) continue;
    const Summary regret = entry.result.regret();
    plot.series.push_back(
        {entry.label, {detail::banded(*low, regret, band), detail::banded(*high, regret, band)}});
  }
  return plot;
}

/// log10 of final regret over two swept parameters. Stars mark the leader and the cells that
/// cannot be told from it.
inline HeatMap regret_heat_map(const Ranking& ranking, std::string_view title = "") {
  const std::vector<std::string> names = detail::require_swept(ranking, 2, "a heat map");
  const std::string note = fmt::format("{} runs a cell; * cannot be told from the best",
                                       ranking.entries[0].result.runs());
  HeatMap map{title.empty() ? note : fmt::format("{} ({})", title, note), names[0], names[1],
              "log10 of mean pseudo-regret"};
  std::vector<const Placing*> placing_of(ranking.entries.size());
  const std::vector<Placing> placings = ranking.placings();
  for (const Placing& placing : placings) {
    placing_of[static_cast<std::size_t>(placing.entry - ranking.entries.data())] = &placing;
  }
  const bool logarithmic = placings.front().regret.mean > 0;
  if (!logarithmic) map.value_label = "mean pseudo-regret";
  for (const Placing* placing : placing_of) {
    const std::vector<Key>& keys = placing->entry->parameters;
    if (keys.size() != 2 || keys[0].name != names[0]) continue;
    const double regret = placing->regret.mean;
    map.squares.push_back({detail::place_of(keys[0].value, map.columns),
                           detail::place_of(keys[1].value, map.rows),
                           logarithmic ? std::log10(regret) : regret, !placing->behind});
  }
  if (map.squares.size() > map.columns.size() * map.rows.size()) {
    refuse("a heat map", "of one swept policy", "several");
  }
  return map;
}

}  // namespace pullarm::io
