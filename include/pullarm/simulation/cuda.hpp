// The CUDA back end: Simulator{policy, arms, Cuda{}} and Study{arms, Cuda{}}.
#pragma once
#if !defined(__CUDACC__) || !defined(__CUDACC_RELAXED_CONSTEXPR__)
#error "pullarm: compile this file with nvcc -std=c++20 --expt-relaxed-constexpr"
#endif

#include <cuda_runtime.h>

#include <pullarm/simulation/device/on_device.hpp>

namespace pullarm {
namespace detail {

inline void check_cuda(cudaError_t status, const std::string& doing) {
  if (status == cudaSuccess) return;
  // Otherwise the next launch would report this error as its own.
  (void)cudaGetLastError();
  throw std::runtime_error(
      "CUDA failed " + doing + ": " + cudaGetErrorString(status) +
      (status == cudaErrorIllegalAddress ? "; do the rule or the arms hold a pointer?" : ""));
}

struct CudaWarp {
  /// The runs of a warp share each round's clock, so each works out one round in 32 for all.
  template <class Now>
  struct Clock {
    Now own;

    template <class Player>
    __device__ Now clock(std::uint64_t t, const Player& player) {
      if (!player.has_costly_clock()) return player.clock(t);
      const auto turn = static_cast<int>((t - 1) % warp_size);
      if (turn == 0) own = player.clock(t + threadIdx.x);
      std::uint32_t words[sizeof(Now) / 4];
      memcpy(words, &own, sizeof own);
      for (std::uint32_t& word : words) word = __shfl_sync(0xffffffff, word, turn);
      Now shared;
      memcpy(&shared, words, sizeof shared);
      return shared;
    }
  };

  struct Add {
    __device__ void operator()(std::uint64_t& total, std::uint64_t count) const {
      atomicAdd(reinterpret_cast<unsigned long long*>(&total), count);
    }
  };
};

/// A block is one warp, and plays one job.
template <class Rule, class Sampler>
__global__ void __launch_bounds__(warp_size) play_kernel(const DeviceLaunch launch) {
  extern __shared__ double on_chip[];
  std::byte* const memory = launch.state == nullptr
                                ? reinterpret_cast<std::byte*>(on_chip)
                                : launch.state + blockIdx.x * launch.bytes_a_warp;
  const DeviceJob job = launch.jobs[blockIdx.x];
  play_device_run<Rule, Sampler, CudaWarp>(launch, job, threadIdx.x, memory);
}

struct CudaRuntime {
  /// Why no GPU can be used, or nothing if one can.
  static std::optional<std::string> absence() {
    int devices = 0;
    const cudaError_t status = cudaGetDeviceCount(&devices);
    if (status == cudaSuccess && devices > 0) return {};
    return std::string("no CUDA device was found: ") +
           cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status);
  }

  static DeviceMemory memory() {
    if (const auto reason = absence()) throw std::runtime_error(*reason);
    // Every GPU gives a block 48 KiB of shared memory unasked.
    return {free_bytes, allocate, copy, 48 << 10};
  }

  template <class Rule, class Sampler>
  static void launch(const DeviceLaunch& launch) {
    play_kernel<Rule, Sampler><<<static_cast<unsigned>(launch.job_count), warp_size,
                                 launch.state == nullptr ? launch.bytes_a_warp : 0>>>(launch);
    check_cuda(cudaGetLastError(), "to launch the simulation");
    check_cuda(cudaDeviceSynchronize(), "during the simulation");
  }

 private:
  static std::size_t free_bytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    check_cuda(cudaMemGetInfo(&free, &total), "to measure the GPU's memory");
    return free;
  }

  static std::shared_ptr<std::byte> allocate(std::size_t bytes) {
    void* memory = nullptr;
    check_cuda(cudaMalloc(&memory, bytes),
               "to allocate " + std::to_string(bytes) + " bytes on the GPU");
    return {static_cast<std::byte*>(memory), [](std::byte* held) {
              const cudaError_t status = cudaFree(held);
              // A destructor cannot throw, and an error that is already on its way says more.
              if (status != cudaSuccess && std::uncaught_exceptions() == 0)
                std::fprintf(stderr, "CUDA failed to free memory: %s\n",
                             cudaGetErrorString(status));
            }};
  }

  static void copy(void* to, const void* from, std::size_t bytes) {
    check_cuda(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "to copy to or from the GPU");
  }
};

}  // namespace detail

struct Cuda : detail::OnDevice<detail::CudaRuntime> {
  static bool available() { return !detail::CudaRuntime::absence(); }
};

}  // namespace pullarm
