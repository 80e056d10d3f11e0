// Parameter checks. Each throws std::invalid_argument naming the parameter and what is valid.
#pragma once
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <pullarm/numeric/number.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

namespace pullarm {

namespace limits {
inline constexpr double reward = 1e100;  ///< In magnitude, so that sums of squares stay finite.
}  // namespace limits

/// The shortest text that reads back as the same number.
inline std::string to_text(double value) {
  std::array<char, 32> text{};
  const bool plain = value == 0 || (std::abs(value) >= 1e-6 && std::abs(value) < 1e16);
  const auto format = plain ? std::chars_format::fixed : std::chars_format::general;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, format).ptr};
}

[[noreturn]] PULLARM_COLD inline void refuse(std::string_view name, std::string_view valid,
                                             std::string_view got) {
  std::string message(name);
  throw std::invalid_argument(
      message.append(" must be ").append(valid).append("; got ").append(got));
}

namespace detail {

[[noreturn]] PULLARM_COLD inline void refuse_number(std::string_view name, double value, double low,
                                                    double high) {
  std::string valid = "in [";
  refuse(name, valid.append(to_text(low)).append(", ").append(to_text(high)).append("]"),
         to_text(value));
}

[[noreturn]] PULLARM_COLD inline void refuse_count(std::string_view name, std::uint64_t value,
                                                   std::uint64_t low, std::uint64_t high) {
  std::string valid = "from ";
  refuse(name, valid.append(std::to_string(low)).append(" to ").append(std::to_string(high)),
         std::to_string(value));
}

}  // namespace detail

inline double require_within(std::string_view name, double value, double low, double high) {
  if (value >= low && value <= high) return value;
  detail::refuse_number(name, value, low, high);
}

PULLARM_NOINLINE inline double require_positive(std::string_view name, double value) {
  if (value > 0 && value <= limits::reward) return value;
  refuse(name, "positive and at most 1e100", to_text(value));
}

inline double require_non_negative(std::string_view name, double value) {
  return require_within(name, value, 0, limits::reward);
}

inline double require_confidence(std::string_view name, double value) {
  if (!(value >= 0.5 && value <= 1 - 1e-12))
    refuse(name, "at least 0.5 and below 1, such as 0.95", to_text(value));
  return value;
}

inline double require_finite(std::string_view name, double value) {
  if (std::abs(value) <= limits::reward) return value;
  refuse(name, "a finite number, at most 1e100 in magnitude", to_text(value));
}

template <std::unsigned_integral Count>
Count require_count(std::string_view name, Count value, std::uint64_t low, std::uint64_t high) {
  if (value >= low && value <= high) return value;
  detail::refuse_count(name, value, low, high);
}

}  // namespace pullarm
