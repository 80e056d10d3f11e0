// Finds where a table was pooled over periods that split the traffic differently. If rates moved
// too, the pooled means differ even where the arms do not.
#pragma once
#include <pullarm/io/analysis/test_rows.hpp>
#include <pullarm/statistics/distributions.hpp>

namespace pullarm::io::detail {

/// One way to cut the rows, within any periods that were given.
struct Cut {
  Periods periods;
  std::vector<const RowLog::Labels*> columns{};  ///< None if it goes by the rows' order.
};

/// The share of rows that have another arm's in their period, as a day's do.
inline double shared_part(const TestRows& test, const Periods& periods) {
  constexpr std::size_t none = ~std::size_t{0};
  constexpr std::size_t several = none - 1;
  std::vector<std::size_t> arm_in(count_of(periods), none);
  for (std::size_t place = 0; place < periods.size(); ++place) {
    std::size_t& own = arm_in[periods[place]];
    own = own == none || own == test.rows[place].arm ? test.rows[place].arm : several;
  }
  const auto is_shared = [&](std::uint32_t period) { return arm_in[period] == several; };
  return static_cast<double>(std::count_if(periods.begin(), periods.end(), is_shared)) /
         static_cast<double>(periods.size());
}

class CutFinder {
 public:
  /// `by_reward` says that a period has a row for each reward.
  CutFinder(const TestRows& test, const Periods& given, bool by_reward)
      : test_(test), given_(given) {
    if (test.log->is_single()) return;
    kinds_ = test.arms();
    if (by_reward)
      kinds_ = joint(kinds_, numbered(test.rows.size(),
                                      [&](std::size_t place) { return test.seen(place).mean; }));
  }

  /// Each column of times. In a table of counts, also the fewest columns that tell an arm's rows
  /// apart and line them up with the other arms'. With neither, each arm's first row, and so on.
  std::vector<Cut> likely() const {
    const bool single = test_.log->is_single();
    if (!single && tells_apart(given_)) return {};
    std::vector<Cut> columns;
    std::vector<Cut> cuts;
    for (const RowLog::Labels& column : test_.log->labels()) {
      Cut cut{joint(given_, test_.periods_by(column)), {&column}};
      const std::size_t count = count_of(cut.periods);
      if (column.is_time && (!single || 20 * count <= given_.size())) cuts.push_back(cut);
      if (!single && count > count_of(given_) && count < given_.size())
        columns.push_back(std::move(cut));
    }
    if (std::optional<Cut> key = key_among(columns)) cuts.push_back(std::move(*key));
    if (cuts.empty() && !single) cuts.push_back({joint(given_, earlier_rows(given_))});
    return cuts;
  }

 private:
  /// For each row, how many of its period and kind come before it.
  Periods earlier_rows(const Periods& periods) const {
    Periods cells = joint(periods, kinds_);
    Periods seen(count_of(cells));
    for (std::uint32_t& cell : cells) cell = seen[cell]++;
    return cells;
  }

  bool tells_apart(const Periods& periods) const { return count_of(earlier_rows(periods)) == 1; }

  std::optional<Cut> key_among(const std::vector<Cut>& columns) const {
    std::optional<Cut> best;
    double most_shared = 0.6;
    const auto consider = [&](const Cut& cut) {
      const double shared = shared_part(test_, cut.periods);
      if (shared > most_shared && tells_apart(cut.periods)) most_shared = shared, best = cut;
    };
    const auto both = [](Cut cut, const Cut& other) {
      cut.periods = joint(cut.periods, other.periods);
      cut.columns.push_back(other.columns[0]);
      return cut;
    };
    std::vector<const Cut*> shared;
    for (const Cut& cut : columns) {
      consider(cut);
      if (shared_part(test_, cut.periods) > 0.6 && shared.size() < 6) shared.push_back(&cut);
    }
    for (std::size_t first = 0; first < shared.size() && !best; ++first) {
      for (std::size_t second = first + 1; second < shared.size(); ++second)
        consider(both(*shared[first], *shared[second]));
    }
    if (best || shared.size() < 3) return best;
    Cut all = *shared[0];
    for (std::size_t next = 1; next < shared.size() && !best; ++next)
      consider(all = both(std::move(all), *shared[next]));
    return best;
  }

  const TestRows& test_;
  const Periods& given_;
  Periods kinds_;  ///< Each row's arm, with its reward where that has a row of its own.
};

/// So many stretches of rows, or fewer if they would have under 50 for each arm.
inline Periods stretches_of(const TestRows& test, std::size_t arms, std::size_t stretches) {
  const std::size_t length = std::max(test.rows.size() / stretches + 1, 50 * arms);
  return numbered(test.rows.size(), [&](std::size_t place) { return place / length; });
}

enum class SplitChange : std::uint8_t {
  none,    ///< No more than chance gives once in 10,000.
  slight,  ///< By under a point or so.
  plain,
};

/// Between the periods of the cut within each of those given, by Pearson's test.
inline SplitChange split_change(const TestRows& test, const Periods& given, const Periods& cut) {
  const Periods arms = joint(given, test.arms());
  const Periods cells = joint(cut, arms);
  const auto totals = [&](const Periods& parts) {
    std::vector<double> sums(count_of(parts));
    for (std::size_t place = 0; place < parts.size(); ++place)
      sums[parts[place]] += test.seen(place).count;
    return sums;
  };
  const std::vector<double> of_given = totals(given);
  const std::vector<double> of_cut = totals(cut);
  const std::vector<double> of_arm = totals(arms);
  const std::vector<double> of_cell = totals(cells);
  double statistic = 0;
  double all = 0;
  std::vector<std::pair<double, double>> shapes(of_given.size());  // Its arms, and its parts.
  for (std::size_t place = 0; place < cells.size(); ++place) {
    const double count = test.seen(place).count;
    const double expected = of_cut[cut[place]] * of_arm[arms[place]] / of_given[given[place]];
    statistic += count * (of_cell[cells[place]] / expected - 1);
    all += count;
    shapes[given[place]].first += count / of_arm[arms[place]];
    shapes[given[place]].second += count / of_cut[cut[place]];
  }
  double freedom = 0;
  for (const auto& [rows, columns] : shapes)
    freedom += (std::round(rows) - 1) * (std::round(columns) - 1);
  if (freedom == 0 || statistic <= freedom || chi_squared_tail(freedom, statistic) > 1e-4)
    return SplitChange::none;
  return statistic - freedom > 4e-4 * all ? SplitChange::plain : SplitChange::slight;
}

}  // namespace pullarm::io::detail
