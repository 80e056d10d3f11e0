// Everything an agent knows, as plain data. io/agent_file.hpp saves it.
// Rewards are as the policy sees them, so costs are mirrored. Sums are about the model's shift.
#pragma once
#include <deque>
#include <pullarm/core/context_sums.hpp>
#include <pullarm/numeric/number.hpp>
#include <pullarm/online/data/records.hpp>

namespace pullarm::detail {

struct ArmState {
  std::string name{};
  bool removed = false;

  bool operator==(const ArmState&) const = default;
};

struct RosterState {
  std::vector<ArmState> arms{};        ///< By id, removed ones included.
  std::vector<std::uint32_t> order{};  ///< The live ids, in their priority for ties.

  bool operator==(const RosterState&) const = default;
};

/// Some arms' rows of a table.
struct SparseRows {
  std::vector<std::uint32_t> arms{};  ///< Ascending.
  std::vector<double> values{};

  bool operator==(const SparseRows&) const = default;
};

/// Rewards lie within limits::reward, so this stands for none.
inline constexpr double no_reward = 1e101;
inline constexpr double no_time = 1e101;

/// The part whose layout depends on the rule.
struct ModelState {
  std::uint32_t revision = 0;  ///< Of the rule that made `pool`.
  std::optional<double> shift{};
  std::uint64_t rewards = 0;       ///< Counted, with the presumed ones.
  std::uint64_t steps = 0;         ///< The same, with those since withdrawn.
  std::uint64_t restarted = 0;     ///< The step up to which a restart has forgotten them.
  std::uint64_t draws = 0;         ///< Made for the rule's tally.
  std::vector<double> sums{};      ///< By arm: pulls, sum, squares and the rule's tally.
  std::vector<double> extremes{};  ///< By arm: the least and the greatest reward.
  SparseRows starts{};             ///< The part of `sums` that late arms began with.
  std::vector<double> window{}, evidence{}, pool{}, typical{};
  std::vector<std::uint32_t> window_arms{};
  std::uint64_t window_next = 0;
  std::uint64_t next_pooling = 0;        ///< By rewards seen; 0 for at once.
  std::uint64_t next_pooling_round = 0;  ///< By those and outstanding choices.
  std::vector<double> threshold{};  ///< The level and the waste, for a sampler among many arms.

  bool operator==(const ModelState&) const = default;
};

/// Empty but in a ContextualAgent.
struct ContextState {
  std::vector<double> model{};  ///< As its pack() lists it.
  std::vector<KeptContext> kept{};

  bool operator==(const ContextState&) const = default;
};

/// Where copies of an agent settle a decision differently, the later stage stands.
enum class Stage : std::uint8_t { waiting, presumed, expired, withdrawn, answered };

struct DecisionRecord {
  std::uint64_t agent = 0, round = 0;
  double probability = 1;
  double time = no_time;      ///< By the caller's clock.
  double reward = no_reward;  ///< As the model now counts it.
  std::uint64_t step = 0;     ///< The model's, and the arm's pulls, when it was presumed.
  double earlier_pulls = 0;
  std::uint32_t arm = 0;
  std::uint32_t next_of_arm = 0;  ///< How many records on; 0 for none. Not saved.
  std::uint32_t turns = 0;        ///< Between waiting and presumed.
  Stage stage = Stage::waiting;
  bool exact = true;

  bool is_open() const { return stage <= Stage::presumed; }
  bool operator==(const DecisionRecord&) const = default;
};

/// An arm's outstanding choices from select(), which cannot be told apart.
struct Selections {
  std::uint64_t count = 0;
  double inverse_probabilities = 0;  ///< Their sum, for rules that weigh by it.
  double probability = 1;            ///< Of the latest, or of the last one left.

  // Where they are presumed, a reward corrects the latest.
  std::uint64_t step = 0;
  double earlier_pulls = 0;
  double weight = 0;  ///< What the model remembered of them all at that step.

  bool operator==(const Selections&) const = default;
};

/// What became of an agent's decisions, from which it judges what an open one is worth.
struct SilenceState {
  std::optional<double> reward{};
  std::uint64_t decisions = 0, withdrawn = 0, expired = 0, answers = 0;
  std::uint64_t misses = 0;   ///< Answers equal to `reward`.
  std::uint64_t reached = 0;  ///< The decisions up to the newest that is answered or expired.
  std::uint64_t newest_answered = 0, longest_delay = 0;  ///< In rounds.
  std::uint64_t answers_by_arm = 0;                      ///< Those that named no decision.
  std::uint64_t first_expiry = 0;                        ///< The round in which it came.
  std::optional<double> hit{};                           ///< The last answer that was no miss.
  bool hits_vary = false;
  double progress = 0;  ///< The oldest open decision's age, as a share of the age of expiry.

  bool operator==(const SilenceState&) const = default;
};

/// One agent's change to a decision that another agent may change too.
struct SharedChange {
  std::uint64_t agent = 0, round = 0;     ///< Which decision.
  std::uint64_t author = 0, version = 0;  ///< Whose contribution holds the change, and from when.
  std::uint32_t arm = 0;
  Stage stage = Stage::presumed;
  std::uint32_t turns = 0;
  double before = no_reward, after = no_reward;
  double probability = 1, uniform = 0;  ///< With `t`, what the rule's tally was given.
  std::uint64_t t = 1;

  bool operator==(const SharedChange&) const = default;
};

struct BookState {
  std::uint64_t round = 0;  ///< Choices made.
  std::uint64_t ignored = 0;
  std::vector<Selections> selections{};  ///< By arm.
  SilenceState silence{};
  bool presuming = false;             ///< Each new decision, as of the last review.
  std::uint64_t reviewed = 0;         ///< No decision up to this round is still waiting.
  std::uint64_t expired_through = 0;  ///< The round of the last decision to expire.
  /// By arm, the count, sum and squares of rewards for decisions that come after an open one.
  std::vector<double> recent{};
  std::uint64_t most_open = 0;  ///< Here and in the agents merged, at any one time.

  bool operator==(const BookState&) const = default;
};

/// An agent's open decisions, so far as others need them.
struct Pending {
  std::uint64_t open = 0;
  SparseRows recent{};
  double silence = 0;
  std::vector<std::uint64_t> presumed{};  ///< The first round of each run, and the one after it.
  /// With no later word from the agent, all this is dropped once `lapses` rewards have been
  /// counted, which is `patience` after it was last heard from. 0 for never.
  std::uint64_t lapses = 0, patience = 0;

  bool operator==(const Pending&) const = default;
};

/// What one agent learnt for itself, between its fork, copy or load and a moment since.
struct Contribution {
  std::uint64_t agent = 0;
  /// A multiple of 4; 1 more once a copy has taken over what is pending, or 3 once that has lapsed.
  std::uint64_t version = 0;
  std::uint64_t seed = 0, forks = 0;
  std::uint64_t settled_through = 0;  ///< None of its decisions up to this round is open.
  double shift = 0;
  SparseRows sums{};
  Pending pending{};
  /// Copies shared an identity in format version 1, and these digests of its past tell them apart.
  std::vector<std::uint64_t> digests{};
  ContextSums context{};
  std::uint64_t rewards = 0;  ///< With those: all that its agent had counted, which shows its age.
  bool context_is_gone = false;
  bool is_regular = false;  ///< An earlier version was heard before it.

  bool operator==(const Contribution&) const = default;
};

struct HistoryState {
  bool has_peers = false;  ///< It has forked, been forked or merged.
  std::uint64_t forks = 0;
  std::optional<std::uint64_t> holder{};  ///< The agent whose open decisions these are.
  std::vector<Contribution> contributions{};
  std::uint64_t others_open = 0;  ///< With `others_recent`, the total of what others have pending.
  std::vector<double> others_recent{};

  bool operator==(const HistoryState&) const = default;
};

template <template <class> class Held>
struct BasicAgentState {
  AgentOptions options{};  ///< Without the arms and names, which change.
  RosterState roster{};
  ModelState model{};
  BookState book{};
  HistoryState history{};
  Held<std::deque<DecisionRecord>> decisions;
  Held<std::deque<SharedChange>> shared_changes;
  ContextState contexts{};

  bool operator==(const BasicAgentState&) const = default;
};

template <class T>
using Borrowed = const T&;

}  // namespace pullarm::detail

namespace pullarm {

using AgentState = detail::BasicAgentState<std::type_identity_t>;

/// The same without a copy of the long lists, valid until the agent next changes.
using AgentStateView = detail::BasicAgentState<detail::Borrowed>;

}  // namespace pullarm
