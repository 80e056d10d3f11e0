// Shows a policy only the last `window` rounds. Its clock stops at the window, and an arm that
// drops out of the window is pulled again. Over UCB1 this is SW-UCB: Garivier and Moulines (2011),
// "On Upper-Confidence Bound Policies for Switching Bandit Problems".
#pragma once
#include <pullarm/policies/forgetful.hpp>

namespace pullarm {

template <ForgettablePolicy Inner>
struct SlidingWindow {
  Inner inner{};
  std::uint64_t window = 0;  ///< In rounds; at least the number of arms.

  static std::string name() requires NamedPolicy<Inner> { return Inner::name(); }
  void keys(auto&& key) requires detail::ListsKeys<Inner> {
    inner.keys(key);
    key("window", window);
  }

  auto bind(const Problem& problem) const {
    return Forgetful<Inner>{inner, {.window = window}}.bind(problem);
  }
};

template <class Inner, class... Parameters>
SlidingWindow(Inner, Parameters...) -> SlidingWindow<Inner>;

template <class Inner>
inline constexpr bool detail::is_trusted<SlidingWindow<Inner>> = detail::is_trusted<Inner>;

}  // namespace pullarm
