// The largest inputs that are taken. docs/concepts.md lists them.
#pragma once
#include <pullarm/numeric/require.hpp>

namespace pullarm {

namespace limits {
inline constexpr std::uint64_t arms = 10'000'000;
inline constexpr std::uint64_t horizon = 1'000'000'000'000;
inline constexpr std::uint64_t runs = 100'000'000;
inline constexpr std::uint64_t reported_rounds = 200;
inline constexpr std::uint64_t result_cells = 200'000'000;  ///< Runs times reported rounds.
inline constexpr std::uint64_t cells = 100'000;             ///< Policies or cells in one study.
inline constexpr std::uint64_t plans = 5'000'000;           ///< Policies or cells times groups.
inline constexpr std::uint64_t window = 10'000'000;
inline constexpr std::uint64_t wait = 100'000'000;  ///< A delay, or a batch.
inline constexpr std::uint64_t features = 2048;     ///< In one model.
inline constexpr std::uint64_t contextual_arms = 100'000;
inline constexpr double feature = 1e30;  ///< In magnitude.
inline constexpr std::uint64_t threads = 4096;
inline constexpr double least_span = 1e-158;  ///< So that squares keep some digits.
}  // namespace limits

inline std::size_t require_arm_count(std::size_t arms) {
  return require_count("the number of arms", arms, 1, limits::arms);
}

}  // namespace pullarm
