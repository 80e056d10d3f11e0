// An analysis as a table, a sentence and a figure.
#pragma once
#include <pullarm/io/analyse.hpp>
#include <pullarm/io/output/interval_plot.hpp>
#include <pullarm/io/output/line_plot.hpp>

namespace pullarm::io {

inline std::string text_of(Status status) {
  return status == Status::best ? "best" : status == Status::out ? "out" : "undecided";
}

namespace detail {

/// With commas between the thousands.
inline std::string in_full(double count) {
  std::string text = fmt::format("{:.0f}", count);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

inline double to_two_digits(double count) {
  const double unit = std::pow(10, std::max(std::floor(std::log10(count)) - 1, 0.0));
  return std::ceil(count / unit) * unit;
}

/// The file's order; or of more than `most` arms, those with the best means.
inline std::vector<std::size_t> arms_to_show(const Verdict& verdict, std::size_t most,
                                             bool minimise) {
  std::vector<std::size_t> arms(verdict.arms.size());
  std::iota(arms.begin(), arms.end(), 0);
  if (arms.size() <= most) return arms;
  const auto rank = [&](std::size_t arm) {
    const double mean = verdict.arms[arm].mean;
    return std::tuple(arm != verdict.winner.value_or(verdict.leader), arm != verdict.control,
                      minimise ? mean : -mean, arm);
  };
  std::sort(arms.begin(), arms.end(),
            [&](std::size_t a, std::size_t b) { return rank(a) < rank(b); });
  arms.resize(most);
  return arms;
}

}  // namespace detail

/// For programs: a row for each arm.
inline Table verdict_table(const Analysis& analysis) {
  const bool grouped = !analysis.tests.at(0).group.empty();
  Table table{{"arm", "observations", "mean", "low", "high", "difference", "difference_low",
               "difference_high", "p_value", "probability_best", "share", "status"}};
  if (grouped) table.columns.insert(table.columns.begin(), "group");
  for (const AnalysedTest& test : analysis.tests) {
    for (std::size_t arm = 0; arm < test.arms.size(); ++arm) {
      const ArmVerdict& own = test.verdict.arms[arm];
      TableRow row{test.arms[arm],     as_count(own.observations),
                   own.mean,           own.low,
                   own.high,           own.difference,
                   own.difference_low, own.difference_high,
                   own.p_value,        own.probability_best,
                   own.share,          text_of(own.status)};
      if (grouped) row.insert(row.begin(), test.group);
      table.rows.push_back(std::move(row));
    }
  }
  return table;
}

/// For reading, with at most so many arms.
inline Table verdict_table(const AnalysedTest& test, const AnalysisOptions& options,
                           std::size_t most) {
  Table table{{"arm", "n", "mean", "low", "high", "difference", "its low", "its high", "p",
               "best %", "share %", "status"}};
  const auto in_percent = [](double share) { return std::round(1000 * share) / 10; };
  for (const std::size_t arm : detail::arms_to_show(test.verdict, most, options.table.minimise)) {
    const ArmVerdict& own = test.verdict.arms[arm];
    const double shown = arm == test.verdict.control ? blank : 1;
    table.rows.push_back({shortened(test.arms[arm], 50), as_count(own.observations), own.mean,
                          own.low, own.high, shown * own.difference, shown * own.difference_low,
                          shown * own.difference_high, shown * own.p_value,
                          in_percent(own.probability_best), in_percent(own.share),
                          text_of(own.status)});
  }
  return table;
}

/// Who wins, or that it is too early and how much more it would take.
inline std::string conclusion(const AnalysedTest& test, const AnalysisOptions& options) {
  const Verdict& verdict = test.verdict;
  const auto name = [&](std::size_t arm) { return in_quotes(test.arms[arm]); };
  if (test.arms.size() == 1)
    return fmt::format("{} is the only arm, so there is nothing to compare.", name(0));
  if (!test.withheld.empty()) return fmt::format("No winner is named: {}.", test.withheld);
  const std::optional<FirstStop>& stop = test.timeline.first_stop;
  const std::string stopped =
      !stop
          ? ""
          : fmt::format("; the test could first have stopped after {} observations{}",
                        detail::in_full(static_cast<double>(stop->observations)),
                        stop->winner == verdict.winner ? ""
                                                       : ", for " + name(stop->winner) +
                                                             ", though later ones say less for it");
  const std::string sure = percent(options.confidence);
  const auto any_arm = [&](auto holds) {
    return std::any_of(verdict.arms.begin(), verdict.arms.end(), holds);
  };
  if (verdict.winner) {
    const bool is_near =
        any_arm([](const ArmVerdict& arm) { return arm.status == Status::undecided; });
    return fmt::format("{} wins: with {} confidence {}{}.", name(*verdict.winner), sure,
                       is_near ? fmt::format("no arm is better by more than {}", options.tolerance)
                               : "it is the best arm",
                       stopped);
  }
  if (any_arm([](const ArmVerdict& arm) {
        return std::isnan(arm.difference) && arm.status != Status::out;
      }))
    return fmt::format(
        "No winner can be named: some arms share no period with {}, and so cannot be compared with "
        "it.",
        name(verdict.control));
  std::string more = "there are too few observations to say how many more it would take";
  if (verdict.more_needed == infinity) {
    more =
        "the best means are equal so far, and if they stay so only a `tolerance` would end the "
        "test";
  } else if (verdict.more_needed >= 0) {
    more = fmt::format("{} leads, and if the means hold it would take roughly {} more observations",
                       name(verdict.leader),
                       detail::in_full(detail::to_two_digits(verdict.more_needed)));
  }
  return fmt::format("It is too early to name a winner with {} confidence: {}{}.", sure, more,
                     stopped);
}

/// What the intervals can be trusted for.
inline std::string intervals_of(const AnalysedTest& test, const AnalysisOptions& options) {
  if (!test.withheld.empty())
    return "Pooled over a split that changed, so these figures may mislead";
  return fmt::format("{} intervals that hold at every look", percent(options.confidence));
}

/// An interval for each arm's mean, or by period for its difference from the control.
inline IntervalPlot arm_intervals(const AnalysedTest& test, const AnalysisOptions& options) {
  const bool by_period = !options.period_column.empty();
  IntervalPlot plot{intervals_of(test, options),
                    by_period ? "mean less the control's, within periods" : "mean"};
  for (const std::size_t arm :
       detail::arms_to_show(test.verdict, IntervalPlot::most_rows, options.table.minimise)) {
    const ArmVerdict& own = test.verdict.arms[arm];
    plot.rows.push_back(by_period ? IntervalPlot::Row{test.arms[arm], own.difference,
                                                      own.difference_low, own.difference_high}
                                  : IntervalPlot::Row{test.arms[arm], own.mean, own.low, own.high});
  }
  if (plot.rows.size() < test.arms.size())
    plot.x_label += fmt::format(", for the best {} of {} arms", plot.rows.size(), test.arms.size());
  return plot;
}

/// The differences from the control as the observations came. It has no lines if there is no
/// timeline, or no interval along it.
inline LinePlot narrowing_intervals(const AnalysedTest& test, const AnalysisOptions& options) {
  LinePlot plot{intervals_of(test, options), "observations", "mean less the control's"};
  if (const std::size_t shown = test.timeline.tracks.size() + 1; shown < test.arms.size())
    plot.y_label += fmt::format(", for {} of {} arms", shown, test.arms.size());
  if (const auto& stop = test.timeline.first_stop)
    plot.title += fmt::format("; a winner after {}",
                              detail::in_full(static_cast<double>(stop->observations)));
  for (const auto& [arm, looks] : test.timeline.tracks) {
    if (looks.empty()) continue;
    Series& line = plot.series.emplace_back(Series{shortened(test.arms[arm], 60)});
    for (const auto& [observations, difference, interval] : looks)
      line.points.push_back({observations, difference, interval.low, interval.high});
  }
  if (plot.series.empty()) return plot;
  const std::vector<Point>& first = plot.series[0].points;
  plot.series.push_back({shortened(test.arms[test.verdict.control], 60) + " (control)",
                         {{first.front().x, 0}, {first.back().x, 0}}});
  return plot;
}

}  // namespace pullarm::io
