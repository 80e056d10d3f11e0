// Arms that resample observed rewards, given how often each arm paid each value.
#pragma once
#include <algorithm>
#include <pullarm/core/arms.hpp>
#include <pullarm/random/discrete.hpp>

namespace pullarm {

/// How often each arm paid each value.
struct RewardCounts {
  std::vector<std::vector<Outcome>> arms;  ///< An outcome's weight is its count.
  std::vector<std::string> names{};

  /// From a table with a row per arm and a column per value.
  static RewardCounts from_table(const std::vector<double>& values,
                                 const std::vector<std::vector<double>>& counts,
                                 std::vector<std::string> names = {}) {
    RewardCounts table{{}, std::move(names)};
    for (const auto& row : counts) {
      if (row.size() != values.size()) {
        refuse("each row of counts", std::to_string(values.size()) + " long, one for each value",
               std::to_string(row.size()));
      }
      auto& outcomes = table.arms.emplace_back();
      for (std::size_t i = 0; i < row.size(); ++i) outcomes.push_back({values[i], row[i]});
    }
    return table;
  }

  /// The arms of all of them, without their names.
  static RewardCounts joined(const std::vector<RewardCounts>& groups) {
    RewardCounts all;
    for (const RewardCounts& group : groups)
      all.arms.insert(all.arms.end(), group.arms.begin(), group.arms.end());
    return all;
  }

  double observations(std::size_t arm) const { return total_weight(arms[arm]); }

  double mean(std::size_t arm) const {
    const double shift = arms[arm].front().value;
    double sum = 0;
    for (const auto& [value, count] : arms[arm]) sum += (value - shift) * count;
    return shift + sum / observations(arm);
  }

  /// Of the counts as a population.
  double sd(std::size_t arm) const {
    const double centre = mean(arm);
    double squares = 0;
    for (const auto& [value, count] : arms[arm])
      squares += count * (value - centre) * (value - centre);
    return std::sqrt(squares / observations(arm));
  }

  /// Every value listed, seen or not, in ascending order.
  std::vector<double> values() const {
    std::vector<double> all;
    for (const auto& outcomes : arms) {
      for (const Outcome& outcome : outcomes) all.push_back(outcome.value);
    }
    std::sort(all.begin(), all.end());
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
  }

  /// The range of the values, and their number if they are evenly spaced.
  Rewards rewards() const {
    const std::vector<double> values = this->values();
    const double step = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
    const bool even = std::adjacent_find(values.begin(), values.end(), [&](double a, double b) {
                        return std::abs(b - a - step) > 1e-6 * step;
                      }) == values.end();
    return {values.front(), values.back(), even ? values.size() : 0};
  }

  /// The range if it is known and wider than rewards(). Throws if it leaves a value out.
  Rewards rewards_within(const Rewards& range) const {
    const Rewards own = rewards();
    if (!range.known()) return own;
    for (const double end : {own.low(), own.high()})
      range.require("each reward in the table, under `range`,", end);
    return range.low() == own.low() && range.high() == own.high() ? own : range;
  }

  /// Throws unless there are arms, and each has finite values and a positive total count.
  const RewardCounts& checked() const {
    require_arm_count(arms.size());
    if (!names.empty() && names.size() != arms.size()) {
      refuse("names", "empty or one for each of the " + std::to_string(arms.size()) + " arms",
             std::to_string(names.size()));
    }
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      for (const auto& [value, count] : arms[arm]) {
        require_finite("each reward value", value);
        require_non_negative("each count", count);
      }
      if (observations(arm) == 0) {
        refuse("the total count of arm #" + std::to_string(arm + 1), "positive", "0");
      }
    }
    return *this;
  }
};

template <class Table>
class BasicCategoricalArms {
 public:
  /// The range is that of the values unless a wider one is given.
  explicit BasicCategoricalArms(const RewardCounts& counts, const Rewards& range = {})
      : rewards_(counts.checked().rewards_within(range)), names_(counts.names) {
    for (std::size_t arm = 0; arm < counts.arms.size(); ++arm) {
      std::vector<Outcome> seen = counts.arms[arm];
      std::erase_if(seen, [](const Outcome& outcome) { return outcome.weight == 0; });
      add(seen, counts.mean(arm));
    }
  }

  /// `counts` has a row per arm and a column per value.
  BasicCategoricalArms(const std::vector<double>& values,
                       const std::vector<std::vector<double>>& counts,
                       std::vector<std::string> names = {})
      : BasicCategoricalArms(RewardCounts::from_table(values, counts, std::move(names))) {}

  std::size_t size() const { return means_.size(); }
  Rewards rewards() const { return rewards_; }
  const std::vector<std::string>& names() const { return names_; }
  double mean(std::size_t arm) const { return means_[arm]; }

  template <Number Real>
  requires std::invocable<const Table&, Real> PULLARM_HOST_INLINE Real reward(std::size_t arm,
                                                                              const Real& uniform)
  const { return tables_[arm](uniform); }

  auto sampler(std::size_t arm, auto& copy) const requires std::same_as<Table, DiscreteTable> {
    return tables_[arm].copied(copy);
  }

 private:
  friend class PosteriorArms;

  /// Unchecked, and with none of its arms yet.
  BasicCategoricalArms(const Rewards& rewards, std::size_t arms) : rewards_(rewards) {
    means_.reserve(arms);
    tables_.reserve(arms);
  }
  void add(const std::vector<Outcome>& outcomes, double mean) {
    tables_.emplace_back(outcomes);
    means_.push_back(mean);
  }

  Rewards rewards_;
  std::vector<std::string> names_;
  std::vector<double> means_;
  std::vector<Table> tables_;
};

using CategoricalArms = BasicCategoricalArms<DiscreteTable>;

}  // namespace pullarm
