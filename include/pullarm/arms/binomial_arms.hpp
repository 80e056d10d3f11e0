// Ratings of the form lowest + step * Binomial(trials, p), with a p for each arm.
#pragma once
#include <pullarm/core/arms.hpp>
#include <pullarm/random/discrete.hpp>

namespace pullarm {

class BinomialArms {
 public:
  /// The defaults give ratings of 1 to 5.
  explicit BinomialArms(const std::vector<double>& probabilities, std::size_t trials = 4,
                        double lowest = 1, double step = 1)
      : trials_(require_count("binomial: trials", trials, 1, 1000)),
        lowest_(require_finite("binomial: lowest", lowest)),
        step_(require_positive("binomial: step", step)) {
    require_arm_count(probabilities.size());
    for (const double p : probabilities) {
      probabilities_.push_back(require_within("binomial: probability", p, 0, 1));
      tables_.emplace_back(outcomes(tables_.size()));
    }
  }

  std::size_t size() const { return probabilities_.size(); }
  Rewards rewards() const { return {lowest_, rating(static_cast<double>(trials_)), trials_ + 1}; }
  double mean(std::size_t arm) const {
    return rating(static_cast<double>(trials_) * probabilities_[arm]);
  }

  template <Number Real>
  Real reward(std::size_t arm, const Real& uniform) const {
    return tables_[arm](uniform);
  }
  auto sampler(std::size_t arm, auto& copy) const { return tables_[arm].copied(copy); }

  /// Each possible rating and its probability.
  std::vector<Outcome> outcomes(std::size_t arm) const {
    const double p = probabilities_[arm];
    std::vector<Outcome> all;
    const auto trials = static_cast<double>(trials_);
    double ways = 1;
    for (std::size_t count = 0; count <= trials_; ++count) {
      const auto k = static_cast<double>(count);
      all.push_back({rating(k), ways * std::pow(p, k) * std::pow(1 - p, trials - k)});
      ways *= (trials - k) / (k + 1);
    }
    return all;
  }

 private:
  // Fused, so that the top rating and the range's end cannot be rounded differently.
  double rating(double successes) const { return std::fma(successes, step_, lowest_); }

  std::size_t trials_;
  double lowest_, step_;
  std::vector<double> probabilities_;
  std::vector<DiscreteTable> tables_;
};

}  // namespace pullarm
