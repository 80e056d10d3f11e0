// Finds a column of ids or row numbers among columns of rewards, where it would pass for the best
// arm.
#pragma once
#include <limits>
#include <pullarm/io/csv/labels.hpp>

namespace pullarm::io::detail {

class ColumnProfile {
 public:
  void add(double value) {
    count_ += 1;
    sizes_ += std::abs(value);
    least_ = std::min(least_, value);
    most_ = std::max(most_, value);
    whole_ = whole_ && value == std::floor(value);
    if (whole_ && first_.size() < 200) first_.push_back(value);
  }

  double largest() const { return count_ == 0 ? 0 : std::max(-least_, most_); }

  /// Whole numbers that do not repeat.
  bool could_be_ids() const { return whole_ && count_ > 1 && distinct() == first_.size(); }

  /// `rewards` is the largest value in the columns that could not be ids.
  bool holds_ids(std::string_view heading, double rewards) const {
    if (!whole_ || count_ < 2) return false;
    const bool stands_out = sizes_ / count_ > 5 * rewards;
    if (names_an_id(heading)) return could_be_ids() || stands_out || most_ > rewards;
    // In a few rows either may be chance.
    return count_ > 5 && could_be_ids() && (stands_out || most_ - least_ + 1 == count_);
  }

 private:
  std::size_t distinct() const {
    std::vector<double> values = first_;
    std::sort(values.begin(), values.end());
    return static_cast<std::size_t>(std::unique(values.begin(), values.end()) - values.begin());
  }

  double count_ = 0, sizes_ = 0;
  double least_ = std::numeric_limits<double>::max(), most_ = -least_;
  bool whole_ = true;
  std::vector<double> first_;
};

inline std::optional<std::size_t> find_id_column(const std::vector<ColumnProfile>& columns,
                                                 const std::vector<std::string>& headings) {
  double rewards = -1;
  double smallest = std::numeric_limits<double>::max();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    smallest = std::min(smallest, columns[i].largest());
    if (!columns[i].could_be_ids() && !names_an_id(headings[i]))
      rewards = std::max(rewards, columns[i].largest());
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].holds_ids(headings[i], rewards > 0 ? rewards : std::max(smallest, 1.0)))
      return i;
  }
  return {};
}

}  // namespace pullarm::io::detail
