// A policy bound to its arms and a back end, with all three types erased.
#pragma once
#include <memory>
#include <pullarm/core/policy.hpp>
#include <pullarm/simulation/play/monitor.hpp>
#include <pullarm/simulation/play/recorder.hpp>
#include <pullarm/simulation/schedule/fingerprint.hpp>
#include <pullarm/simulation/worlds/typical_reward.hpp>

namespace pullarm {

struct Plan;

namespace detail {

/// Consecutive runs of one plan, which a thread or a GPU's warp plays together.
struct Job {
  std::size_t plan, first_run, runs;
};

struct DeviceCell;

/// What a checkpoint knows a plan by. The fingerprints are there only if there is one.
struct PlanIdentity {
  std::uint32_t revision = 0;  ///< Of the rule.
  std::string policy{};
  std::function<std::string()> arms{};
};

using PlayJobs = void(std::span<const Plan>, std::span<const Job>, const RunOptions&, Monitor&,
                      const BlockSink&);

}  // namespace detail

struct Plan {
  std::size_t arms;
  std::size_t width;        ///< The runs in one batch.
  std::size_t rows;         ///< The size of a run's state in cache, in arms.
  std::size_t bytes_a_run;  ///< About the most that a run takes of the host's memory.
  std::function<void(const detail::RunGroup&, const detail::Destination&, detail::Monitor&)> play;
  detail::PlanIdentity identity{};
  std::string label{};

  /// A GPU plays all the plans' jobs together, instead of `play`.
  std::shared_ptr<const detail::DeviceCell> on_device{};
  detail::PlayJobs* play_on_device = nullptr;
};

/// Where a policy is played: Cpu or Cuda.
template <class B>
concept BackEnd = requires {
  B::is_back_end;
};

namespace detail {

template <class Rule>
struct BoundRule {
  Rule rule;
  Problem problem;
  double shift;  ///< See ArmStats.
  PlanIdentity identity;
};

/// Put off, since a study's plans share their arms.
template <Arms A>
std::function<std::string()> arms_fingerprinter(const A& arms, std::uint64_t horizon,
                                                double shift) {
  return [&arms, horizon, shift] { return fingerprint_of_arms(arms, horizon, shift); };
}

/// Checks the options, the arms and the policy's parameters.
template <Policy P, Arms A>
BoundRule<RuleOf<P>> bind_to_arms(const P& policy, const A& arms, const RunOptions& options) {
  options.reported_rounds();
  require_count("the horizon, for these arms,", options.horizon, 1, last_round_of(arms));
  Problem problem{require_arm_count(arms.size()), options.horizon, arms.rewards(), names_of(arms)};
  // A whole number where it can be, so that sums of whole-number rewards stay exact.
  double shift = problem.rewards.low();
  if (!problem.rewards.bounded()) {
    shift = typical_reward(arms, options.seed);
    if (!problem.rewards.known() || problem.span() >= 1) shift = std::round(shift);
  }
  BoundRule<RuleOf<P>> bound{policy.bind(problem), problem, shift, {revision_of<RuleOf<P>>()}};
  if (options.checkpoint != nullptr) {
    bound.identity.policy = fingerprint_of_policy(policy, problem, shift);
    bound.identity.arms = arms_fingerprinter(arms, options.horizon, shift);
  }
  return bound;
}

}  // namespace detail
}  // namespace pullarm
