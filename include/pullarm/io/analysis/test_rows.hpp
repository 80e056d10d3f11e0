// One test's rows, in time order as far as that is known, and the ways to cut them into periods.
#pragma once
#include <map>
#include <pullarm/io/datasets/arms_table.hpp>
#include <pullarm/io/datasets/row_log.hpp>
#include <pullarm/statistics/verdict/observations.hpp>
#include <unordered_map>

namespace pullarm::io::detail {

/// Each row's period, counted from 0.
using Periods = std::vector<std::uint32_t>;

inline std::size_t count_of(const Periods& periods) {
  return periods.empty() ? 0 : std::size_t{1} + *std::max_element(periods.begin(), periods.end());
}

/// Numbers key_of(place) in the order the keys first appear.
template <class KeyOf>
Periods numbered(std::size_t rows, KeyOf key_of) {
  std::unordered_map<decltype(key_of(0)), std::uint32_t> numbers;
  Periods periods(rows);
  for (std::size_t place = 0; place < rows; ++place)
    periods[place] = numbers.try_emplace(key_of(place), numbers.size()).first->second;
  return periods;
}

/// One for each pair that occurs.
inline Periods joint(const Periods& first, const Periods& second) {
  return numbered(first.size(), [&](std::size_t place) {
    return std::uint64_t{first[place]} << 32 | second[place];
  });
}

struct TestRows {
  struct Row {
    std::size_t logged, arm;
  };

  const RowLog* log;
  std::vector<Row> rows{};

  SampleMoments seen(std::size_t place) const { return log->seen(rows[place].logged); }

  Periods arms() const {
    return numbered(rows.size(), [&](std::size_t place) { return rows[place].arm; });
  }
  Periods periods_by(const RowLog::Labels& labels) const {
    return numbered(rows.size(),
                    [&](std::size_t place) { return labels.by_row[rows[place].logged]; });
  }

  /// Those of `period_column`, or all in one. Times that few rows share count by their dates.
  Periods given_periods() const {
    Periods periods(rows.size());
    const std::vector<RowLog::Labels>& columns = log->periods();
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const Periods own = periods_by(columns[i]);
      const bool has_dates = i + 1 < columns.size() && columns[i + 1].by_date;
      if (!has_dates || 20 * count_of(own) <= rows.size()) periods = joint(periods, own);
    }
    return periods;
  }

  /// `empty` has the arms and their scale.
  Observations observations(Observations empty, const Periods& periods) const {
    for (std::size_t place = 0; place < rows.size(); ++place)
      empty.add(rows[place].arm, seen(place), periods[place]);
    return empty;
  }
};

inline const std::string& name_of(const ArmsTable& group, std::size_t arm) {
  return group.summaries.empty() ? group.counts.names[arm] : group.summaries[arm].name;
}

/// By group. Rows of totals, and of arms that were dropped, are left out.
inline std::vector<TestRows> rows_by_group(const RowLog& log,
                                           const std::vector<ArmsTable>& groups) {
  std::vector<TestRows> all(groups.size(), {&log});
  if (log.size() == 0) return all;
  using Key = std::pair<std::string_view, std::string_view>;
  std::map<Key, std::pair<std::size_t, std::size_t>> kept;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (std::size_t arm = 0; arm < groups[group].size(); ++arm) {
      if (kept.try_emplace(Key(groups[group].group, name_of(groups[group], arm)), group, arm)
              .second)
        continue;
      throw std::invalid_argument(
          fmt::format("two arms are called {}", in_quotes(name_of(groups[group], arm))));
    }
  }
  std::vector<decltype(kept)::const_iterator> places;
  for (const auto& [group, arm] : log.names()) places.emplace_back(kept.find(Key(group, arm)));
  for (std::size_t place = 0; place < log.size(); ++place) {
    const std::size_t row = log.row_at(place);
    const auto found = places[log.arm(row)];
    if (found != kept.end() && log.seen(row).count > 0)
      all[found->second.first].rows.push_back({row, found->second.second});
  }
  return all;
}

}  // namespace pullarm::io::detail
