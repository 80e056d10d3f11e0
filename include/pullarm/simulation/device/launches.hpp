// Jobs that one kernel plays at once, whatever their plans: their memory, their launch and results.
#pragma once
#include <map>
#include <pullarm/simulation/device/device_run.hpp>
#include <pullarm/simulation/device/staging.hpp>
#include <pullarm/simulation/schedule/plan.hpp>
#include <pullarm/simulation/worlds/pull_counts.hpp>

namespace pullarm::detail {

/// The part of a plan that only a device needs.
struct KernelPlan : DevicePlan {
  DeviceMemory memory;
  /// Starts a kernel, beside any others, and gives a test of whether it has ended. It is the same
  /// for all plans with one type of rule.
  std::function<bool()> (*launch)(const DeviceLaunch&);
  DeviceProblem problem;
  std::size_t rule_bytes, bytes_a_warp, scanned_bytes_a_warp;
  DeviceArms (*stage_arms)(const PlannedArms&, Staging&, std::uint64_t seed, std::size_t run);

  static const KernelPlan& of(const Plan& plan) {
    return static_cast<const KernelPlan&>(*plan.on_device);
  }
};

/// The jobs of one launch, which have one kernel and the same arms, seed and rounds.
class JobLaunch {
 public:
  JobLaunch(const Plan& first, MetricSet metrics, std::size_t room)
      : arms_(first.arms),
        rounds_(first.rounds),
        first_(KernelPlan::of(first)),
        launch_{first.seed, first.horizon(), first_.problem, first.reporting(metrics)},
        input_(first_.memory),
        output_(first_.memory),
        room_(room) {
    launch_.reporting.rounds = input_(std::span(rounds_));
    launch_.played = output_.zeros<std::uint64_t>(1).device;
  }

  /// The least that one job takes.
  static std::size_t bytes_a_job(const Plan& plan, MetricSet metrics) {
    const KernelPlan& kernel = KernelPlan::of(plan);
    return kernel.bytes_a_warp + kernel.scanned_bytes_a_warp + 8 * plan.arms.count +
           warp_size * (8 * plan.reporting(metrics).figures_a_run() + sizeof(Fault));
  }

  std::size_t warps() const { return jobs_.size(); }
  std::size_t mirrored_bytes() const { return input_.bytes() + output_.bytes(); }
  std::size_t bytes() const { return mirrored_bytes() + warps() * (rest_bytes_ + scanned_bytes_); }

  bool has_room_for(const Plan& plan) const {
    if (jobs_.empty()) return true;
    const KernelPlan& kernel = KernelPlan::of(plan);
    const std::size_t growth = std::max(rest_bytes_, kernel.bytes_a_warp) - rest_bytes_ +
                               std::max(scanned_bytes_, kernel.scanned_bytes_a_warp) -
                               scanned_bytes_;
    // Results are taken, and checkpointed, when a launch ends. Others keep the GPU full meanwhile.
    const bool long_enough = warps() >= 512 && runs_ * launch_.horizon >= std::uint64_t{1} << 30;
    return kernel.launch == first_.launch && plan.arms.arms == arms_.arms &&
           plan.seed == launch_.seed && plan.rounds == rounds_ && !long_enough &&
           mirrored_bytes() < std::size_t{1} << 28 &&
           bytes() + warps() * growth + bytes_a_job(plan, launch_.reporting.metrics) <= room_;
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
    rest_bytes_ = std::max(rest_bytes_, kernel.bytes_a_warp);
    scanned_bytes_ = std::max(scanned_bytes_, kernel.scanned_bytes_a_warp);
    runs_ += job.runs;
  }

  /// After the last job is added.
  void upload() {
    launch_.jobs = input_(std::span<const DeviceJob>(jobs_));
    launch_.job_count = jobs_.size();
    const bool fits = scanned_bytes_ <= first_.memory.shared_bytes;
    (fits ? launch_.chip_bytes_a_warp : launch_.spilt_bytes_a_warp) = scanned_bytes_;
    launch_.bytes_a_warp = rest_bytes_ + launch_.spilt_bytes_a_warp;
    state_ = first_.memory.allocate(launch_.bytes_a_warp * jobs_.size());
    launch_.state = state_.get();
    input_.upload();
    output_.upload();
  }

  void start() { has_ended_ = first_.launch(launch_); }
  bool is_running() const { return has_ended_ != nullptr; }

  /// Gives its results away if it has ended. Returns the rounds played since it was last asked.
  double poll(const BlockSink& finished) {
    const bool ended = has_ended_();
    std::uint64_t played = 0;
    first_.memory.copy(&played, launch_.played, sizeof played);
    if (ended) {
      has_ended_ = nullptr;
      output_.download();
      for (const auto& [plan, own] : by_plan_) finished(block_of(plan, own));
    }
    return static_cast<double>(played - std::exchange(heard_, played));
  }

  void stop() const {
    const std::uint64_t signal = DeviceLaunch::stop;
    if (is_running()) first_.memory.copy(launch_.played, &signal, sizeof signal);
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
  std::size_t room_, runs_ = 0, rest_bytes_ = 0, scanned_bytes_ = 0;
  std::shared_ptr<std::byte> state_;
  std::function<bool()> has_ended_;
  std::uint64_t heard_ = 0;
  std::vector<DeviceJob> jobs_;
  std::map<std::size_t, PlanParts> by_plan_;
  std::map<std::pair<std::size_t, std::size_t>, const DeviceArms*> staged_;
};

}  // namespace pullarm::detail
