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
  /// error. More parts mean a shorter horizon. 0 chooses 2 to 30; 1 gives no standard error.
  std::size_t blocks = 0;
  bool minimise = false;
  double clip = infinity;  ///< The most that an importance weight counts for.
};

namespace detail {

/// Keeps each event with chance (least propensity / its own), which leaves a uniformly random log.
inline std::vector<std::size_t> thinned_to_uniform(const Log& log, std::uint64_t seed) {
  double least = 1;
  for (std::size_t i = 0; i < log.events.size(); ++i) least = std::min(least, log.propensity(i));
  Engine engine(seed, 0, Purpose::instance);
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < log.events.size(); ++i) {
    if (engine.uniform() * log.propensity(i) <= least) kept.push_back(i);
  }
  return kept;
}

/// A policy would learn from the order of a sorted log. Each event is compared with the next, and
/// with one at random: in a sorted log, far fewer of the first kind of pair rise, or far fewer
/// fall.
inline void refuse_sorted(const Log& log, const std::vector<std::size_t>& events) {
  Engine engine(1);
  double rises = 0, falls = 0, rewards_differ = 0, arm_changes = 0, arms_differ = 0;
  for (std::size_t i = 1; i < events.size(); ++i) {
    const LoggedEvent& event = log.events[events[i]];
    const LoggedEvent& before = log.events[events[i - 1]];
    const LoggedEvent& any = log.events[events[engine.below(events.size())]];
    rises += event.reward > before.reward ? 1 : 0;
    falls += event.reward < before.reward ? 1 : 0;
    rewards_differ += event.reward != any.reward ? 1 : 0;
    arm_changes += event.arm != before.arm ? 1 : 0;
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

/// Where a few unusual rewards make all the spread, as a handful of clicks do, the blocks can agree
/// by chance. The error is then at least that of so many independent rewards.
inline double least_error_of(const std::vector<double>& rewards, bool blocks_agree) {
  const Summary all(rewards);
  double fourths = 0;
  for (const double reward : rewards) fourths += std::pow((reward - all.mean) / all.sd, 4);
  const double unusual = std::pow(static_cast<double>(rewards.size()), 2) / fourths;
  return blocks_agree || unusual < 30 ? all.se : 0;
}

/// play(an agent's options, some events' numbers, earn) replays one block. It calls earn(reward),
/// which returns that reward, for each event that matches.
template <class Play>
Estimate replay_in_blocks(const Log& log, const ReplayOptions& options, Play play) {
  const std::vector<std::size_t> events = thinned_to_uniform(log, options.seed);
  if (!log.order_is_known) refuse_sorted(log, events);
  double matches = 0;
  for (const std::size_t i : events) matches += log.even_chance(i);
  const auto expected = static_cast<std::size_t>(matches * (1 + 1e-9));
  // Arms with features share what they learn.
  const std::size_t arms = log.arm_features > 0 ? 1 : log.arms;
  Estimate estimate{"replay"};
  estimate.blocks =
      options.blocks > 0
          ? require_count("blocks", options.blocks, 1, 100'000)
          : std::clamp<std::size_t>(expected / (100 * arms),
                                    std::clamp<std::size_t>(2 * expected / (5 * arms), 2, 5), 30);
  AgentOptions agent_options{.arms = log.arms,
                             .rewards = log.range(),
                             .horizon = std::max<std::uint64_t>(1, expected / estimate.blocks),
                             .names = log.names,
                             .minimise = options.minimise};
  Engine seeds(options.seed, 1, Purpose::instance);
  std::vector<double> means;
  std::vector<double> rewards;
  for (std::size_t block = 0; block < estimate.blocks; ++block) {
    agent_options.seed = seeds();
    double sum = 0;
    std::uint64_t matched = 0;
    const auto start = [&](std::size_t part) {
      return events.data() + events.size() * part / estimate.blocks;
    };
    play(agent_options, std::span(start(block), start(block + 1)), [&](double reward) {
      sum += reward;
      ++matched;
      rewards.push_back(reward);
      return reward;
    });
    means.push_back(sum / static_cast<double>(matched));
    estimate.matched += matched;
  }
  estimate.ess = static_cast<double>(estimate.matched);
  estimate.horizon = estimate.matched / estimate.blocks;

  const auto weights = average_over(log, [&](const LoggedEvent&, std::size_t i) {
    return log.even_chance(i) / log.propensity(i);
  });
  const Summary value(means);
  if (auto reason = lack_of_overlap(log, weights)) {
    estimate.reject(Estimate::Status::no_overlap, std::move(*reason));
  } else if (estimate.horizon < 2 * arms || std::isnan(value.mean)) {
    estimate.reject(Estimate::Status::too_few_events,
                    std::to_string(estimate.matched) +
                        " events match, which is under two pulls an arm in each of " +
                        std::to_string(estimate.blocks) + " blocks");
  } else if (std::adjacent_find(rewards.begin(), rewards.end(), std::not_equal_to<>()) ==
             rewards.end()) {
    estimate.reject(Estimate::Status::too_few_events,
                    "the matching events' rewards do not vary, so their error cannot be estimated");
  } else {
    const double se =
        estimate.blocks > 1 ? std::max(value.se, least_error_of(rewards, value.se == 0)) : value.se;
    estimate.accept(value.mean, se, static_cast<double>(estimate.blocks));
  }
  return estimate;
}

/// For a policy that does not learn.
inline Contexts chances_at_each_event(const Log& log, const AnyPolicy& policy) {
  AnyAgent agent(policy, {.arms = log.arms, .rewards = log.range(), .names = log.names});
  const std::vector<double> of_all = agent.probabilities().by_arm;
  Contexts chances(log.arms);
  for (std::size_t i = 0; i < log.events.size(); ++i)
    chances.add(log.restricts(i) ? agent.probabilities(log.available[i]).by_arm : of_all);
  return chances;
}

}  // namespace detail

/// The mean reward a round over the horizon reached.
PULLARM_ON_USE Estimate replay(CheckedLog checked, const AnyPolicy& policy,
                               const ReplayOptions& options = {}) {
  const Log& log = *checked;
  const auto play = [&](const AgentOptions& own, std::span<const std::size_t> events, auto earn) {
    AnyAgent agent(policy, own);
    // Among all arms the choice stands until it is met, since every one is as likely to come next.
    std::optional<std::size_t> choice;
    for (const std::size_t i : events) {
      if (choice && !log.available.empty()) agent.cancel(*std::exchange(choice, {}));
      if (!choice) choice = log.restricts(i) ? agent.select(log.available[i]) : agent.select();
      if (log.events[i].arm == *choice)
        agent.update(*std::exchange(choice, {}), earn(log.events[i].reward));
    }
  };
  return detail::replay_in_blocks(log, options, play);
}

/// The estimates that suit the policy: replay if it learns, and otherwise evaluate_fixed's three.
PULLARM_ON_USE std::vector<Estimate> evaluate(CheckedLog checked, const AnyPolicy& policy,
                                              const ReplayOptions& options = {}) {
  if (policy.learns()) return {replay(checked, policy, options)};
  const Log& log = *checked;
  if (log.available.empty()) {
    AnyAgent agent(policy, {.arms = log.arms, .rewards = log.range(), .names = log.names});
    const auto estimates = evaluate_fixed(checked, agent.probabilities().by_arm, options.clip);
    return {estimates.begin(), estimates.end()};
  }
  const Contexts chances = detail::chances_at_each_event(log, policy);
  const auto means = detail::CrossFit::by_arm(log);
  std::vector<double> logged;
  std::vector<detail::Modelled> modelled;
  for (std::size_t i = 0; i < log.events.size(); ++i) {
    const std::vector<double> own = chances[i];
    logged.push_back(own[log.events[i].arm]);
    modelled.push_back({means.mean(log.events[i].arm, i), means.value_of(own, i)});
  }
  const auto all = detail::estimates_for(
      log, [&](std::size_t i) { return logged[i]; }, options.clip,
      [&] { return detail::looking_up(std::move(modelled)); });
  return {all.begin(), all.begin() + 3};
}

}  // namespace pullarm
