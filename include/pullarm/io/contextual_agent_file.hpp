// Restores a contextual agent with whichever built-in policy it was saved with.
#pragma once
#include <pullarm/io/agent_file.hpp>
#include <pullarm/online/make_contextual_agent.hpp>

namespace pullarm::io {

PULLARM_ON_USE ContextualAgent load_contextual_agent(const std::filesystem::path& path) {
  return detail::load_with(path, [](SavedAgent saved) {
    return ContextualAgent::restore(any_contextual_policy(parse_contextual_policy(saved.policy)),
                                    std::move(saved.state));
  });
}

}  // namespace pullarm::io
