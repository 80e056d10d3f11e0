// Arms redrawn in each run from their posterior given the counts, so that a simulation's spread
// includes how little a thin table says about them.
#pragma once
#include <pullarm/arms/categorical_arms.hpp>
#include <pullarm/random/gamma.hpp>

namespace pullarm {

/// Where the arms have at most 24 different values between them, the prior is uniform over
/// distributions on those values: Beta(1, 1) for clicks. With more it is Rubin's Bayesian
/// bootstrap, plus one reward borrowed from an arm at random, so that an arm with one observation
/// varies too.
class PosteriorArms {
 public:
  explicit PosteriorArms(const RewardCounts& counts, const Rewards& range = {})
      : observed_(counts, range), weights_{counts.arms} {
    const std::vector<double> values = counts.values();
    borrows_ = values.size() > 24;
    for (std::vector<Outcome>& outcomes : weights_.arms) {
      std::erase_if(outcomes, [](const Outcome& outcome) { return outcome.weight == 0; });
      for (const Outcome& outcome : outcomes)
        require_within("each count", outcome.weight, 1, limits::reward);
      // Gamma draws add, so a value may be listed twice.
      for (std::size_t i = 0; i < values.size() && !borrows_; ++i)
        outcomes.push_back({values[i], 1});
      values_a_run_ += outcomes.size();
    }
  }

  std::size_t size() const { return observed_.size(); }
  Rewards rewards() const { return observed_.rewards(); }
  const std::vector<std::string>& names() const { return observed_.names(); }
  std::size_t values_a_run() const { return values_a_run_; }

  CategoricalArms draw(Engine& engine) const {
    RewardCounts drawn = weights_;
    const std::uint64_t seed = engine();
    std::uint64_t index = 0;
    for (std::vector<Outcome>& outcomes : drawn.arms) {
      if (borrows_) outcomes.push_back({pull(observed_, engine.below(size()), engine), 1});
      for (Outcome& outcome : outcomes) {
        const auto shape = LargeGammaShape<double>::of(outcome.weight);
        outcome.weight =
            gamma_pair(
                shape, shape,
                Draws<double>::from(Stream<double>::at(seed, 0, Purpose::instance, 0, index++)))
                .first;
      }
    }
    return CategoricalArms(drawn, rewards());
  }

 private:
  CategoricalArms observed_;
  RewardCounts weights_;
  bool borrows_;
  std::size_t values_a_run_ = 0;
};

}  // namespace pullarm
