// The engine of LinearModel and LogisticModel: a regression for each arm, under a fixed ridge.
#pragma once
#include <pullarm/core/context_sums.hpp>
#include <pullarm/core/contextual_policy.hpp>
#include <pullarm/engine/contextual/regressions.hpp>

namespace pullarm::detail {

/// What every predictor is made from.
struct PredictorShape {
  std::size_t features;
  Rewards rewards;
  bool keeps_sums;  ///< To merge, to discount, or to solve afresh in a long run.
};

/// Adds one stretch after another of a list to the sums that it is given.
class SumsAdder {
 public:
  explicit SumsAdder(std::span<const double> list) : left_(list) {}
  void operator()(std::span<double> sums) {
    const std::size_t count = std::min(sums.size(), left_.size());
    for (std::size_t i = 0; i < count; ++i) sums[i] += left_[i];
    left_ = left_.subspan(count);
  }

 private:
  std::span<const double> left_;
};

inline auto appending_to(std::vector<double>& list) {
  return
      [&list](std::span<const double> sums) { list.insert(list.end(), sums.begin(), sums.end()); };
}

class LinearPredictor {
 public:
  LinearPredictor(const LinearModel& model, const PredictorShape& shape)
      : fits_(shape.features, shape.keeps_sums),
        ridge_(require_within("ridge", model.ridge, 1e-30, 1e30)) {}

  LinearPredictor(const LogisticModel& model, const PredictorShape& shape)
      : LinearPredictor(LinearModel{model.ridge}, shape) {
    if (!shape.rewards.bounded())
      throw std::invalid_argument("a logistic model needs rewards with a range, such as {0, 1}");
    low_ = shape.rewards.low();
    per_span_ = 1 / shape.rewards.span();
  }

  static std::size_t bytes_a_model(const PredictorShape& shape) {
    return Regressions<double>::bytes_a_model(shape.features, shape.keeps_sums);
  }

  void grow(std::size_t models) { fits_.grow(models, prior()); }

  PULLARM_HOST_INLINE void look(const double* features) {
    using Ops = NumberOps<Batch>;
    double* const row = fits_.row();
    const std::size_t size = fits_.size();
    std::size_t i = 0;
    for (; i + lanes<Batch> <= size; i += lanes<Batch>)
      Ops::store(row + i, Ops::load(features + i));
    if (i < size) std::copy(features + i, features + size, row + i);
    fits_.look();
  }

  /// With no room for variances, it gives only the means.
  PULLARM_HOST_INLINE void predict(ModelList models, double* means, double* variances) {
    fits_.means(models, means);
    if (variances != nullptr) fits_.variances(models, variances);
  }

  void learn(std::size_t model, const Evidence& seen) { add(model, seen, fits_.fit(model)); }

  /// Given what it has just predicted.
  PULLARM_HOST_INLINE void learn(std::size_t model, const Evidence& seen, const Belief& fit) {
    fits_.prepare(model);
    add(model, seen, fit);
  }

  void discount(double factor) {
    fits_.scale_sums(factor);
    solve();
  }

  ContextSums sums() const {
    ContextSums all;
    for (std::size_t model = 0; model < fits_.models(); ++model)
      appending_to(all.plain)(fits_.sums(model));
    return all;
  }

  void take_in(const ContextSums& gained, const LinearPredictor& /*theirs*/,
               std::size_t /*models*/) {
    SumsAdder add(gained.plain);
    for (std::size_t model = 0; model < fits_.models(); ++model) add(fits_.sums(model));
    solve();
  }

  void pack(auto& with) { fits_.pack(with); }

 private:
  PULLARM_HOST_INLINE void add(std::size_t model, const Evidence& seen, const Belief& fit) {
    const Site site = per_span_ == 0 ? linear_site(seen) : logistic(seen, fit);
    fits_.add(model, fit, site, [this] { return prior(); });
  }

  PULLARM_NOINLINE Site logistic(Evidence seen, Belief fit) const {
    // Large features make the prior so vague that matching moments would hardly narrow it. So it is
    // first narrowed along this context, to log odds with an sd of 5.
    const double narrowing = fit.variance > 1000 ? 1 / 25.0 - 1 / fit.variance : 0;
    const double kept = 1 / (1 + narrowing * fit.variance);
    fit = {fit.mean * kept, fit.variance * kept};
    const Site site = logistic_site(seen.measured(low_, per_span_), fit, logistic_chance(fit));
    return {site.weight + narrowing, site.pull};
  }

  PULLARM_NOINLINE Information prior() const {
    Information law = Information::none(fits_.size());
    law.precision.diagonal().setConstant(ridge_);
    return law;
  }

  void solve() {
    for (std::size_t model = 0; model < fits_.models(); ++model) fits_.solve(model, prior());
  }

  Regressions<double> fits_;
  double ridge_;
  double low_ = 0, per_span_ = 0;  ///< Of the rewards, if it is logistic.
};

}  // namespace pullarm::detail
