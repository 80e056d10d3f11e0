// Arms with normally distributed rewards. Their noise scale is the largest standard deviation.
#pragma once
#include <algorithm>
#include <initializer_list>
#include <pullarm/core/arms.hpp>
#include <pullarm/random/normal.hpp>

namespace pullarm {

class GaussianArms {
 public:
  struct Arm {
    double mean;
    double sd;

    template <Number Real>
    PULLARM_INLINE Real operator()(const Real& uniform) const {
      return math::fma(normal_quantile(uniform), sd, mean);
    }
  };

  explicit GaussianArms(std::vector<Arm> arms, std::vector<std::string> names = {})
      : arms_(std::move(arms)), names_(std::move(names)) {
    require_arm_count(arms_.size());
    if (!names_.empty()) require_count("the number of names", names_.size(), size(), size());
    for (const Arm& arm : arms_) {
      require_finite("gaussian: mean", arm.mean);
      sigma_ = std::max(sigma_, require_non_negative("gaussian: sd", arm.sd));
    }
  }
  GaussianArms(std::initializer_list<Arm> arms) : GaussianArms(std::vector<Arm>(arms)) {}

  std::size_t size() const { return arms_.size(); }
  Rewards rewards() const { return Rewards::noise(sigma_); }
  const std::vector<std::string>& names() const { return names_; }
  double mean(std::size_t arm) const { return arms_[arm].mean; }
  double sd(std::size_t arm) const { return arms_[arm].sd; }

  template <Number Real>
  Real reward(std::size_t arm, const Real& uniform) const {
    return arms_[arm](uniform);
  }
  Arm sampler(std::size_t arm, auto& /*copy*/) const { return arms_[arm]; }

 private:
  std::vector<Arm> arms_;
  std::vector<std::string> names_;
  double sigma_ = 0;
};

}  // namespace pullarm
