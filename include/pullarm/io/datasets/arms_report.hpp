// What a table says about its arms, and how far it can be trusted.
#pragma once
#include <pullarm/io/datasets/arms_table.hpp>
#include <pullarm/io/table.hpp>
#include <pullarm/statistics/one_look.hpp>

namespace pullarm::io {

inline Table empty_arms_table() { return {{"arm", "observations", "mean", "sd", "mean_se"}}; }

/// `sd` is that of the table as a population. `mean_se` treats it as a sample instead.
inline Table arms_table(const std::vector<ArmSummary>& arms) {
  Table table = empty_arms_table();
  for (const auto& [name, observations, mean, sd] : arms) {
    table.rows.push_back({name, as_count(observations), mean, sd,
                          observations > 1 ? sd / std::sqrt(observations - 1) : blank});
  }
  return table;
}

/// The Fisher information on the square of how far the arms' means differ, as a share of their
/// level.
inline double evidence_of_spread(const std::vector<ArmSummary>& arms) {
  double count = 0;
  double sum = 0;
  double squares = 0;
  double pairs = 0;
  for (const auto& [name, observations, mean, sd] : arms) {
    count += observations;
    sum += observations * mean;
    squares += observations * sd * sd;
    pairs += observations * (observations - 1);
  }
  if (sum == 0 || pairs == 0 || arms.size() == 1) return 0;
  const double signal = sum / count * sum / squares;
  return pairs * signal * signal * (1 - 1 / static_cast<double>(arms.size())) / 2;
}

/// A warning if the observations are too few to tell the best arm from the others.
inline std::optional<std::string> doubt_about_best(const std::vector<ArmSummary>& arms,
                                                   const Rewards& range, bool minimise) {
  std::vector<double> means;
  std::vector<double> margins;
  for (const auto& [name, observations, mean, sd] : arms) {
    const SampleMoments seen{observations, mean, sd * sd};
    const auto [low, high] = range.bounded() ? bounded_interval(seen, {range.low(), range.high()})
                                             : student_interval(seen);
    means.push_back(minimise ? -mean : mean);
    margins.push_back((high - low) / 2);
  }
  const auto best =
      static_cast<std::size_t>(std::max_element(means.begin(), means.end()) - means.begin());
  std::size_t rivals = 0;
  std::size_t next = best;
  for (std::size_t arm = 0; arm < means.size(); ++arm) {
    if (arm == best || means[best] - means[arm] > std::hypot(margins[best], margins[arm])) continue;
    if (rivals++ == 0 || means[arm] > means[next]) next = arm;
  }
  if (rivals == 0) return {};
  const auto describe = [&](std::size_t arm) {
    return fmt::format("{} (mean {} of {})", in_quotes(arms[arm].name), rounded(arms[arm].mean),
                       arms[arm].observations);
  };
  return fmt::format("On these observations the best arm, {}, cannot be told from {}{}.",
                     describe(best), describe(next),
                     rivals > 1 ? fmt::format(" or from {} more", rivals - 1) : "");
}

}  // namespace pullarm::io
