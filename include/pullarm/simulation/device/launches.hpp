// The host's side of a GPU's work: as many jobs as fit go into each launch, whatever their plans.
#pragma once
#include <map>
#include <pullarm/engine/free_memory.hpp>
#include <pullarm/simulation/device/device_run.hpp>
#include <pullarm/simulation/device/staging.hpp>
#include <pullarm/simulation/schedule/plan.hpp>
#include <pullarm/simulation/worlds/pull_counts.hpp>

namespace pullarm::detail {

/// The part of a plan that only a device needs.
struct KernelPlan : DevicePlan {
  DeviceMemory memory;
  void (*launch)(const DeviceLaunch&);  ///< The same for all plans with one type of rule.
  DeviceProblem problem;
  std::size_t rule_bytes, bytes_a_warp;
  DeviceArms (*stage_arms)(const PlannedArms&, Staging&, std::uint64_t seed, std::size_t run);

  static const KernelPlan& of(const Plan& plan) {
    return static_cast<const KernelPlan&>(*plan.on_device);
  }
};

/// The jobs of one launch, which have one kernel and the same arms, seed and rounds.
class JobLaunch {
 public:
  JobLaunch(const Plan& first, MetricSet metrics)
      : arms_(first.arms),
        rounds_(first.rounds),
        first_(KernelPlan::of(first)),
        launch_{first.seed, first.horizon(), first_.problem, first.reporting(metrics)},
        input_(first_.memory),
        output_(first_.memory) {
    launch_.reporting.rounds = input_(std::span(rounds_));
    const auto free = static_cast<double>(first_.memory.free_bytes());
    const auto least = static_cast<double>(first_.bytes_a_warp + output_bytes_a_job());
    if (least > free) {
      refuse_for_memory("a batch of 32 runs on the GPU", least, free,
                        "try fewer arms or a shorter window, or the CPU");
    }
    // Half leaves room for the last job's arms, whose size is not known until they are drawn.
    room_ = static_cast<std::size_t>(free / 2);
  }

  bool has_room_for(const Plan& plan) const {
    if (jobs_.empty()) return true;
    const KernelPlan& kernel = KernelPlan::of(plan);
    const std::size_t mirrored = input_.bytes() + output_.bytes();
    const std::size_t warp = std::max(launch_.bytes_a_warp, kernel.bytes_a_warp);
    // Once there are enough warps to fill a large GPU, stop to report and to checkpoint.
    const bool long_enough = jobs_.size() >= 8192 && rounds() >= 0x1p34;
    return kernel.launch == first_.launch && plan.arms.arms == arms_.arms &&
           plan.seed == launch_.seed && plan.rounds == rounds_ && !long_enough &&
           mirrored < std::size_t{1} << 28 &&
           mirrored + output_bytes_a_job() + (jobs_.size() + 1) * warp <= room_;
  }

  void add(const Job& job, const Plan& plan) {
    const KernelPlan& kernel = KernelPlan::of(plan);
    PlanParts& own = by_plan_[job.plan];
    if (own.parts.empty()) {
      const std::span rule(static_cast<const std::byte*>(plan.rule.get()), kernel.rule_bytes);
      own = {plan.revision, input_(rule), output_.zeros<std::uint64_t>(arms_.count), {}};
    }
    const auto figures = output_.zeros<double>(job.runs * launch_.reporting.figures_a_run());
    const auto faults = output_.zeros<Fault>(job.runs);
    jobs_.push_back({own.rule, job.first_run, job.runs, arms_for(job), figures.device,
                     own.pulls.device, faults.device});
    own.parts.push_back({job, figures.host, faults.host});
    launch_.bytes_a_warp = std::max(launch_.bytes_a_warp, kernel.bytes_a_warp);
    runs_ += job.runs;
  }

  double rounds() const {
    return static_cast<double>(runs_) * static_cast<double>(launch_.horizon);
  }

  void play(const BlockSink& finished) {
    launch_.jobs = input_(std::span<const DeviceJob>(jobs_));
    launch_.job_count = jobs_.size();
    std::shared_ptr<std::byte> state;
    if (launch_.bytes_a_warp > first_.memory.shared_bytes)
      state = first_.memory.allocate(launch_.bytes_a_warp * jobs_.size());
    launch_.state = state.get();
    input_.upload();
    output_.upload();
    first_.launch(launch_);
    output_.download();
    for (const auto& [plan, own] : by_plan_) finished(block_of(plan, own));
  }

 private:
  struct Part {
    Job job;
    const double* figures;
    const Fault* faults;
  };
  struct PlanParts {
    std::uint32_t revision;
    const std::byte* rule;
    Mirrored<std::uint64_t> pulls;
    std::vector<Part> parts;
  };

  std::size_t output_bytes_a_job() const {
    return 8 * arms_.count + warp_size * (8 * launch_.reporting.figures_a_run() + sizeof(Fault));
  }

  /// Plans meet the same arms in the same runs, so they share one copy.
  const DeviceArms* arms_for(const Job& job) {
    const std::size_t first = launch_.problem.redrawn ? job.first_run : 0;
    const std::size_t count = launch_.problem.redrawn ? job.runs : 1;
    const DeviceArms*& staged = staged_[{first, count}];
    if (staged != nullptr) return staged;
    const auto arms = input_.zeros<DeviceArms>(count);
    for (std::size_t i = 0; i < count; ++i)
      arms.host[i] = first_.stage_arms(arms_, input_, launch_.seed, first + i);
    return staged = arms.device;
  }

  Block block_of(std::size_t plan, const PlanParts& own) const {
    Block block{.plan = plan,
                .pulls = {own.pulls.host, own.pulls.host + arms_.count},
                .revision = own.revision};
    const std::size_t row = launch_.reporting.figures_a_run();
    for (const auto& [job, figures, faults] : own.parts) {
      for (const Fault& fault : std::span(faults, job.runs)) {
        if (fault.kind == Fault::Kind::nan_score) refuse_nan_score();
        if (fault.kind != Fault::Kind::none)
          require_reward({first_.problem.low, first_.problem.high}, fault.arm, fault.reward);
      }
      std::copy_n(figures, job.runs * row, block.add_runs(job.first_run, job.runs, row));
    }
    return block;
  }

  const PlannedArms& arms_;
  const std::vector<std::uint64_t>& rounds_;
  const KernelPlan& first_;
  DeviceLaunch launch_;
  Staging input_, output_;
  std::size_t room_, runs_ = 0;
  std::vector<DeviceJob> jobs_;
  std::map<std::size_t, PlanParts> by_plan_;
  std::map<std::pair<std::size_t, std::size_t>, const DeviceArms*> staged_;
};

/// Jobs with one kernel and the same arms come together. Redrawn arms are the same only in one run.
inline std::vector<Job> in_launch_order(std::span<const Plan> plans, std::span<const Job> jobs) {
  std::vector<Job> ordered(jobs.begin(), jobs.end());
  const auto key = [&](const Job& job) {
    const KernelPlan& kernel = KernelPlan::of(plans[job.plan]);
    return std::array{reinterpret_cast<std::uintptr_t>(kernel.launch),
                      reinterpret_cast<std::uintptr_t>(plans[job.plan].arms.arms.get()),
                      std::uintptr_t{kernel.problem.redrawn ? job.first_run : 0}};
  };
  std::stable_sort(ordered.begin(), ordered.end(),
                   [&](const Job& a, const Job& b) { return key(a) < key(b); });
  return ordered;
}

inline void play_in_launches(std::span<const Plan> plans, std::span<const Job> unordered,
                             MetricSet metrics, Monitor& monitor, const BlockSink& finished) {
  const std::vector<Job> jobs = in_launch_order(plans, unordered);
  for (std::size_t job = 0; job < jobs.size();) {
    JobLaunch launch(plans[jobs[job].plan], metrics);
    for (; job < jobs.size() && launch.has_room_for(plans[jobs[job].plan]); ++job)
      launch.add(jobs[job], plans[jobs[job].plan]);
    launch.play(finished);
    if (!monitor.advance(launch.rounds())) return;
  }
}

}  // namespace pullarm::detail
