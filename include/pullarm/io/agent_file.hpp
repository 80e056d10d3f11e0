// Saves and restores an agent. docs/saved-agents.md describes the format.
#pragma once
#include <pullarm/io/agent/checksum.hpp>
#include <pullarm/io/agent/version_1.hpp>
#include <pullarm/io/files/write_file.hpp>
#include <pullarm/online/agent.hpp>
#include <pullarm/online/shared_agent.hpp>

namespace pullarm::io {

inline constexpr std::uint64_t agent_format_version = 4;
inline constexpr std::uint64_t largest_agent_file = std::uint64_t{1} << 30;  ///< In bytes.

/// A file's contents, not yet tied to a policy's type.
struct SavedAgent {
  PolicyText policy;
  AgentState state;
};

namespace detail {

inline nlohmann::json agent_document(const PolicyText& policy, const AgentStateView& state) {
  if (policy.name.empty())
    throw std::invalid_argument("to be saved, a policy needs name() and keys()");
  try {
    for (const auto& arm : state.roster.arms) nlohmann::json(arm.name).dump();
  } catch (const nlohmann::json::type_error&) {
    throw std::invalid_argument("to be saved, the arms' names must be UTF-8");
  }
  nlohmann::json file{{"format", "pullarm-agent"}, {"version", agent_format_version}};
  nlohmann::json& agent = file["agent"];
  agent["policy"] = policy.name;
  agent["keys"] = nlohmann::json::object();
  for (const Key& key : policy.keys) agent["keys"][key.name] = key.value;
  agent["state"] = encode(state);
  file["checksum"] = JsonChecksum(agent, agent_format_version).value();
  return file;
}

inline void require_agent_fits(std::uint64_t bytes) {
  require_count("a saved agent's size in bytes", bytes, 0, largest_agent_file);
}

/// The source is text or a stream.
template <class Source>
SavedAgent read_agent(Source&& source) {
  try {
    const nlohmann::json file = nlohmann::json::parse(std::forward<Source>(source));
    if (!file.is_object() || !file.contains("format") || file["format"] != "pullarm-agent")
      throw std::invalid_argument("it is not a saved pullarm agent");
    const std::uint64_t version = decode_count(file.at("version"));
    if (version == 0 || version > agent_format_version) {
      throw std::invalid_argument("it has format version " + std::to_string(version) +
                                  ", and this pullarm reads up to version " +
                                  std::to_string(agent_format_version) + "; use a later pullarm");
    }
    const nlohmann::json& agent = file.at("agent");
    if (file.at("checksum") != JsonChecksum(agent, version).value()) {
      throw std::invalid_argument(
          std::string("it is corrupt: its checksum does not match") +
          (version == 1 ? "; jq and JavaScript round the numbers in a version 1 file" : ""));
    }
    const nlohmann::json& state = agent.at("state");
    SavedAgent saved{{agent.at("policy").get<std::string>(), {}},
                     version == 1 ? Version1Reader(state).state() : decode<AgentState>(state)};
    for (const auto& [name, value] : agent.at("keys").items())
      saved.policy.keys.push_back({name, value.template get<std::string>()});
    return saved;
  } catch (const nlohmann::json::exception& error) {
    throw std::invalid_argument(std::string("it is truncated or corrupt: ") + error.what());
  }
}

template <NamedPolicy P, class WithContexts = ContextualAgent>
auto restore_as(SavedAgent saved, const P& policy) {
  const PolicyText wanted = full_text(policy);
  if (saved.policy != wanted) {
    throw std::invalid_argument("it was saved with the policy " + saved.policy.joined() + ", not " +
                                wanted.joined());
  }
  if constexpr (ContextualPolicy<P>) {
    return WithContexts::restore(policy, std::move(saved.state));
  } else {
    return Agent<P>::restore(policy, std::move(saved.state));
  }
}

template <std::invocable<SavedAgent> Restore>
auto load_with(const std::filesystem::path& path, Restore restore) {
  try {
    std::error_code error;
    const std::uint64_t size = std::filesystem::file_size(path, error);
    if (error) throw std::invalid_argument(error.message());
    require_agent_fits(size);
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::invalid_argument("it cannot be read");
    return restore(read_agent(file));
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(path.string() + ": " + error.what());
  }
}

}  // namespace detail

template <LiveAgent A>
std::string to_json(const A& agent) {
  std::string text = detail::agent_document(agent.policy_text(), agent.state_view()).dump() + "\n";
  detail::require_agent_fits(text.size());
  return text;
}

/// The file is replaced in one step: a kill or a full disk leaves the old one whole.
template <LiveAgent A>
void save_agent(const A& agent, const std::filesystem::path& path) {
  const nlohmann::json file = detail::agent_document(agent.policy_text(), agent.state_view());
  write_file(
      path,
      [&](std::ostream& out) {
        out << file << '\n';
        // A pipe has no position.
        detail::require_agent_fits(
            static_cast<std::uint64_t>(std::max<std::streamoff>(out.tellp(), 0)));
      },
      OthersFile::replace_in_one_step);
}

/// Refuses the text unless it was saved with this policy and these parameters. It gives an Agent,
/// or for a contextual policy a ContextualAgent.
template <NamedPolicy P>
auto agent_from_json(std::string_view text, const P& policy) {
  return detail::restore_as(detail::read_agent(text), policy);
}

template <NamedPolicy P>
auto load_agent(const std::filesystem::path& path, const P& policy) {
  return detail::load_with(
      path, [&](SavedAgent saved) { return detail::restore_as(std::move(saved), policy); });
}

inline std::string to_json(const Decision& decision) { return detail::encode(decision).dump(); }

inline Decision decision_from_json(std::string_view text) {
  try {
    return detail::decode<Decision>(nlohmann::json::parse(text));
  } catch (const nlohmann::json::exception& error) {
    throw std::invalid_argument(std::string("not a decision: ") + error.what());
  }
}

}  // namespace pullarm::io
