// Restores an agent with whichever built-in policy it was saved with. Like make_agent.hpp, this
// compiles every built-in policy unless the program links to pullarm::builtin.
#pragma once
#include <pullarm/io/agent_file.hpp>
#include <pullarm/online/make_agent.hpp>

namespace pullarm::io {

namespace detail {

PULLARM_ON_USE AnyAgent restore_any(SavedAgent saved) {
  return AnyAgent::restore(any_policy(parse_policy(saved.policy)), std::move(saved.state));
}

}  // namespace detail

PULLARM_ON_USE AnyAgent any_agent_from_json(std::string_view text) {
  return detail::restore_any(detail::read_agent(text));
}

PULLARM_ON_USE AnyAgent load_any_agent(const std::filesystem::path& path) {
  return detail::load_with(path, detail::restore_any<>);
}

}  // namespace pullarm::io
