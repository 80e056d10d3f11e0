// Multiplies all of a policy's statistics by `discount` in each round. Its clock is the discounted
// number of rounds. Over UCB1 this is D-UCB: Garivier and Moulines (2011), "On Upper-Confidence
// Bound Policies for Switching Bandit Problems".
#pragma once
#include <pullarm/core/contextual_policy.hpp>
#include <pullarm/policies/forgetful.hpp>

namespace pullarm {

template <class Inner>
requires ForgettablePolicy<Inner> || ContextualFormulaPolicy<Inner>
struct Discounted {
  Inner inner{};
  double discount = 0;  ///< From 0.5 to 1; the memory is about 1 / (1 - discount) rounds.

  static std::string name() requires NamedPolicy<Inner> { return Inner::name(); }
  void keys(auto&& key) requires detail::ListsKeys<Inner> {
    inner.keys(key);
    key("discount", discount);
  }

  auto bind(const Problem& problem) const {
    if constexpr (ContextualFormulaPolicy<Inner>) {
      auto rule = inner.bind(problem);
      rule.model.discount = discount;
      return rule;
    } else {
      return Forgetful<Inner>{inner, {.discount = discount}}.bind(problem);
    }
  }
};

template <class Inner, class... Parameters>
Discounted(Inner, Parameters...) -> Discounted<Inner>;

template <class Inner>
inline constexpr bool detail::is_trusted<Discounted<Inner>> = detail::is_trusted<Inner>;

}  // namespace pullarm
