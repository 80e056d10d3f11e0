// Linux grants memory that it does not have and kills the process that uses it, so large work is
// measured against what is free before it starts.
#pragma once
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <pullarm/core/require.hpp>
#include <pullarm/numeric/number.hpp>

namespace pullarm::detail {

/// The number on the first line of the file that fits a scanf format.
inline double number_in_file(const char* path, const char* format, double otherwise) {
  std::FILE* const file = std::fopen(path, "r");
  if (file == nullptr) return otherwise;
  char line[256];
  while (std::fgets(line, sizeof line, file) != nullptr &&
         std::sscanf(line, format, &otherwise) != 1) {
  }
  std::fclose(file);
  return otherwise;
}

struct FreeMemory {
  double bytes;          ///< In the machine, or its container.
  double address_space;  ///< Under ulimit -v.
  double thread_stack;   ///< Takes address space only.

  static FreeMemory now() {
    const auto limit = [](auto resource, double otherwise) {
      rlimit found{};
      getrlimit(resource, &found);
      return found.rlim_cur == RLIM_INFINITY ? otherwise : static_cast<double>(found.rlim_cur);
    };
    const double space = limit(RLIMIT_AS, infinity);
    return {std::min(1024 * number_in_file("/proc/meminfo", "MemAvailable: %lf", infinity),
                     number_in_file("/sys/fs/cgroup/memory.max", "%lf", infinity)),
            space < infinity ? space - 1024 * number_in_file("/proc/self/status", "VmSize: %lf", 0)
                             : space,
            limit(RLIMIT_STACK, 0x1p25)};
  }
};

[[noreturn]] inline void refuse_for_memory(std::string_view work, double needed, double free,
                                           std::string_view advice) {
  const auto megabytes = [](double bytes) { return to_text(std::ceil(bytes / 1e6)) + " MB"; };
  throw std::runtime_error("out of memory: " + std::string(work) + " needs about " +
                           megabytes(needed) + " and " + megabytes(std::max(free, 0.0)) +
                           " is free; " + std::string(advice));
}

/// As many of the threads as there is room for. Throws if there is none for one.
inline std::size_t threads_that_fit(std::size_t threads, double shared, double each,
                                    std::string_view advice) {
  const FreeMemory free = FreeMemory::now();
  const double room = std::min(free.bytes, free.address_space);
  if (shared + each > room) refuse_for_memory("this", shared + each, room, advice);
  // glibc reserves up to 128 MiB of addresses for each thread's heap.
  const double helpers =
      std::min((free.bytes - shared - each) / each,
               (free.address_space - shared - each) / (each + free.thread_stack + 0x1p27));
  return static_cast<std::size_t>(std::min(static_cast<double>(threads), 1 + helpers));
}

}  // namespace pullarm::detail
