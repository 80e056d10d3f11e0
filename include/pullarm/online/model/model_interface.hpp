// What an agent asks of its model: the part that depends on its rule. Agent<P> holds a final class
// by value, so no call in select() or update(arm) is virtual.
#pragma once
#include <memory>
#include <pullarm/engine/mixture.hpp>
#include <pullarm/online/model/identity.hpp>
#include <pullarm/online/model/roster.hpp>
#include <pullarm/policies/keys.hpp>
#include <pullarm/random/discrete.hpp>

namespace pullarm::detail {

struct Traits {
  bool draws;  ///< Draws its scores, so its probabilities can only be estimated.
  bool weights_by_probability;
  bool forgets, merges;
  std::size_t sums_an_arm;

  bool operator==(const Traits&) const = default;
};

/// What an agent asks a choice for.
struct ChoiceRequest {
  const Roster& roster;
  const Offer& offer;
  const AgentOptions& options;
  std::uint64_t round;
  bool is_trial = false;  ///< No choice is being made, so it must leave later ones as they were.
};

/// A slot, and the law that it was drawn from.
struct Choice {
  std::uint32_t slot;
  Mixture<double> mixture;
};

/// A reward as the rule is to see it.
struct Lesson {
  /// In place of a draw: the average over all draws, which can be taken back exactly.
  static constexpr double average = -1;

  std::size_t arm;
  double reward, probability;
  std::uint64_t t;
  double earlier_pulls;
  double uniform = average;
  DecisionKey decision{};
};

/// The half of a model that the bookkeeping of decisions needs.
class Learner {
 public:
  virtual ~Learner() = default;
  virtual Traits traits() const = 0;

  /// How many it has counted, and how many times it has counted one.
  virtual std::uint64_t rewards() const = 0;
  virtual std::uint64_t steps() const = 0;
  virtual double shift() const = 0;
  virtual double pulls(std::size_t arm) const = 0;

  /// Outstanding choices that have not been counted as silent: of all arms, or of one.
  virtual std::uint64_t awaited() const = 0;
  virtual std::uint64_t awaited(std::size_t arm) const = 0;

  /// That many more of them, or fewer if it is negative.
  virtual void await(std::size_t arm, std::int64_t count) = 0;

  /// The uniform for the next lesson.
  virtual double draw(std::uint64_t seed) = 0;
  virtual void learn(const Lesson& lesson) = 0;

  /// Both at once, which saves the draw where the rule has no use for it.
  virtual void draw_and_learn(const Lesson& lesson, std::uint64_t seed) = 0;

  /// What is left of a reward counted at that step.
  virtual double remembered(std::uint64_t step) const = 0;

  /// Puts `actual`, which may be no_reward, in the place of `share` of a lesson whose t was its
  /// step.
  virtual void replace(const Lesson& presumed, const Lesson& actual, double share) = 0;

  /// Counts a lesson once more or once less, in a model that merges.
  virtual void recount(const Lesson& lesson, int times) = 0;
};

/// Whom the book tells of a change, and in whose name.
template <std::derived_from<Learner> ALearner = Learner>
struct Telling {
  ALearner& learner;
  Author author;
  std::uint64_t seed;

  Telling<> erased() const { return {learner, author, seed}; }
};

class ModelInterface : public Learner {
 public:
  virtual std::unique_ptr<ModelInterface> clone() const = 0;

  /// The name and every key that is set; no name if the policy has none.
  virtual PolicyText text() const = 0;

  /// To its sums, whether the rule says so or was found out. It then cannot fork or merge.
  virtual bool order_matters() const = 0;

  /// For a new list of arms. Changes nothing if the policy refuses the problem.
  virtual void rebind(const Problem& problem) = 0;

  /// Starts the newest arm's tally at the average of the other live arms', and returns that row.
  virtual SparseRows level_newcomer(const Roster& roster) = 0;

  /// As in ModelState.
  virtual std::span<const double> sums() const = 0;
  virtual std::span<const double> extremes() const = 0;

  /// After a choice is withdrawn, since it may have been its arm's first.
  virtual void look_for_untried() = 0;

  /// Many rewards at once, `total` in all, by arm.
  virtual void learn_counts(std::span<const std::vector<Outcome>> counts, double total) = 0;

  /// Whether its rule has a share of uniform play, which may change from round to round.
  virtual bool explores() const { return false; }

  virtual Choice choose(const ChoiceRequest& request) = 0;

  /// Comes before chance_of() where the mixture's favourite is a draw. Returns whether the chances
  /// are exact, and not counted from more draws.
  virtual bool find_chances(const Mixture<double>& mixture, const ChoiceRequest& request) = 0;
  virtual double chance_of(std::uint32_t slot, const Mixture<double>& mixture,
                           const ChoiceRequest& request) const = 0;

  virtual ModelState state() const = 0;

  /// After rebind(). Throws std::invalid_argument if the sizes are not this rule's.
  virtual void restore(const ModelState& state) = 0;

  // Only a model with contexts has these.
  virtual ContextSums context_sums() const { return {}; }
  virtual void take_in(const ContextSums& /*gained*/, const ModelInterface& /*theirs*/) {}
  virtual ContextState context_state() const { return {}; }
  virtual void restore_contexts(const ContextState& /*state*/) {}
};

}  // namespace pullarm::detail
