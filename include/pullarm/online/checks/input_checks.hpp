// Checks the rewards and decisions that an agent is given.
#pragma once
#include <pullarm/online/history/history.hpp>

namespace pullarm::detail {

struct InputChecks {
  const AgentOptions& options;
  const Roster& roster;
  const DecisionBook& book;
  const History& history;

  PULLARM_HOST_INLINE void require(std::size_t arm, double reward) const {
    roster.require_issued(arm);
    if (!options.rewards.admits(reward)) [[unlikely]] {
      options.rewards.require("the reward", reward);
    }
  }

  void require(const Feedback& feedback) const {
    require(feedback.arm, feedback.reward);
    if (feedback.probability) require_within("probability", *feedback.probability, 1e-100, 1);
  }

  /// A decision lost in a restart is no fault of the caller's, even if its arm was lost with it.
  void require(const Decision& decision) const {
    if (const DecisionRecord* const record = book.find(decision)) {
      if (record->arm == decision.arm) return;
    } else if (decision.agent == history.author().identity) {
      if (decision.round <= book.round() && decision.arm < roster.ids()) return;
    } else if (is_identity_for(options.seed, decision.agent) ||
               history.find(decision.agent) != nullptr) {
      require_within("a decision's probability", decision.probability, 0, 1);
      return;
    }
    throw std::invalid_argument(
        "this agent did not make the decision; it has been altered, or is another fork's that has "
        "never been merged here");
  }

  void require(const Outturn& outturn) const {
    options.rewards.require("the reward", outturn.reward);
    require(outturn.decision);
  }

  template <class Entry>
  void require_all(std::span<const Entry> batch) const {
    std::size_t index = 0;
    try {
      for (; index < batch.size(); ++index) require(batch[index]);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument("the batch's entry at index " + std::to_string(index) + ": " +
                                  error.what());
    }
  }

  /// Returns the total count.
  double require_counts(const std::vector<std::vector<Outcome>>& counts) const {
    require_count("the number of arms with counts", counts.size(), 0, roster.ids());
    double total = 0;
    for (std::size_t arm = 0; arm < counts.size(); ++arm) {
      const std::string owner = "arm " + std::to_string(arm) + "'s ";
      for (const auto& [value, count] : counts[arm]) {
        options.rewards.require(owner + "reward", value);
        if (count < 0 || count != std::floor(count))
          refuse(owner + "count", "whole and not negative", to_text(count));
        total += count;
      }
    }
    return require_within("the total count", total, 0, limits::horizon);
  }
};

}  // namespace pullarm::detail
