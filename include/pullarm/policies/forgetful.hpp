// What SlidingWindow, Discounted and Restarting have in common, with the choice among them left to
// run time so that a program compiles one engine for all three.
#pragma once
#include <pullarm/policies/forgetting_keys.hpp>
#include <pullarm/policies/trusted.hpp>

namespace pullarm {

/// Learns from sums in which the order of the rewards plays no part.
template <class P>
concept ForgettablePolicy =
    FormulaPolicy<P> && !detail::DependsOnOrder<RuleOf<P>> && !detail::IgnoresRewards<RuleOf<P>> &&
    !detail::Identifies<RuleOf<P>> && !detail::has_forgetting<RuleOf<P>>;

template <ForgettablePolicy Inner>
struct Forgetful {
  Inner inner{};
  ForgettingKeys how{};

  static std::string name() requires NamedPolicy<Inner> { return Inner::name(); }
  void keys(auto&& key) requires detail::ListsKeys<Inner> {
    inner.keys(key);
    how.keys(key);
  }

  struct Rule : RuleOf<Inner> {
    Forgetting forgetting;
  };

  PULLARM_COLD Rule bind(const Problem& problem) const {
    const auto [forgetting, remembered] = how.settle(problem);
    return {inner.bind(remembered), forgetting};
  }
};

template <class Inner>
inline constexpr bool detail::is_trusted<Forgetful<Inner>> = detail::is_trusted<Inner>;

}  // namespace pullarm
