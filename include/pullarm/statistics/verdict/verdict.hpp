// Which arm wins, and how sure that is. docs/analyse.md defines each figure.
#pragma once
#include <cstdint>
#include <optional>
#include <vector>

namespace pullarm {

struct VerdictOptions {
  double confidence = 0.95;
  double tolerance = 0;                  ///< An arm this near the best may win.
  std::optional<std::size_t> control{};  ///< By default the leader.
};

enum class Better : std::uint8_t { higher, lower };

enum class Status : std::uint8_t { undecided, best, out };

struct ArmVerdict {
  double observations = 0;
  double mean = 0, low = 0, high = 0;
  double difference = 0, difference_low = 0, difference_high = 0;  ///< Less the control.
  double p_value = 1;  ///< Two-sided, for one look planned in advance.
  double probability_best = 0;
  double share = 0;  ///< Of the next traffic.
  Status status = Status::undecided;
};

struct Verdict {
  std::vector<ArmVerdict> arms{};
  std::size_t leader = 0, control = 0;
  std::optional<std::size_t> winner{};
  /// Observations to go, if the means hold and each arm gets what it needs. Infinite if no number
  /// would do, and NaN if there are too few to say.
  double more_needed = 0;
};

}  // namespace pullarm
