// When rewards reach the policy. The reward of round s is due once round s + delay is over, and
// what is due is handed over after every `batch` rounds.
#pragma once
#include <concepts>
#include <optional>
#include <pullarm/core/limits.hpp>

namespace pullarm {

/// The rounds between a choice and its reward: `100`, or `Delay::geometric(100)`.
class Delay {
 public:
  Delay() = default;
  template <std::integral Rounds>
  Delay(Rounds rounds)  // NOLINT(google-explicit-constructor): for `.delay = 100`
      : mean_(static_cast<double>(rounds)) {}

  /// Drawn for each reward from 0, 1, 2, ...
  static Delay geometric(double mean) {
    Delay delay;
    delay.mean_ = mean;
    delay.is_geometric_ = mean != 0;
    return delay;
  }

  double mean() const { return mean_; }
  bool is_geometric() const { return is_geometric_; }

  /// As the command's --delay takes it.
  std::string text() const {
    return is_geometric_ ? "geometric:" + to_text(mean_)
                         : std::to_string(static_cast<std::uint64_t>(mean_));
  }

 private:
  double mean_ = 0;
  bool is_geometric_ = false;
};

/// As in RunOptions.
struct Delivery {
  Delay delay{};
  std::uint64_t batch = 1;
  std::optional<double> unreported{};
  bool ignore_outstanding = false;

  bool is_late() const { return delay.mean() > 0 || batch > 1; }

  /// Whether all runs can take a round's rewards together. Under forgetting, a correction is a
  /// search for the miss.
  bool is_in_step(bool forgets) const { return !delay.is_geometric() && !(unreported && forgets); }

  /// The rounds whose rewards can be on their way at once, or about that if delays are random.
  std::uint64_t in_flight(std::uint64_t horizon) const {
    const auto wait = static_cast<std::uint64_t>(delay.mean());
    const std::uint64_t last = (horizon - 1) / batch * batch;
    return std::min(wait + batch, delay.is_geometric() ? last : last - std::min(wait, last));
  }

  void check() const {
    require_within("`delay`", delay.mean(), 0, limits::wait);
    require_count("`batch`", batch, 1, limits::wait);
    if (unreported && ignore_outstanding) {
      throw std::invalid_argument(
          "`unreported` counts every choice at once, which leaves `ignore_outstanding` none to "
          "ignore; give one of them");
    }
  }
};

}  // namespace pullarm
