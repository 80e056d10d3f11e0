// Outcomes on their way back to an agent.
#pragma once
#include <map>

#include "support/live.hpp"

namespace pullarm::test {

template <class Message>
class InFlight {
 public:
  void send(std::uint64_t due, const Message& message) { messages_.emplace(due, message); }

  template <class Receive>
  void deliver(std::uint64_t now, Receive receive) {
    for (; !messages_.empty() && messages_.begin()->first <= now;
         messages_.erase(messages_.begin()))
      receive(messages_.begin()->second);
  }

 private:
  std::multimap<std::uint64_t, Message> messages_;
};

/// The manual's recipe: update() on a click, and expire() after every decision.
struct ClickService {
  std::vector<double> rates;
  std::uint64_t window, longest_delay;
  Engine engine{1};
  InFlight<Decision> clicks{};
  std::uint64_t now = 0;

  /// Returns each arm's impressions.
  std::vector<double> serve(AnyAgent& agent, std::uint64_t impressions) {
    std::vector<double> shown(rates.size());
    for (const std::uint64_t end = now + impressions; now < end; ++now) {
      const Decision decision = agent.decide();
      shown[decision.arm] += 1;
      if (engine.uniform() < rates[decision.arm])
        clicks.send(now + engine.below(longest_delay + 1), decision);
      clicks.deliver(now, [&](const Decision& clicked) { agent.update(clicked, 1); });
      agent.expire(window, 0);
    }
    return shown;
  }
};

}  // namespace pullarm::test
