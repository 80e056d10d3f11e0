// The nonlinear half of AdaptiveModel: a regression on a RadialBasis for each arm, logistic if
// rewards take two values. It keeps its first lessons. Whenever their number has doubled it makes
// the basis again and relearns them, and after the last such time the basis stands.
#pragma once
#include <bit>
#include <boost/crc.hpp>
#include <numeric>
#include <pullarm/engine/contextual/linear_predictor.hpp>
#include <pullarm/engine/contextual/radial_basis.hpp>

namespace pullarm::detail {

class RadialPredictor {
 public:
  static constexpr std::size_t most_kept = 1024;

  explicit RadialPredictor(const PredictorShape& shape)
      : features_(shape.features),
        range_(shape.rewards),
        basis_(features_),
        fits_(RadialBasis::size_for(features_), shape.keeps_sums, RadialBasis::centres) {
    if (range_.bounded()) link_ = {1, range_.low(), 1 / range_.span()};
  }

  static std::size_t bytes_a_model(const PredictorShape& shape) {
    return Regressions<float>::bytes_a_model(RadialBasis::size_for(shape.features),
                                             shape.keeps_sums);
  }

  void grow(std::size_t models) {
    pulls_.resize(models);
    means_.resize(models + 16);
    fits_.grow(models, basis_.prior());
  }

  bool is_logistic() const { return link_.is_logistic > 0; }
  double coin_span() const { return is_logistic() ? 1 / link_.scale : 0; }
  std::uint64_t basis() const { return static_cast<std::uint64_t>(mark_); }

  /// Which of two to go on with. It is the same whichever is asked.
  bool yields_to(const RadialPredictor& other) const {
    const auto rank = [](const RadialPredictor& x) {
      return std::tuple(x.is_settled(), std::accumulate(x.pulls_.begin(), x.pulls_.end(), 0.0),
                        x.mark_);
    };
    return mark_ != other.mark_ && rank(*this) < rank(other);
  }

  void look(const double* features) {
    basis_.expand(features, fits_.row());
    fits_.look();
    known_count_ = 0;
  }

  /// A variance costs as much as a hundred means, so with many arms only the likeliest few get
  /// their own. The others get none.
  PULLARM_NOINLINE void predict(ModelList models, double* means, double* variances) {
    fits_.means(models, means_.data());
    std::copy_n(means_.data(), models.size(), means);
    if (variances == nullptr) return;
    const double all = std::accumulate(pulls_.begin(), pulls_.end(), 0.0);
    std::array<std::pair<double, std::uint32_t>, shortlist> best{};
    best.fill({-infinity, 0});
    for (std::uint32_t i = 0; i < models.size(); ++i) {
      variances[i] = 0;
      std::pair entry{means[i] + std::sqrt(likely_bonus(models[i], all)), i};
      for (auto& held : best) {
        if (entry.first > held.first) std::swap(entry, held);
      }
    }
    const double top = *std::max_element(means, means + models.size());
    for (std::size_t rank = 0; rank < std::min(shortlist, models.size()); ++rank) {
      const std::size_t place = best[rank].second;
      const std::size_t model = models[place];
      if (std::pow(top - means[place], 2) > most_bonus(model, all)) continue;
      variances[place] = caution() * variance(model) * std::cbrt(neglect(model, all));
      // Arms that have never been pulled are alike, and none of them is to be favoured.
      for (std::size_t other = 0; pulls_[model] == 0 && other < models.size(); ++other) {
        if (pulls_[models[other]] == 0) variances[other] = variances[place];
      }
    }
  }

  double expected(std::size_t model) { return expected({fits_.mean(model), variance(model)}); }

  /// Returns the reward that it expected. `features` are those it has looked at.
  PULLARM_NOINLINE double learn(std::size_t model, const double* features, const Evidence& seen) {
    const double before = step(model, seen);
    if (is_settled()) return before;
    const bool is_news = seen.count == 1 && values_.note(seen.sum);
    // A correction does not say what its reward was, but that was not the miss.
    const bool corrects =
        seen.count == 0 && values_.count == 1 && values_.note(values_.low + seen.sum);
    kept_rows_.insert(kept_rows_.end(), features, features + features_);
    kept_.push_back({model, seen, std::abs(seen.sum - seen.count * before) * link_.scale});
    if (is_news || corrects || std::has_single_bit(kept_.size())) rebuild();
    return before;
  }

  void discount(double factor) {
    for (double& count : pulls_) count *= factor;
    for (Kept& lesson : kept_) lesson.seen = lesson.seen * factor;
    fits_.scale_sums(factor);
    solve();
  }

  template <class Visit>
  void each_sums(Visit visit) {
    for (std::size_t model = 0; model < fits_.models(); ++model) {
      visit(std::span(&pulls_[model], 1));
      visit(fits_.sums(model));
    }
  }

  void solve() {
    const Information prior = basis_.prior();
    for (std::size_t model = 0; model < fits_.models(); ++model) fits_.solve(model, prior);
  }

  void pack(auto& with) {
    basis_.pack(with);
    fits_.pack(with);
    for (double& count : pulls_) with(count);
    with(link_.is_logistic, link_.origin, link_.scale, values_.count, values_.low, values_.high);
    with(mark_, settled_, errors_, weight_);
    std::size_t count = kept_.size();
    with.count(count, most_kept - 1);
    kept_.resize(count);
    kept_rows_.resize(count * features_);
    for (Kept& lesson : kept_) {
      with.count(lesson.model, fits_.models() - 1);
      with(lesson.seen.count, lesson.seen.sum, lesson.seen.squares, lesson.surprise);
    }
    for (double& value : kept_rows_) with(value);
  }

 private:
  static constexpr std::size_t shortlist = 3;
  static constexpr double negligible = 0.01;  ///< A step of so much in log odds is not taken.
  static constexpr double boldness =
      0.2;  ///< The prior is loose, so this much of a variance will do.
  /// Other rewards are scaled as if they were log odds.
  static constexpr double units_an_sd = 3, noise = 4;

  /// The regression's target is (reward - origin) * scale.
  struct Link {
    double is_logistic = 0, origin = 0, scale = 1;
  };

  /// How many different rewards there have been, up to three.
  struct Values {
    double count = 0, low = 0, high = 0;

    bool note(double value) {
      // A correction's value has been rounded.
      const double slack = 1e-9 * (high - low);
      if (count == 3 ||
          (count > 0 && std::min(std::abs(value - low), std::abs(value - high)) <= slack))
        return false;
      low = count == 0 ? value : std::min(low, value);
      high = count == 0 ? value : std::max(high, value);
      count += 1;
      return true;
    }
  };

  struct Kept {
    std::size_t model = 0;
    Evidence seen{};
    double surprise = 0;
  };

  bool is_settled() const { return settled_ > 0; }

  /// What a variance is multiplied by for the policy.
  double caution() const {
    return is_logistic() ? boldness : (errors_ + noise) / (weight_ + 1) / noise;
  }

  /// An arm whose rewards lie in a small region is easily given up, so one that has had less than
  /// its share is doubted more.
  double neglect(std::size_t model, double all) const {
    return std::max(all / (static_cast<double>(pulls_.size()) * (std::abs(pulls_[model]) + 1)),
                    1.0);
  }

  /// These two are rough, and squared.
  double most_bonus(std::size_t model, double all) const {
    return 0.25 * RadialBasis::typical_variance() * std::sqrt(neglect(model, all));
  }
  double likely_bonus(std::size_t model, double all) const {
    return most_bonus(model, all) * 30 / (31 + std::abs(pulls_[model]));
  }

  double variance(std::size_t model) {
    for (std::size_t i = 0; i < known_count_; ++i) {
      if (known_[i].first == model) return known_[i].second;
    }
    const double found = std::max(fits_.variance(model), 0.0);
    if (known_count_ < shortlist) known_[known_count_++] = {model, found};
    return found;
  }

  double expected(const Belief& fit) const {
    return link_.origin + (is_logistic() ? logistic_chance(fit) : fit.mean) / link_.scale;
  }

  double step(std::size_t model, const Evidence& raw) {
    const Evidence seen = raw.measured(link_.origin, link_.scale);
    const Belief fit{fits_.mean(model), variance(model)};
    known_count_ = 0;
    pulls_[model] += seen.count;
    const auto prior = [this] { return basis_.prior(); };
    if (!is_logistic()) {
      errors_ += std::max(seen.measured(fit.mean, 1).squares, 0.0) / (1 + fit.variance / noise);
      weight_ += seen.count;
      fits_.prepare(model);
      fits_.add(model, fit, linear_site(seen * (1 / noise)), prior);
      return expected(fit);
    }
    const double chance = logistic_chance(fit);
    // A reward outside the two that were met counts as the nearer.
    const Evidence bounded{seen.count, std::clamp(seen.sum, std::min(seen.count - 1, 0.0), 1.0)};
    if (std::abs(bounded.sum - seen.count * chance) * flattening(fit) *
            std::max(fit.variance, 1.0) >
        negligible) {
      fits_.prepare(model);
      fits_.add(model, fit, logistic_site(bounded, fit, chance), prior);
    }
    return link_.origin + chance / link_.scale;
  }

  Link link_for_kept() const {
    if (values_.count == 2) return {1, values_.low, 1 / (values_.high - values_.low)};
    if (values_.count < 2) {
      const bool at_end =
          range_.bounded() && (values_.low == range_.low() || values_.low == range_.high());
      return at_end ? Link{1, range_.low(), 1 / range_.span()} : Link{0, values_.low, 1};
    }
    Evidence all;
    for (const Kept& lesson : kept_) all = all + lesson.seen.measured(values_.low, 1);
    const double count = std::max(all.count, 1.0);
    const double variance = all.measured(all.sum / count, 1).squares / count;
    const double least = 1e-3 * (values_.high - values_.low);
    return {0, values_.low + all.sum / count,
            units_an_sd / std::sqrt(std::max(variance, least * least))};
  }

  PULLARM_NOINLINE void rebuild() {
    link_ = link_for_kept();
    std::vector<RadialBasis::Case> cases;
    for (const auto& [model, seen, surprise] : kept_)
      cases.push_back(
          {model, seen.measured(link_.origin, link_.scale).sum, std::min(surprise, 1.0) + 0.02});
    basis_.fit_to(kept_rows_, cases);
    boost::crc_32_type crc;
    crc.process_bytes(kept_rows_.data(), features_ * sizeof(double));
    crc.process_bytes(kept_.data(), kept_.size() * sizeof(Kept));
    mark_ = 1.0 + crc.checksum();

    fits_.start_from(0, basis_.prior());
    std::fill(pulls_.begin(), pulls_.end(), 0);
    errors_ = weight_ = 0;
    for (std::size_t i = 0; i < kept_.size(); ++i) {
      look(&kept_rows_[i * features_]);
      step(kept_[i].model, kept_[i].seen);
    }
    if (kept_.size() < most_kept) return;
    // With no two rewards different, there is nothing yet to settle on.
    settled_ = values_.count > 1 ? 1 : 0;
    kept_ = std::vector<Kept>();
    kept_rows_ = std::vector<double>();
  }

  std::size_t features_;
  Rewards range_;
  RadialBasis basis_;
  Regressions<float> fits_;
  std::vector<double> pulls_;
  Link link_;
  Values values_;
  double mark_ = 0, settled_ = 0;
  double errors_ = 0, weight_ = 0;  ///< For the noise, where it is not logistic.
  std::vector<Kept> kept_;
  std::vector<double> kept_rows_;
  HeapArray<float> means_;
  std::array<std::pair<std::size_t, double>, shortlist> known_{};  ///< Variances in this context.
  std::size_t known_count_ = 0;
};

}  // namespace pullarm::detail
