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

/// Nothing where rewards come at once.
inline void add_delivery(std::string& text, const Delivery& delivery) {
  if (delivery.delay.mean() > 0) text.append("delay ").append(delivery.delay.text()).append("\n");
  if (delivery.batch > 1) add_line(text, "batch", delivery.batch);
  if (delivery.unreported)
    text.append("unreported ").append(to_text(*delivery.unreported)).append("\n");
  if (delivery.ignore_outstanding && delivery.is_late()) text.append("ignore outstanding\n");
}

inline std::string describe_work(std::span<const Plan> plans, const RunOptions& options) {
  std::string text;
  const auto add_rounds = [&](const Plan& plan) {
    for (const std::uint64_t round : plan.rounds) add_line(text, "reported round", round);
  };
  add_line(text, "horizon", plans[0].horizon());
  add_line(text, "runs", options.runs);
  add_line(text, "seed", plans[0].seed);
  add_line(text, "metrics", MetricSet(options).size());
  add_line(text, "arms", plans[0].arms.count);
  text.append(plans[0].on_device ? "device cuda\n" : "device cpu\n");
  add_rounds(plans[0]);
  for (std::size_t index = 0; index < plans.size(); ++index) {
    const Plan& plan = plans[index];
    if (index > 0 && starts_problem(plans, index)) add_line(text, "arms", plan.arms.count);
    if (index > 0 && plan.seed != plans[index - 1].seed) add_line(text, "seed", plan.seed);
    if (index > 0 && plan.rounds != plans[index - 1].rounds) add_rounds(plan);
    text.append("policy ").append(plan.label).append("\n");
    add_delivery(text, plan.delivery);
    if (!plan.stop.rule) continue;
    text.append("stop at ").append(plan.stop.name).append("\n");
    text.append("tolerance ").append(to_text(plan.stop.goal.tolerance)).append("\n");
  }
  return text;
}

inline std::string describe_fingerprints(std::span<const Plan> plans) {
  std::string text(Journal::fingerprints_heading);
  for (std::size_t index = 0; index < plans.size(); ++index) {
    const Plan& plan = plans[index];
    if (starts_problem(plans, index))
      text.append(plan.arms.fingerprint(plan.arms, plan.horizon())).append("\n");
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
