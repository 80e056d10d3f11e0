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
  std::vector<std::string> notes{};  ///< Whatever was skipped or dropped.
  /// In place of the counts, where the table gives no more than these.
  std::vector<ArmSummary> summaries{};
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
