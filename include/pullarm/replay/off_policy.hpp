// The value of a fixed policy from another's log: inverse propensity scoring, its self-normalised
// form, and the doubly robust estimate of Dudik, Langford and Li (2011), "Doubly Robust Policy
// Evaluation and Learning".
#pragma once
#include <array>
#include <numeric>
#include <pullarm/replay/log.hpp>
#include <span>

namespace pullarm {

namespace detail {

struct MeanAndError {
  double mean, se;
};

template <class OfEvent>
MeanAndError average_over(const Log& log, OfEvent of_event) {
  const auto count = static_cast<double>(log.events.size());
  double mean = 0;
  for (std::size_t i = 0; i < log.events.size(); ++i) mean += of_event(log.events[i], i);
  mean /= count;
  double squares = 0;
  for (std::size_t i = 0; i < log.events.size(); ++i) {
    const double gap = of_event(log.events[i], i) - mean;
    squares += gap * gap;
  }
  return {mean, count > 1 ? std::sqrt(squares / (count - 1) / count) : 0};
}

/// Weights average 1 if the logger could choose whatever the policy does, with the stated chances.
inline std::optional<std::string> lack_of_overlap(const Log& log, const MeanAndError& weight) {
  const double half_step = log.propensity_rounding();
  const double rounding = average_over(log, [&](const LoggedEvent& event, std::size_t) {
                            return half_step / log.propensity(event);
                          }).mean;
  if (std::abs(weight.mean - 1) <= std::max(5 * weight.se, 0.01) + std::min(rounding, 0.05))
    return {};
  return "the mean importance weight is " + to_text(std::round(weight.mean * 1000) / 1000) +
         ", not 1: the logger did not always give the policy's arms a chance, or its propensities "
         "are wrong";
}

/// Each fold's per-arm means come from the other folds, so that no event corrects its own model.
class CrossFit {
 public:
  CrossFit(const Log& log, std::span<const double> policy) : means_(folds * log.arms) {
    std::vector<double> sums(means_.size());
    std::vector<double> counts(means_.size());
    std::array<double, folds> fold_sums{};
    std::array<double, folds> fold_counts{};
    for (std::size_t i = 0; i < log.events.size(); ++i) {
      for (std::size_t fold = 0; fold < folds; ++fold) {
        if (fold == i % folds) continue;
        sums[log.events[i].arm * folds + fold] += log.events[i].reward;
        counts[log.events[i].arm * folds + fold] += 1;
        fold_sums[fold] += log.events[i].reward;
        fold_counts[fold] += 1;
      }
    }
    for (std::size_t i = 0; i < means_.size(); ++i) {
      means_[i] =
          counts[i] > 0 ? sums[i] / counts[i] : fold_sums[i % folds] / fold_counts[i % folds];
      values_[i % folds] += policy[i / folds] * means_[i];
    }
  }

  double mean(std::size_t arm, std::size_t event) const {
    return means_[arm * folds + event % folds];
  }
  double policy_value(std::size_t event) const { return values_[event % folds]; }

 private:
  static constexpr std::size_t folds = 5;
  std::vector<double> means_;
  std::array<double, folds> values_{};
};

}  // namespace detail

/// The estimates "ips", "snips" and "dr" for a policy that gives each arm a fixed probability.
PULLARM_ON_USE std::array<Estimate, 3> evaluate_fixed(CheckedLog checked,
                                                      std::span<const double> policy) {
  const Log& log = *checked;
  require_count("the number of probabilities", policy.size(), log.arms, log.arms);
  for (const double chance : policy) require_within("each probability", chance, 0, 1);
  require_within("the probabilities' sum", std::accumulate(policy.begin(), policy.end(), 0.0),
                 1 - 1e-9, 1 + 1e-9);
  const auto weight = [&](const LoggedEvent& event, std::size_t /*index*/ = 0) {
    return policy[event.arm] / log.propensity(event);
  };

  Estimate common;
  double squares = 0;
  double least = infinity;
  double most = -infinity;
  for (const LoggedEvent& event : log.events) {
    if (policy[event.arm] == 0) continue;
    ++common.matched;
    squares += weight(event) * weight(event);
    least = std::min(least, event.reward);
    most = std::max(most, event.reward);
  }
  const auto count = static_cast<double>(log.events.size());
  const detail::MeanAndError weights = detail::average_over(log, weight);
  if (common.matched > 0) common.ess = std::pow(weights.mean * count, 2) / squares;
  if (common.matched < 10) {
    common.reject(Estimate::Status::too_few_events,
                  "only " + std::to_string(common.matched) + " events match, and 10 are needed");
  } else if (auto reason = detail::lack_of_overlap(log, weights)) {
    common.reject(Estimate::Status::no_overlap, std::move(*reason));
  } else if (common.ess < 5) {
    common.reject(Estimate::Status::too_few_events,
                  "fewer than 5 events carry nearly all the weight");
  } else if (least == most) {
    common.reject(Estimate::Status::too_few_events,
                  "all " + std::to_string(common.matched) + " matching events have the reward " +
                      to_text(least) + ", so its error cannot be estimated");
  }
  std::array estimates{common, common, common};
  auto& [ips, snips, dr] = estimates;
  ips.estimator = "ips";
  snips.estimator = "snips";
  dr.estimator = "dr";
  if (common.status != Estimate::Status::valid) return estimates;

  const auto plain = detail::average_over(
      log, [&](const LoggedEvent& event, std::size_t) { return weight(event) * event.reward; });
  ips.accept(plain.mean, plain.se, count);
  const double ratio = plain.mean / weights.mean;
  const auto residual = detail::average_over(log, [&](const LoggedEvent& event, std::size_t) {
    return weight(event) * (event.reward - ratio);
  });
  snips.accept(ratio, residual.se / weights.mean, count);
  const detail::CrossFit model(log, policy);
  const auto robust = detail::average_over(log, [&](const LoggedEvent& event, std::size_t i) {
    return model.policy_value(i) + weight(event) * (event.reward - model.mean(event.arm, i));
  });
  dr.accept(robust.mean, robust.se, count);
  return estimates;
}

}  // namespace pullarm
