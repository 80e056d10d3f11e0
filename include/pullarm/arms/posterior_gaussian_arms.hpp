// Normal arms whose means are redrawn in each run, as those of PosteriorArms are, for a table that
// gives only each arm's count, mean and standard deviation.
#pragma once
#include <pullarm/arms/gaussian_arms.hpp>
#include <pullarm/statistics/effective_counts.hpp>

namespace pullarm {

class PosteriorGaussianArms {
 public:
  struct Observed {
    GaussianArms arms;
    std::vector<double> counts;
  };

  PULLARM_ON_USE static std::vector<PosteriorGaussianArms> of_groups(
      const std::vector<Observed>& groups) {
    std::vector<PosteriorGaussianArms> all;
    std::vector<detail::GroupOfSamples> samples;
    for (const auto& [arms, counts] : groups) {
      require_count("the number of counts", counts.size(), arms.size(), arms.size());
      const PosteriorGaussianArms& own = all.emplace_back(PosteriorGaussianArms(arms));
      detail::GroupOfSamples& group = samples.emplace_back();
      for (std::size_t arm = 0; arm < own.size(); ++arm) {
        const double count = require_within("each count", counts[arm], 1, limits::reward);
        const double sd = own.observed_.sd(arm) / own.width_;
        group.arms.push_back({count, 0.5 + (own.observed_.mean(arm) - own.middle_) / own.width_,
                              sd * sd * (count - 1) / count});
      }
    }
    std::vector<detail::RatePosterior> posteriors = detail::effective_counts(samples);
    detail::learn_posteriors(posteriors, false);
    for (std::size_t group = 0; group < all.size(); ++group)
      all[group].rates_ = std::move(posteriors[group]);
    return all;
  }

  std::size_t size() const { return observed_.size(); }
  Rewards rewards() const { return observed_.rewards(); }
  const std::vector<std::string>& names() const { return observed_.names(); }

  PULLARM_ON_USE GaussianArms draw(Engine& engine) const {
    std::vector<GaussianArms::Arm> arms;
    for (const detail::DrawnRate& drawn : rates_.draw(engine))
      arms.push_back({middle_ + (drawn.rate - 0.5) * width_, observed_.sd(arms.size())});
    return GaussianArms(std::move(arms));
  }

 private:
  /// In the middle of a range so wide, a Beta distribution is as good as normal.
  explicit PosteriorGaussianArms(GaussianArms observed) : observed_(std::move(observed)) {
    double least = infinity;
    double most = -infinity;
    for (std::size_t arm = 0; arm < size(); ++arm) {
      least = std::min(least, observed_.mean(arm));
      most = std::max(most, observed_.mean(arm));
    }
    middle_ = least + (most - least) / 2;
    width_ = std::max(20 * std::max(most - least, rewards().sigma()), limits::least_span);
  }

  GaussianArms observed_;
  double middle_, width_;
  detail::RatePosterior rates_;
};

}  // namespace pullarm
