// How to read a table. Each member is the command's option of the same name.
#pragma once
#include <pullarm/core/problem.hpp>
#include <pullarm/io/csv/csv_reader.hpp>

namespace pullarm::io {

/// Which rows and cells count, for arms and logs alike.
struct RowOptions {
  CsvOptions csv{};
  std::vector<std::pair<std::string, std::string>> where{};  ///< Column and value; all must match.
  std::vector<std::string> missing{};                        ///< Values that mean blank.
  std::vector<std::pair<std::string, std::string>> where_not{};  ///< None may match.
  bool as_is = false;  ///< Rows and columns that look like totals, ids, counts or times are not.
};

struct TableOptions {
  RowOptions rows{};
  std::vector<std::pair<std::string, double>> counts{};  ///< Each column, and the reward it counts.
  std::string successes{}, trials{};
  std::string arm_column{}, reward_column{};
  bool wide = false;
  bool numeric_header = false;  ///< A first row of numbers really is the header.
  std::vector<std::string> ignore_columns{};
  std::uint64_t min_observations = 0;
  Rewards range{};
  bool minimise = false;
  bool resample_arms = false;
  std::string count_column{}, mean_column{}, sd_column{};
  bool blank_is_zero = false;  ///< Among successes.
  std::string group_by{};      ///< For load_groups.
  bool as_observed = false;    ///< Groups are otherwise resampled.
  std::string label_column{};  ///< Its values are the arms, and the other columns the context.
  bool reuse_rows = false;     ///< A run on a labelled table may be longer than the table.
};

}  // namespace pullarm::io
