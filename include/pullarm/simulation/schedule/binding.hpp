// The first half of making a plan, which every back end shares: check the options and the arms, and
// bind the policy to them.
#pragma once
#include <pullarm/core/erased.hpp>
#include <pullarm/engine/promise_trial.hpp>
#include <pullarm/simulation/schedule/fingerprint.hpp>
#include <pullarm/simulation/schedule/plan.hpp>
#include <pullarm/simulation/worlds/typical_reward.hpp>

namespace pullarm {

/// Throws std::invalid_argument unless a stopping rule with that goal can be run on the arms.
template <Arms A>
void require_identifiable(const A& arms, const Goal& goal) {
  if (!detail::means_are_fixed(arms)) {
    throw std::invalid_argument(
        "arms that change, that depend on a context or that an adversary sets have no best arm to "
        "identify");
  }
  if (goal.budget > 0)
    require_count<std::uint64_t>("`budget`, to pull each arm once,", goal.budget, arms.size(),
                                 limits::horizon);
}

}  // namespace pullarm

namespace pullarm::detail {

/// Tells the problem what the stopping rule asks.
PULLARM_COLD inline void bind_stop(Plan& plan, Problem& problem, const RunOptions& options) {
  problem.goal = options.stop.goal();
  plan.stop = options.stop.bind(problem);
  if (options.checkpoint != nullptr && plan.stop.name.empty())
    throw std::invalid_argument("a checkpoint needs the stopping rule to have a name()");
}

/// Fills in all of the plan that its policy has no say in.
template <Arms A>
PULLARM_NOINLINE PULLARM_COLD Problem bind_arms(Plan& plan, const std::shared_ptr<const A>& held,
                                                const RunOptions& options) {
  const A& arms = *held;
  plan.rounds = options.reported_rounds();
  plan.seed = options.seed;
  plan.delivery = options.delivery();
  check_horizon_of(arms, plan.horizon());
  Problem problem{require_arm_count(arms.size()), plan.horizon(), arms.rewards(), names_of(arms)};
  problem.features = features_of(arms);
  problem.arm_features = arm_features_of(arms);
  if (options.stop) {
    require_identifiable(arms, options.stop.goal());
    bind_stop(plan, problem, options);
  }
  if (options.unreported) problem.rewards.require("`unreported`", *options.unreported);
  // A whole number where it can be, so that sums of whole-number rewards stay exact.
  double shift = problem.rewards.low();
  if (!problem.rewards.bounded()) {
    shift = typical_reward(arms, options.seed);
    if (!problem.rewards.known() || problem.span() >= 1) shift = std::round(shift);
  }
  plan.arms = {held,
               problem.arms,
               shift,
               values_a_run_of(arms),
               [](const PlannedArms& own, std::uint64_t horizon) {
                 return fingerprint_of_arms(own.as<A>(), horizon, own.shift);
               },
               problem.rewards.high(),
               [](const PlannedArms& own) { return specimens_of(own.as<A>()); }};
  plan.revision = revision_of_arms(arms) << arms_revision_shift;
  return problem;
}

inline void require_reported(const RunOptions& options) {
  if (options.unreported) {
    throw std::invalid_argument(
        "`unreported` corrects a policy's statistics, so it cannot serve one that keeps its own");
  }
}

/// Fills in the plan's rule, which checks the policy's parameters.
template <Policy P>
PULLARM_COLD const RuleOf<P>& bind_policy(Plan& plan, const P& policy, const Problem& problem,
                                          const RunOptions& options) {
  using Rule = RuleOf<P>;
  plan.rule = erased(policy.bind(problem));
  const Rule& rule = *static_cast<const Rule*>(plan.rule.get());
  plan.pulls_planned = pulls_planned_by(rule);
  // A stateful rule's stored runs of revision 0 were played on shuffled arms.
  plan.revision += revision_of<Rule>() + (StatefulRule<Rule> ? 1 : 0);
  if constexpr (!StatefulRule<Rule> && !is_trusted<P>) try_promises(rule, problem, plan.arms.shift);
  if (options.checkpoint != nullptr)
    plan.fingerprint = fingerprint_of_policy(policy, problem, plan.arms.shift);
  return rule;
}

}  // namespace pullarm::detail
