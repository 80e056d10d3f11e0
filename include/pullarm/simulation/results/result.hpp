// What a simulation measured: a matrix of runs by reported rounds for each metric.
#pragma once
#include <optional>
#include <pullarm/simulation/results/block.hpp>
#include <pullarm/simulation/results/metrics.hpp>
#include <pullarm/statistics/summary.hpp>
#include <span>

namespace pullarm {

class Result {
 public:
  using Round = std::optional<std::uint64_t>;  ///< A reported round; the last if left out.

  /// All zeros, for a back end to fill.
  PULLARM_COLD Result(const RunOptions& options, std::vector<std::uint64_t> reported_rounds,
                      std::size_t arms, std::uint64_t seed)
      : rounds_(std::move(reported_rounds)),
        runs_(options.runs),
        seed_(seed),
        metrics_(options),
        figures_(runs_ * rounds_.size() * metrics_.size()),
        pulls_(arms) {}
  Result(const RunOptions& options, std::size_t arms)
      : Result(options, options.reported_rounds(), arms, options.seed) {}

  std::size_t runs() const { return runs_; }
  std::uint64_t seed() const { return seed_; }
  std::uint64_t horizon() const { return rounds_.back(); }
  const std::vector<std::uint64_t>& rounds() const { return rounds_; }
  /// Whether a checkpoint supplied every run, as played by another release's version of the policy.
  bool from_older_rule() const { return from_older_rule_; }
  bool has(Metric metric) const { return metrics_.has(metric); }

  /// Those that were measured.
  std::vector<MetricInfo> metrics() const { return metrics_.list(); }

  // For AVX-512, GCC 12 takes the copying of an empty optional for a use of its value.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
  Summary regret(Round round = {}) const { return summary(Metric::regret, round); }
  Summary realised_regret(Round round = {}) const {
    return summary(Metric::realised_regret, round);
  }
  Summary best_arm_share(Round round = {}) const { return summary(Metric::best_arm_share, round); }
  Summary sample_regret(Round round = {}) const { return summary(Metric::sample_regret, round); }

  /// Under a stopping rule.
  Summary samples() const { return summary(Metric::samples); }
  Summary error_rate() const { return summary(Metric::error); }
  Summary simple_regret() const { return summary(Metric::simple_regret); }
  Summary unfinished() const { return summary(Metric::unfinished); }
#pragma GCC diagnostic pop

  Summary summary(Metric metric, Round round = {}) const { return Summary(values(metric, round)); }

  /// In run order.
  std::vector<double> values(Metric metric, const Round& round = {}) const {
    if (!has(metric)) {
      constexpr const char* options[] = {"", "RunOptions::sample_regret",
                                         "RunOptions::expected_rewards", "RunOptions::stop"};
      refuse(options[static_cast<std::size_t>(info_of(metric).needs)], "set to measure it",
             "left out");
    }
    const auto found = std::find(rounds_.begin(), rounds_.end(), round.value_or(horizon()));
    if (found == rounds_.end()) {
      refuse("round", "the horizon or one listed in RunOptions::at", std::to_string(*round));
    }
    const auto column = static_cast<std::size_t>(found - rounds_.begin());
    std::vector<double> values(runs_);
    for (std::size_t run = 0; run < runs_; ++run) {
      values[run] = figures_[offset(run, column) + metrics_.position(metric)];
    }
    return values;
  }

  /// A summary for each of rounds().
  std::vector<Summary> curve(Metric metric = Metric::regret) const {
    std::vector<Summary> points;
    points.reserve(rounds_.size());
    for (const std::uint64_t round : rounds_) points.push_back(summary(metric, round));
    return points;
  }

  /// Each arm's pulls by the end, averaged over runs.
  std::vector<double> mean_pulls() const {
    std::vector<double> means;
    means.reserve(pulls_.size());
    for (const std::uint64_t total : pulls_) {
      means.push_back(static_cast<double>(total) / static_cast<double>(runs_));
    }
    return means;
  }

  /// For back ends. The pulls are integers, so the order in which blocks come does not show.
  void add(const Block& block) {
    const std::size_t row = offset(1, 0);
    if (block.figures.size() != block.runs.size() * row || block.pulls.size() != pulls_.size())
      refuse("a block of runs", "in the shape of its result", "another");
    for (std::size_t i = 0; i < block.runs.size(); ++i) {
      const std::size_t run = require_count("a block's run", block.runs[i], 0, runs_ - 1);
      std::copy_n(&block.figures[i * row], row, &figures_[offset(run, 0)]);
    }
    for (std::size_t arm = 0; arm < pulls_.size(); ++arm) pulls_[arm] += block.pulls[arm];
  }

  /// Takes that much a round off the expected rewards.
  void measure_rewards_from(double zero) {
    for (const MetricInfo& info : metrics()) {
      for (std::size_t row = 0;
           info.kind == MetricInfo::Kind::reward && row < runs_ * rounds_.size(); ++row) {
        figures_[row * metrics_.size() + metrics_.position(info.metric)] -=
            zero * static_cast<double>(rounds_[row % rounds_.size()]);
      }
    }
  }

  void mark_from_older_rule() { from_older_rule_ = true; }

  bool operator==(const Result&) const = default;

 private:
  std::size_t offset(std::size_t run, std::size_t column) const {
    return (run * rounds_.size() + column) * metrics_.size();
  }

  std::vector<std::uint64_t> rounds_;
  std::size_t runs_;
  std::uint64_t seed_;
  detail::MetricSet metrics_;
  std::vector<double> figures_;
  std::vector<std::uint64_t> pulls_;
  bool from_older_rule_ = false;
};

/// a - b, run by run. Under one seed both met the same rewards, so the error is often much smaller
/// than either's own.
inline Summary paired_difference(const Result& a, const Result& b, Metric metric = Metric::regret,
                                 Result::Round round = {}) {
  if (a.runs() != b.runs() || a.seed() != b.seed() || (!round && a.horizon() != b.horizon())) {
    throw std::invalid_argument("a paired difference needs the same runs, seed and round in both");
  }
  std::vector<double> differences = a.values(metric, round);
  const std::vector<double> others = b.values(metric, round);
  for (std::size_t run = 0; run < others.size(); ++run) differences[run] -= others[run];
  return Summary(std::move(differences));
}

}  // namespace pullarm
