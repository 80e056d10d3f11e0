// Student's t, Pareto and log-normal arms, with their means worked out.
#pragma once
#include <boost/random/exponential_distribution.hpp>
#include <boost/random/lognormal_distribution.hpp>
#include <boost/random/student_t_distribution.hpp>
#include <pullarm/arms/distribution_arms.hpp>
#include <pullarm/random/normal.hpp>

namespace pullarm {

class HeavyTail {
 public:
  /// mean + scale * t.
  static HeavyTail student_t(double mean, double scale, double freedom) {
    require_finite("student-t: mean", mean);
    require_positive("student-t: scale", scale);
    require_above_one("student-t: degrees of freedom", freedom);
    return {Family::student_t,
            mean,
            scale,
            freedom,
            mean,
            freedom > 2 ? scale * std::sqrt(freedom / (freedom - 2)) : infinity};
  }

  /// At least `scale`, and above x with probability (scale / x)^shape.
  static HeavyTail pareto(double scale, double shape) {
    require_positive("pareto: scale", scale);
    require_above_one("pareto: shape", shape);
    const double mean = scale * shape / (shape - 1);
    return {Family::pareto, 0,    scale,
            shape,          mean, shape > 2 ? mean / std::sqrt(shape * (shape - 2)) : infinity};
  }

  /// exp of a normal with mean mu and standard deviation sigma.
  static HeavyTail lognormal(double mu, double sigma) {
    require_within("lognormal: mu", mu, -100, 100);
    require_within("lognormal: sigma", sigma, 0, 10);
    const double mean = std::exp(mu + sigma * sigma / 2);
    return {Family::lognormal, mu, sigma, 0, mean, mean * std::sqrt(std::expm1(sigma * sigma))};
  }

  double mean() const { return mean_; }
  double sd() const { return sd_; }

  /// Student's t is by Bailey (1994), "Polar Generation of Random Variates with the
  /// t-Distribution", which is Box and Muller's method with another radius.
  template <Number Real>
  PULLARM_HOST_INLINE Real from_uniforms(const Real& first, const Real& second) const {
    const Real log_first = math::log(first);
    if (family_ == Family::pareto) return scale_ * math::exp(log_first * (-1 / shape_));
    if (family_ == Family::lognormal)
      return math::exp(location_ + scale_ * normal_pair_from_log(log_first, second).first);
    const Real y = log_first * (-2 / shape_);
    const Real grown =
        math::select(y < 1e-4, y * math::polynomial(y, 1.0, 1.0 / 2, 1.0 / 6), math::exp(y) - 1.0);
    return location_ + scale_ * normal_pair_from_log<Real>(grown * (-shape_ / 2), second).first;
  }

  /// Checkpoints know the arms by these draws.
  template <std::same_as<Engine> Generator>
  double operator()(Generator& engine) const {
    namespace random = boost::random;
    if (family_ == Family::student_t)
      return location_ + scale_ * random::student_t_distribution<>(shape_)(engine);
    if (family_ == Family::pareto)
      return scale_ * std::exp(random::exponential_distribution<>(shape_)(engine));
    return random::lognormal_distribution<>(location_, scale_)(engine);
  }

 private:
  enum class Family : std::uint8_t { student_t, pareto, lognormal };

  HeavyTail(Family family, double location, double scale, double shape, double mean, double sd)
      : family_(family), location_(location), scale_(scale), shape_(shape), mean_(mean), sd_(sd) {}

  static void require_above_one(std::string_view name, double value) {
    if (require_finite(name, value) <= 1)
      refuse(name, "above 1, or there is no mean", to_text(value));
  }

  Family family_;
  double location_, scale_, shape_, mean_, sd_;
};

using HeavyTailedArms = DistributionArms<HeavyTail>;

/// The noise scale is the largest standard deviation. Where that is infinite there is none, and a
/// policy that needs one must be given `span`.
inline HeavyTailedArms heavy_tailed(const std::vector<HeavyTail>& arms) {
  std::vector<double> means;
  double sigma = 0;
  for (const HeavyTail& arm : arms) {
    means.push_back(arm.mean());
    sigma = std::max(sigma, arm.sd());
  }
  return {arms, std::move(means), sigma < infinity ? Rewards::noise(sigma) : Rewards{}};
}

}  // namespace pullarm
