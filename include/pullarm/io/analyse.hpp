// The verdict on each test in a table: what `pullarm analyse` prints.
#pragma once
#include <pullarm/io/analysis/pooling_guard.hpp>
#include <pullarm/io/analysis/timeline.hpp>
#include <pullarm/io/load_arms.hpp>

namespace pullarm::io {

/// Each member is the command's option of the same name.
struct AnalysisOptions {
  TableOptions table{};
  std::string control{}, period_column{}, order_column{};
  double confidence = 0.95, tolerance = 0;
};

struct AnalysedTest {
  std::string group;  ///< Empty without `group_by`.
  std::vector<std::string> arms;
  Verdict verdict{};
  /// Why no arm is called best or out, where pooling may mislead.
  std::string withheld{};
  Timeline timeline{};  ///< Empty unless each row is an observation, in time order.
};

struct Analysis {
  std::vector<AnalysedTest> tests;
  std::vector<std::string> notes;
};

namespace detail {

class Analyst {
 public:
  Analyst(std::string_view source, const AnalysisOptions& options)
      : options_(options),
        better_(options.table.minimise ? Better::lower : Better::higher),
        log_(options.period_column, options.order_column),
        table_(read(source)) {}

  Analysis run() && {
    const std::vector<TestRows> rows = rows_by_group(log_, table_.groups);
    std::vector<AnalysedTest> tests;
    for (const ArmsTable& group : table_.groups)
      tests.push_back(analyse(group, rows[tests.size()]));
    if (!options_.control.empty() && without_control_ == tests.size()) {
      refuse("`control`", fmt::format("an arm's name, such as {}", in_quotes(tests[0].arms[0])),
             in_quotes(options_.control));
    }
    if (without_control_ > 0)
      note(fmt::format("Groups without the control, compared with their leader: {}.",
                       without_control_));
    return {std::move(tests), std::move(table_.notes)};
  }

 private:
  GroupedTable read(std::string_view source) {
    require_confidence("`confidence`", options_.confidence);
    require_non_negative("`tolerance`", options_.tolerance);
    TableOptions table = options_.table;
    if (source.starts_with("matrix:") || (source != "movielens" && parse_built_in_arms(source)))
      throw std::invalid_argument(
          "an analysis takes a table of observations, not built-in arms or a matrix");
    if (table.resample_arms || table.as_observed)
      throw std::invalid_argument("`resample_arms` and `as_observed` do not apply to an analysis");
    if (!options_.period_column.empty() && table.arm_column.empty() && !table.wide)
      throw std::invalid_argument("`period_column` needs `arm_column` or `wide`");
    if (!options_.order_column.empty()) table.ignore_columns.push_back(options_.order_column);
    GroupedTable read = table_named(source, table, &log_);
    const auto is_coin = [](const Outcome& own) { return own.value == 0 || own.value == 1; };
    bool has_one = false;
    for (const ArmsTable& group : read.groups) {
      for (const std::vector<Outcome>& arm : group.counts.arms) {
        all_coins_ = all_coins_ && std::all_of(arm.begin(), arm.end(), is_coin);
        has_one = has_one || arm.back().value == 1;
      }
    }
    all_coins_ = all_coins_ && has_one;
    return read;
  }

  void note(std::string text) {
    if (std::count(table_.notes.begin(), table_.notes.end(), text) == 0)
      table_.notes.push_back(std::move(text));
  }

  Scale scale_of(const ArmsTable& group) {
    const TableOptions& table = options_.table;
    if (!group.summaries.empty()) {
      if (table.range.known()) return table.range.scale();
      note(
          "With only means and deviations, each arm's mean is taken to be normal. That needs 10 "
          "observations, and thousands if a few rewards are far above the rest.");
      return {};
    }
    if (table.range.known() || (!table.wide && table.reward_column.empty()))
      return group.counts.rewards_within(table.range).scale();
    if (all_coins_) return {.range = {0, 1}};
    note(
        "No `range` was given, so rewards are taken to lie between the least and the greatest "
        "seen. There are no intervals while the mean rests on a few of them.");
    return {};
  }

  AnalysedTest analyse(const ArmsTable& group, const TestRows& rows) {
    AnalysedTest test{group.group, {}};
    const Observations nothing(group.size(), scale_of(group));
    Observations empty = nothing;
    if (group.summaries.empty()) empty.note_extremes(group.counts.rewards().scale().range);
    Observations seen = empty;
    for (std::size_t arm = 0; arm < group.size(); ++arm) {
      test.arms.push_back(name_of(group, arm));
      seen.add(arm, moments_of(group, arm));
    }
    const VerdictOptions asked{options_.confidence, options_.tolerance, control_among(test.arms)};
    const Periods periods = rows.given_periods();
    if (count_of(periods) > 1) seen = rows.observations(empty, periods);
    test.verdict = verdict_of(seen, asked, better_);
    if (rows.rows.empty() || group.size() == 1) return test;

    const std::optional<std::string_view> sorted =
        log_.is_sequence() ? sorted_by(rows, seen) : std::nullopt;
    const bool in_order = log_.is_sequence() && !sorted;
    PoolingGuard guard(rows, empty, periods, asked, better_);
    if (!options_.table.rows.as_is) {
      const bool has_times =
          guard.check_columns(test.verdict, !options_.table.reward_column.empty());
      // A file may be sorted by arm within each day.
      const bool order_tells =
          in_order && (!has_times || 50 * switches_in(rows) > rows.rows.size());
      if (guard.withheld().empty() && order_tells && !log_.has_periods())
        guard.check_order(test.verdict);
    }
    test.withheld = guard.withheld();
    if (!test.withheld.empty()) return test;
    if (sorted)
      note(
          fmt::format("The rows seem to be sorted by {}, so they do not say when a test could have "
                      "stopped; `order_column` can put them in time order.",
                      *sorted));
    if (!in_order) return test;
    test.timeline = timeline_of(rows, nothing, periods, test.verdict, asked, better_);
    std::optional<FirstStop>& stop = test.timeline.first_stop;
    if (guard.saw_change() && stop && stop->winner != test.verdict.winner) stop.reset();
    return test;
  }

  static SampleMoments moments_of(const ArmsTable& group, std::size_t arm) {
    if (group.summaries.empty())
      return {group.observations(arm), group.counts.mean(arm), std::pow(group.counts.sd(arm), 2)};
    const auto& [name, count, mean, sd] = group.summaries[arm];
    return {count, mean, sd * sd * (count - 1) / count};
  }

  std::optional<std::size_t> control_among(const std::vector<std::string>& names) {
    if (options_.control.empty()) return {};
    const std::string wanted = as_read(options_.control);
    auto found = std::find(names.begin(), names.end(), wanted);
    const auto is_alike = [&](const std::string& name) {
      return column_key(name) == column_key(wanted);
    };
    if (found == names.end() && std::count_if(names.begin(), names.end(), is_alike) == 1)
      found = std::find_if(names.begin(), names.end(), is_alike);
    if (found != names.end()) return found - names.begin();
    ++without_control_;
    return {};
  }

  const AnalysisOptions& options_;
  Better better_;
  RowLog log_;
  bool all_coins_ = true;
  GroupedTable table_;
  std::size_t without_control_ = 0;
};

}  // namespace detail

/// `source` is a table file, - for standard input, a MovieLens folder or "movielens".
inline Analysis analyse(std::string_view source, const AnalysisOptions& options = {}) {
  return detail::Analyst(source, options).run();
}

}  // namespace pullarm::io
