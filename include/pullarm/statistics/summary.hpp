// The distribution of one figure over runs.
#pragma once
#include <algorithm>
#include <limits>
#include <pullarm/numeric/require.hpp>
#include <vector>

namespace pullarm {

struct Summary {
  std::vector<double> values;  ///< In run order.
  double mean = 0;
  double sd = std::numeric_limits<double>::quiet_NaN();  ///< NaN for a single run.
  double se = sd;                                        ///< The standard error of the mean.

  explicit Summary(std::vector<double> per_run) : values(std::move(per_run)) {
    if (values.empty()) refuse("the number of values", "at least 1", "0");
    const auto count = static_cast<double>(values.size());
    // Measured from the first value, so that equal values have exactly that mean and sd 0.
    double offsets = 0;
    for (const double value : values) offsets += value - values.front();
    mean = values.front() + offsets / count;
    if (values.size() == 1) return;
    double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    sd = std::sqrt(squares / (count - 1));
    se = sd / std::sqrt(count);
  }

  /// Interpolates linearly between order statistics, as NumPy does by default.
  double quantile(double level) const {
    const double place =
        require_within("quantile: level", level, 0, 1) * static_cast<double>(values.size() - 1);
    std::vector<double> order = values;
    const auto below = order.begin() + static_cast<std::ptrdiff_t>(place);
    std::nth_element(order.begin(), below, order.end());
    if (below + 1 == order.end()) return *below;
    const double above = *std::min_element(below + 1, order.end());
    return *below + (above - *below) * (place - std::floor(place));
  }

  double median() const { return quantile(0.5); }
  double max() const { return *std::max_element(values.begin(), values.end()); }
};

}  // namespace pullarm
