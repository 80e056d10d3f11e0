// A log of past choices, and whether it can support an estimate.
#pragma once
#include <pullarm/core/problem.hpp>
#include <pullarm/numeric/number.hpp>
#include <pullarm/statistics/distributions.hpp>

namespace pullarm {

struct LoggedEvent {
  std::size_t arm;
  double reward;
  double propensity = 0;  ///< The logger's chance of this arm; unused if the log has none.
};

struct Log {
  std::size_t arms = 0;
  std::vector<LoggedEvent> events{};  ///< In the order they happened.
  bool has_propensities = false;      ///< Without them, the logger must have chosen uniformly.
  std::vector<std::string> names{};
  Rewards rewards{};            ///< The events' own range unless given.
  bool order_is_known = false;  ///< Events that look sorted by arm or reward are then not refused.

  double propensity(const LoggedEvent& event) const {
    return has_propensities ? event.propensity : 1 / static_cast<double>(arms);
  }

  Rewards range() const {
    if (rewards.known()) return rewards;
    const auto [low, high] =
        std::minmax_element(events.begin(), events.end(),
                            [](const auto& a, const auto& b) { return a.reward < b.reward; });
    return {low->reward, high->reward};
  }

  /// Throws std::invalid_argument for a bad event, or if the log plainly is not the uniformly
  /// random one that a lack of propensities implies.
  PULLARM_ON_USE void check() const {
    require_count("the number of events", events.size(), 1, limits::horizon);
    std::vector<double> counts(require_arm_count(arms));
    for (const LoggedEvent& event : events) {
      counts[require_count("each event's arm", event.arm, 0, arms - 1)] += 1;
      rewards.require("each reward", event.reward);
      if (has_propensities) require_propensity(event.propensity);
    }
    if (has_propensities || arms == 1) return;
    const double expected = static_cast<double>(events.size()) / static_cast<double>(arms);
    double statistic = 0;
    for (const double count : counts)
      statistic += (count - expected) * (count - expected) / expected;
    const auto freedom = static_cast<double>(arms - 1);
    // Boost.Math overflows on counts that are nearly equal over many arms.
    if (statistic <= freedom || chi_squared_tail(freedom, statistic) > 1e-5) return;
    const auto [fewest, most] = std::minmax_element(counts.begin(), counts.end());
    throw std::invalid_argument(
        "without propensities a log must be uniformly random, but its arms appear from " +
        to_text(*fewest) + " to " + to_text(*most) +
        " times; give the logger's probabilities (`propensity_column`)");
  }

  /// How far a propensity may be from the logger's, if all were written with two to six decimals.
  double propensity_rounding() const {
    for (double scale = 100; has_propensities && scale <= 1e6; scale *= 10) {
      const bool fits = std::all_of(events.begin(), events.end(), [&](const LoggedEvent& event) {
        return std::abs(event.propensity * scale - std::round(event.propensity * scale)) < 1e-7;
      });
      if (fits) return 0.5 / scale;
    }
    return 0;
  }

  static double require_propensity(double propensity) {
    if (propensity >= 1e-30 && propensity <= 1) return propensity;
    refuse("a propensity", "in (0, 1]", to_text(propensity));
  }
};

/// A log that has passed check(), so that several estimates need not each check it.
class CheckedLog {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): so that a Log can be given directly
  PULLARM_ON_USE CheckedLog(const Log& log) : log_(log) { log.check(); }
  const Log& operator*() const { return log_; }

 private:
  const Log& log_;
};

struct Estimate {
  enum class Status : std::uint8_t { valid, too_few_events, no_overlap };

  std::string estimator;
  Status status = Status::valid;
  std::string reason{};                     ///< Why it is not valid.
  double value = std::nan(""), se = value;  ///< Reward a round; NaN unless valid.
  double low = value, high = value;         ///< A 95% interval.
  std::uint64_t matched = 0;                ///< Events that the policy could have made.
  double ess = 0;                           ///< Their effective number, given their weights.
  std::uint64_t horizon = 0, blocks = 0;    ///< For replay: rounds in each, and how many.

  PULLARM_ON_USE void accept(double mean, double standard_error, double samples) {
    value = mean;
    se = standard_error;
    const double margin = margin_of_error(samples);
    low = value - margin;
    high = value + margin;
  }

  // Out of line, so that the interval's ends are rounded alike whatever the compiler would fuse.
  PULLARM_ON_USE PULLARM_NOINLINE double margin_of_error(double samples) const {
    return samples > 1 ? se * student_quantile(samples - 1, 0.025) : std::nan("");
  }

  void reject(Status why, std::string words) {
    status = why;
    reason = std::move(words);
  }
};

}  // namespace pullarm
