// The value of a learning policy from a log, by rejection: an event counts only if the policy makes
// the logged choice. Li, Chu, Langford and Wang (2011), "Unbiased Offline Evaluation of
// Contextual-bandit-based News Article Recommendation Algorithms".
#pragma once
#include <pullarm/online/any_agent.hpp>
#include <pullarm/replay/off_policy.hpp>
#include <pullarm/statistics/summary.hpp>

namespace pullarm {

struct ReplayOptions {
  std::uint64_t seed = 1;
  /// The log is cut into this many parts, each replayed afresh; their spread gives the standard
  /// error. More parts mean a shorter horizon. 0 chooses 5 to 30; 1 gives no standard error.
  std::size_t blocks = 0;
  bool minimise = false;
};

namespace detail {

/// Keeps each event with chance (least propensity / its own), which leaves a uniformly random log.
inline std::vector<const LoggedEvent*> thinned_to_uniform(const Log& log, std::uint64_t seed) {
  double least = 1;
  for (const LoggedEvent& event : log.events) least = std::min(least, log.propensity(event));
  Engine engine(seed, 0, Purpose::instance);
  std::vector<const LoggedEvent*> kept;
  for (const LoggedEvent& event : log.events) {
    if (engine.uniform() * log.propensity(event) <= least) kept.push_back(&event);
  }
  return kept;
}

/// A policy would learn from the order of a sorted log. Each event is compared with the next, and
/// with one at random: in a sorted log, far fewer of the first kind of pair rise, or far fewer
/// fall.
inline void refuse_sorted(const std::vector<const LoggedEvent*>& events) {
  Engine engine(1);
  double rises = 0, falls = 0, rewards_differ = 0, arm_changes = 0, arms_differ = 0;
  for (std::size_t i = 1; i < events.size(); ++i) {
    const LoggedEvent& event = *events[i];
    const LoggedEvent& any = *events[engine.below(events.size())];
    rises += event.reward > events[i - 1]->reward ? 1 : 0;
    falls += event.reward < events[i - 1]->reward ? 1 : 0;
    rewards_differ += event.reward != any.reward ? 1 : 0;
    arm_changes += event.arm != events[i - 1]->arm ? 1 : 0;
    arms_differ += event.arm != any.arm ? 1 : 0;
  }
  const auto far_fewer = [](double seen, double usual) { return usual >= 15 && seen < usual / 8; };
  const bool by_arm = far_fewer(arm_changes, arms_differ);
  if (!by_arm && !far_fewer(std::min(rises, falls), rewards_differ / 2)) return;
  throw std::invalid_argument(std::string("the log seems sorted by ") +
                              (by_arm ? "arm" : "reward") +
                              ", and a learning policy needs the events as they happened; give "
                              "`order_column`, or if they are, `order_is_known`");
}

}  // namespace detail

/// The mean reward a round over the horizon reached.
PULLARM_ON_USE Estimate replay(CheckedLog checked, const AnyPolicy& policy,
                               const ReplayOptions& options = {}) {
  const Log& log = *checked;
  const std::vector<const LoggedEvent*> events = detail::thinned_to_uniform(log, options.seed);
  if (!log.order_is_known) detail::refuse_sorted(events);
  const std::size_t expected = events.size() / log.arms;
  Estimate estimate{"replay"};
  estimate.blocks = options.blocks > 0
                        ? require_count("blocks", options.blocks, 1, 100'000)
                        : std::clamp<std::size_t>(expected / (100 * log.arms), 5, 30);
  AgentOptions agent_options{.arms = log.arms,
                             .rewards = log.range(),
                             .horizon = std::max<std::uint64_t>(1, expected / estimate.blocks),
                             .names = log.names,
                             .minimise = options.minimise};
  Engine seeds(options.seed, 1, Purpose::instance);
  std::vector<double> means;
  double least = infinity;
  double most = -infinity;
  for (std::size_t block = 0; block < estimate.blocks; ++block) {
    agent_options.seed = seeds();
    AnyAgent agent(policy, agent_options);
    double sum = 0;
    std::uint64_t matched = 0;
    // The choice stands until it is met: in a uniform log every arm is as likely to come next.
    std::size_t choice = agent.select();
    for (std::size_t i = events.size() * block / estimate.blocks;
         i < events.size() * (block + 1) / estimate.blocks; ++i) {
      if (events[i]->arm != choice) continue;
      const double reward = events[i]->reward;
      agent.update(choice, reward);
      choice = agent.select();
      sum += reward;
      ++matched;
      least = std::min(least, reward);
      most = std::max(most, reward);
    }
    means.push_back(sum / static_cast<double>(matched));
    estimate.matched += matched;
  }
  estimate.ess = static_cast<double>(estimate.matched);
  estimate.horizon = estimate.matched / estimate.blocks;

  const double uniform = 1 / static_cast<double>(log.arms);
  const auto weights = detail::average_over(
      log, [&](const LoggedEvent& event, std::size_t) { return uniform / log.propensity(event); });
  const Summary value(means);
  if (auto reason = detail::lack_of_overlap(log, weights)) {
    estimate.reject(Estimate::Status::no_overlap, std::move(*reason));
  } else if (estimate.horizon < 2 * log.arms || std::isnan(value.mean)) {
    estimate.reject(Estimate::Status::too_few_events,
                    std::to_string(estimate.matched) +
                        " events match, which is under two pulls an arm in each of " +
                        std::to_string(estimate.blocks) + " blocks");
  } else if (least == most || value.se == 0) {
    estimate.reject(Estimate::Status::too_few_events,
                    "the matching events' rewards do not vary, so their error cannot be estimated");
  } else {
    estimate.accept(value.mean, value.se, static_cast<double>(estimate.blocks));
  }
  return estimate;
}

/// The estimates that suit the policy: replay if it learns, and otherwise evaluate_fixed's three.
PULLARM_ON_USE std::vector<Estimate> evaluate(CheckedLog checked, const AnyPolicy& policy,
                                              const ReplayOptions& options = {}) {
  if (policy.learns()) return {replay(checked, policy, options)};
  const Log& log = *checked;
  AnyAgent agent(policy, {.arms = log.arms, .rewards = log.range(), .names = log.names});
  const auto estimates = evaluate_fixed(checked, agent.probabilities().by_arm);
  return {estimates.begin(), estimates.end()};
}

}  // namespace pullarm
