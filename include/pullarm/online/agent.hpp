// A policy in a live program: select(), then update(). For one thread at a time.
#pragma once
#include <pullarm/core/explained.hpp>
#include <pullarm/online/basic_agent.hpp>
#include <pullarm/online/detail/learner.hpp>
#include <pullarm/policies/auto.hpp>

namespace pullarm {

template <ExplainedFormulaPolicy P = Auto>
class Agent : public BasicAgent<Agent<P>, detail::Learner<P>> {
  using Base = BasicAgent<Agent<P>, detail::Learner<P>>;

 public:
  Agent(const P& policy, const AgentOptions& options) : Base(policy, options) {}
  explicit Agent(const AgentOptions& options) : Agent(P{}, options) {}

  /// Carries on exactly where the agent that gave state() was.
  static Agent restore(const P& policy, AgentState state) {
    return Agent(std::move(state), policy);
  }

  const P& policy() const { return this->learner_->policy(); }

 private:
  Agent(AgentState state, const P& policy) : Base(policy, std::move(state)) {}
};

}  // namespace pullarm
