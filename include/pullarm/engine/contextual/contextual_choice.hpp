// A contextual rule's choice among some arms, and the chance that each had.
#pragma once
#include <pullarm/engine/contextual/context_model.hpp>
#include <pullarm/random/bulk_draws.hpp>

namespace pullarm::detail {

/// What a choice depends on besides the context and the model.
struct Occasion {
  std::uint64_t seed, run, round;
  double floor = 0;  ///< The least share of uniform play.
};

template <ContextualRuleOver<double> Rule>
class ContextualChoice {
  using Real = std::conditional_t<ContextualRuleOver<Rule, Batch>, Batch, double>;
  using Ops = NumberOps<Real>;
  static constexpr bool weighs = WeighsGaps<Rule, double>;

 public:
  using Model = ContextModel<decltype(Rule::model)>;
  static constexpr bool draws = PerturbsPredictions<Rule, double>;

  PULLARM_COLD ContextualChoice(const Rule& rule, const Problem& problem, double lessons)
      : rule_(rule), model_(rule.model, problem, lessons) {}

  Model& model() { return model_; }
  const Model& model() const { return model_; }

  PULLARM_COLD void grow(std::size_t arms) {
    model_.grow(arms);
    for (auto* const list : {&means_, &variances_, &scores_, &chances_}) list->resize(arms + 8);
    if (draws) normals_.resize(arms + 32);
  }

  /// A choice is these three steps, of which the second may be left out. `arms` must stand.
  PULLARM_HOST_INLINE void predict(const double* context, ModelList arms) {
    arms_ = arms.data();
    count_ = arms.size();
    model_.predict(context, arms, means_.data(), weighs ? nullptr : variances_.data());
  }

  /// As without contexts, a deterministic rule's bonus shrinks with the arm's outstanding choices,
  /// so that a burst of them spreads out.
  template <class Awaited>
  void allow_for(Awaited awaited) {
    for (std::size_t i = 0; !draws && !weighs && !model_.is_shared() && i < count_; ++i)
      variances_[i] *= (pulls_at(i) + 1) / (pulls_at(i) + 1 + awaited(arms_[i]));
  }

  /// Returns a place among the arms.
  PULLARM_HOST_INLINE std::size_t choose(const Occasion& occasion) {
    score(occasion, 0);
    const std::size_t place = weighs ? weighted(occasion) : best(occasion);
    if (occasion.floor == 0) return place;
    Engine engine(occasion.seed, occasion.run, Purpose::choice, 1, occasion.round);
    return engine.uniform() < occasion.floor ? engine.below(count_) : place;
  }

  /// For a choice among all the arms in order, with no allowance for outstanding ones.
  PULLARM_HOST_INLINE void learn_at_once(const double* context, std::size_t arm, double reward) {
    const Belief known{means_[arm], math::max(variances_[arm], 0.0)};
    model_.learn_at_once(context, arm, Evidence::of(reward),
                         weighs ? std::nullopt : std::optional(known));
    model_.age();
  }

  /// Of the last choice, by place. Where scores are drawn, they are counted over `more` draws and
  /// the deciding one.
  std::span<const double> chances(const Occasion& occasion, std::size_t more) {
    const std::span all(chances_.data(), count_);
    for (std::size_t i = 0; i < count_; ++i) all[i] = weighs ? scores_[i] : 0;
    for (std::size_t draw = 0; !weighs && draw <= (draws ? more : 0); ++draw) {
      if (draws) score(occasion, draw);
      const double top = largest(scores_.data());
      const double share =
          1 / static_cast<double>(std::count(scores_.data(), scores_.data() + count_, top));
      for (std::size_t i = 0; i < count_; ++i) all[i] += scores_[i] == top ? share : 0;
    }
    const double scale = (1 - occasion.floor) / static_cast<double>(draws ? more + 1 : 1);
    for (double& chance : all)
      chance = std::min(chance * scale + occasion.floor / static_cast<double>(count_), 1.0);
    return all;
  }

 private:
  PULLARM_HOST_INLINE double pulls_at(std::size_t place) const {
    return math::max(model_.pulls()[model_.model_of(arms_[place])], 0.0);
  }

  PULLARM_HOST_INLINE double largest(const double* values) const {
    double top = values[0];
    for (std::size_t i = 1; i < count_; ++i) top = math::max(values[i], top);
    return top;
  }

  PULLARM_HOST_INLINE void score(const Occasion& occasion, [[maybe_unused]] std::size_t draw) {
    if constexpr (draws) draw_normals(occasion, draw);
    [[maybe_unused]] const double top = weighs ? largest(means_.data()) : 0;
    for (std::size_t i = 0; i < count_; i += lanes<Real>) {
      const Prediction<Real> arm{
          Ops::load(&means_[i]), math::sqrt(math::max(Ops::load(&variances_[i]), 0.0)),
          Ops::generate([&](std::size_t lane) PULLARM_INLINE_LAMBDA {
            return pulls_at(std::min(i + lane, count_ - 1));
          }),
          model_.all_pulls(), static_cast<double>(static_cast<std::int64_t>(count_))};
      if constexpr (weighs) {
        Ops::store(&scores_[i], rule_.chance(arm, top - arm.mean));
      } else if constexpr (draws) {
        Ops::store(&scores_[i], rule_.perturbed_score(arm, Ops::load(&normals_[i])));
      } else {
        Ops::store(&scores_[i], rule_.score(arm));
      }
    }
  }

  PULLARM_NOINLINE void draw_normals(const Occasion& occasion, std::size_t draw) {
    constexpr std::size_t width = lanes<Batch>;
    const auto places = NumberOps<Batch>::generate_bits([](std::size_t lane) { return lane; });
    const auto stream = Stream<Batch>::at(occasion.seed, Bits<Batch>(occasion.run + draw),
                                          Purpose::score, places, Bits<Batch>(occasion.round));
    for (std::size_t first = 0; first < count_; first += 4 * width) {
      const auto [a, b, c, d] = stream.for_arm(first).coarse_uniforms();
      const auto put = [&](std::size_t at, const TwoDraws<Batch>& pair) PULLARM_INLINE_LAMBDA {
        NumberOps<Batch>::store(&normals_[at], pair.first);
        NumberOps<Batch>::store(&normals_[at + width], pair.second);
      };
      put(first, normal_pair(a, b));
      if (first + 2 * width < count_) put(first + 2 * width, normal_pair(c, d));
    }
  }

  /// Ties go at random.
  PULLARM_HOST_INLINE std::size_t best(const Occasion& occasion) const {
    const std::size_t place = Tiles<double>::place_of_largest(scores_.data(), count_);
    return place < count_ ? place : among_ties(occasion);
  }

  PULLARM_NOINLINE std::size_t among_ties(Occasion occasion) const {
    const double* const scores = scores_.data();
    if (std::any_of(scores, scores + count_, [](double x) { return std::isnan(x); }))
      refuse_nan_score();
    const double top = largest(scores);
    std::size_t left = engine_for(occasion).below(
        static_cast<std::size_t>(std::count(scores, scores + count_, top)));
    std::size_t place = 0;
    while (scores[place] < top || left-- > 0) ++place;
    return place;
  }

  /// The leaders share what the others leave.
  std::size_t weighted(const Occasion& occasion) {
    const double top = largest(means_.data());
    double rest = 1;
    double leaders = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      if (means_[i] == top) scores_[i] = 0, leaders += 1;
      rest -= scores_[i];
      if (!(scores_[i] >= 0 && rest >= 0))
        throw std::domain_error("the policy gave the arms chances that do not add up to 1 or less");
    }
    double point = engine_for(occasion).uniform();
    std::size_t place = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      if (means_[i] == top) scores_[i] = rest / leaders;
      if (point >= 0 && scores_[i] > 0) place = i;
      point -= scores_[i];
    }
    return place;
  }

  static Engine engine_for(const Occasion& occasion) {
    return Engine(occasion.seed, occasion.run, Purpose::choice, 0, occasion.round);
  }

  Rule rule_;
  Model model_;
  const std::uint32_t* arms_ = nullptr;
  std::size_t count_ = 0;
  HeapArray<double> means_, variances_, scores_, chances_, normals_;
};

}  // namespace pullarm::detail
