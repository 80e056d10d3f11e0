// An agent's identity marks its decisions and what it learns. Two processes that load one file must
// get different ones, so it is the one thing here that does not follow from the seed. No choice
// depends on it.
#pragma once
#include <atomic>
#include <optional>
#include <pullarm/random/engine.hpp>
#include <random>
#if __has_include(<pthread.h>)
#include <pthread.h>
#endif

namespace pullarm::detail {

/// With the mark above them, 53 bits, which is all that JavaScript keeps of a number.
inline constexpr int random_identity_bits = 42;

/// Shared by the copies and loads of one fork, so that a decision sent to the wrong fork shows.
inline std::uint64_t mark_of_seed(std::uint64_t seed) {
  return 1 + Engine(seed, 0, Purpose::instance, 1).below(2047);
}

/// Format version 1 used the whole seed for an identity, and JavaScript may have rounded that.
inline bool same_identity(std::uint64_t a, std::uint64_t b) {
  return static_cast<double>(a) == static_cast<double>(b);
}

inline bool is_identity_for(std::uint64_t seed, std::uint64_t identity) {
  return identity >> random_identity_bits == mark_of_seed(seed) || same_identity(identity, seed);
}

/// Rises on both sides of a POSIX fork(), which copies agents without calling their constructors.
inline std::atomic<std::uint32_t> process_generation{0};

inline std::uint64_t new_identity(std::uint64_t seed) {
#if __has_include(<pthread.h>)
  constexpr auto raise = [] { ++process_generation; };
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, raise, raise);
#endif
  // The system's randomness can take tens of microseconds a draw.
  thread_local std::optional<Engine> engine;
  thread_local std::uint32_t seeded_in = 0;
  if (std::exchange(seeded_in, process_generation) != process_generation || !engine) {
    std::random_device device;
    engine.emplace(std::uint64_t{device()} << 32 | device());
  }
  return mark_of_seed(seed) << random_identity_bits | (*engine)() >> (64 - random_identity_bits);
}

/// Who is changing an agent, and the first version of their contribution to hold the change.
struct Author {
  std::uint64_t identity, version;
};

}  // namespace pullarm::detail
