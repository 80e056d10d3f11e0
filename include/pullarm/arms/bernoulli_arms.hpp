// Arms that pay 1 with a given probability and 0 otherwise.
#pragma once
#include <initializer_list>
#include <pullarm/core/arms.hpp>
#include <pullarm/numeric/math.hpp>

namespace pullarm {

class BernoulliArms {
 public:
  struct Coin {
    double probability;

    template <Number Real>
    PULLARM_INLINE Real operator()(const Real& uniform) const {
      return math::indicator<Real>(uniform < probability);
    }
  };

  explicit BernoulliArms(std::vector<double> probabilities)
      : probabilities_(std::move(probabilities)) {
    require_arm_count(probabilities_.size());
    for (const double p : probabilities_) require_within("bernoulli: probability", p, 0, 1);
  }
  BernoulliArms(std::initializer_list<double> probabilities)
      : BernoulliArms(std::vector<double>(probabilities)) {}

  std::size_t size() const { return probabilities_.size(); }
  static Rewards rewards() { return {0, 1, 2}; }
  double mean(std::size_t arm) const { return probabilities_[arm]; }
  double sd(std::size_t arm) const { return std::sqrt(mean(arm) * (1 - mean(arm))); }

  template <Number Real>
  Real reward(std::size_t arm, const Real& uniform) const {
    return Coin{probabilities_[arm]}(uniform);
  }
  Coin sampler(std::size_t arm, auto& /*copy*/) const { return {probabilities_[arm]}; }

 private:
  std::vector<double> probabilities_;
};

}  // namespace pullarm
