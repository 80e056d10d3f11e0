// What must agree between ranks, and with a checkpoint. Checkpoints store this text.
#pragma once
#include <pullarm/simulation/schedule/journal.hpp>
#include <pullarm/simulation/schedule/plan.hpp>

namespace pullarm::detail {

/// Whether the plan has other arms than the one before it.
inline bool starts_problem(std::span<const Plan> plans, std::size_t index) {
  return index == 0 || plans[index].arms.arms != plans[index - 1].arms.arms;
}

inline void add_line(std::string& text, std::string_view name, std::uint64_t value) {
  text.append(name).append(" ").append(std::to_string(value)).append("\n");
}

inline std::string describe_work(std::span<const Plan> plans, const RunOptions& options,
                                 const Reporting& reporting) {
  std::string text;
  add_line(text, "horizon", options.horizon);
  add_line(text, "runs", options.runs);
  add_line(text, "seed", options.seed);
  add_line(text, "metrics", reporting.metric_count);
  add_line(text, "arms", plans[0].arms.count);
  text.append(plans[0].on_device ? "device cuda\n" : "device cpu\n");
  for (std::size_t column = 0; column < reporting.columns; ++column)
    add_line(text, "reported round", reporting.rounds[column]);
  for (std::size_t index = 0; index < plans.size(); ++index) {
    if (index > 0 && starts_problem(plans, index)) add_line(text, "arms", plans[index].arms.count);
    text.append("policy ").append(plans[index].label).append("\n");
  }
  return text;
}

inline std::string describe_fingerprints(std::span<const Plan> plans, std::uint64_t horizon) {
  std::string text(Journal::fingerprints_heading);
  for (std::size_t index = 0; index < plans.size(); ++index) {
    const Plan& plan = plans[index];
    if (starts_problem(plans, index))
      text.append(plan.arms.fingerprint(plan.arms, horizon)).append("\n");
    text.append(plan.fingerprint).append("\n");
  }
  return text;
}

/// Ranks of different builds would play other rules, or cut the runs into different jobs.
inline std::string describe_build(std::span<const Plan> plans) {
  std::string text;
  for (const Plan& plan : plans) {
    add_line(text, "revision", plan.revision);
    add_line(text, "width", plan.width);
    add_line(text, "rows", plan.rows);
  }
  return text;
}

}  // namespace pullarm::detail
