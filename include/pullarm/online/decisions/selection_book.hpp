// The outstanding choices from select(). They have no records, so an arm's cannot be told apart.
#pragma once
#include <pullarm/online/model/model_interface.hpp>

namespace pullarm::detail {

class SelectionBook {
 public:
  explicit SelectionBook(std::vector<Selections> by_arm) : by_arm_(std::move(by_arm)) {
    for (const Selections& own : by_arm_) all_ += own.count;
  }

  const std::vector<Selections>& state() const { return by_arm_; }
  std::size_t arms() const { return by_arm_.size(); }
  std::uint64_t count() const { return all_; }
  std::uint64_t count(std::size_t arm) const { return by_arm_[arm].count; }

  void resize(std::size_t arms) { by_arm_.resize(arms); }
  void drop_arm(std::size_t arm) { all_ -= std::exchange(by_arm_[arm], {}).count; }

  PULLARM_HOST_INLINE void add(std::size_t arm, double probability, bool weights_by_probability) {
    Selections& own = by_arm_[arm];
    ++all_;
    ++own.count;
    if (weights_by_probability) own.inverse_probabilities += 1 / (own.probability = probability);
  }

  /// Returns the probability to learn with. Each of the arm's selections has an equal share of
  /// their weight.
  PULLARM_HOST_INLINE double take(std::size_t arm, bool weights_by_probability) {
    Selections& own = by_arm_[arm];
    --all_;
    if (--own.count == 0) {
      own.inverse_probabilities = 0;
    } else if (weights_by_probability) {
      const auto left = static_cast<double>(own.count);
      const double weight = std::max(own.inverse_probabilities / (left + 1), 1.0);
      own.inverse_probabilities = weight * left;
      own.probability = 1 / weight;
    }
    return own.probability;
  }

  /// One that the learner has just counted as silent.
  void add_presumed(const Lesson& lesson, const Learner& learner) {
    Selections& own = by_arm_[lesson.arm];
    ++all_;
    own = {.count = own.count + 1,
           .probability = lesson.probability,
           .step = lesson.t,
           .earlier_pulls = lesson.earlier_pulls,
           .weight = own.weight * learner.remembered(own.step) + 1};
  }

  /// Puts a reward in the place of the arm's latest silence, or of what is left of earlier ones.
  PULLARM_NOINLINE void correct(Learner& learner, std::size_t arm, double silence, double reward,
                                double probability, std::uint64_t seed) {
    Selections& own = by_arm_[arm];
    --all_;
    --own.count;
    const double share = std::min(own.weight, 1.0);
    own.weight -= share;
    learner.replace({arm, silence, own.probability, own.step, own.earlier_pulls},
                    {arm, reward, probability > 0 ? probability : own.probability, own.step,
                     own.earlier_pulls, learner.draw(seed)},
                    share);
  }

 private:
  std::vector<Selections> by_arm_;
  std::uint64_t all_ = 0;
};

}  // namespace pullarm::detail
