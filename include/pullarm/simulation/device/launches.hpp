// The host's side of a GPU's work: as many jobs as fit go into each launch, whatever their cells.
#pragma once
#include <map>
#include <pullarm/simulation/device/device_run.hpp>
#include <pullarm/simulation/device/staging.hpp>
#include <pullarm/simulation/schedule/free_memory.hpp>
#include <pullarm/simulation/schedule/plan.hpp>

namespace pullarm::detail {

/// The part of a plan that a device needs.
struct DeviceCell {
  DeviceMemory memory;
  void (*launch)(const DeviceLaunch&);  ///< The same for all cells with one type of rule.
  DeviceLaunch shape;                   ///< With no pointers yet.
  std::vector<std::byte> rule;
  Rewards range;
  std::function<DeviceArms(Staging&, std::size_t run)> stage_arms;
};

/// The jobs of one launch.
class JobLaunch {
 public:
  JobLaunch(const DeviceCell& first, const RunOptions& options)
      : first_(first), launch_(first.shape), input_(first.memory), output_(first.memory) {
    const std::vector<std::uint64_t> rounds = options.reported_rounds();
    launch_.rounds = input_(std::span(rounds));
    const auto free = static_cast<double>(first.memory.free_bytes());
    const auto least = static_cast<double>(first.shape.bytes_a_warp + output_bytes_a_job());
    if (least > free) {
      refuse_for_memory("a batch of 32 runs on the GPU", least, free,
                        "try fewer arms or a shorter window, or the CPU");
    }
    // Half leaves room for the last job's arms, whose size is not known until they are drawn.
    room_ = static_cast<std::size_t>(free / 2);
  }

  bool has_room_for(const DeviceCell& cell) const {
    if (jobs_.empty()) return true;
    const std::size_t mirrored = input_.bytes() + output_.bytes();
    const std::size_t warp = std::max(launch_.bytes_a_warp, cell.shape.bytes_a_warp);
    // Once there are enough warps to fill a large GPU, stop to report and to checkpoint.
    const bool long_enough = jobs_.size() >= 8192 && rounds() >= 0x1p34;
    return cell.launch == first_.launch && !long_enough && mirrored < std::size_t{1} << 28 &&
           mirrored + output_bytes_a_job() + (jobs_.size() + 1) * warp <= room_;
  }

  void add(const Job& job, const DeviceCell& cell) {
    Cell& own = cells_[job.plan];
    if (own.parts.empty())
      own = {
          job.plan, input_(std::span(cell.rule)), output_.zeros<std::uint64_t>(launch_.arms), {}};
    const auto figures = output_.zeros<double>(job.runs * launch_.columns * launch_.metrics);
    const auto faults = output_.zeros<Fault>(job.runs);
    jobs_.push_back({own.rule, job.first_run, job.runs, arms_for(job), figures.device,
                     own.pulls.device, faults.device});
    own.parts.push_back({job, figures.host, faults.host});
    launch_.bytes_a_warp = std::max(launch_.bytes_a_warp, cell.shape.bytes_a_warp);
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
    for (const auto& [plan, cell] : cells_) finished(block_of(cell));
  }

 private:
  struct Part {
    Job job;
    const double* figures;
    const Fault* faults;
  };
  struct Cell {
    std::size_t plan;
    const std::byte* rule;
    Mirrored<std::uint64_t> pulls;
    std::vector<Part> parts;
  };

  std::size_t output_bytes_a_job() const {
    return 8 * launch_.arms + warp_size * (8 * launch_.columns * launch_.metrics + sizeof(Fault));
  }

  /// Cells meet the same arms in the same runs, so they share one copy.
  const DeviceArms* arms_for(const Job& job) {
    const std::size_t first = launch_.redrawn ? job.first_run : 0;
    const std::size_t count = launch_.redrawn ? job.runs : 1;
    const DeviceArms*& staged = arms_[{first, count}];
    if (staged != nullptr) return staged;
    const auto arms = input_.zeros<DeviceArms>(count);
    for (std::size_t i = 0; i < count; ++i) arms.host[i] = first_.stage_arms(input_, first + i);
    return staged = arms.device;
  }

  Block block_of(const Cell& cell) const {
    Block block{.plan = cell.plan, .pulls = {cell.pulls.host, cell.pulls.host + launch_.arms}};
    const std::size_t row = launch_.columns * launch_.metrics;
    for (const auto& [job, figures, faults] : cell.parts) {
      for (const Fault& fault : std::span(faults, job.runs)) {
        if (fault.kind == Fault::Kind::nan_score) refuse_nan_score();
        if (fault.kind != Fault::Kind::none) require_reward(first_.range, fault.arm, fault.reward);
      }
      std::copy_n(figures, job.runs * row, block.add_runs(job.first_run, job.runs, row));
    }
    return block;
  }

  const DeviceCell& first_;
  DeviceLaunch launch_;
  Staging input_, output_;
  std::size_t room_, runs_ = 0;
  std::vector<DeviceJob> jobs_;
  std::map<std::size_t, Cell> cells_;
  std::map<std::pair<std::size_t, std::size_t>, const DeviceArms*> arms_;
};

/// Jobs with one kernel come together and, where arms are redrawn, so do those with the same arms.
inline std::vector<Job> in_launch_order(std::span<const Plan> plans, std::span<const Job> jobs) {
  std::vector<Job> ordered(jobs.begin(), jobs.end());
  const auto key = [&](const Job& job) {
    const DeviceCell& cell = *plans[job.plan].on_device;
    return std::pair(reinterpret_cast<std::uintptr_t>(cell.launch),
                     cell.shape.redrawn ? job.first_run : 0);
  };
  std::stable_sort(ordered.begin(), ordered.end(),
                   [&](const Job& a, const Job& b) { return key(a) < key(b); });
  return ordered;
}

inline void play_in_launches(std::span<const Plan> plans, std::span<const Job> unordered,
                             const RunOptions& options, Monitor& monitor,
                             const BlockSink& finished) {
  const std::vector<Job> jobs = in_launch_order(plans, unordered);
  const auto cell_of = [&](std::size_t job) -> const DeviceCell& {
    return *plans[jobs[job].plan].on_device;
  };
  for (std::size_t job = 0; job < jobs.size();) {
    JobLaunch launch(cell_of(job), options);
    for (; job < jobs.size() && launch.has_room_for(cell_of(job)); ++job)
      launch.add(jobs[job], cell_of(job));
    launch.play(finished);
    if (!monitor.advance(launch.rounds())) return;
  }
}

}  // namespace pullarm::detail
