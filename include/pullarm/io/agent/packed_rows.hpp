// A long list of records as text, since a JSON value for each number would take several times the
// agent's memory. Each row ends in ';' and each field in ','. A field is empty if it is as in the
// row before, and a whole number is given as its difference from that row's.
#pragma once
#include <pullarm/core/text.hpp>
#include <pullarm/io/agent/fields.hpp>

namespace pullarm::io::detail {

class RowPacker {
 public:
  template <class Record>
  void pack(const Record& record, std::string& text) {
    std::size_t column = 0;
    each_field(record, [&]<class Field>(const char* /*name*/, const Field& field) {
      const std::uint64_t bits = bits_of(field);
      const std::uint64_t before = std::exchange(previous_[column++], bits);
      if (bits != before) {
        char digits[32];
        const auto written =
            std::same_as<Field, double>
                ? std::to_chars(digits, std::end(digits), __builtin_bit_cast(double, bits))
                : std::to_chars(digits, std::end(digits), static_cast<std::int64_t>(bits - before));
        text.append(digits, written.ptr);
      }
      text += ',';
    });
    text += ';';
  }

  /// Takes a row off the front of the text.
  template <class Record>
  Record unpack(std::string_view& text) {
    Record record;
    std::size_t column = 0;
    each_field(record, [&]<class Field>(const char* /*name*/, Field& field) {
      std::uint64_t& bits = previous_[column++];
      const std::string_view digits = take_until(',', text);
      if constexpr (std::same_as<Field, double>) {
        if (!digits.empty()) bits = bits_of(parse_number("a decision's field", digits));
        field = __builtin_bit_cast(double, bits);
      } else {
        field = static_cast<Field>(bits += parse_difference(digits));
      }
    });
    take_until(';', text);
    return record;
  }

 private:
  template <class Field>
  static std::uint64_t bits_of(Field field) {
    if constexpr (std::same_as<Field, double>) {
      return __builtin_bit_cast(std::uint64_t, field);
    } else {
      return static_cast<std::uint64_t>(field);
    }
  }

  static std::string_view take_until(char separator, std::string_view& text) {
    const std::size_t end = text.find(separator);
    if (end == std::string_view::npos) refuse("a row of decisions", "whole", in_quotes(text));
    return std::exchange(text, text.substr(end + 1)).substr(0, end);
  }

  static std::uint64_t parse_difference(std::string_view text) {
    if (text.starts_with('-')) return 0 - parse_count("a difference", text.substr(1));
    return text.empty() ? 0 : parse_count("a difference", text);
  }

  std::array<std::uint64_t, 16> previous_{};
};

}  // namespace pullarm::io::detail
