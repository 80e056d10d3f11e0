// How an agent takes rewards. Everything is checked before anything changes.
#pragma once
#include <pullarm/online/detail/agent_choices.hpp>

namespace pullarm::detail {

template <class Learner>
class AgentFeedback : public AgentChoices<Learner> {
  using Choices = AgentChoices<Learner>;

 public:
  /// Settles one of the arm's outstanding choices, if it has any. Returns false, and only counts
  /// the reward as ignored, if the arm has been removed.
  bool update(std::size_t arm, double reward) {
    require_valid(arm, reward);
    return apply({arm, reward}, true);
  }

  /// Returns false, and only counts the reward as ignored, if the decision has already been
  /// updated, cancelled or expired, or its arm removed.
  bool update(const Decision& decision, double reward) {
    require_valid(decision, reward);
    return apply(decision, reward);
  }

  /// All or nothing.
  void update(std::span<const Feedback> batch) {
    require_valid(batch);
    for (const Feedback& feedback : batch) apply(feedback, true);
  }

  /// Rewards for choices that are not outstanding here, as in a log. They settle nothing.
  void observe(std::span<const Feedback> batch) {
    require_valid(batch);
    for (const Feedback& feedback : batch) apply(feedback, false);
  }
  void observe(std::size_t arm, double reward) {
    require_valid(arm, reward);
    apply({arm, reward}, false);
  }

  void update(std::span<const Outturn> batch) {
    for (const auto& [decision, reward] : batch) require_valid(decision, reward);
    for (const auto& [decision, reward] : batch) apply(decision, reward);
  }

  /// Withdraws a choice that was never acted on. Returns whether there was one.
  bool cancel(std::size_t arm) {
    this->require_issued(arm);
    return withdrawn(release(arm).has_value());
  }
  bool cancel(const Decision& decision) {
    require_own(decision);
    return withdrawn(release_round(decision.round).has_value());
  }

  /// Gives `reward` to every open decision that `age` or more choices have followed, since a
  /// non-click never arrives. Returns how many there were.
  std::size_t expire(std::uint64_t age, double reward) {
    state_.options.rewards.require("the reward", reward);
    std::size_t expired = 0;
    for (; !state_.open.empty() && state_.round - state_.open.begin()->first >= age; ++expired) {
      const auto [round, open] = *state_.open.begin();
      learn(open.arm, reward, *release_round(round));
    }
    return expired;
  }

  /// Past rewards as {value, count} pairs, in a list for each arm by id: {{1, clicks}, {0,
  /// misses}}.
  void warm_start(std::vector<std::vector<Outcome>> counts) {
    require_count("the number of arms with counts", counts.size(), 0, state_.arms.size());
    double total = 0;
    for (std::size_t arm = 0; arm < counts.size(); ++arm) {
      for (auto& [value, count] : counts[arm]) {
        require_valid(arm, value);
        if (count < 0 || count != std::floor(count))
          refuse("each count", "whole and not negative", to_text(count));
        value = this->facing(value);
        total += count;
      }
    }
    require_within("the total count", total, 0, limits::horizon);
    for (std::size_t arm = 0; arm < counts.size(); ++arm) {
      const double pulls = total_weight(counts[arm]);
      if (pulls == 0) continue;
      if (!state_.shift) state_.shift = counts[arm][0].value;
      learner_->learn_counts({arm, 0, *state_.shift, pulls / total, this->time()}, counts[arm]);
      state_.lineage.rewards += static_cast<std::uint64_t>(pulls);
      record_step(state_.lineage, arm, pulls);
    }
  }

 protected:
  using Choices::Choices;
  using Choices::learner_;
  using Choices::roster_;
  using Choices::state_;

 private:
  static constexpr double least_probability = 1e-100;

  PULLARM_HOST_INLINE void require_valid(std::size_t arm, double reward) const {
    this->require_issued(arm);
    if (!state_.options.rewards.admits(reward)) [[unlikely]] {
      state_.options.rewards.require("the reward", reward);
    }
  }

  void require_valid(const Decision& decision, double reward) const {
    require_valid(decision.arm, reward);
    require_own(decision);
  }

  void require_valid(std::span<const Feedback> batch) const {
    for (const Feedback& feedback : batch) {
      require_valid(feedback.arm, feedback.reward);
      if (feedback.probability)
        require_within("probability", *feedback.probability, least_probability, 1);
    }
  }

  void require_own(const Decision& decision) const {
    this->require_issued(decision.arm);
    const auto open = state_.open.find(decision.round);
    if (decision.agent != this->identity() || decision.round == 0 ||
        decision.round > state_.round ||
        (open != state_.open.end() && open->second.arm != decision.arm)) {
      throw std::invalid_argument(
          "this agent did not make the decision; it is another fork's, or from after the last "
          "save");
    }
  }

  bool ignore() {
    ++state_.ignored;
    return false;
  }

  bool withdrawn(bool was_outstanding) {
    this->tried_slots_ = 0;
    return was_outstanding;
  }

  PULLARM_HOST_INLINE bool apply(const Feedback& feedback, bool settles) {
    const std::size_t arm = feedback.arm;
    if (state_.arms[arm].removed) return ignore();
    std::optional<double> probability = settles ? release(arm) : std::nullopt;
    if (feedback.probability) probability = feedback.probability;
    if (!probability && learner_->traits().weights_by_probability)
      probability = share_of_pulls(arm);
    learn(arm, feedback.reward, probability.value_or(1));
    return true;
  }

  /// The best guess at the probability with which someone else chose the arm.
  double share_of_pulls(std::size_t arm) const {
    double all = 0;
    for (const std::uint32_t id : state_.order) all += learner_->moments(id)[0] + 1;
    return (learner_->moments(arm)[0] + 1) / all;
  }

  bool apply(const Decision& decision, double reward) {
    const std::optional<double> probability = release_round(decision.round);
    if (!probability) return ignore();
    learn(decision.arm, reward, *probability);
    return true;
  }

  PULLARM_HOST_INLINE void settle(std::size_t arm) {
    --roster_.outstanding[arm];
    --roster_.all_outstanding;
    learner_->touch(arm);
  }

  /// The probability of one outstanding choice of the arm, which then is not outstanding.
  PULLARM_HOST_INLINE std::optional<double> release(std::size_t id) {
    if (roster_.outstanding[id] == 0) return {};
    ArmState& arm = state_.arms[id];
    if (arm.selections == 0) return release_round(roster_.open_by_arm.lower_bound({id, 0})->second);
    settle(id);
    const auto selections = static_cast<double>(arm.selections--);
    if (!learner_->traits().weights_by_probability) return 1;
    // Which selection this was is unknown, so each takes an equal share of the weight.
    const double share = std::max(arm.inverse_probabilities / selections, 1.0);
    arm.inverse_probabilities = share * (selections - 1);
    return 1 / share;
  }

  PULLARM_NOINLINE std::optional<double> release_round(std::uint64_t round) {
    const auto found = state_.open.find(round);
    if (found == state_.open.end()) return {};
    const OpenDecision open = found->second;
    state_.open.erase(found);
    roster_.open_by_arm.erase({open.arm, round});
    settle(open.arm);
    return open.probability;
  }

  PULLARM_NOINLINE void learn(std::size_t arm, double value, double probability) {
    const double reward = this->facing(value);
    if (!state_.shift) state_.shift = reward;
    learner_->learn(
        {arm, reward, *state_.shift, std::max(probability, least_probability), this->time()},
        Stream<double>::at(this->identity(), 0, Purpose::tally, 0, state_.lineage.steps));
    ++state_.lineage.rewards;
    record_step(state_.lineage, arm, reward);
  }
};

}  // namespace pullarm::detail
