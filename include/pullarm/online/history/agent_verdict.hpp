// An agent's verdict on its live arms.
#pragma once
#include <pullarm/online/history/arm_estimate.hpp>
#include <pullarm/statistics/verdict/verdict_of.hpp>

namespace pullarm::detail {

/// By id. A removed arm is out, and has no figures.
inline Verdict by_id(Verdict live, const std::vector<std::size_t>& ids, std::size_t issued) {
  const double none = std::nan("");
  std::vector<ArmVerdict> arms(issued,
                               {0, none, none, none, none, none, none, none, 0, 0, Status::out});
  for (std::size_t place = 0; place < ids.size(); ++place) arms[ids[place]] = live.arms[place];
  return {std::move(arms), ids[live.leader], ids[live.control],
          live.winner ? std::optional(ids[*live.winner]) : std::nullopt, live.more_needed};
}

/// Where rewards that are still to come may differ from those that have, a claim must hold under
/// each reading of them.
PULLARM_ON_USE Verdict verdict_on(const std::vector<std::size_t>& ids, const ModelInterface& model,
                                  const DecisionBook& book, const History& history,
                                  const AgentOptions& agent, VerdictOptions options) {
  if (model.traits().forgets) {
    throw std::invalid_argument(
        "a verdict needs every reward, and this policy has a window, a discount or a restart");
  }
  if (options.control) {
    const auto found = std::find(ids.begin(), ids.end(), *options.control);
    if (found == ids.end())
      refuse("`control`", "a live arm's id", std::to_string(*options.control));
    options.control = static_cast<std::size_t>(found - ids.begin());
  }
  std::vector<ArmReadings> readings;
  for (const std::size_t id : ids) readings.push_back(readings_of(id, model, book, history));
  const auto facing = [&](double value) {
    return agent.minimise ? agent.rewards.mirror(value) : value;
  };
  const auto verdict_by = [&](std::optional<SampleMoments> ArmReadings::*other) {
    Observations seen(ids.size(), agent.rewards.scale());
    for (std::size_t place = 0; place < ids.size(); ++place) {
      const ArmReadings& arm = readings[place];
      const SampleMoments own = other ? (arm.*other).value_or(arm.all) : arm.all;
      if (own.count <= 0) continue;
      const Interval range = seen.scale().value_or(Scale{}).range;
      const double mean =
          agent.rewards.bounded() ? std::clamp(own.mean, range.low, range.high) : own.mean;
      seen.add(place, {own.count, facing(mean), own.variance});
      for (const double end : model.extremes().subspan(2 * ids[place], 2))
        if (std::abs(end) != no_reward) seen.note_extremes({facing(end), facing(end)});
    }
    return verdict_of(seen, options, agent.minimise ? Better::lower : Better::higher);
  };
  Verdict verdict = verdict_by(nullptr);
  options.control = verdict.control;
  for (const auto reading : {&ArmReadings::if_silent, &ArmReadings::complete}) {
    if (std::none_of(readings.begin(), readings.end(),
                     [&](const ArmReadings& arm) { return (arm.*reading).has_value(); }))
      continue;
    const Verdict other = verdict_by(reading);
    keep_if_agreed(verdict, other);
    for (std::size_t place = 0; place < ids.size(); ++place) {
      ArmVerdict& own = verdict.arms[place];
      for (const auto low : {&ArmVerdict::low, &ArmVerdict::difference_low})
        own.*low = std::min(own.*low, other.arms[place].*low);
      for (const auto high : {&ArmVerdict::high, &ArmVerdict::difference_high})
        own.*high = std::max(own.*high, other.arms[place].*high);
    }
  }
  return by_id(std::move(verdict), ids, model.extremes().size() / 2);
}

}  // namespace pullarm::detail
