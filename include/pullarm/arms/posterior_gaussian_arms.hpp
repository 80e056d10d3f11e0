// Normal arms whose means are redrawn in each run, as those of PosteriorArms are, for a table that
// gives only each arm's count, mean and standard deviation.
#pragma once
#include <pullarm/arms/gaussian_arms.hpp>
#include <pullarm/statistics/effective_counts.hpp>

namespace pullarm {

/// The means are given a range that is far wider than they are. In its middle a Beta distribution
/// is as good as normal, and at its ends it is skewed as spend and costs are.
class PosteriorGaussianArms {
 public:
  struct Observed {
    GaussianArms arms;
    std::vector<double> counts;
  };

  PULLARM_ON_USE static std::vector<PosteriorGaussianArms> of_groups(
      const std::vector<Observed>& groups) {
    std::vector<PosteriorGaussianArms> all;
    for (const Observed& group : groups) all.push_back(PosteriorGaussianArms(group));
    const bool costs = looks_like_spend(groups, -1);
    const bool skewed = costs || looks_like_spend(groups, 1);
    const double unit = share_ranges(all, skewed, costs);
    std::vector<detail::GroupOfSamples> samples;
    for (const PosteriorGaussianArms& group : all) samples.push_back(group.samples(skewed, unit));
    std::vector<detail::RatePosterior> posteriors = detail::effective_counts(samples);
    detail::learn_posteriors(posteriors, skewed);
    for (PosteriorGaussianArms& group : all)
      group.rates_ = std::move(posteriors[static_cast<std::size_t>(&group - all.data())]);
    return all;
  }

  std::size_t size() const { return observed_.arms.size(); }
  Rewards rewards() const { return observed_.arms.rewards(); }
  const std::vector<std::string>& names() const { return observed_.arms.names(); }

  PULLARM_ON_USE GaussianArms draw(Engine& engine) const {
    std::vector<GaussianArms::Arm> arms;
    for (const auto& [rate, borrowed] : rates_.draw(engine)) {
      const double dispersion = observed_.counts[arms.size()] / rates_.arms[arms.size()].total();
      arms.push_back({origin_ + (rate - origin_rate_) * width_,
                      width_ * std::sqrt(dispersion * rate * (1 - rate))});
    }
    return GaussianArms(std::move(arms));
  }

 private:
  explicit PosteriorGaussianArms(Observed observed) : observed_(std::move(observed)) {
    require_count("the number of counts", observed_.counts.size(), size(), size());
    double least = infinity;
    double most = -infinity;
    for (std::size_t arm = 0; arm < size(); ++arm) {
      require_within("each count", observed_.counts[arm], 1, limits::reward);
      least = std::min(least, observed_.arms.mean(arm));
      most = std::max(most, observed_.arms.mean(arm));
    }
    origin_ = least + (most - least) / 2;
    width_ = std::max(20 * std::max(most - least, rewards().sigma()), limits::least_span);
  }

  /// Times `sign`, many means and none negative, though the rewards vary by more than their size.
  static bool looks_like_spend(const std::vector<Observed>& groups, double sign) {
    std::size_t count = 0;
    double excess = 0;
    for (const auto& [arms, counts] : groups) {
      count += arms.size();
      for (std::size_t arm = 0; arm < arms.size(); ++arm) {
        if (sign * arms.mean(arm) < 0) return false;
        excess += arms.sd(arm) - sign * arms.mean(arm);
      }
    }
    return count >= 20 && excess > 0;
  }

  /// Groups on like scales get one width, so that it carries none of their noise. Returns the
  /// widest.
  PULLARM_ON_USE static double share_ranges(std::vector<PosteriorGaussianArms>& all, bool from_zero,
                                            bool downward) {
    std::vector<double> widths;
    for (const PosteriorGaussianArms& group : all)
      widths.push_back(group.width_ + (from_zero ? 20 * std::abs(group.origin_) : 0));
    std::sort(widths.begin(), widths.end());
    const double usual = widths.at(widths.size() / 2);
    for (PosteriorGaussianArms& group : all) {
      if (group.width_ > usual / 4 && group.width_ < 4 * usual) group.width_ = usual;
      if (!from_zero) continue;
      group.origin_ = 0;
      group.origin_rate_ = downward ? 1 : 0;
      group.width_ = widths.back();
    }
    return widths.back();
  }

  detail::GroupOfSamples samples(bool skewed, double unit) const {
    detail::GroupOfSamples group{.arms = {}, .scale = std::max(width_ / unit, 1e-30)};
    for (const double count : observed_.counts) {
      const std::size_t arm = group.arms.size();
      const double sd = observed_.arms.sd(arm) / width_;
      group.arms.push_back({count, origin_rate_ + (observed_.arms.mean(arm) - origin_) / width_,
                            sd * sd * (count - 1) / count});
    }
    // Rewards that are never negative have at least about this kurtosis.
    const auto [count, mean, variance] = detail::pooled(group.arms);
    const double level = std::abs(mean - origin_rate_);
    if (skewed && level > 0)
      group.kurtosis = std::max(std::min(2 * variance / (level * level), count), 3.0);
    return group;
  }

  Observed observed_;
  double origin_, origin_rate_ = 0.5, width_;
  detail::RatePosterior rates_;
};

}  // namespace pullarm
