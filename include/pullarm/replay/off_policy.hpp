// The value of a policy that does not learn, from another's log: inverse propensity scoring, its
// self-normalised form, a model's own answer, and the doubly robust estimate of Dudik, Langford and
// Li (2011), "Doubly Robust Policy Evaluation and Learning".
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
  const double rounding = average_over(log, [&](const LoggedEvent&, std::size_t i) {
                            return half_step / log.propensity(i);
                          }).mean;
  if (std::abs(weight.mean - 1) <= std::max(5 * weight.se, 0.01) + std::min(rounding, 0.05))
    return {};
  return "the mean importance weight is " + to_text(std::round(weight.mean * 1000) / 1000) +
         ", not 1: the logger did not always give the policy's arms a chance, or its propensities "
         "are wrong";
}

/// An event's model comes from the other folds, so that none corrects its own.
inline constexpr std::size_t folds = 5;

/// A model's reward at one event: for the logged arm, and for the policy.
struct Modelled {
  double logged, policy;
};

inline auto looking_up(std::vector<Modelled> all) {
  return [all = std::move(all)](std::size_t i) { return all[i]; };
}

/// The mean reward of each of some groups of events, such as arms, for each fold.
class CrossFit {
 public:
  /// place_of(event's number) gives its group and its weight.
  template <class PlaceOf>
  CrossFit(const Log& log, std::size_t groups, PlaceOf place_of) : means_(folds * groups) {
    std::vector<double> sums(means_.size());
    std::vector<double> counts(means_.size());
    std::array<double, folds> fold_sums{};
    std::array<double, folds> fold_counts{};
    for (std::size_t i = 0; i < log.events.size(); ++i) {
      const auto [group, weight] = place_of(i);
      for (std::size_t fold = 0; fold < folds; ++fold) {
        if (fold == i % folds) continue;
        sums[group * folds + fold] += weight * log.events[i].reward;
        counts[group * folds + fold] += weight;
        fold_sums[fold] += weight * log.events[i].reward;
        fold_counts[fold] += weight;
      }
    }
    for (std::size_t i = 0; i < means_.size(); ++i) {
      means_[i] = counts[i] > 0 ? sums[i] / counts[i]
                                : fold_sums[i % folds] / std::max(fold_counts[i % folds], 1e-300);
    }
  }

  static CrossFit by_arm(const Log& log) {
    return {log, log.arms, [&](std::size_t i) { return std::pair(log.events[i].arm, 1.0); }};
  }

  double mean(std::size_t group, std::size_t event) const {
    return means_[group * folds + event % folds];
  }

  double value_of(std::span<const double> chances, std::size_t event) const {
    double value = 0;
    for (std::size_t arm = 0; arm < chances.size(); ++arm) value += chances[arm] * mean(arm, event);
    return value;
  }

 private:
  std::vector<double> means_;
};

/// What all the estimators share: whether the log can support them, and how well.
template <class WeightOf>
Estimate support_for(const Log& log, WeightOf weight_of, double clip) {
  Estimate common;
  double total = 0;
  double squares = 0;
  double least = infinity;
  double most = -infinity;
  for (std::size_t i = 0; i < log.events.size(); ++i) {
    const double weight = std::min(weight_of(i), clip);
    if (weight == 0) continue;
    ++common.matched;
    total += weight;
    squares += weight * weight;
    least = std::min(least, log.events[i].reward);
    most = std::max(most, log.events[i].reward);
  }
  if (common.matched > 0) common.ess = total * total / squares;
  const auto weights =
      average_over(log, [&](const LoggedEvent&, std::size_t i) { return weight_of(i); });
  if (common.matched < 10) {
    common.reject(Estimate::Status::too_few_events,
                  "only " + std::to_string(common.matched) + " events match, and 10 are needed");
  } else if (auto reason = lack_of_overlap(log, weights)) {
    common.reject(Estimate::Status::no_overlap, std::move(*reason));
  } else if (common.ess < 5) {
    common.reject(Estimate::Status::too_few_events,
                  "fewer than 5 events carry nearly all the weight");
  } else if (least == most) {
    common.reject(Estimate::Status::too_few_events,
                  "all " + std::to_string(common.matched) + " matching events have the reward " +
                      to_text(least) + ", so its error cannot be estimated");
  }
  return common;
}

/// "ips", "snips", "dr" and "direct". chance_of(event's number) is the policy's for the logged arm.
/// fit() is called only if the log supports an estimate, and gives a function from an event's
/// number to its Modelled.
template <class ChanceOf, class Fit>
std::array<Estimate, 4> estimates_for(const Log& log, ChanceOf chance_of, double clip, Fit fit) {
  if (!(clip >= 1)) refuse("`clip`", "at least 1", to_text(clip));
  const auto unclipped = [&](std::size_t i) { return chance_of(i) / log.propensity(i); };
  const auto weight = [&](std::size_t i) { return std::min(unclipped(i), clip); };
  const Estimate common = support_for(log, unclipped, clip);
  std::array estimates{common, common, common, common};
  estimates[0].estimator = "ips";
  estimates[1].estimator = "snips";
  estimates[2].estimator = "dr";
  estimates[3].estimator = "direct";
  if (common.status != Estimate::Status::valid) return estimates;

  using Event = const LoggedEvent&;
  const auto count = static_cast<double>(log.events.size());
  const double weights = average_over(log, [&](Event, std::size_t i) { return weight(i); }).mean;
  const auto plain =
      average_over(log, [&](Event event, std::size_t i) { return weight(i) * event.reward; });
  estimates[0].accept(plain.mean, plain.se, count);
  const double ratio = plain.mean / weights;
  const auto residual = average_over(
      log, [&](Event event, std::size_t i) { return weight(i) * (event.reward - ratio); });
  estimates[1].accept(ratio, residual.se / weights, count);
  const auto model = fit();
  const auto robust = average_over(log, [&](Event event, std::size_t i) {
    const Modelled own = model(i);
    return own.policy + weight(i) * (event.reward - own.logged);
  });
  estimates[2].accept(robust.mean, robust.se, count);
  const auto direct = average_over(log, [&](Event, std::size_t i) { return model(i).policy; });
  estimates[3].accept(direct.mean, direct.se, count);
  return estimates;
}

inline void require_chances(std::span<const double> policy, std::size_t arms) {
  require_count("the number of probabilities", policy.size(), arms, arms);
  for (const double chance : policy) require_within("each probability", chance, 0, 1);
  require_within("the probabilities' sum", std::accumulate(policy.begin(), policy.end(), 0.0),
                 1 - 1e-9, 1 + 1e-9);
}

}  // namespace detail

/// The estimates "ips", "snips" and "dr" for a policy that gives each arm a fixed probability. No
/// weight counts for more than `clip`.
PULLARM_ON_USE std::array<Estimate, 3> evaluate_fixed(CheckedLog checked,
                                                      std::span<const double> policy,
                                                      double clip = infinity) {
  const Log& log = *checked;
  detail::require_chances(policy, log.arms);
  const auto fit = [&] {
    auto means = detail::CrossFit::by_arm(log);
    std::array<double, detail::folds> values{};
    for (std::size_t fold = 0; fold < values.size(); ++fold)
      values[fold] = means.value_of(policy, fold);
    return [&log, means = std::move(means), values](std::size_t i) {
      return detail::Modelled{means.mean(log.events[i].arm, i), values[i % detail::folds]};
    };
  };
  const auto all = detail::estimates_for(
      log, [&](std::size_t i) { return policy[log.events[i].arm]; }, clip, fit);
  return {all[0], all[1], all[2]};
}

}  // namespace pullarm
