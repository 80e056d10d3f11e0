// What an agent asks of its model: the part that depends on its rule. Agent<P> holds a final class
// by value, so no call in select() or update(arm) is virtual.
#pragma once
#include <memory>
#include <pullarm/online/model/identity.hpp>
#include <pullarm/online/model/roster.hpp>
#include <pullarm/policies/keys.hpp>
#include <pullarm/random/discrete.hpp>

namespace pullarm::detail {

struct Traits {
  bool weighs;      ///< Draws an arm in proportion to weights.
  bool draws;       ///< Draws its scores, so its probabilities can only be estimated.
  bool from_prior;  ///< Needs no first pull of each arm.
  bool spreads;     ///< Deterministic, so outstanding choices must count as pulls.
  bool weights_by_probability;
  bool forgets, merges;
  std::size_t sums_an_arm;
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
};

/// The outstanding choices that the model has not been told to count.
struct Waiting {
  std::vector<std::uint64_t> by_arm;
  std::uint64_t all = 0;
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

  /// The arm's terms are worked out again before the next choice, not now: a reward usually
  /// follows.
  virtual void touch(std::size_t arm) = 0;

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

  /// For a new list of arms. Changes nothing if the policy refuses the problem.
  virtual void rebind(const Problem& problem) = 0;

  /// Starts the newest arm's tally at the average of the other live arms', and returns that row.
  virtual SparseRows level_newcomer(const Roster& roster) = 0;

  /// As in ModelState.
  virtual std::span<const double> sums() const = 0;
  virtual std::span<const double> extremes() const = 0;

  /// Whether no reward so far has fallen short of the top of the range.
  virtual bool has_only_full_marks() const = 0;

  /// Whether an arm may have lost its last pull since this was last asked.
  virtual bool take_untried_warning() = 0;

  /// Many rewards at once, `total` in all, by arm.
  virtual void learn_counts(std::span<const std::vector<Outcome>> counts, double total,
                            std::uint64_t t) = 0;

  virtual double exploration(std::uint64_t t) const = 0;

  /// Brings the terms up to date for best() and chances().
  virtual void prepare(const Roster& roster, const Waiting& waiting, std::uint64_t t) = 0;
  virtual std::size_t best(const Offer& offer, std::uint64_t t, const Stream<double>& random) = 0;
  virtual const double* chances(const Offer& offer, std::uint64_t t) = 0;

  virtual ModelState state() const = 0;

  /// After rebind(). Throws std::invalid_argument if the sizes are not this rule's.
  virtual void restore(const ModelState& state) = 0;
};

}  // namespace pullarm::detail
