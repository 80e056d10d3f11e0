// The engine of AdaptiveModel. Both halves learn every reward, each having first predicted it, and
// the one with the smaller errors so far predicts for the policy.
#pragma once
#include <pullarm/engine/contextual/radial_predictor.hpp>
#include <pullarm/engine/contextual/scaled_predictor.hpp>

namespace pullarm::detail {

class AdaptivePredictor {
 public:
  AdaptivePredictor(const AdaptiveModel& /*model*/, const PredictorShape& shape)
      : features_(shape.features), linear_(shape), radial_(shape) {}

  static std::size_t bytes_a_model(const PredictorShape& shape) {
    return ScaledPredictor::bytes_a_model(shape) + RadialPredictor::bytes_a_model(shape);
  }

  void grow(std::size_t models) {
    linear_.grow(models);
    radial_.grow(models);
  }

  void look(const double* features) {
    std::copy_n(features, features_.size(), features_.begin());
    linear_has_looked_ = radial_has_looked_ = false;
  }

  void predict(ModelList models, double* means, double* variances) {
    if (prefers_radial()) return radial().predict(models, means, variances);
    linear().predict(models, means, variances);
  }

  /// The reward, whatever the scale of the means.
  double expected(std::size_t model) {
    if (prefers_radial()) return radial().expected(model);
    alignas(64) double mean[8];
    const auto only = static_cast<std::uint32_t>(model);
    linear().predict({&only, 1}, mean, nullptr);
    return mean[0];
  }

  PULLARM_NOINLINE void learn(std::size_t model, const Evidence& seen) {
    const double plain = linear().expected(model);
    const double curved = radial().learn(model, features_.data(), seen);
    // Later errors count for more, since the radial half is the slower to learn.
    lessons_ += 1;
    const double gain =
        lessons_ * (plain - curved) * (seen.count * (plain + curved) - 2 * seen.sum);
    lead_ += gain;
    doubt_ += gain * gain;
    linear_.set_coin_span(radial_.coin_span());
    linear_.learn(model, seen, lead_ > 0 && lead_ * lead_ > sure * sure * doubt_);
    radial_has_looked_ = false;
  }

  void discount(double factor) {
    linear_.discount(factor);
    radial_.discount(factor);
    lead_ *= factor;
    doubt_ *= factor * factor;
  }

  ContextSums sums() const {
    ContextSums all{.basis = radial_.basis()};
    // Neither is changed.
    const_cast<ScaledPredictor&>(linear_).each_sums(appending_to(all.plain));
    const_cast<RadialPredictor&>(radial_).each_sums(appending_to(all.in_basis));
    return all;
  }

  /// Of two bases, only one can go on, and with it what has been learnt in it.
  void take_in(const ContextSums& gained, const AdaptivePredictor& theirs, std::size_t models) {
    linear_.each_sums(SumsAdder(gained.plain));
    linear_.review();
    if (radial_.yields_to(theirs.radial_)) {
      radial_ = theirs.radial_;
      radial_.grow(models);
    } else {
      radial_.each_sums(SumsAdder(gained.in_basis));
      radial_.solve();
    }
    if (theirs.lessons_ > lessons_)
      std::tie(lessons_, lead_, doubt_) = std::tie(theirs.lessons_, theirs.lead_, theirs.doubt_);
  }

  void pack(auto& with) {
    linear_.pack(with);
    radial_.pack(with);
    with(lessons_, lead_, doubt_);
  }

 private:
  // In standard errors of the lead.
  static constexpr double favour = 0.75;  ///< What the likelier half may lag by.
  static constexpr double sure = 4;       ///< Beyond it, the linear half idles.

  /// Until the evidence is clear: radial for two values of reward, and linear for more.
  bool prefers_radial() const {
    const double margin = favour * std::sqrt(doubt_);
    return radial_.is_logistic() ? lead_ >= -margin : lead_ > margin;
  }

  ScaledPredictor& linear() {
    if (!std::exchange(linear_has_looked_, true)) linear_.look(features_.data());
    return linear_;
  }
  RadialPredictor& radial() {
    if (!std::exchange(radial_has_looked_, true)) radial_.look(features_.data());
    return radial_;
  }

  std::vector<double> features_;
  bool linear_has_looked_ = false, radial_has_looked_ = false;
  ScaledPredictor linear_;
  RadialPredictor radial_;
  double lessons_ = 0;
  double lead_ = 0, doubt_ = 0;  ///< The radial half's, in squared errors, and its variance.
};

}  // namespace pullarm::detail
