// What goes into an agent and what comes out.
#pragma once
#include <compare>
#include <pullarm/core/problem.hpp>

namespace pullarm {

struct AgentOptions {
  std::size_t arms = 0;          ///< May be left out where there are names.
  std::size_t features = 0;      ///< For a ContextualAgent: the length of a context,
  std::size_t arm_features = 0;  ///< and of each arm's own, if all are to share one model.
  Rewards rewards{};  ///< A range, Rewards::noise(sigma), or nothing if the policy can do without.
  std::uint64_t seed = 1;
  std::optional<std::uint64_t> horizon{};
  std::vector<std::string> names{};
  bool minimise = false;       ///< The rewards are costs.
  double min_probability = 0;  ///< Every available arm gets at least this chance in every round.
  std::size_t probability_draws = 1000;  ///< For a probability that must be counted.
  /// What a choice is worth if no reward is ever reported for it, such as 0 for no click.
  std::optional<double> unreported{};
  /// In place of `features`: the names in a context, and the slots that categories are hashed into.
  std::vector<std::string> numbers{}, categories{};
  std::size_t slots = 0;

  bool operator==(const AgentOptions&) const = default;
};

/// A choice whose reward is still to come. Plain data: log it, or send it along with the request.
struct Decision {
  std::size_t arm = 0;
  std::uint64_t round = 0;
  double probability = 1;
  bool exact = true;        ///< False where the probability is an estimate.
  std::uint64_t agent = 0;  ///< Who made it: each fork, copy and load is another. Below 2^53.

  bool operator==(const Decision&) const = default;
};

namespace detail {
struct DecisionKey {
  std::uint64_t agent = 0, round = 0;  ///< A round of 0 is no decision.
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 mistakes the comparison's 0
  auto operator<=>(const DecisionKey&) const = default;
};
}  // namespace detail

struct KeptContext {
  detail::DecisionKey decision{};
  std::vector<double> values{};
  std::size_t arms = 0;                  ///< How many ids had been issued.
  std::vector<std::size_t> available{};  ///< By id; empty if it was all of those.

  bool operator==(const KeptContext&) const = default;
};

struct Feedback {
  std::size_t arm;
  double reward;
  std::optional<double> probability{};  ///< Of the choice, for rules that weight by it.
};

struct Outturn {
  Decision decision;
  double reward;
};

/// Every arm but these, by id. Among many arms it is far quicker than a list of the others.
struct Except {
  Except() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): braces alone must never mean the arms left out
  explicit Except(std::initializer_list<std::size_t> unavailable) : ids(unavailable) {}
  explicit Except(std::vector<std::size_t> unavailable) : ids(std::move(unavailable)) {}

  std::vector<std::size_t> ids;
};

struct Probabilities {
  std::vector<double> by_arm;  ///< By id, with 0 for an arm that is removed or not available.
  bool exact;
};

struct ArmView {
  std::size_t id;
  std::string name;
  bool removed;
  double
      pulls;  ///< Rewards remembered, and choices presumed silent. A discount makes it fractional.
  std::uint64_t outstanding;
  double mean;       ///< NaN before the first reward.
  double low, high;  ///< A 95% interval for the mean that holds at every look at once.
};

}  // namespace pullarm
