// What a policy may know before its first round.
#pragma once
#include <algorithm>
#include <cstddef>
#include <optional>
#include <pullarm/core/limits.hpp>
#include <pullarm/statistics/interval.hpp>
#include <vector>

namespace pullarm {

/// The scale of the rewards: a range such as `{1, 5}`, or a noise scale where there are no bounds.
class Rewards {
 public:
  /// Nothing is known.
  Rewards() = default;

  /// `levels` is the number of evenly spaced values on a rating scale, or 0 for any other rewards.
  Rewards(double low, double high, std::size_t levels = 0)
      : kind_(Kind::range),
        low_(require_finite("rewards: low", low)),
        high_(require_within("rewards: high", high, low, limits::reward)),
        levels_(levels) {}

  /// Unbounded rewards whose standard deviation is at most sigma.
  static Rewards noise(double sigma) {
    Rewards rewards;
    rewards.kind_ = Kind::noise;
    rewards.sigma_ = require_non_negative("rewards: sigma", sigma);
    return rewards;
  }

  bool known() const { return kind_ != Kind::unknown; }
  bool bounded() const { return kind_ == Kind::range; }
  double low() const { return low_; }
  double high() const { return high_; }
  double sigma() const { return sigma_; }
  std::size_t levels() const { return levels_; }

  Scale scale() const {
    if (bounded()) return {.range = {low_, high_}};
    return {.sigma = known() ? sigma_ : double{infinity}};
  }

  /// B: the width of the range, or twice the noise scale; 1 where that is zero.
  PULLARM_NOINLINE double span() const {
    if (!known()) {
      throw std::invalid_argument(
          "this policy needs the rewards' range or noise scale, or its span to be given");
    }
    const double width = bounded() ? high_ - low_ : 2 * sigma_;
    if (width > 0 && width < limits::least_span)
      refuse("the rewards' span", "0 or at least 1e-158, so rescale them", to_text(width));
    return width > 0 ? width : 1;
  }

  bool admits(double reward) const { return reward >= low_ && reward <= high_; }

  /// A cost as a reward, or the reverse. A range maps onto itself.
  double mirror(double value) const {
    return bounded() ? std::clamp(low_ + (high_ - value), low_, high_) : -value;
  }

  /// Throws unless the reward is finite and inside the range, if there is one.
  double require(std::string_view name, double reward) const {
    return bounded() ? require_within(name, reward, low_, high_) : require_finite(name, reward);
  }

  bool operator==(const Rewards&) const = default;

 private:
  enum class Kind : std::uint8_t { unknown, range, noise };
  Kind kind_ = Kind::unknown;
  double low_ = -limits::reward;
  double high_ = limits::reward;
  double sigma_ = 0;
  std::size_t levels_ = 0;
};

/// What a stopping rule asks of a run.
struct Goal {
  std::optional<double> confidence{};
  double tolerance = 0;      ///< An arm this near the best is no error.
  std::uint64_t budget = 0;  ///< If not 0, the run ends after so many pulls, and at no other time.
  bool heuristic = false;    ///< The evidence needed is the same for every pair of arms.
};

struct Problem {
  std::size_t arms = 0;
  std::optional<std::uint64_t> horizon{};
  Rewards rewards{};
  std::vector<std::string> names{};  ///< By arm id; empty if the arms have none.
  Goal goal{};
  std::size_t features = 0;      ///< Of a visitor.
  std::size_t arm_features = 0;  ///< Of each arm, which are new with each visitor.
  bool horizon_recedes = false;  ///< It is the length of a memory, and the game goes on after it.

  std::size_t context_length() const { return features + arms * arm_features; }

  /// B, unless the policy overrides it.
  double span(const std::optional<double>& instead = {}) const {
    return instead ? require_positive("span", *instead) : rewards.span();
  }

  /// The horizon, for a policy that is defined by one.
  PULLARM_NOINLINE double horizon_for(std::string_view policy) const {
    if (!horizon) throw std::invalid_argument(std::string(policy).append(" needs a horizon"));
    return static_cast<double>(*horizon);
  }

  /// The range, for a policy that is defined by one.
  PULLARM_NOINLINE const Rewards& range_for(std::string_view policy) const {
    if (!rewards.bounded()) {
      throw std::invalid_argument(std::string(policy) +
                                  " needs rewards with a range, and these are unbounded");
    }
    return rewards;
  }
};

}  // namespace pullarm
