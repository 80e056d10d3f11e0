// Finds where a table was pooled over periods that split the traffic differently. If rates moved
// too, the pooled means differ even where the arms do not.
#pragma once
#include <pullarm/io/analysis/test_rows.hpp>
#include <pullarm/statistics/distributions.hpp>
#include <set>

namespace pullarm::io::detail {

/// One way to cut the rows.
struct Cut {
  Periods periods;
  const RowLog::Labels* column;  ///< Null if it goes by the rows' order.
};

inline std::size_t count_of(const Periods& periods) {
  return periods.empty() ? 0 : std::size_t{1} + *std::max_element(periods.begin(), periods.end());
}

/// Whether most rows share their period with another arm, as they would a day.
inline bool is_shared(const TestRows& test, const Periods& periods) {
  constexpr std::size_t none = ~std::size_t{0};
  constexpr std::size_t several = none - 1;
  std::vector<std::size_t> arm_in(count_of(periods), none);
  for (std::size_t place = 0; place < periods.size(); ++place) {
    std::size_t& own = arm_in[periods[place]];
    own = own == none || own == test.rows[place].arm ? test.rows[place].arm : several;
  }
  const auto shared = std::count_if(periods.begin(), periods.end(), [&](std::uint32_t period) {
    return arm_in[period] == several;
  });
  return arm_in.size() > 1 && 3 * shared >= std::ssize(periods);
}

/// The columns that look like periods; or in a table of counts that has none, each arm's first row,
/// its second and so on. `by_reward` says that a period has a row for each reward.
inline std::vector<Cut> likely_cuts(const TestRows& test, bool by_reward) {
  const auto repeats = [&](const Periods* within) {
    std::map<std::tuple<std::uint32_t, std::size_t, double>, std::uint32_t> seen;
    Periods earlier;
    for (std::size_t place = 0; place < test.rows.size(); ++place) {
      earlier.push_back(seen[{within ? (*within)[place] : 0, test.rows[place].arm,
                              by_reward ? test.seen(place).mean : 0}]++);
    }
    return earlier;
  };
  const bool single = test.log->is_single();
  Periods by_order = single ? Periods{} : repeats(nullptr);
  if (!single && count_of(by_order) <= 1) return {};
  std::vector<Cut> cuts;
  for (const RowLog::Labels& column : test.log->labels()) {
    Periods periods = test.periods_by(column);
    const bool fits =
        single ? 20 * count_of(periods) <= periods.size()
               : column.is_time_like || column.is_text || count_of(repeats(&periods)) == 1;
    if (fits && is_shared(test, periods)) cuts.push_back({std::move(periods), &column});
  }
  if (cuts.empty() && !single) cuts.push_back({std::move(by_order), nullptr});
  return cuts;
}

/// Fifty stretches of rows, of at least 20 for each arm.
inline Periods stretches_of(const TestRows& test, std::size_t arms) {
  const std::size_t length = std::max(test.rows.size() / 50 + 1, 20 * arms);
  Periods periods(test.rows.size());
  for (std::size_t place = 0; place < periods.size(); ++place)
    periods[place] = static_cast<std::uint32_t>(place / length);
  return periods;
}

enum class SplitChange : std::uint8_t {
  none,    ///< No more than chance gives once in 10,000.
  slight,  ///< By under a point or so.
  plain,
};

inline SplitChange split_change(const Observations& seen) {
  const auto freedom = static_cast<double>((seen.size() - 1) * (seen.periods() - 1));
  const double statistic = seen.change_of_split();
  if (freedom == 0 || chi_squared_tail(freedom, statistic) > 1e-4) return SplitChange::none;
  return statistic - freedom > 4e-4 * seen.all().count ? SplitChange::plain : SplitChange::slight;
}

}  // namespace pullarm::io::detail
