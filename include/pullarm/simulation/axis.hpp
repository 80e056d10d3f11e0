// The values that a sweep gives to a parameter, as numbers or in a policy string.
#pragma once
#include <pullarm/policies/keys.hpp>

namespace pullarm {

template <class Value = double>
struct Axis {
  std::string name;
  std::vector<Value> values;
};

template <class Value>
Axis(std::string, std::vector<Value>) -> Axis<Value>;
template <class Value>
Axis(std::string, std::initializer_list<Value>) -> Axis<Value>;

/// From `from` in steps of `step`, up to and including `to`. Exact in decimal: steps(0, 1, 0.1)
/// holds 0.3, not 0.30000000000000004.
inline std::vector<double> steps(double from, double to, double step) {
  require_positive("a sweep's step", step);
  require_within("a sweep's end", to, require_finite("a sweep's start", from), limits::reward);
  double scale = 1;
  const auto whole = [&](double value) { return std::round(value * scale) / scale == value; };
  while (scale < 1e22 && !(whole(from) && whole(to) && whole(step))) scale *= 10;
  const double first = std::round(from * scale);
  const double stride = std::round(step * scale);
  const double count = std::floor((std::round(to * scale) - first) / stride) + 1;
  require_within("the number of values in a sweep", count, 1, limits::cells);
  std::vector<double> values(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = (first + static_cast<double>(i) * stride) / scale;
  }
  return values;
}

/// One cell of a sweep: its policy string, and the keys that were swept.
struct Cell {
  PolicyText policy;
  std::vector<Key> parameters;
};

/// The values of a setting that may be FROM..TO/STEP or A|B|C.
inline std::vector<std::string> expand_values(const std::string& name, std::string_view setting) {
  std::vector<std::string> values;
  for (const std::string_view option : split(setting, '|')) {
    const auto [from, rest] = cut(option, "..");
    const auto [to, step] = cut(rest, "/");
    if (rest.empty() || !to_number(from)) {
      values.emplace_back(option);
      continue;
    }
    if (step.empty()) refuse(name, "FROM..TO/STEP", in_quotes(option));
    for (const double value :
         steps(parse_number(name, from), parse_number(name, to), parse_number(name, step))) {
      values.push_back(to_text(value));
    }
    require_count("the number of cells", values.size(), 1, limits::cells);
  }
  return values;
}

/// Every combination in a policy string whose values may be swept.
inline std::vector<Cell> expand_sweep(std::string_view text) {
  const PolicyText parts = PolicyText::split_from(text);
  std::vector<Cell> cells{{{parts.name, {}}, {}}};
  for (const auto& [key, setting] : parts.keys) {
    const std::vector<std::string> values = expand_values(parts.name + ": " + key, setting);
    require_count("the number of cells", cells.size() * values.size(), 1, limits::cells);
    std::vector<Cell> grown;
    for (const Cell& cell : cells) {
      for (const std::string& value : values) {
        Cell& next = grown.emplace_back(cell);
        next.policy.keys.push_back({key, value});
        if (value != setting) next.parameters.push_back({key, value});
      }
    }
    cells = std::move(grown);
  }
  return cells;
}

}  // namespace pullarm
