// All that a contextual rule knows: a predictor for each arm, or if arms have features one for them
// all, with its counts and its discount. The simulator, the agent and replay use the same one.
#pragma once
#include <pullarm/engine/contextual/adaptive_predictor.hpp>

namespace pullarm::detail {

/// A shared model goes by an arm's features, the visitor's, and every product of one of each.
inline std::size_t row_size_for(const Problem& problem) {
  const std::size_t own = problem.arm_features;
  const std::size_t features =
      require_count("the number of features", problem.features, 0, limits::features);
  require_count("`arm_features`", own, 0, limits::features);
  require_count("the number of arms, with contexts,", problem.arms, 1, limits::contextual_arms);
  if (features + own == 0) {
    throw std::invalid_argument(
        "a contextual policy needs contexts, and there are none: give it contextual arms, a table "
        "with a `label_column`, a log with `context_columns`, or an agent with features");
  }
  return require_count("the number of features, with the products of a visitor's and an arm's,",
                       features + own + features * own, 1, limits::features);
}

template <KnownModel Model>
class ContextModel {
  static constexpr bool adapts = std::same_as<Model, AdaptiveModel>;
  using Predictor = std::conditional_t<adapts, AdaptivePredictor, LinearPredictor>;

 public:
  /// `lessons` is the most that it may be given, or infinity if it is to merge.
  PULLARM_COLD ContextModel(const Model& model, const Problem& problem, double lessons)
      : features_(problem.features),
        arm_features_(problem.arm_features),
        predictor_(model, shape_for(model, problem, lessons)),
        discount_(model.discount),
        // Solving costs as much as many rounds, so it waits for a tenth of the memory to pass.
        period_(std::max(std::floor(0.1 / (1 - discount_)), 1.0)),
        row_(is_shared() ? row_size_for(problem) : 0) {}

  static double bytes_for(const Model& model, const Problem& problem, double lessons) {
    const PredictorShape shape = shape_for(model, problem, lessons);
    const auto models = static_cast<double>(problem.arm_features > 0 ? 1 : problem.arms);
    // Solving takes a few whole matrices.
    const double solving =
        32 * std::pow(static_cast<double>(shape.features + (adapts ? 129 : 0)), 2);
    return models * static_cast<double>(Predictor::bytes_a_model(shape)) + solving;
  }

  bool is_shared() const { return arm_features_ > 0; }
  double all_pulls() const { return all_pulls_; }
  std::size_t model_of(std::size_t arm) const { return is_shared() ? 0 : arm; }
  /// By model.
  const double* pulls() const { return pulls_.data(); }

  PULLARM_COLD void grow(std::size_t arms) {
    models_ = std::max(models_, is_shared() ? 1 : arms);
    predictor_.grow(models_);
    pulls_.resize(models_);
  }

  /// Both arrays are aligned, with room for 8 more than the arms. `variances` may be null.
  PULLARM_HOST_INLINE void predict(const double* context, ModelList arms, double* means,
                                   double* variances) {
    if (is_shared()) [[unlikely]] {
      return predict_each(context, arms, means, variances);
    }
    predictor_.look(context);
    predictor_.predict(arms, means, variances);
  }

  /// Calls take(arm, its expected reward) for each arm whose chance is above 0.
  template <class Take>
  void each_expected(const double* context, std::span<const double> chances,
                     Take take) requires adapts {
    if (!is_shared()) look(context, 0);
    for (std::size_t arm = 0; arm < chances.size(); ++arm) {
      if (chances[arm] == 0) continue;
      if (is_shared()) look(context, arm);
      take(arm, predictor_.expected(model_of(arm)));
    }
  }

  PULLARM_NOINLINE void learn(const double* context, std::size_t arm, const Evidence& seen) {
    look(context, arm);
    count(model_of(arm), seen);
    predictor_.learn(model_of(arm), seen);
  }

  /// The same, with nothing between predict() and this, and what that gave if it gave both.
  PULLARM_HOST_INLINE void learn_at_once(const double* context, std::size_t arm,
                                         const Evidence& seen, const std::optional<Belief>& known) {
    if (is_shared()) [[unlikely]] {
      return learn(context, arm, seen);
    }
    count(arm, seen);
    if constexpr (!adapts) {
      if (known) return predictor_.learn(arm, seen, *known);
    }
    predictor_.learn(arm, seen);
  }

  /// After each reward, but not after a correction.
  PULLARM_HOST_INLINE void age() {
    if (discount_ < 1 && ++unaged_ >= period_) [[unlikely]] {
      apply_discount();
    }
  }

  /// What is left of a reward after so many more.
  double remembered(double rewards) const {
    return discount_ < 1 ? std::pow(discount_, rewards) : 1;
  }

  ContextSums sums() const {
    ContextSums all = predictor_.sums();
    all.pulls.assign(pulls(), pulls() + models_);
    return all;
  }

  void take_in(const ContextSums& gained, const ContextModel& theirs) {
    SumsAdder(gained.pulls)({pulls_.data(), models_});
    all_pulls_ = std::accumulate(pulls(), pulls() + models_, 0.0);
    predictor_.take_in(gained, theirs.predictor_, models_);
  }

  void pack(auto& with) {
    predictor_.pack(with);
    for (std::size_t model = 0; model < models_; ++model) with(pulls_[model]);
    with(all_pulls_, unaged_);
  }

 private:
  static PredictorShape shape_for(const Model& model, const Problem& problem, double lessons) {
    require_within("discount", model.discount, 0.5, 1);
    return {row_size_for(problem), problem.rewards,
            model.discount < 1 || lessons > steps_between_solves};
  }

  void look(const double* context, std::size_t arm) {
    if (!is_shared()) return predictor_.look(context);
    const double* const own = context + features_ + arm * arm_features_;
    double* next = std::copy_n(context, features_, std::copy_n(own, arm_features_, row_.data()));
    for (std::size_t i = 0; i < features_; ++i) {
      for (std::size_t j = 0; j < arm_features_; ++j) *next++ = context[i] * own[j];
    }
    predictor_.look(row_.data());
  }

  PULLARM_NOINLINE void predict_each(const double* context, ModelList arms, double* means,
                                     double* variances) {
    alignas(64) double mean[8];
    alignas(64) double variance[8];
    const std::uint32_t only = 0;
    for (std::size_t i = 0; i < arms.size(); ++i) {
      look(context, arms[i]);
      predictor_.predict({&only, 1}, mean, variances != nullptr ? variance : nullptr);
      means[i] = mean[0];
      if (variances != nullptr) variances[i] = variance[0];
    }
  }

  PULLARM_HOST_INLINE void count(std::size_t model, const Evidence& seen) {
    pulls_[model] += seen.count;
    all_pulls_ += seen.count;
  }

  PULLARM_NOINLINE void apply_discount() {
    const double factor = remembered(std::exchange(unaged_, 0));
    predictor_.discount(factor);
    for (std::size_t model = 0; model < models_; ++model) pulls_[model] *= factor;
    all_pulls_ *= factor;
  }

  std::size_t features_, arm_features_, models_ = 0;
  Predictor predictor_;
  double discount_, period_, unaged_ = 0, all_pulls_ = 0;
  HeapArray<double> pulls_, row_;
};

}  // namespace pullarm::detail
