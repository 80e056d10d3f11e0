// Logs as CSV: a row for each event, with its arm, reward and propensity.
#pragma once
#include <pullarm/io/datasets/log_contexts.hpp>
#include <pullarm/io/datasets/log_order.hpp>
#include <pullarm/io/datasets/tallies.hpp>
#include <pullarm/io/table.hpp>
#include <pullarm/online/data/records.hpp>
#include <pullarm/replay/log.hpp>

namespace pullarm::io {

struct LogOptions {
  RowOptions rows{};
  std::string arm_column = "arm", reward_column = "reward";
  std::string propensity_column{};  ///< By default the column named "propensity", if there is one.
  Rewards range{};
  std::string order_column{};  ///< By default one of rounds or times, if there is one.
  std::vector<std::string> context_columns{};  ///< By default those of an agent's own log.
  std::string available_column{};  ///< Lists such as a|b|c. By default "available_arms", if any.
  std::string target_column{};     ///< Another policy's chance of the logged arm.
};

struct LoadedLog {
  Log log;
  std::vector<std::string> notes;
};

namespace detail {

/// Equal arm counts do not prove a log uniform, so a column that may hold propensities must agree.
inline std::vector<std::size_t> possible_propensities(const RowReader& table) {
  std::vector<std::size_t> found;
  for (std::size_t column = 0; column < table.columns().size(); ++column) {
    const std::string key = column_key(table.columns()[column]);
    const auto has = [&](std::string_view part) { return key.find(part) != std::string::npos; };
    const auto cells = table.first_cells(column);
    const bool fractions = std::any_of(cells.begin(), cells.end(), [](std::string_view cell) {
      return NumberStyle::is_number(cell) && (cell.find_first_of(".,") <= 1 || cell.ends_with('%'));
    });
    const bool suggests = has("prob") || has("chance") || has("allocation") || has("weight") ||
                          key.starts_with("p(") ||
                          is_word(key, {"p", "ps", "pi", "pa", "plog", "paction", "parm"});
    if (has("propensit") || has("pscore") || (suggests && fractions)) found.push_back(column);
  }
  return found;
}

/// Numbers the arms as they first appear, so that the order of the file's rows leaves no trace.
inline void number_arms(Log& log, const std::vector<std::string>& names) {
  std::vector<std::size_t> numbers(names.size(), names.size());
  const auto renumber = [&](std::size_t& arm) {
    if (numbers[arm] == names.size()) {
      numbers[arm] = log.arms++;
      log.names.push_back(names[arm]);
    }
    arm = numbers[arm];
  };
  // Arms with features go by their places.
  for (std::size_t arm = 0, own = 0; log.arm_features > 0 && arm < names.size(); ++arm)
    renumber(own = arm);
  for (LoggedEvent& event : log.events) renumber(event.arm);
  for (std::vector<std::size_t>& available : log.available) {
    for (std::size_t& arm : available) renumber(arm);
    if (available.size() == names.size()) available = std::vector<std::size_t>();
  }
  if (std::all_of(log.available.begin(), log.available.end(),
                  [](const auto& own) { return own.empty(); }))
    log.available.clear();
}

/// Reads 0.33 for each of three arms as a third. Returns whether that changed anything.
inline bool restore_uniform(Log& log) {
  const double given = log.events[0].propensity;
  const double exact = 1 / static_cast<double>(log.arms);
  const bool rounded =
      log.available.empty() && given != exact &&
      std::abs(given - exact) <= log.propensity_rounding() &&
      std::all_of(log.events.begin(), log.events.end(),
                  [&](const LoggedEvent& event) { return event.propensity == given; });
  for (std::size_t i = 0; rounded && i < log.events.size(); ++i) log.events[i].propensity = exact;
  return rounded;
}

inline std::optional<std::size_t> column_if_named(const RowReader& table, std::string_view name) {
  return name.empty() ? std::nullopt : std::optional(table.column(name));
}

inline LoadedLog read_events(const std::filesystem::path& path, const LogOptions& options,
                             const ContextForm& form) {
  RowReader table(path, options.rows,
                  {options.arm_column, options.reward_column, options.propensity_column});
  const std::size_t arm = table.column(options.arm_column);
  const std::size_t reward = table.number_column(options.reward_column);
  Log log{.has_propensities = !options.propensity_column.empty() || table.has_column("propensity"),
          .rewards = options.range,
          .order_is_known = options.rows.as_is};
  const std::size_t propensity =
      log.has_propensities
          ? table.column(options.propensity_column.empty() ? "propensity"
                                                           : options.propensity_column)
          : reward;

  table.expect_numbers(propensity);
  const auto target = column_if_named(table, options.target_column);
  if (target) table.expect_numbers(*target);
  const auto available =
      column_if_named(table, options.available_column.empty() && table.has_column(available_heading)
                                 ? available_heading
                                 : std::string_view(options.available_column));
  LogContexts contexts(table, form, {arm, reward, propensity, target.value_or(arm)},
                       options.rows.as_is);
  std::vector<std::pair<std::size_t, std::string>> unused;
  if (!log.has_propensities && !options.rows.as_is) {
    for (const std::size_t column : possible_propensities(table)) {
      if (column != arm && column != reward && column != target && !contexts.uses(column))
        unused.emplace_back(column, "");
    }
  }
  for (std::size_t column = 0; column < table.columns().size() && !options.rows.as_is; ++column) {
    if (column != reward && !contexts.uses(column) && names_a_count(table.columns()[column]) &&
        table.starts_with_counts(column)) {
      table.fail_file(
          fmt::format("column {} may say how many events each row stands for, and a log needs a "
                      "row for each; if it does not, give `as_is`",
                      in_quotes(table.columns()[column])));
    }
  }
  LogOrder order(table, options.order_column, !options.rows.as_is);
  NameIndex arms;
  for (std::size_t place = 0; place < contexts.arms(); ++place) arms[std::to_string(place)];
  while (table.next_match()) {
    if (table.names_no_arm(arm, true) || table.skip_blank(reward)) continue;
    LoggedEvent& event =
        log.events.emplace_back(LoggedEvent{arms[table.arm_name(arm)], table.reward(reward)});
    if (!log.rewards.admits(event.reward))
      table.fail(reward, fmt::format("{} is outside `range`", event.reward));
    for (auto& [column, first] : unused) {
      if (first.empty()) first = table.text(column);
      if (first != table.text(column))
        table.fail(column,
                   "this varies; if it is the logger's chance of the arm, give "
                   "`propensity_column`, and if the log is uniformly random, `as_is`");
    }
    order.read(table);
    contexts.read(table);
    if (available) log.available.push_back(read_available(table, *available, arms, event.arm));
    if (contexts.arms() > 0 && arms.names().size() > contexts.arms())
      table.fail(arm,
                 fmt::format("there are features only for the arms 0 to {}", contexts.arms() - 1));
    if (target &&
        !(log.targets.emplace_back(table.number(*target)) >= 0 && log.targets.back() <= 1))
      table.fail(*target, "a probability must be from 0 to 1");
    if (!log.has_propensities) continue;
    event.propensity = table.number(propensity);
    try {
      Log::require_propensity(event.propensity);
    } catch (const std::invalid_argument& error) {
      table.fail(propensity, error.what());
    }
  }
  if (log.events.empty()) table.fail_file("no row has both an arm and a reward");
  std::vector<std::string> notes = table.notes();
  contexts.finish(table, log, notes);
  order.apply(table, log, notes);
  number_arms(log, arms.names());
  if (log.has_propensities && restore_uniform(log))
    notes.push_back(fmt::format("The propensities are read as 1/{}.", log.arms));
  if (!log.has_propensities)
    notes.emplace_back("With no propensities, the log is taken to be uniformly random.");
  return {std::move(log), std::move(notes)};
}

}  // namespace detail

/// Arms are numbered in the order they first appear. The path "-" is standard input.
inline LoadedLog read_log(const std::filesystem::path& path, const LogOptions& options = {}) {
  return detail::read_events(path, options, {options.context_columns});
}

/// Writes an agent's settled decisions in the form that read_log and `pullarm replay` take as it
/// is.
class LogWriter {
 public:
  explicit LogWriter(std::ostream& out) : out_(out) {
    write_csv_row(out_, {"round", "arm", "reward", "propensity"});
  }

  /// The arm is written by its id unless it is given a name.
  void add(const Decision& decision, double reward, const std::string& name = {}) {
    write_csv_row(out_, {decision.round, name.empty() ? std::to_string(decision.arm) : name, reward,
                         decision.probability});
  }

 private:
  std::ostream& out_;
};

}  // namespace pullarm::io
