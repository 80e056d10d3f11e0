// Every built-in policy by name, and the parser of policy strings: name[:key=value,key=value].
#pragma once
#include <pullarm/policies/built_in_policy.hpp>

namespace pullarm {

PULLARM_ON_USE const std::vector<CatalogueEntry>& catalogue() {
  static const auto entries = detail::built_in_entries<CatalogueEntry>();
  return entries;
}

namespace detail {

inline BuiltInPolicy policy_among(std::initializer_list<const std::vector<CatalogueEntry>*> lists,
                                  const PolicyText& parts) {
  std::vector<std::string> valid;
  for (const auto* const list : lists) {
    for (const CatalogueEntry& entry : *list) {
      if (entry.name == parts.name) return entry.policy.with_keys(parts);
      valid.push_back(entry.name);
    }
  }
  refuse("the policy", std::string("one of ").append(join(valid, ", ")), in_quotes(parts.name));
}

}  // namespace detail

/// Values are checked against their ranges later, when the policy is bound to a problem.
PULLARM_ON_USE BuiltInPolicy parse_policy(const PolicyText& parts) {
  return detail::policy_among({&catalogue()}, parts);
}

PULLARM_ON_USE BuiltInPolicy parse_policy(std::string_view text) {
  return parse_policy(PolicyText::split_from(text));
}

}  // namespace pullarm

// The target pullarm::builtin defines this, and compiles what these headers would.
#ifndef PULLARM_BUILTIN
#include <pullarm/policies/built_in_list.hpp>
#endif
