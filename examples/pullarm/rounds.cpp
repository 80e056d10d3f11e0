#include "rounds.hpp"

#include <pullarm/core/text.hpp>
#include <pullarm/simulation/group.hpp>
#include <set>

namespace pullarm::command {
namespace {

/// 2,500 is one number to most people. 100,500 rises from 100 or more, as a list would.
bool has_thousands_separators(std::string_view list) {
  const std::vector<std::string_view> parts = split(list, ',');
  const auto is_group = [](std::string_view part) {
    return part.size() == 3 && part.find_first_not_of("0123456789") == std::string_view::npos;
  };
  const auto is_padded = [&](std::string_view part) { return is_group(part) && part[0] == '0'; };
  if (std::any_of(parts.begin(), parts.end(), is_padded)) return true;
  const bool one_number = parts.size() > 1 && parts[0].size() <= 3 &&
                          list.find(", ") == std::string_view::npos &&
                          std::all_of(parts.begin() + 1, parts.end(), is_group);
  const bool rises =
      std::adjacent_find(parts.begin(), parts.end(), std::greater_equal<>()) == parts.end();
  return one_number && !(is_group(parts[0]) && rises);
}

}  // namespace

std::vector<std::uint64_t> parse_counts(const std::string& option, std::string_view list,
                                        std::uint64_t most) {
  if (has_thousands_separators(list)) {
    refuse(option, "numbers without thousands separators; for a list, put a space after each comma",
           in_quotes(list));
  }
  std::set<std::uint64_t> counts;
  for (const std::string_view count : split(list, ',')) {
    counts.insert(option == "--horizon" && count == "observed"
                      ? observed_horizon
                      : require_count(option, parse_count(option, count), 1, most));
  }
  return {counts.begin(), counts.end()};
}

std::vector<std::uint64_t> parse_horizons(const std::string& list) {
  std::vector<std::uint64_t> horizons = parse_counts("--horizon", list, limits::horizon);
  if (horizons.empty()) refuse("--horizon", "a number of rounds", "none");
  return horizons;
}

}  // namespace pullarm::command
