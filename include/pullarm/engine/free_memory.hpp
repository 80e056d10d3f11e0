// Linux grants memory that it does not have and kills the process that uses it, so large work is
// measured against what is free before it starts.
#pragma once
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <pullarm/numeric/require.hpp>

namespace pullarm::detail {

/// What follows `start` on the first line that begins with it; empty if there is none.
PULLARM_COLD inline std::string line_after(const char* path, std::string_view start) {
  std::FILE* const file = std::fopen(path, "r");
  if (file == nullptr) return {};
  char line[4096];
  bool found = false;
  while (!found && std::fgets(line, sizeof line, file) != nullptr)
    found = std::string_view(line).starts_with(start);
  std::fclose(file);
  return found ? std::string(line + start.size(), std::strcspn(line + start.size(), "\n")) : "";
}

PULLARM_COLD inline double number_after(const char* path, std::string_view start,
                                        double otherwise) {
  const std::string text = line_after(path, start);
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  return end == text.c_str() ? otherwise : number;
}

/// The least limit of this process's control group and those above it, as a container or Slurm
/// sets.
PULLARM_COLD inline double cgroup_limit() {
  double least = infinity;
  std::string group = line_after("/proc/self/cgroup", "0::");
  for (group += '/'; !group.empty(); group.pop_back()) {
    if (group.back() != '/') continue;
    std::string path = "/sys/fs/cgroup";
    least = std::min(least,
                     number_after(path.append(group).append("memory.max").c_str(), "", infinity));
  }
  return least;
}

struct FreeMemory {
  double bytes;          ///< In the machine, or its container.
  double address_space;  ///< Under ulimit -v.
  double thread_stack;   ///< Takes address space only.

  /// Asking the system takes longer than a small simulation, which fits in any case.
  static FreeMemory now(bool small) {
    const auto limit = [](auto resource, double otherwise) {
      rlimit found{};
      getrlimit(resource, &found);
      return found.rlim_cur == RLIM_INFINITY ? otherwise : static_cast<double>(found.rlim_cur);
    };
    FreeMemory free{infinity, limit(RLIMIT_AS, infinity), limit(RLIMIT_STACK, 0x1p25)};
    if (!small)
      free.bytes =
          std::min(1024 * number_after("/proc/meminfo", "MemAvailable:", infinity), cgroup_limit());
    if (free.address_space < infinity)
      free.address_space -= 1024 * number_after("/proc/self/status", "VmSize:", 0);
    return free;
  }
};

[[noreturn]] PULLARM_COLD inline void refuse_for_memory(std::string_view work, double needed,
                                                        double free, std::string_view advice) {
  std::string message = "out of memory: ";
  message.append(work).append(" needs about ").append(to_text(std::ceil(needed / 1e6)));
  message.append(" MB and ").append(to_text(std::ceil(std::max(free, 0.0) / 1e6)));
  throw std::runtime_error(message.append(" MB is free; ").append(advice));
}

/// As many of the threads as there is room for. Throws if there is none for one.
PULLARM_COLD inline std::size_t threads_that_fit(std::size_t threads, double shared, double each,
                                                 std::string_view advice) {
  const FreeMemory free = FreeMemory::now(shared + each * static_cast<double>(threads) < 0x1p24);
  const double room = std::min(free.bytes, free.address_space);
  if (shared + each > room) refuse_for_memory("this", shared + each, room, advice);
  // glibc reserves up to 128 MiB of addresses for each thread's heap.
  const double helpers =
      std::min((free.bytes - shared - each) / each,
               (free.address_space - shared - each) / (each + free.thread_stack + 0x1p27));
  return static_cast<std::size_t>(std::min(static_cast<double>(threads), 1 + helpers));
}

}  // namespace pullarm::detail
