// A policy bound to its arms and a back end, with all three types erased.
#pragma once
#include <memory>
#include <pullarm/simulation/play/monitor.hpp>
#include <pullarm/simulation/play/squad.hpp>
#include <pullarm/simulation/results/block.hpp>
#include <pullarm/simulation/worlds/specimens.hpp>

namespace pullarm {

struct Plan;

namespace detail {

/// Consecutive runs of one plan, which a thread or a GPU's warp plays together.
struct Job {
  std::size_t plan, first_run, runs;
};

struct DevicePlan;

/// The part of a plan that its policy has no say in.
struct PlannedArms {
  std::shared_ptr<const void> arms{};
  std::size_t count = 0;
  double shift = 0;              ///< See ArmStats.
  std::size_t values_a_run = 0;  ///< In each run's own copy of random arms.
  std::string (*fingerprint)(const PlannedArms&, std::uint64_t horizon) = nullptr;
  double top = 0;  ///< The largest reward there can be.
  std::vector<ArmMoments> (*specimens)(const PlannedArms&) = nullptr;

  template <class A>
  const A& as() const {
    return *static_cast<const A*>(arms.get());
  }
  std::size_t own_bytes_a_run() const { return 48 * values_a_run; }
};

}  // namespace detail

/// It owns all that it needs, so plans for different arms, horizons and seeds can be run together.
struct Plan {
  std::size_t width = 1;        ///< The runs in one batch.
  std::size_t rows = 1;         ///< The size of a run's state in cache, in arms.
  std::size_t bytes_a_run = 0;  ///< About the most that a run takes of the host's memory.
  detail::PlannedArms arms{};
  std::shared_ptr<const void> rule{};
  std::uint64_t seed = 0;
  std::vector<std::uint64_t> rounds{};  ///< Those to report, of which the last is the horizon.
  Delivery delivery{};
  detail::BoundStop stop{};
  std::uint64_t pulls_planned = 0;  ///< By a policy that drops arms on a schedule.
  std::uint32_t revision = 0;       ///< Of the rule, and above that of the way the arms are drawn.
  std::string fingerprint{};        ///< Of the policy, if there is a checkpoint to tell it to.
  std::string label{};

  /// A thread plays one job at a time. A GPU plays all the plans' jobs together instead.
  detail::Squad* (*new_squad)(const Plan&, const detail::RunGroup&) = nullptr;
  std::shared_ptr<const detail::DevicePlan> on_device{};

  std::uint64_t horizon() const { return rounds.back(); }
  detail::Reporting reporting(detail::MetricSet metrics) const {
    return {rounds.data(), rounds.size(), metrics};
  }

  Plan() = default;
  PULLARM_NOINLINE Plan(Plan&&) = default;
  Plan& operator=(Plan&&) = default;
  PULLARM_NOINLINE PULLARM_COLD ~Plan() = default;
};

namespace detail {

/// Few enough for their state to stay in cache, and in whole batches.
inline std::size_t most_runs_in_squad(const Plan& plan) {
  return std::clamp<std::size_t>(4096 / plan.rows / plan.width * plan.width, plan.width,
                                 most_runs_in_group);
}

struct DevicePlan {
  void (*play_all)(std::span<const Plan>, std::span<const Job>, MetricSet, Monitor&,
                   const BlockSink&);
};

}  // namespace detail

/// Where a policy is played: Cpu or Cuda.
template <class B>
concept BackEnd = requires {
  B::is_back_end;
};

}  // namespace pullarm
