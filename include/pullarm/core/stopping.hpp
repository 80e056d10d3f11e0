// The rules that end a run and name an arm. docs/identify.md lists their members.
#pragma once
#include <pullarm/core/policy.hpp>

namespace pullarm {

/// The count, mean and variance of each arm's rewards, in one run for each lane. The arms are in
/// the run's own random order.
template <Number Real>
class Standings {
 public:
  /// An arm's three figures are `lane_count` apart, and the next arm's follow.
  Standings(const double* figures, std::size_t lane_count, std::size_t arms, double pulls,
            Mask<Real> asked)
      : figures_(figures), stride_(lane_count), arms_(arms), pulls_(pulls), asked_(asked) {}

  std::size_t size() const { return arms_; }

  /// Of all arms so far, whether or not their rewards have come.
  double pulls() const { return pulls_; }

  /// The lanes whose answer is wanted. In these, every arm has a reward.
  PULLARM_HOST_INLINE Mask<Real> asked() const { return asked_; }

  PULLARM_HOST_INLINE Moments<Real> operator[](std::size_t place) const {
    const double* const first = figures_ + 3 * place * stride_;
    return {NumberOps<Real>::load(first), NumberOps<Real>::load(first + stride_),
            NumberOps<Real>::load(first + 2 * stride_)};
  }

 private:
  const double* figures_;
  std::size_t stride_, arms_;
  double pulls_;
  Mask<Real> asked_;
};

/// The place of the arm with the largest merit(arm), and the first of them in a tie.
template <std::invocable<const SampleMoments&> Merit>
std::size_t best_by(const Standings<double>& arms, Merit merit) {
  std::size_t best = 0;
  double most = -infinity;
  for (std::size_t place = 0; place < arms.size(); ++place) {
    const double own = arms[place].count > 0 ? merit(arms[place]) : -infinity;
    if (own > most) most = own, best = place;
  }
  return best;
}

template <class Rule, class Real>
concept StopsOver = requires(const Rule rule, const Standings<Real>& arms) {
  { rule.stops(arms) } -> std::convertible_to<Mask<Real>>;
};

namespace detail {

template <class S>
auto bound_stop(const S& stop, [[maybe_unused]] const Problem& problem) {
  if constexpr (Bindable<S>) {
    return stop.bind(problem);
  } else {
    return stop;
  }
}

}  // namespace detail

template <class S>
using StopRuleOf = decltype(detail::bound_stop(std::declval<const S&>(), Problem{}));

/// Says from the arms' statistics when a run is over. It may have a `bind`, as a policy does.
template <class S>
concept StoppingRule = StopsOver<S, double> ||(Bindable<S>&& StopsOver<RuleOf<S>, double>);

}  // namespace pullarm
