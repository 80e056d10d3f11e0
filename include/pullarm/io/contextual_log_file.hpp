// A ContextualAgent's log, and any log in an agent's own terms.
#pragma once
#include <pullarm/io/log_file.hpp>
#include <pullarm/online/contextual_agent.hpp>

namespace pullarm::io {

/// For warm_start and evaluate_frozen. Contexts come from the columns that ContextLogWriter writes,
/// or else those named as the agent's features, or else `context_columns`, as they are given.
inline LoadedLog read_log_for(const ContextualAgent& agent, const std::filesystem::path& path,
                              const LogOptions& options = {}) {
  LoadedLog loaded =
      detail::read_events(path, options, {options.context_columns, true, &agent.named_features()});
  if (loaded.log.contexts.length() == 0) {
    throw std::invalid_argument(
        fmt::format("the agent has {} features; give their columns, in order, as `context_columns`",
                    agent.features()));
  }
  return loaded;
}

/// Writes all that replay needs of each decision, in the form that read_log takes as it is.
class ContextLogWriter {
 public:
  /// The agent must outlive it. With `arm_features`, there are columns for the arms it has now.
  ContextLogWriter(std::ostream& out, const ContextualAgent& agent) : out_(out), agent_(agent) {
    TableRow header{"round", "arm", "reward", "propensity", std::string(detail::available_heading)};
    for (std::size_t i = 0; i < agent.features(); ++i)
      header.emplace_back(detail::context_heading(i));
    for (std::size_t i = 0; i < agent.ids() * agent.arm_features(); ++i)
      header.emplace_back(
          detail::arm_feature_heading(i / agent.arm_features(), i % agent.arm_features()));
    columns_ = header.size();
    write_csv_row(out_, header);
  }

  /// Call it before or just after update(), or from expire()'s function. See context_of().
  void add(const Decision& decision, double reward) {
    const KeptContext& kept = agent_.context_of(decision);
    std::vector<std::string> available;
    for (const std::size_t id : kept.available) available.push_back(label_of(id));
    // Arms may be added later, so even all of them are listed.
    for (std::size_t id = 0; kept.available.empty() && id < kept.arms; ++id)
      available.push_back(label_of(id));
    TableRow row{decision.round, label_of(decision.arm), reward, decision.probability,
                 detail::bar_separated(available)};
    row.insert(row.end(), kept.values.begin(), kept.values.end());
    require_count("the columns that the decision needs", row.size(), 1, columns_);
    row.resize(columns_, blank);
    write_csv_row(out_, row);
  }

 private:
  std::string label_of(std::size_t id) const {
    const std::string& name = agent_.name_of(id);
    return name.empty() || agent_.arm_features() > 0 ? std::to_string(id) : name;
  }

  std::ostream& out_;
  const ContextualAgent& agent_;
  std::size_t columns_;
};

}  // namespace pullarm::io
