// Made-up contextual problems. Each run draws its parameters, and each round its features,
// uniformly from the unit sphere.
#pragma once
#include <pullarm/core/arms.hpp>
#include <pullarm/numeric/batch.hpp>
#include <pullarm/numeric/fields.hpp>
#include <pullarm/random/bulk_draws.hpp>

namespace pullarm {

namespace detail {

class SphereArms {
 public:
  enum class Kind : std::uint8_t { linear, logistic, catalogue };

  /// `scale` is the noise's sd, or for clicks the rate of a visitor whose features are 0.
  SphereArms(Kind kind, std::size_t arms, std::size_t dimensions, double scale)
      : kind_(kind),
        arms_(require_count("the number of arms", arms, 1, limits::contextual_arms)),
        dimensions_(require_count("the number of features", dimensions, 1, limits::features - 1)),
        scale_(kind == Kind::logistic ? require_within("the click rate", scale, 1e-6, 1 - 1e-6)
                                      : require_non_negative("the noise", scale)) {
    require_count("arms times features", arms * dimensions, 1, limits::arms);
  }

  std::size_t size() const { return arms_; }
  std::size_t features() const {
    return kind_ == Kind::catalogue ? 0 : dimensions_ + (kind_ == Kind::logistic ? 1 : 0);
  }
  std::size_t arm_features() const { return kind_ == Kind::catalogue ? dimensions_ : 0; }
  std::size_t values_a_run() const { return 2 * (arms_ + 8) * dimensions_; }
  Rewards rewards() const {
    if (kind_ == Kind::logistic) return {0, 1, 2};
    return Rewards::noise(std::sqrt(scale_ * scale_ + 1 / static_cast<double>(dimensions_)));
  }

  /// Draws as many rounds at once as there are lanes. Each draw's address is its round.
  class Visitors {
    using Ops = NumberOps<Batch>;
    static constexpr std::size_t width = lanes<Batch>;

   public:
    PULLARM_COLD Visitors(const SphereArms& arms, std::uint64_t seed, std::uint64_t run)
        : arms_(&arms),
          seed_(seed),
          run_(run),
          length_(arms.features() + arms.arms_ * arms.arm_features()),
          parameters_((arms.kind_ == Kind::catalogue ? 1 : arms.arms_) * arms.dimensions_),
          contexts_(width * length_, 1),
          means_(width * arms.arms_),
          normals_(arms.dimensions_ + 8) {
      for (std::size_t arm = 0; arm * arms.dimensions_ < parameters_.size(); ++arm) {
        draw_direction(Stream<Batch>::at(seed, Bits<Batch>(run), Purpose::instance, Bits<Batch>(0),
                                         Bits<Batch>(arm)));
        for (std::size_t i = 0; i < arms.dimensions_; ++i)
          parameters_[arm * arms.dimensions_ + i] = lanes_of(normals_[i])[0];
      }
    }

    PULLARM_HOST_INLINE const double* next(std::uint64_t t) {
      lane_ = (t - 1) % width;
      if (lane_ == 0) draw_rounds(t);
      return &contexts_[lane_ * length_];
    }

    PULLARM_HOST_INLINE Payoff pull(std::size_t arm) const {
      const double mean = means_[arm * width + lane_];
      const double reward = arms_->kind_ == Kind::logistic
                                ? math::indicator<double>(noise_[lane_] < mean)
                                : mean + noise_[lane_];
      return {reward, mean, best_[lane_], average_[lane_]};
    }

   private:
    /// Leaves a spare normal and a spare uniform for the reward, which cost far less drawn with the
    /// rest than apart.
    PULLARM_HOST_INLINE TwoDraws<Batch> draw_direction(const Stream<Batch>& stream) {
      const std::size_t size = arms_->dimensions_;
      const std::size_t spare = size / 2 * 2 + 2;
      Batch* const normals = normals_.data();
      fill_uniforms(stream, 1, spare / 4 + 1, normals);
      make_normal(normals, spare, 2);
      Batch squares(0.0);
      for (std::size_t i = 0; i < size; ++i) squares += normals[i] * normals[i];
      const Batch shrink = 1.0 / math::sqrt(squares);
      for (std::size_t i = 0; i < size; ++i) normals[i] *= shrink;
      return {normals[size], normals[spare]};
    }

    PULLARM_NOINLINE PULLARM_FLATTEN void draw_rounds(std::uint64_t first) {
      const Kind kind = arms_->kind_;
      const std::size_t arms = arms_->arms_;
      const std::size_t size = arms_->dimensions_;
      const double scale = arms_->scale_;
      const auto rounds = Ops::generate_bits([&, first](std::size_t lane) { return first + lane; });
      Batch best(-infinity);
      Batch total(0.0);
      for (std::size_t arm = 0; arm < arms; ++arm) {
        if (arm == 0 || kind == Kind::catalogue) {
          Stream<Batch> own =
              Stream<Batch>::at(seed_, Bits<Batch>(run_), Purpose::context, Bits<Batch>(0), rounds);
          // An arm's number goes where a block's would, and beyond that into the key.
          own.position += Bits<Batch>(std::uint64_t{arm % 65'536} << 48);
          own.seed ^= arm / 65'536 * 0x9E3779B97F4A7C15;
          const auto [normal, uniform] = draw_direction(own);
          Ops::store(noise_, kind == Kind::logistic ? uniform : scale * normal);
          put_in_contexts(kind == Kind::logistic ? 1 : arm * size);
        }
        const double* const parameter = &parameters_[kind == Kind::catalogue ? 0 : arm * size];
        Batch mean(0.0);
        for (std::size_t i = 0; i < size; ++i) mean = math::fma(normals_[i], parameter[i], mean);
        if (kind == Kind::logistic) {
          const double slope = 0.5 * std::sqrt(static_cast<double>(size));
          mean = scale / (scale + (1 - scale) * math::exp(-slope * mean));
        }
        Ops::store(&means_[arm * width], mean);
        best = math::max(best, mean);
        total += mean;
      }
      Ops::store(best_, best);
      Ops::store(average_, total * (1 / static_cast<double>(arms)));
    }

    PULLARM_HOST_INLINE void put_in_contexts(std::size_t first) {
      double* const to = &contexts_[first];
      const std::size_t length = length_;
      for (std::size_t i = 0, end = arms_->dimensions_; i < end; ++i) {
        const std::array values = lanes_of(normals_[i]);
        PULLARM_UNROLL(8)
        for (std::size_t lane = 0; lane < width; ++lane) to[lane * length + i] = values[lane];
      }
    }

    const SphereArms* arms_;
    std::uint64_t seed_, run_;
    std::size_t length_, lane_ = 0;
    std::vector<double> parameters_, contexts_, means_;
    std::vector<Batch> normals_;
    double noise_[width]{}, best_[width]{}, average_[width]{};
  };

  Visitors visitors(std::uint64_t seed, std::uint64_t run) const { return {*this, seed, run}; }

 private:
  Kind kind_;
  std::size_t arms_, dimensions_;
  double scale_;
};

}  // namespace detail

/// Arm a pays theta_a . x, plus normal noise.
struct LinearArms : detail::SphereArms {
  LinearArms(std::size_t arms, std::size_t features, double noise = 0.1)
      : SphereArms(Kind::linear, arms, features, noise) {}
};

/// Arm a is clicked with log odds   logit(rate) + sqrt(D) theta_a . x / 2,   whose sd is a half.
/// The context is 1 and then the D features.
struct LogisticArms : detail::SphereArms {
  LogisticArms(std::size_t arms, std::size_t features, double rate = 0.03)
      : SphereArms(Kind::logistic, arms, features, rate) {}
};

/// Every round brings new arms. One with features z pays theta . z, plus normal noise.
struct CatalogueArms : detail::SphereArms {
  CatalogueArms(std::size_t arms, std::size_t arm_features, double noise = 0.1)
      : SphereArms(Kind::catalogue, arms, arm_features, noise) {}
};

}  // namespace pullarm
