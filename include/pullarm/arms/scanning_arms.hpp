// Pi's initial pull-arm function: every pull searches the whole table of ratings, so it is O(rows).
// It is here to be measured; CategoricalArms gives the same rewards in O(1).
#pragma once
#include <pullarm/arms/categorical_arms.hpp>

namespace pullarm {

/// A row per rating. A rating belongs to each arm whose bit is set, as a film has several genres.
struct RatingsTable {
  static constexpr std::size_t most_arms = 32;
  std::vector<std::string> names;
  std::vector<std::uint32_t> arm_bits{};
  std::vector<double> ratings{};

  /// A shuffled table of about `rows` rows with exactly these counts, which are whole numbers and
  /// list the same values for every arm. Fewer rows than the counts add up to makes arms share
  /// rows.
  static RatingsTable from_counts(const RewardCounts& counts, std::size_t rows) {
    const std::size_t arms =
        require_count("the number of arms", counts.checked().arms.size(), 1, most_arms);
    RatingsTable table{counts.names};
    table.names.resize(arms);
    double total = 0;
    for (std::size_t arm = 0; arm < arms; ++arm) total += counts.observations(arm);
    double placed = 0;
    for (std::size_t level = 0; level < counts.arms[0].size(); ++level) {
      const std::size_t first = table.ratings.size();
      std::size_t end = first;
      for (const auto& outcomes : counts.arms) {
        placed += outcomes.at(level).weight;
        end = std::max(end, first + static_cast<std::size_t>(outcomes[level].weight));
      }
      end = std::max(end, static_cast<std::size_t>(placed / total * static_cast<double>(rows)));
      table.ratings.resize(end, counts.arms[0][level].value);
      table.arm_bits.resize(end);
      for (std::size_t arm = 0, next = 0; arm < arms; ++arm) {
        for (auto left = static_cast<std::size_t>(counts.arms[arm][level].weight); left > 0;
             --left) {
          table.arm_bits[first + next++ % (end - first)] |= 1U << arm;
        }
      }
    }
    std::vector<std::uint32_t> order(table.ratings.size());
    Engine(1).permute(order, order.size());
    RatingsTable shuffled{table.names};
    for (const std::uint32_t row : order) {
      shuffled.ratings.push_back(table.ratings[row]);
      shuffled.arm_bits.push_back(table.arm_bits[row]);
    }
    return shuffled;
  }
};

class ScanningArms {
 public:
  explicit ScanningArms(RatingsTable table) : table_(std::move(table)) {
    require_count("the number of arms", table_.names.size(), 1, RatingsTable::most_arms);
    require_count("the number of arm_bits", table_.arm_bits.size(), table_.ratings.size(),
                  table_.ratings.size());
    for (std::size_t arm = 0; arm < size(); ++arm) {
      double sum = 0;
      std::size_t count = 0;
      for (std::size_t row = 0; row < table_.ratings.size(); ++row) {
        sum += table_.ratings[row] * belongs(row, arm);
        count += belongs(row, arm);
      }
      require_count("the ratings of arm #" + std::to_string(arm + 1), count, 1,
                    table_.ratings.size());
      means_.push_back(require_finite("each rating", sum / static_cast<double>(count)));
    }
    const auto [low, high] = std::minmax_element(table_.ratings.begin(), table_.ratings.end());
    rewards_ = {*low, *high};
    table_.arm_bits.resize((table_.arm_bits.size() / block + 1) * block);
  }

  std::size_t size() const { return table_.names.size(); }
  Rewards rewards() const { return rewards_; }
  const std::vector<std::string>& names() const { return table_.names; }
  double mean(std::size_t arm) const { return means_[arm]; }

  double pull(std::size_t arm, Engine& engine) const {
    std::size_t matches = 0;
    for (std::size_t row = 0; row < table_.arm_bits.size(); row += block)
      matches += in_block(row, arm);
    std::size_t skip = engine.below(matches);
    std::size_t row = 0;
    for (std::size_t here = 0; (here = in_block(row, arm)) <= skip; row += block) skip -= here;
    while (belongs(row, arm) == 0 || skip-- > 0) ++row;
    return table_.ratings[row];
  }

 private:
  // Blocks of a fixed size let the compiler vectorise, so the scan is not slower than it need be.
  static constexpr std::size_t block = 512;

  std::uint32_t belongs(std::size_t row, std::size_t arm) const {
    return table_.arm_bits[row] >> static_cast<std::uint32_t>(arm) & 1;
  }

  std::uint32_t in_block(std::size_t first, std::size_t arm) const {
    std::uint32_t count = 0;
    for (std::size_t row = 0; row < block; ++row) count += belongs(first + row, arm);
    return count;
  }

  RatingsTable table_;
  std::vector<double> means_;
  Rewards rewards_;
};

}  // namespace pullarm
