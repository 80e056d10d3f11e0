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
      if constexpr (std::same_as<Field, double>) {
        bits = bits_of(field = take_number(text, __builtin_bit_cast(double, bits)));
      } else {
        bits += static_cast<std::uint64_t>(take_number(text, std::int64_t{0}));
        field = static_cast<Field>(bits);
      }
      take(text, ',');
    });
    take(text, ';');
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

  template <class Value>
  static Value take_number(std::string_view& text, Value otherwise) {
    const char* const end = std::from_chars(text.data(), text.data() + text.size(), otherwise).ptr;
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return otherwise;
  }

  static void take(std::string_view& text, char separator) {
    if (!text.starts_with(separator)) refuse("a row of decisions", "numbers", in_quotes(text));
    text.remove_prefix(1);
  }

  std::array<std::uint64_t, 16> previous_{};
};

}  // namespace pullarm::io::detail
