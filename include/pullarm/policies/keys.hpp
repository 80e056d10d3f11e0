// Reads and writes a policy's parameters as text, through its `keys` member.
#pragma once
#include <pullarm/core/policy.hpp>
#include <pullarm/core/text.hpp>

namespace pullarm {

namespace detail {

template <class Value>
std::string key_text(const Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    return std::string(spellings(value)[static_cast<std::size_t>(value)]);
  } else if constexpr (std::same_as<Value, std::string>) {
    return value;
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return to_text(static_cast<double>(value));
  } else {
    return value ? key_text(*value) : "";
  }
}

template <class Value>
void parse_key(const std::string& name, std::string_view text, Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    const auto valid = spellings(value);
    const auto found = std::find(valid.begin(), valid.end(), text);
    if (found == valid.end()) refuse(name, join(valid, " or "), in_quotes(text));
    value = static_cast<Value>(found - valid.begin());
  } else if constexpr (std::same_as<Value, std::string>) {
    value = text;
  } else if constexpr (std::is_floating_point_v<Value>) {
    value = parse_number(name, text);
  } else if constexpr (std::is_integral_v<Value>) {
    value = parse_count(name, text);
  } else {
    parse_key(name, text, value.emplace());
  }
}

}  // namespace detail

struct Key {
  std::string name;
  std::string value;  ///< Empty where it is not set.
  bool operator==(const Key&) const = default;
};

namespace detail {
inline void append_key(std::string& text, bool is_first, const Key& key) {
  text.append(is_first ? ":" : ",").append(key.name).append("=").append(key.value);
}
}  // namespace detail

/// A policy string taken apart, with nothing yet checked against the catalogue.
struct PolicyText {
  std::string name;
  std::vector<Key> keys;

  PULLARM_ON_USE static PolicyText split_from(std::string_view text) {
    const auto [name, settings] = cut(text, ":");
    PolicyText parts{std::string(name), {}};
    for (const std::string_view setting : split(settings, ',')) {
      const auto [key, value] = cut(setting, "=");
      if (key.empty() || value.empty()) {
        refuse(parts.name + ": each setting", "key=value", in_quotes(setting));
      }
      for (const Key& earlier : parts.keys) {
        if (earlier.name == key) refuse(parts.name + ": " + earlier.name, "given once", "it twice");
      }
      parts.keys.push_back({std::string(key), std::string(value)});
    }
    return parts;
  }

  bool operator==(const PolicyText&) const = default;

  std::string joined() const {
    std::string text = name;
    for (const Key& key : keys) detail::append_key(text, &key == keys.data(), key);
    return text;
  }
};

namespace detail {

// Named types rather than lambdas, so that they are compiled for each type of key, not of policy.
struct KeyReader {
  Key* next;

  template <class Value>
  PULLARM_NOINLINE PULLARM_COLD void operator()(const char* name, const Value& value) {
    next->name = name;
    next++->value = key_text(value);
  }
};

struct KeySetter {
  const std::string& owner;
  const Key& key;
  bool found = false;

  template <class Value>
  PULLARM_NOINLINE PULLARM_COLD void operator()(const char* name, Value& value) {
    if (key.name != name) return;
    parse_key(owner + ": " + name, key.value, value);
    found = true;
  }
};

PULLARM_ON_USE PULLARM_NOINLINE PULLARM_COLD PolicyText sorted_text(std::string name,
                                                                    const std::vector<Key>& keys) {
  PolicyText text{std::move(name), {}};
  for (const Key& key : keys) {
    const auto later = std::find_if(text.keys.begin(), text.keys.end(),
                                    [&](const Key& other) { return key.name < other.name; });
    if (!key.value.empty()) text.keys.insert(later, key);
  }
  return text;
}

PULLARM_NOINLINE PULLARM_COLD inline std::string text_of_changes(std::string name,
                                                                 const std::vector<Key>& keys,
                                                                 const std::vector<Key>& defaults) {
  const std::size_t bare = name.size();
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].value != defaults[i].value) append_key(name, name.size() == bare, keys[i]);
  }
  return name;
}

}  // namespace detail

template <class P>
PULLARM_NOINLINE PULLARM_COLD std::vector<Key> keys_of(P policy) {
  std::size_t count = 0;
  policy.keys([&](const char* /*name*/, const auto& /*value*/) { ++count; });
  std::vector<Key> keys(count);
  detail::KeyReader reader{keys.data()};
  policy.keys(reader);
  return keys;
}

/// Sets the key if the policy has it, and says whether it has.
template <class P>
bool set_key(P& policy, const std::string& owner, const Key& key) {
  detail::KeySetter setter{owner, key};
  policy.keys(setter);
  return setter.found;
}

/// The name and every key that is set, in alphabetical order: all that identifies the policy.
template <NamedPolicy P>
PULLARM_COLD PolicyText full_text(const P& policy) {
  return detail::sorted_text(policy.name(), keys_of(policy));
}

/// The policy as a policy string, with the keys that differ from their defaults.
template <NamedPolicy P>
PULLARM_COLD std::string describe(const P& policy) {
  return detail::text_of_changes(policy.name(), keys_of(policy), keys_of(P{}));
}

}  // namespace pullarm
