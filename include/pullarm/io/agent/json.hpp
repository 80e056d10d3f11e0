// Plain data as JSON that means the same to tools which hold every number as a double.
#pragma once
#include <nlohmann/json.hpp>
#include <pullarm/io/agent/packed_rows.hpp>

namespace pullarm::io::detail {

template <class T>
concept Count = std::unsigned_integral<T> && !std::same_as<T, bool>;
template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::same_as<T, std::string>;
template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;
template <class T>
concept LongList = std::same_as<T, std::deque<typename T::value_type>>;

template <class T>
nlohmann::json encode(const T& value) {
  nlohmann::json json;
  if constexpr (Count<T>) {
    json = value;
    if (std::uint64_t{value} >> 53 != 0) json = std::to_string(value);
  } else if constexpr (Scalar<T>) {
    json = value;
  } else if constexpr (std::same_as<T, Rewards>) {
    if (value.known()) json = {{"sigma", value.sigma()}};
    if (value.bounded())
      json = {{"low", value.low()}, {"high", value.high()}, {"levels", value.levels()}};
  } else if constexpr (Optional<T>) {
    if (value) json = encode(*value);
  } else if constexpr (List<T>) {
    json = nlohmann::json::array();
    for (const auto& item : value) json.push_back(encode(item));
  } else if constexpr (LongList<T>) {
    json = nlohmann::json::array();
    RowPacker packer;
    std::string text;
    for (auto item = value.begin(); item != value.end(); text.clear()) {
      // In pieces, since a parser holds several copies of the string that it is reading.
      while (item != value.end() && text.size() < 1 << 16) packer.pack(*item++, text);
      json.push_back(text);
    }
  } else {
    each_field(value, [&]<class Field>(const char* name, const Field& field, auto... if_any) {
      if constexpr (sizeof...(if_any) > 0) {
        if (field == Field{}) return;
      }
      json[name] = encode(field);
    });
  }
  return json;
}

inline std::uint64_t decode_count(const nlohmann::json& json) {
  if (json.is_number_unsigned()) return json.get<std::uint64_t>();
  if (json.is_string()) return parse_count("a count", json.get_ref<const std::string&>());
  const double number = json.is_number() ? json.get<double>() : -1;
  if (number < 0 || number >= 0x1p64 || number != std::floor(number))
    refuse("a count", "a whole number", json.is_number() ? json.dump() : json.type_name());
  return static_cast<std::uint64_t>(number);
}

/// Throws nlohmann's exceptions, or std::invalid_argument, at whatever does not fit.
template <class T>
T decode(const nlohmann::json& json) {
  T value{};
  if constexpr (Count<T>) {
    value = static_cast<T>(
        require_count("a count", decode_count(json), 0, std::numeric_limits<T>::max()));
  } else if constexpr (Scalar<T>) {
    json.get_to(value);
  } else if constexpr (std::same_as<T, Rewards>) {
    if (json.contains("sigma")) {
      value = Rewards::noise(decode<double>(json.at("sigma")));
    } else if (!json.is_null()) {
      value = {decode<double>(json.at("low")), decode<double>(json.at("high")),
               decode<std::size_t>(json.at("levels"))};
    }
  } else if constexpr (Optional<T>) {
    if (!json.is_null()) value = decode<typename T::value_type>(json);
  } else if constexpr (List<T>) {
    for (const auto& item : json.get_ref<const nlohmann::json::array_t&>())
      value.push_back(decode<typename T::value_type>(item));
  } else if constexpr (LongList<T>) {
    RowPacker packer;
    for (const auto& piece : json.get_ref<const nlohmann::json::array_t&>()) {
      for (std::string_view text = piece.get_ref<const std::string&>(); !text.empty();)
        value.push_back(packer.unpack<typename T::value_type>(text));
    }
  } else {
    each_field(value, [&]<class Field>(const char* name, Field& field, auto... if_any) {
      if (sizeof...(if_any) == 0 || json.contains(name)) field = decode<Field>(json.at(name));
    });
  }
  return value;
}

template <class T>
void read_member(const nlohmann::json& json, const char* name, T& value) {
  value = decode<T>(json.at(name));
}

}  // namespace pullarm::io::detail
