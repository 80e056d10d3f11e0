// Tables with a row of sums for each arm, which starts with a count, a sum and squares.
#pragma once
#include <algorithm>
#include <pullarm/online/data/agent_state.hpp>
#include <span>

namespace pullarm::detail {

inline constexpr std::size_t moments_an_arm = 3;

inline SparseRows nonzero_rows(std::span<const double> table, std::size_t width) {
  SparseRows rows;
  for (std::uint32_t arm = 0; arm * width < table.size(); ++arm) {
    const auto row = table.subspan(arm * width, width);
    if (std::all_of(row.begin(), row.end(), [](double value) { return value == 0; })) continue;
    rows.arms.push_back(arm);
    rows.values.insert(rows.values.end(), row.begin(), row.end());
  }
  return rows;
}

/// Adds `times` the rows, whose shift is `higher` than the table's.
inline void add_rows(std::span<double> table, const SparseRows& rows, double times = 1,
                     double higher = 0) {
  for (std::size_t i = 0; i < rows.arms.size(); ++i) {
    const std::size_t width = rows.values.size() / rows.arms.size();
    const double* const from = &rows.values[i * width];
    double* const to = &table[rows.arms[i] * width];
    for (std::size_t column = 0; column < width; ++column) to[column] += times * from[column];
    to[1] += times * higher * from[0];
    to[2] += times * higher * (2 * from[1] + higher * from[0]);
  }
}

}  // namespace pullarm::detail
