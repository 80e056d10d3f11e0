// Clears all of a policy's statistics when a two-sided CUSUM test finds that some arm's mean has
// moved: Page (1954), "Continuous Inspection Schemes". A little uniform play keeps watch on the
// arms that the policy has left. The policy's clock does not restart.
#pragma once
#include <pullarm/policies/forgetful.hpp>

namespace pullarm {

template <ForgettablePolicy Inner>
struct Restarting {
  Inner inner{};
  double change = 0.2;                ///< The size of change to look for, as a share of B.
  std::optional<double> threshold{};  ///< Of the log-likelihood ratio; ln(n) by default.
  std::optional<double> explore{};    ///< The share of uniform play; 0.02 by default.

  static std::string name() requires NamedPolicy<Inner> { return Inner::name(); }
  void keys(auto&& key) requires detail::ListsKeys<Inner> {
    inner.keys(key);
    key("restart", change);
    key("restart_threshold", threshold);
    key("restart_explore", explore);
  }

  auto bind(const Problem& problem) const {
    return Forgetful<Inner>{
        inner, {.restart = change, .restart_threshold = threshold, .restart_explore = explore}}
        .bind(problem);
  }
};

template <class Inner, class... Parameters>
Restarting(Inner, Parameters...) -> Restarting<Inner>;

template <class Inner>
inline constexpr bool detail::is_trusted<Restarting<Inner>> = detail::is_trusted<Inner>;

}  // namespace pullarm
