// Judges whether an open decision is a miss or only late. A service that reports only clicks and
// one that reports everything, late, make the same calls; what tells them apart is how many of
// their decisions are ever answered.
#pragma once
#include <algorithm>
#include <pullarm/online/data/agent_state.hpp>

namespace pullarm::detail {

class Silence {
 public:
  Silence(const SilenceState& state, std::optional<double> declared)
      : state_(state), declared_(declared.has_value()) {
    if (declared) state_.reward = declared;
  }

  const SilenceState& state() const { return state_; }
  bool declared() const { return declared_; }
  double reward() const { return state_.reward.value_or(0); }

  /// Whether a decision is best counted as silent from the moment it is made.
  bool is_the_rule() const {
    if (declared_ || !state_.reward) return declared_;
    const auto answers = static_cast<double>(state_.answers);
    const auto expired = static_cast<double>(state_.expired);
    if (state_.expired > state_.misses && (!state_.hits_vary || 20 * expired > answers))
      return true;
    const auto due =
        static_cast<double>(state_.reached - std::min(state_.reached, state_.withdrawn));
    // Answers that are all the same are not the whole story.
    if (state_.answers > 1 && !state_.hits_vary && state_.misses == 0) return answers < 0.9 * due;
    // Were all to come by the age of expiry, a fair part would have in the share of that age that
    // has passed since they began to.
    const double passed = state_.progress * static_cast<double>(state_.reached) /
                          static_cast<double>(std::max<std::uint64_t>(state_.decisions, 1));
    const double expected = 0.4 * passed * due;
    return answers < expected - 3 * std::sqrt(expected);
  }

  /// Whether misses are reported as often as they expire.
  bool is_ruled_out() const { return state_.misses > state_.expired && !is_the_rule(); }

  /// Until a decision expires, presuming rests on a guess, and may be taken back.
  bool is_a_guess() const { return !declared_ && state_.expired == 0; }
  bool was_a_guess_in(std::uint64_t round) const {
    return is_a_guess() || (!declared_ && round <= state_.first_expiry);
  }

  /// The last round whose decision, if it is still open now, is to be counted as silent.
  std::uint64_t presumed_through(std::uint64_t now) const {
    if (!state_.reward || is_ruled_out()) return 0;
    // The first answers to come are the quickest, and say little of the longest delay.
    const std::uint64_t overdue =
        state_.answers < 30 ? 0 : now - std::min(now, 2 * state_.longest_delay + 1);
    return std::max(overdue, is_the_rule() ? state_.newest_answered : 0);
  }

  void note_decision() { ++state_.decisions; }
  void note_answer_by_arm() { ++state_.answers_by_arm; }
  void note_withdrawal() { ++state_.withdrawn; }

  /// `later` decisions have followed the one that is settled.
  void note_expiry(std::uint64_t now, std::uint64_t later) {
    if (state_.expired++ == 0) state_.first_expiry = now;
    state_.progress = 1;
    reach(later);
  }

  void note_answer(double reward, std::uint64_t round, std::uint64_t now, std::uint64_t later) {
    ++state_.answers;
    if (state_.reward == reward) {
      ++state_.misses;
    } else if (state_.hit != reward) {
      state_.hits_vary = state_.hits_vary || state_.hit;
      state_.hit = reward;
    }
    state_.newest_answered = std::max(state_.newest_answered, round);
    state_.longest_delay = std::max(state_.longest_delay, now - round);
    reach(later);
  }

  /// The oldest open decision is `age` old, and expires with `reward` at `limit`.
  void note_deadline(double reward, double age, double limit) {
    // Misses that were reported before their value was known may have passed for hits.
    if (!state_.reward && state_.hit == reward && !state_.hits_vary) {
      state_.misses = state_.answers;
      state_.hit.reset();
    }
    if (!declared_) state_.reward = reward;
    state_.progress = age < limit ? std::max(age / limit, 0.0) : 1;
  }

  /// A fork counts its rounds afresh.
  SilenceState for_fork() const {
    SilenceState state = state_;
    state.decisions = state.reached;
    state.newest_answered = state.first_expiry = 0;
    return state;
  }

 private:
  void reach(std::uint64_t later) {
    state_.reached = std::max(state_.reached, state_.decisions - std::min(state_.decisions, later));
  }

  SilenceState state_;
  bool declared_;
};

}  // namespace pullarm::detail
