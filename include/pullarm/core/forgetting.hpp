// How an engine forgets old rewards on a rule's behalf. Statistics are sums, so every way of
// forgetting is the same few operations whatever the rule.
#pragma once
#include <pullarm/core/rule_members.hpp>

namespace pullarm {

/// An arm's two cumulative sums, of evidence that its mean has risen and that it has fallen.
template <Number Real>
struct ChangeEvidence {
  Real risen, fallen;
};

/// At most one of window, discount and restart is in force.
struct Forgetting {
  bool applies = false;      ///< Whether any was asked for.
  std::uint64_t window = 0;  ///< Only this many of the last rounds count; 0 for all.
  double discount = 1;       ///< Multiplies every statistic in each round.
  double shift = 0;          ///< The change that triggers a restart, in units of sigma; 0 for none.
  double sigma = 1, threshold = 0, exploration = 0;

  /// Below this a discounted arm counts as untried, before its sums turn subnormal.
  static constexpr double faded_pulls = 1e-30;

  /// The rule's clock runs on the rounds remembered, this one included.
  PULLARM_HOST_DEVICE double time(double t) const {
    if (window > 0) return math::min(t, static_cast<double>(window));
    return discount < 1 ? math::max((1 - math::pow(discount, t)) / (1 - discount), 1.0) : t;
  }

  /// Page's CUSUM test, on residuals from the arm's own earlier mean. The factor gives them the
  /// variance of a reward however few pulls that mean rests on.
  template <Number Real>
  PULLARM_INLINE ChangeEvidence<Real> add_evidence(const ChangeEvidence<Real>& so_far,
                                                   const Real& pulls, const Real& sum,
                                                   const Real& reward) const {
    const Real residual =
        (reward * pulls - sum) / math::sqrt(math::max(pulls * (pulls + 1.0), 1.0));
    const Real support = residual * (shift / sigma);
    const double allowance = shift * shift / 2;
    return {math::max(so_far.risen + support - allowance, 0.0),
            math::max(so_far.fallen - support - allowance, 0.0)};
  }

  /// After a reward that has been counted turns out to be `rise` higher.
  ChangeEvidence<double> correct_evidence(const ChangeEvidence<double>& so_far, double rise) const {
    const double support = rise * shift / sigma;
    return {math::max(so_far.risen + support, 0.0), math::max(so_far.fallen - support, 0.0)};
  }

  template <Number Real>
  PULLARM_INLINE Mask<Real> detects(const ChangeEvidence<Real>& evidence) const {
    return math::max(evidence.risen, evidence.fallen) > threshold;
  }
};

namespace detail {

template <class Rule>
PULLARM_INLINE Forgetting forgetting_of([[maybe_unused]] const Rule& rule) {
  if constexpr (has_forgetting<Rule>) {
    return rule.forgetting;
  } else {
    return {};
  }
}

template <class Rule>
PULLARM_INLINE double time_of(const Rule& rule, std::uint64_t t) {
  if constexpr (has_forgetting<Rule>) {
    return rule.forgetting.time(static_cast<double>(t));
  } else {
    return static_cast<double>(t);
  }
}

template <class Rule>
concept MayExplore = has_exploration<Rule> || has_forgetting<Rule>;

/// The chance of a uniformly random pull, the rule's own and a restart's together.
template <class Rule>
PULLARM_INLINE double exploration_of(const Rule& rule, [[maybe_unused]] double time) {
  double chance = 0;
  if constexpr (has_exploration<Rule>) chance = rule.exploration(time);
  if constexpr (has_forgetting<Rule>) chance += (1 - chance) * rule.forgetting.exploration;
  return chance;
}

/// A pool is refreshed each time the rounds remembered have grown by an eighth. That visits every
/// arm, so with no first pass to pay for the early ones, they wait for more rounds.
template <class Rule>
PULLARM_INLINE std::uint64_t next_pooling_round(const Rule& rule, std::uint64_t t,
                                                std::size_t arms) {
  const double time = time_of(rule, t);
  const double head_start = StartsFromPrior<Rule> && has_pool<Rule> ? static_cast<double>(arms) : 0;
  return t + 1 + static_cast<std::uint64_t>(math::min((time + head_start) / 8, 3 * time));
}

}  // namespace detail
}  // namespace pullarm
