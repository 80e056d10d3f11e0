// A stand-in for a GPU. It runs the kernels' own code on the host, a thread after another, in
// memory of its own, so everything but CUDA's calls and the warp's shared clock is tested with no
// GPU.
#pragma once
#include <pullarm/simulation/built_in_planner.hpp>
#include <pullarm/simulation/device/on_device.hpp>

namespace pullarm::test {

struct HostRuntime {
  static inline std::size_t capacity = std::size_t{1} << 30;
  static inline std::size_t held = 0, launches = 0, running = 0, most_running = 0;

  struct Warp {
    template <class Now>
    struct Clock {
      static Now clock(std::uint64_t t, const auto& player) { return player.clock(t); }
    };
    struct Add {
      void operator()(std::uint64_t& total, std::uint64_t count) const { total += count; }
    };
    static std::uint64_t add_once(std::uint64_t& total, std::uint64_t count, std::size_t lane) {
      return std::exchange(total, total + (lane == 0 ? count : 0));
    }
  };

  /// A device's new memory is not zeroed either.
  static std::shared_ptr<std::byte> allocate(std::size_t bytes) {
    if (held + bytes > capacity) throw std::runtime_error("the stand-in's memory is full");
    held += bytes;
    auto* const memory = new std::byte[bytes];
    std::memset(memory, 0xff, bytes);
    return {memory, [bytes](const std::byte* done) {
              held -= bytes;
              delete[] done;
            }};
  }

  static detail::DeviceMemory memory() {
    return {[] { return capacity - held; }, allocate,
            [](void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); },
            16 << 10};
  }

  template <class Rule, class Sampler>
  static void load() {}

  template <class Rule, class Sampler>
  static std::function<bool()> launch(const detail::DeviceLaunch& launch) {
    return started(launch, detail::play_device_run<Rule, Sampler, Warp>);
  }

 private:
  using Kernel = void (*)(const detail::DeviceLaunch&, const detail::DeviceJob&, std::size_t,
                          std::byte*, std::byte*);

  /// It plays one warp each time it is asked whether it has ended.
  static std::function<bool()> started(const detail::DeviceLaunch& launch, Kernel kernel) {
    ++launches;
    most_running = std::max(most_running, ++running);
    return [launch, kernel, job = std::size_t{0}]() mutable {
      std::vector<std::byte> on_chip(launch.chip_bytes_a_warp, std::byte{0xff});
      // One spare lane, if there is any, stands for them all.
      for (std::size_t lane = 0; lane <= launch.jobs[job].runs && lane < detail::warp_size; ++lane)
        kernel(launch, launch.jobs[job], lane, launch.state + job * launch.bytes_a_warp,
               on_chip.data());
      if (++job < launch.job_count) return false;
      --running;
      return true;
    };
  }
};

using HostDevice = detail::OnDevice<HostRuntime>;

/// Every built-in policy on the stand-in.
const BuiltInPlanner& host_planner();

}  // namespace pullarm::test
