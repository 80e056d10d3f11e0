// A log of past choices, and whether it can support an estimate.
#pragma once
#include <pullarm/core/contexts.hpp>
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

  // Each of these three is empty, or has an entry for each event.
  Contexts contexts{};  ///< The visitor's features, and then every arm's `arm_features`.
  std::vector<std::vector<std::size_t>> available{};  ///< An empty list is every arm.
  std::vector<double> targets{};  ///< Another policy's chance of the logged arm.
  std::size_t arm_features = 0;

  std::size_t features() const { return contexts.length() - arms * arm_features; }

  // These take an event's number.
  bool restricts(std::size_t event) const {
    return !available.empty() && !available[event].empty();
  }
  double even_chance(std::size_t event) const {
    return 1 / static_cast<double>(restricts(event) ? available[event].size() : arms);
  }
  double propensity(std::size_t event) const {
    return has_propensities ? events[event].propensity : even_chance(event);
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
    check_lists();
    if (has_propensities || arms == 1) return;
    std::vector<double> expected(arms);
    double of_all = 0;
    for (std::size_t i = 0; i < events.size(); ++i) {
      if (!restricts(i)) of_all += even_chance(i);
      for (std::size_t k = 0; restricts(i) && k < available[i].size(); ++k)
        expected[available[i][k]] += even_chance(i);
    }
    double statistic = 0;
    for (std::size_t arm = 0; arm < arms; ++arm) {
      const double due = expected[arm] + of_all;
      if (due > 0) statistic += (counts[arm] - due) * (counts[arm] - due) / due;
    }
    const auto freedom = static_cast<double>(arms - 1);
    // Boost.Math overflows on counts that are nearly equal over many arms.
    if (statistic <= freedom || chi_squared_tail(freedom, statistic) > 1e-5) return;
    const auto [fewest, most] = std::minmax_element(counts.begin(), counts.end());
    throw std::invalid_argument(
        "without propensities a log must be uniformly random, but its arms appear from " +
        to_text(*fewest) + " to " + to_text(*most) +
        " times; give the logger's probabilities (`propensity_column`)");
  }

  PULLARM_ON_USE void check_lists() const {
    const auto require_one_each = [&](std::string_view name, std::size_t size, bool given) {
      if (given) require_count(name, size, events.size(), events.size());
    };
    require_one_each("the number of contexts", contexts.size(), contexts.length() > 0);
    require_one_each("the number of lists of available arms", available.size(), !available.empty());
    require_one_each("the number of target probabilities", targets.size(), !targets.empty());
    require_count("`arm_features`, for contexts of that length,", arm_features, 0,
                  contexts.length() / arms);
    for (const double target : targets) require_within("each target probability", target, 0, 1);
    for (std::size_t i = 0; i < available.size(); ++i) {
      std::vector<std::size_t> own = available[i];
      std::sort(own.begin(), own.end());
      if (!own.empty() &&
          (own.back() >= arms || std::adjacent_find(own.begin(), own.end()) != own.end() ||
           !std::binary_search(own.begin(), own.end(), events[i].arm)))
        refuse("the available arms", "different, and include the one chosen",
               std::string("others at event ").append(std::to_string(i)));
    }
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
