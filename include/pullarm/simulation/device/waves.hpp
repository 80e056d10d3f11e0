// The host's side of a GPU's work. Launches go in waves: those of one wave run side by side, so
// that several policies with a few warps each can fill the GPU. Memory is taken before a wave and
// given back after it, since doing either waits for every kernel.
#pragma once
#include <chrono>
#include <deque>
#include <pullarm/engine/free_memory.hpp>
#include <pullarm/simulation/device/launches.hpp>
#include <thread>

namespace pullarm::detail {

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

class Wave {
 public:
  /// Takes jobs from the front for as long as they fit.
  Wave(std::span<const Plan> plans, std::span<const Job>& jobs, MetricSet metrics) {
    const auto plan = [&]() -> const Plan& { return plans[jobs.front().plan]; };
    const std::size_t free = KernelPlan::of(plan()).memory.free_bytes();
    if (const std::size_t least = JobLaunch::bytes_a_job(plan(), metrics); least > free) {
      refuse_for_memory("a batch of 32 runs on the GPU", static_cast<double>(least),
                        static_cast<double>(free),
                        "try fewer arms or a shorter window, or the CPU");
    }
    // Half leaves room for the last job's arms, whose size is not known until they are drawn.
    std::size_t room = free / 2;
    std::size_t mirrored = 0;
    do {
      JobLaunch& launch = launches_.emplace_back(plan(), metrics, room);
      for (; !jobs.empty() && launch.has_room_for(plan()); jobs = jobs.subspan(1))
        launch.add(jobs.front(), plan());
      launch.upload();
      room -= std::min(launch.bytes(), room);
      mirrored += launch.mirrored_bytes();
    } while (!jobs.empty() && launches_.size() < most_launches && mirrored < std::size_t{1} << 28 &&
             JobLaunch::bytes_a_job(plan(), metrics) <= room);
  }

  /// Returns whether to go on.
  bool play(Monitor& monitor, const BlockSink& finished) {
    try {
      for (JobLaunch& launch : launches_) launch.start();
      if (watch(monitor, finished)) return true;
    } catch (...) {
      stop();
      throw;
    }
    stop();
    return false;
  }

 private:
  static constexpr std::size_t most_launches = 64;

  /// It looks ever less often, so that a short wave is not kept waiting and a long one costs
  /// little.
  bool watch(Monitor& monitor, const BlockSink& finished) {
    const auto began = std::chrono::steady_clock::now();
    for (;;) {
      bool running = false;
      for (JobLaunch& launch : launches_) {
        if (launch.is_running() && !monitor.advance(launch.poll(finished))) return false;
        running = running || launch.is_running();
      }
      if (!running) return true;
      const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - began;
      std::this_thread::sleep_for(std::min(waited / 64, std::chrono::duration<double>(0.1)));
    }
  }

  /// After a kernel's fault this fails too, and the first error says more.
  void stop() const {
    try {
      for (const JobLaunch& launch : launches_) launch.stop();
    } catch (const std::runtime_error&) {
      return;
    }
  }

  std::deque<JobLaunch> launches_;
};

inline void play_in_waves(std::span<const Plan> plans, std::span<const Job> unordered,
                          MetricSet metrics, Monitor& monitor, const BlockSink& finished) {
  const std::vector<Job> ordered = in_launch_order(plans, unordered);
  for (std::span<const Job> jobs = ordered; !jobs.empty();) {
    if (!Wave(plans, jobs, metrics).play(monitor, finished)) return;
  }
}

}  // namespace pullarm::detail
