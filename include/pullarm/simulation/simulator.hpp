// Plays a policy against arms, many times over.
#pragma once
#include <pullarm/core/explained.hpp>
#include <pullarm/simulation/cpu.hpp>
#include <pullarm/simulation/schedule/play_to_stop.hpp>
#include <pullarm/simulation/schedule/run_plans.hpp>

namespace pullarm {

template <ExplainedPolicy P, ExplainedArms A, BackEnd On = Cpu>
class Simulator {
 public:
  Simulator(P policy, A arms, On /*back_end*/ = {})
      : policy_(std::move(policy)), arms_(detail::shared(std::move(arms))) {}

  /// Throws std::invalid_argument, before any round is played, if a parameter is not valid.
  Result run(const RunOptions& options) const {
    Plan plan = together(options.ranks, [&] { return On::plan(policy_, arms_, options); });
    return std::move(run_plans({&plan, 1}, options).front());
  }

  /// Every pull of one of run()'s runs, counted from 0. This alone takes memory for each round.
  std::vector<Pull> trace(const RunOptions& options,
                          std::size_t run = 0) const requires std::same_as<On, Cpu> {
    return trace_plan(On::plan(policy_, arms_, options), options, run);
  }

  const P& policy() const { return policy_; }
  const A& arms() const { return *arms_; }

 private:
  P policy_;
  std::shared_ptr<const A> arms_;
};

}  // namespace pullarm
