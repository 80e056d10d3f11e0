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

  static __device__ std::uint64_t add_once(std::uint64_t& total, std::uint64_t count,
                                           std::size_t lane) {
    unsigned long long before = 0;
    if (lane == 0) before = atomicAdd(reinterpret_cast<unsigned long long*>(&total), count);
    return __shfl_sync(0xffffffff, before, 0);
  }
};

/// A block is one warp, and plays one job.
template <class Rule, class Sampler>
__global__ void __launch_bounds__(warp_size) play_kernel(const DeviceLaunch launch) {
  extern __shared__ double on_chip[];
  const DeviceJob job = launch.jobs[blockIdx.x];
  play_device_run<Rule, Sampler, CudaWarp>(launch, job, threadIdx.x,
                                           launch.state + blockIdx.x * launch.bytes_a_warp,
                                           reinterpret_cast<std::byte*>(on_chip));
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
    // With more, too few warps would fit on a multiprocessor to hide each other's waits.
    return {free_bytes, allocate, copy, 16 << 10};
  }

  /// A kernel is otherwise loaded at its first launch, which may wait for those that are running.
  template <class Rule, class Sampler>
  static void load() {
    cudaFuncAttributes attributes;
    check_cuda(cudaFuncGetAttributes(&attributes, play_kernel<Rule, Sampler>), "to load a kernel");
  }

  template <class Rule, class Sampler>
  static std::function<bool()> launch(const DeviceLaunch& launch) {
    const std::shared_ptr<CUstream_st> stream = new_stream();
    play_kernel<Rule, Sampler><<<static_cast<unsigned>(launch.job_count), warp_size,
                                 launch.chip_bytes_a_warp, stream.get()>>>(launch);
    check_cuda(cudaGetLastError(), "to launch the simulation");
    return test_of(stream);
  }

 private:
  /// One that neither waits for other kernels nor holds up copies.
  static std::shared_ptr<CUstream_st> new_stream() {
    cudaStream_t stream = nullptr;
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "to make a stream");
    return {stream, cudaStreamDestroy};
  }

  static std::function<bool()> test_of(const std::shared_ptr<CUstream_st>& stream) {
    return [stream] {
      const cudaError_t status = cudaStreamQuery(stream.get());
      if (status != cudaErrorNotReady) check_cuda(status, "during the simulation");
      // So that "not ready" cannot pass for the next launch's error.
      (void)cudaGetLastError();
      return status == cudaSuccess;
    };
  }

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
    // A copy to the GPU may still be on its way, and our kernels' streams would not wait for it.
    check_cuda(cudaStreamSynchronize(nullptr), "to copy to or from the GPU");
  }
};

}  // namespace detail

struct Cuda : detail::OnDevice<detail::CudaRuntime> {
  static bool available() { return !detail::CudaRuntime::absence(); }
};

}  // namespace pullarm
