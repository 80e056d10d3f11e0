// What a table says about each arm.
#pragma once
#include <pullarm/arms/categorical_arms.hpp>

namespace pullarm::io {

struct ArmSummary {
  std::string name;
  double observations, mean, sd;
};

struct ArmsTable {
  RewardCounts counts;
  /// In place of the counts, where the table gives no more than these.
  std::vector<ArmSummary> summaries{};
  std::string group{};  ///< Its name, where it is one of a table's groups.

  std::size_t size() const { return counts.arms.size() + summaries.size(); }
  double observations(std::size_t arm) const {
    return summaries.empty() ? counts.observations(arm) : summaries[arm].observations;
  }
  double observations() const {
    double all = 0;
    for (std::size_t arm = 0; arm < size(); ++arm) all += observations(arm);
    return all;
  }
};

/// A table's groups in the order they first appear, or the whole of it as one.
struct GroupedTable {
  std::vector<ArmsTable> groups{};
  std::vector<std::string> notes{};

  ArmsTable& operator[](std::size_t group) {
    if (group >= groups.size()) groups.resize(group + 1);
    return groups[group];
  }
};

inline std::vector<ArmSummary> summaries_of(const RewardCounts& counts) {
  std::vector<ArmSummary> all;
  for (std::size_t arm = 0; arm < counts.arms.size(); ++arm) {
    all.push_back({counts.names.empty() ? "#" + std::to_string(arm + 1) : counts.names[arm],
                   counts.observations(arm), counts.mean(arm), counts.sd(arm)});
  }
  return all;
}

}  // namespace pullarm::io
