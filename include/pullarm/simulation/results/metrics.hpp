// What is measured of each run. A new metric is a name in Metric and a line in for_each_metric,
// with a member of RunTotals if it needs more than those there. Results, rankings, tables, figures,
// checkpoints and the GPU all go by that list.
#pragma once
#include <bit>
#include <pullarm/numeric/math.hpp>
#include <pullarm/simulation/results/options.hpp>

namespace pullarm {

/// Checkpoints store figures in this order.
enum class Metric : std::uint8_t {
  regret,             ///< The sum of (best true mean - true mean of the arm pulled).
  realised_regret,    ///< The sum of (best true mean - reward).
  best_arm_share,     ///< The share of pulls so far on any arm tied for best.
  sample_regret,      ///< The sum of (best sample mean after the round - reward).
  expected_reward,    ///< The sum of the true means of the arms pulled.
  even_split_reward,  ///< The sum of the average of all the arms' true means.
  samples,            ///< The pulls before a stopping rule ended the run.
  error,              ///< 1 if the arm named was not a best one, or within the tolerance of it.
  simple_regret,      ///< The best true mean, less that of the arm named, or that would have been.
  unfinished,         ///< 1 if the run reached its horizon with no answer.
};

struct MetricInfo {
  enum class Kind : std::uint8_t { loss, share, reward };  ///< Less is better only of a loss.
  enum class Needs : std::uint8_t { nothing, sample_regret, expected_rewards, stop };

  Metric metric;
  const char* name;   ///< Its column.
  const char* label;  ///< Its axis.
  Kind kind;
  Needs needs = Needs::nothing;  ///< The member of RunOptions that asks for it.
};

namespace detail {

/// One run so far, from which its metrics follow.
struct RunTotals {
  double regret = 0, realised_regret = 0, best_arm_pulls = 0, sample_regret = 0, rounds = 1;
  double expected_reward = 0, even_split_reward = 0;
  double error = 0, simple_regret = 0, unfinished = 0;

  /// Means that are equal on paper can differ by a rounding.
  template <Number Real>
  static PULLARM_INLINE Mask<Real> tied(const Real& mean, double best) {
    return best - mean <= 4 * std::numeric_limits<double>::epsilon() * math::abs(best);
  }

  PULLARM_INLINE void count(double pulls, double mean, double best) {
    regret += (best - mean) * pulls;
    if (tied(mean, best)) best_arm_pulls += pulls;
  }
};

/// Calls visit(info, the run's value) for each.
template <class Visit>
PULLARM_INLINE void for_each_metric(const RunTotals& run, Visit visit) {
  using Kind = MetricInfo::Kind;
  using Needs = MetricInfo::Needs;
  visit({Metric::regret, "regret", "pseudo-regret", Kind::loss}, run.regret);
  visit({Metric::realised_regret, "realised_regret", "realised regret", Kind::loss},
        run.realised_regret);
  visit({Metric::best_arm_share, "best_arm_share", "share of pulls on the best arm", Kind::share},
        run.best_arm_pulls / run.rounds);
  visit({Metric::sample_regret, "sample_regret", "regret against the best sample mean", Kind::loss,
         Needs::sample_regret},
        run.sample_regret);
  visit({Metric::expected_reward, "expected_reward", "expected reward", Kind::reward,
         Needs::expected_rewards},
        run.expected_reward);
  visit({Metric::even_split_reward, "even_split_reward", "the even split's expected reward",
         Kind::reward, Needs::expected_rewards},
        run.even_split_reward);
  visit({Metric::samples, "samples", "samples", Kind::loss, Needs::stop}, run.rounds);
  visit({Metric::error, "error", "error rate", Kind::loss, Needs::stop}, run.error);
  visit({Metric::simple_regret, "simple_regret", "simple regret", Kind::loss, Needs::stop},
        run.simple_regret);
  visit({Metric::unfinished, "unfinished", "unfinished share", Kind::loss, Needs::stop},
        run.unfinished);
}

/// The metrics that a simulation measures.
class MetricSet {
 public:
  explicit MetricSet(const RunOptions& options) {
    const bool asked[] = {true, options.sample_regret, options.expected_rewards,
                          bool{options.stop}};
    for_each_metric({}, [&](const MetricInfo& info, double /*value*/) {
      if (asked[static_cast<std::size_t>(info.needs)]) bits_ |= bit_of(info.metric);
    });
  }

  PULLARM_INLINE bool has(Metric metric) const { return (bits_ & bit_of(metric)) != 0; }
  std::size_t size() const { return static_cast<std::size_t>(std::popcount(bits_)); }

  std::vector<MetricInfo> list() const {
    std::vector<MetricInfo> found;
    for_each_metric({}, [&](const MetricInfo& info, double /*value*/) {
      if (has(info.metric)) found.push_back(info);
    });
    return found;
  }

  /// Its place in a row of figures.
  PULLARM_INLINE std::size_t position(Metric metric) const {
    std::size_t before = 0;
    for (std::uint32_t rest = bits_ & (bit_of(metric) - 1); rest != 0; rest &= rest - 1) ++before;
    return before;
  }

  PULLARM_INLINE void write(const RunTotals& run, double* row) const {
    for_each_metric(run, [&](const MetricInfo& info, double value) {
      if (has(info.metric)) row[position(info.metric)] = value;
    });
  }

  bool operator==(const MetricSet&) const = default;

 private:
  static PULLARM_INLINE std::uint32_t bit_of(Metric metric) {
    return 1U << static_cast<std::uint32_t>(metric);
  }

  std::uint32_t bits_ = 0;
};

}  // namespace detail

inline MetricInfo info_of(Metric metric) {
  MetricInfo found{};
  detail::for_each_metric({}, [&](const MetricInfo& info, double /*value*/) {
    if (info.metric == metric) found = info;
  });
  return found;
}

}  // namespace pullarm
