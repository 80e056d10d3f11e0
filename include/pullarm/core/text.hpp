// The small pieces that policy strings and arms strings are made of.
#pragma once
#include <algorithm>
#include <optional>
#include <pullarm/numeric/require.hpp>
#include <utility>
#include <vector>
#ifdef _LIBCPP_VERSION
#include <sstream>
#endif

namespace pullarm {

inline std::string_view trim(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

/// The trimmed text before and after the first separator; the second is empty if there is none.
inline std::pair<std::string_view, std::string_view> cut(std::string_view text,
                                                         std::string_view separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) return {trim(text), {}};
  return {trim(text.substr(0, at)), trim(text.substr(at + separator.size()))};
}

/// Trimmed pieces, empty ones included. Empty text has none.
PULLARM_ON_USE std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t from = 0; !text.empty() && from <= text.size();) {
    const std::size_t to = std::min(text.find(separator, from), text.size());
    pieces.push_back(trim(text.substr(from, to - from)));
    from = to + 1;
  }
  return pieces;
}

template <class Texts>
std::string join(const Texts& texts, std::string_view separator) {
  std::string joined;
  std::string_view before;
  for (const auto& text : texts) joined.append(std::exchange(before, separator)).append(text);
  return joined;
}

/// At most so many bytes of it, and no part of a UTF-8 character.
inline std::string shortened(std::string_view text, std::size_t longest) {
  if (text.size() <= longest) return std::string(text);
  while (longest > 0 && (static_cast<unsigned char>(text[longest]) & 0xC0) == 0x80) --longest;
  return std::string(text.substr(0, longest)).append("...");
}

inline std::string in_quotes(std::string_view text) {
  return std::string("'").append(shortened(text, 80)).append("'");
}

/// The whole text as a finite number, or nothing.
inline std::optional<double> to_number(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  double value = 0;
#if defined(_LIBCPP_VERSION) && _LIBCPP_VERSION < 200000
  // Before version 20, libc++ has from_chars only for integers.
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  const bool read = text.find_first_not_of("0123456789.eE+-") == std::string_view::npos &&
                    stream >> value && stream.eof();
#else
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool read = error == std::errc{} && end == text.data() + text.size();
#endif
  if (!read || !std::isfinite(value)) return {};
  return value;
}

inline double parse_number(std::string_view name, std::string_view text) {
  if (const auto value = to_number(text)) return *value;
  refuse(name, "a finite number", in_quotes(text));
}

/// A whole number, which may be written as 5e4.
inline std::uint64_t parse_count(std::string_view name, std::string_view text) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error == std::errc{} && end == text.data() + text.size()) return count;
  const double value = to_number(text).value_or(-1);
  if (value < 0 || value > 0x1p53 || value != std::floor(value)) {
    refuse(name, "a whole number that is not negative", in_quotes(text));
  }
  return static_cast<std::uint64_t>(value);
}

}  // namespace pullarm
