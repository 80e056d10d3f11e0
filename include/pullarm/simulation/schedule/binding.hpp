// The first half of making a plan, which every back end shares: check the options and the arms, and
// bind the policy to them.
#pragma once
#include <pullarm/core/erased.hpp>
#include <pullarm/engine/promise_trial.hpp>
#include <pullarm/simulation/schedule/fingerprint.hpp>
#include <pullarm/simulation/schedule/plan.hpp>
#include <pullarm/simulation/worlds/typical_reward.hpp>

namespace pullarm::detail {

/// Fills in all of the plan that its policy has no say in.
template <Arms A>
PULLARM_NOINLINE PULLARM_COLD Problem bind_arms(Plan& plan, const std::shared_ptr<const A>& held,
                                                const RunOptions& options) {
  const A& arms = *held;
  plan.rounds = options.reported_rounds();
  plan.seed = options.seed;
  plan.delivery = options.delivery();
  require_count("the horizon, for these arms,", options.horizon, 1, last_round_of(arms));
  Problem problem{require_arm_count(arms.size()), options.horizon, arms.rewards(), names_of(arms)};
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
               problem.rewards.high()};
  plan.revision = revision_of_arms(arms) << arms_revision_shift;
  return problem;
}

/// Fills in the plan's rule, which checks the policy's parameters.
template <Policy P>
PULLARM_COLD const RuleOf<P>& bind_policy(Plan& plan, const P& policy, const Problem& problem,
                                          const RunOptions& options) {
  using Rule = RuleOf<P>;
  plan.rule = erased(policy.bind(problem));
  const Rule& rule = *static_cast<const Rule*>(plan.rule.get());
  // A stateful rule's stored runs of revision 0 were played on shuffled arms.
  plan.revision += revision_of<Rule>() + (StatefulRule<Rule> ? 1 : 0);
  if constexpr (!StatefulRule<Rule> && !is_trusted<P>) try_promises(rule, problem, plan.arms.shift);
  if (options.checkpoint != nullptr)
    plan.fingerprint = fingerprint_of_policy(policy, problem, plan.arms.shift);
  return rule;
}

}  // namespace pullarm::detail
