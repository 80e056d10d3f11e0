// An agent behind a lock, for any number of threads. Under heavy load, fork and merge instead.
#pragma once
#include <mutex>
#include <pullarm/online/data/records.hpp>

namespace pullarm {

template <class A>
concept LiveAgent = requires(A agent) {
  { agent.update(Decision{}, 0.0) } -> std::same_as<bool>;
};

template <LiveAgent A>
class SharedAgent {
 public:
  explicit SharedAgent(A agent) : agent_(std::move(agent)) {}

  /// Calls use(agent) under the lock, and returns a copy of what it returns.
  template <std::invocable<A&> Use>
  auto with(Use use) {
    const std::lock_guard lock(lock_);
    return use(agent_);
  }

  template <class... Arguments>
  std::size_t select(const Arguments&... available) {
    return with([&](A& agent) { return agent.select(available...); });
  }
  template <class... Arguments>
  Decision decide(const Arguments&... available) {
    return with([&](A& agent) { return agent.decide(available...); });
  }
  template <class... Arguments>
  Decision decide_at(double time, const Arguments&... available) {
    return with([&](A& agent) { return agent.decide_at(time, available...); });
  }
  template <class... Arguments>
  auto update(const Arguments&... feedback) {
    return with([&](A& agent) { return agent.update(feedback...); });
  }

  // For a ContextualAgent, whose arguments may be in braces.
  template <class Own = A>
  std::size_t select(const typename Own::Visitor& context,
                     const typename Own::Available& available = {}) {
    return with([&](A& agent) { return agent.select(context, available); });
  }
  template <class Own = A>
  Decision decide(const typename Own::Visitor& context,
                  const typename Own::Available& available = {}) {
    return with([&](A& agent) { return agent.decide(context, available); });
  }
  template <class Own = A>
  Decision decide_at(double time, const typename Own::Visitor& context,
                     const typename Own::Available& available = {}) {
    return with([&](A& agent) { return agent.decide_at(time, context, available); });
  }

  /// To save or inspect without holding up the other threads.
  A snapshot() {
    return with([](A& agent) { return agent; });
  }

 private:
  std::mutex lock_;
  A agent_;
};

}  // namespace pullarm
