// Estimates from a log with contexts. The models behind "dr" and "direct" are AdaptiveModel's.
#pragma once
#include <pullarm/online/contextual_agent.hpp>
#include <pullarm/replay/replay.hpp>

namespace pullarm {

namespace detail {

/// Calls learn(model, event's number, its context) for the other folds' events, and then
/// predict(...) for a fold's own.
template <class Learn, class Predict>
void cross_fit(const Log& log, const Problem& problem, Learn learn, Predict predict) {
  std::vector<double> context(log.contexts.length());
  const auto lessons = static_cast<double>(log.events.size());
  threads_that_fit(1, ContextModel<AdaptiveModel>::bytes_for({}, problem, lessons), 1,
                   "try fewer arms or context columns");
  for (std::size_t fold = 0; fold < folds; ++fold) {
    ContextModel<AdaptiveModel> model({}, problem, lessons);
    model.grow(problem.arms);
    for (std::size_t i = 0; i < log.events.size(); ++i) {
      if (i % folds == fold) continue;
      log.contexts.copy(i, context.data());
      learn(model, i, context.data());
    }
    for (std::size_t i = fold; i < log.events.size(); i += folds) {
      log.contexts.copy(i, context.data());
      predict(model, i, context.data());
    }
  }
}

inline Problem problem_in(const Log& log) {
  return {.arms = log.arms,
          .rewards = log.range(),
          .features = log.features(),
          .arm_features = log.arm_features};
}

/// `chances` has the policy's for each arm, at each event.
inline std::vector<Estimate> estimates_by_context(const Log& log, const Contexts& chances,
                                                  double clip) {
  std::vector<double> row(log.arms);
  std::vector<double> logged(log.events.size());
  for (std::size_t i = 0; i < logged.size(); ++i) {
    chances.copy(i, row.data());
    logged[i] = row[log.events[i].arm];
  }
  const auto fit = [&] {
    std::vector<Modelled> all(log.events.size());
    cross_fit(
        log, problem_in(log),
        [&](auto& model, std::size_t i, const double* context) {
          model.learn(context, log.events[i].arm, Evidence::of(log.events[i].reward));
        },
        [&](auto& model, std::size_t i, const double* context) {
          chances.copy(i, row.data());
          model.each_expected(context, row, [&](std::size_t arm, double reward) {
            all[i].policy += row[arm] * reward;
            if (arm == log.events[i].arm) all[i].logged = reward;
          });
        });
    return looking_up(std::move(all));
  };
  const auto all = estimates_for(
      log, [&](std::size_t i) { return logged[i]; }, clip, fit);
  return {all.begin(), all.end()};
}

}  // namespace detail

/// Rejection replay of a policy that learns from the log's contexts.
PULLARM_ON_USE Estimate replay(CheckedLog checked, const AnyContextualPolicy& policy,
                               const ReplayOptions& options = {}) {
  const Log& log = *checked;
  std::vector<double> context(log.contexts.length());
  const auto play = [&](AgentOptions own, std::span<const std::size_t> events, auto earn) {
    own.features = log.features();
    own.arm_features = log.arm_features;
    ContextualAgent agent(policy, own);
    for (const std::size_t i : events) {
      log.contexts.copy(i, context.data());
      const std::size_t arm =
          log.restricts(i) ? agent.select(context, log.available[i]) : agent.select(context);
      if (arm == log.events[i].arm) {
        agent.update(context, arm, earn(log.events[i].reward));
      } else {
        agent.cancel(context, arm);
      }
    }
  };
  detail::row_size_for(detail::problem_in(log));
  return detail::replay_in_blocks(log, options, play);
}

/// "ips", "snips", "dr" and "direct" for an agent as it stands, which learns nothing here.
PULLARM_ON_USE std::vector<Estimate> evaluate_frozen(CheckedLog checked, ContextualAgent agent,
                                                     const ReplayOptions& options = {}) {
  const Log& log = *checked;
  const std::vector<std::size_t> ids = agent.ids_of_arms_in(log);
  Contexts chances(log.arms);
  std::vector<double> context(log.contexts.length());
  std::vector<double> row(log.arms);
  std::vector<std::size_t> available;
  for (std::size_t i = 0; i < log.events.size(); ++i) {
    log.contexts.copy(i, context.data());
    available.clear();
    for (std::size_t k = 0; log.restricts(i) && k < log.available[i].size(); ++k) {
      if (ids[log.available[i][k]] < agent.ids()) available.push_back(ids[log.available[i][k]]);
    }
    const Probabilities own =
        log.restricts(i) ? agent.probabilities(context, available) : agent.probabilities(context);
    for (std::size_t arm = 0; arm < log.arms; ++arm)
      row[arm] = ids[arm] < agent.ids() ? own.by_arm[ids[arm]] : 0;
    chances.add(row);
  }
  return detail::estimates_by_context(log, chances, options.clip);
}

/// The same for the policy whose chance of each logged arm is in `Log::targets`. Nothing is known
/// of the other arms, so the model is of what that policy earns in each context.
PULLARM_ON_USE std::vector<Estimate> evaluate_targets(CheckedLog checked,
                                                      const ReplayOptions& options = {}) {
  const Log& log = *checked;
  require_count("the number of target probabilities", log.targets.size(), log.events.size(),
                log.events.size());
  const auto weight = [&](std::size_t i) { return log.targets[i] / log.propensity(i); };
  const auto fit = [&] {
    std::vector<detail::Modelled> all(log.events.size());
    const detail::CrossFit means(log, 1, [&](std::size_t i) { return std::pair(0U, weight(i)); });
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = {means.mean(0, i), means.mean(0, i)};
    if (log.features() == 0) return detail::looking_up(std::move(all));
    // It learns from events in proportion to their weights, as far as the usual weight.
    const double usual = detail::average_over(log, [&](const LoggedEvent&, std::size_t i) {
                           return weight(i) * weight(i);
                         }).mean;
    const double only[] = {1};
    detail::cross_fit(
        log, {.arms = 1, .rewards = log.range(), .features = log.features()},
        [&](auto& model, std::size_t i, const double* context) {
          if (Engine(options.seed, 2, Purpose::instance, 0, i).uniform() * usual < weight(i))
            model.learn(context, 0, detail::Evidence::of(log.events[i].reward));
        },
        [&](auto& model, std::size_t i, const double* context) {
          model.each_expected(context, only, [&](std::size_t, double reward) {
            all[i] = {reward, reward};
          });
        });
    return detail::looking_up(std::move(all));
  };
  const auto all = detail::estimates_for(
      log, [&](std::size_t i) { return log.targets[i]; }, options.clip, fit);
  return {all.begin(), all.end()};
}

/// As evaluate(), but where the log has contexts, "dr" and "direct" have a model of them.
PULLARM_ON_USE std::vector<Estimate> evaluate_with_contexts(CheckedLog checked,
                                                            const AnyPolicy& policy,
                                                            const ReplayOptions& options = {}) {
  const Log& log = *checked;
  if (policy.learns() || log.contexts.length() == 0) return evaluate(checked, policy, options);
  return detail::estimates_by_context(log, detail::chances_at_each_event(log, policy),
                                      options.clip);
}

}  // namespace pullarm
