// What SlidingWindow, Discounted and Restarting have in common, with the choice among them left to
// run time so that a program compiles one engine for all three.
#pragma once
#include <algorithm>
#include <pullarm/core/forgetting.hpp>
#include <pullarm/core/policy.hpp>

namespace pullarm {

/// Learns from sums in which the order of the rewards plays no part.
template <class P>
concept ForgettablePolicy =
    FormulaPolicy<P> && !detail::DependsOnOrder<RuleOf<P>> && !detail::IgnoresRewards<RuleOf<P>> &&
    !detail::has_forgetting<RuleOf<P>>;

template <ForgettablePolicy Inner>
struct Forgetful {
  Inner inner{};
  std::optional<std::uint64_t> window{};
  std::optional<double> discount{}, restart{}, restart_threshold{}, restart_explore{};

  static std::string name() requires NamedPolicy<Inner> { return Inner::name(); }
  void keys(auto&& key) requires detail::ListsKeys<Inner> {
    inner.keys(key);
    key("window", window);
    key("discount", discount);
    key("restart", restart);
    key("restart_threshold", restart_threshold);
    key("restart_explore", restart_explore);
  }

  struct Rule : RuleOf<Inner> {
    Forgetting forgetting;
  };

  /// A policy that uses the horizon gets the length of the memory instead, where that is shorter.
  Rule bind(Problem problem) const {
    if (window.has_value() + discount.has_value() + restart.has_value() != 1) {
      throw std::invalid_argument("give exactly one of window, discount and restart");
    }
    if (!restart && (restart_threshold || restart_explore)) {
      throw std::invalid_argument("restart_threshold and restart_explore go with restart");
    }
    Forgetting forgetting;
    std::optional<std::uint64_t> memory;
    if (window) {
      // A shorter window would always hold an untried arm, and never reach the last ones.
      memory = forgetting.window = require_count("window", *window, problem.arms, limits::window);
    } else if (discount) {
      forgetting.discount = require_within("discount", *discount, 0.5, 1);
      if (*discount < 1) memory = static_cast<std::uint64_t>(std::ceil(1 / (1 - *discount)));
    } else {
      const double rounds = static_cast<double>(problem.horizon.value_or(1'000'000));
      forgetting.shift = 2 * require_positive("restart", *restart);
      forgetting.sigma = problem.span() / 2;
      forgetting.threshold =
          require_positive("restart_threshold", restart_threshold.value_or(std::log(rounds + 1)));
      forgetting.exploration =
          require_within("restart_explore", restart_explore.value_or(0.02), 0, 1);
    }
    if (memory) problem.horizon = std::min(*memory, problem.horizon.value_or(*memory));
    return {inner.bind(problem), forgetting};
  }
};

}  // namespace pullarm
