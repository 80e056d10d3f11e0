// Any stopping rule, or none, with its type erased.
#pragma once
#include <pullarm/core/erased.hpp>
#include <pullarm/core/stopping.hpp>

namespace pullarm {

namespace detail {

struct Assignment;

/// schedule/play_to_stop.hpp defines it.
template <class Rule>
void play_to_stop(const Assignment& work);

/// A stopping rule that has been bound to a problem.
struct BoundStop {
  std::shared_ptr<const void> rule{};
  Goal goal{};
  std::string name{};
  void (*play)(const Assignment&) = nullptr;
};

}  // namespace detail

class Stop {
 public:
  Stop() = default;

  /// Throws std::invalid_argument if its goal is not valid.
  template <StoppingRule S>
  Stop(S stop)  // NOLINT(google-explicit-constructor): for `.stop = Confidence{0.95}`
      : bind_(bind_as<S>) {
    if constexpr (requires { stop.goal(); }) goal_ = stop.goal();
    if constexpr (requires { stop.name(); }) name_ = stop.name();
    stop_ = detail::erased(std::move(stop));
  }

  explicit operator bool() const { return bind_ != nullptr; }
  const Goal& goal() const { return goal_; }

  detail::BoundStop bind(const Problem& problem) const { return bind_(*this, problem); }

 private:
  template <class S>
  static detail::BoundStop bind_as(const Stop& own, const Problem& problem) {
    return {detail::erased(detail::bound_stop(*static_cast<const S*>(own.stop_.get()), problem)),
            own.goal_, own.name_, detail::play_to_stop<StopRuleOf<S>>};
  }

  std::shared_ptr<const void> stop_;
  Goal goal_;
  std::string name_;
  detail::BoundStop (*bind_)(const Stop&, const Problem&) = nullptr;
};

}  // namespace pullarm
