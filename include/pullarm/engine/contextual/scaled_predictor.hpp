// The linear half of AdaptiveModel: a ridge regression with an intercept for each arm, whose prior
// follows the data. Each coefficient's is in its column's own scale, and their common strength is
// estimated, so that features which say nothing come to cost next to nothing.
#pragma once
#include <pullarm/engine/contextual/linear_predictor.hpp>

namespace pullarm::detail {

class ScaledPredictor {
 public:
  explicit ScaledPredictor(const PredictorShape& shape)
      : fits_(shape.features + 1, true),
        columns_(shape.features + 1, {0, 1}),
        ridge_(first_ridge * static_cast<double>(shape.features)) {
    columns_[0].mean = fits_.row()[0] = 1;
  }

  static std::size_t bytes_a_model(const PredictorShape& shape) {
    return Regressions<double>::bytes_a_model(shape.features + 1, true);
  }

  void grow(std::size_t models) {
    tallies_.resize(models * tally_size());
    fits_.grow(models, prior());
  }

  void look(const double* features) {
    std::copy_n(features, fits_.size() - 1, fits_.row() + 1);
    fits_.look();
  }

  /// Variances are in the rewards' units.
  PULLARM_NOINLINE void predict(ModelList models, double* means, double* variances) {
    catch_up();
    fits_.means(models, means);
    if (variances == nullptr) return;
    fits_.variances(models, variances);
    const double noise = noise_variance();
    for (std::size_t i = 0; i < models.size(); ++i) variances[i] *= noise;
  }

  /// Where rewards take two values, a few quiet ones may be luck, so the noise is taken to be more.
  void set_coin_span(double span) { coin_span_ = span; }

  double expected(std::size_t model) const { return fits_.mean(model); }

  /// While nothing is predicted from it, only its sums need keep up.
  PULLARM_NOINLINE void learn(std::size_t model, const Evidence& seen, bool is_idle) {
    double* const tally = &tallies_[model * tally_size()];
    tally[0] += seen.squares;
    for (std::size_t i = 1; i < fits_.size(); ++i) tally[i] += fits_.row()[i] != 0 ? seen.count : 0;
    count_ += seen.count;
    lessons_ += 1;
    const bool is_due = lessons_ >= next_review_ * (is_idle ? 2 : 1);
    if (is_idle || is_due) {
      fits_.add_to_sums(model, linear_site(seen));
      is_behind_ = 1;
      if (is_due) review();
      return;
    }
    catch_up();
    const Belief fit = fits_.fit(model);
    // The least of the penalised squares, as that moves with the evidence.
    const double slope = seen.sum - seen.count * fit.mean;
    residue_ += seen.measured(fit.mean, 1).squares -
                slope * slope * fit.variance / std::max(1 + seen.count * fit.variance, 1e-6);
    fits_.add(model, fit, linear_site(seen), [this] { return prior(); });
  }

  void discount(double factor) {
    fits_.scale_sums(factor);
    for (double& sum : tallies_) sum *= factor;
    review();
  }

  /// Calls visit(some sums) until it has had them all.
  template <class Visit>
  void each_sums(Visit visit) {
    for (std::size_t model = 0; model < fits_.models(); ++model) {
      visit(std::span(&tallies_[model * tally_size()], tally_size()));
      visit(fits_.sums(model));
    }
  }

  /// Sets the prior by the sums, and solves.
  PULLARM_NOINLINE void review() {
    measure_columns();
    solve();
    const double wanted = better_ridge();
    if (wanted > 1.5 * ridge_ || 1.5 * wanted < ridge_) {
      ridge_ = wanted;
      solve();
    }
    next_review_ = lessons_ + std::max(lessons_ / 4,
                                       std::min(lessons_, 16 * static_cast<double>(fits_.size())));
  }

  void pack(auto& with) {
    fits_.pack(with);
    for (double& sum : tallies_) with(sum);
    for (Column& column : columns_) with(column.mean, column.variance);
    with(coin_span_, ridge_, level_, count_, residue_, lessons_, next_review_, is_behind_);
  }

 private:
  static constexpr double first_ridge = 0.2;  ///< For each feature.
  static constexpr double most_growth = 4;    ///< Of the ridge, at one review.
  static constexpr double level_pulls = 0.5;  ///< The weight of all arms' mean in each's intercept.
  static constexpr double doubt = 0.5;        ///< That of a fair coin's variance in the noise.

  struct Column {
    double mean, variance;
  };

  /// An arm's squared rewards, and then how often each feature was not 0.
  std::size_t tally_size() const { return fits_.size(); }

  /// Until two rewards differ any scale will do.
  double noise_variance() const {
    const double variance =
        (std::max(residue_, 0.0) + doubt * coin_span_ * coin_span_ / 4) / std::max(count_, 1.0);
    return variance > 0 ? variance : 1e-12 * level_ * level_ + 1e-200;
  }

  void catch_up() {
    if (is_behind_ > 0) solve();
  }

  Information prior() const {
    Information law = Information::none(fits_.size());
    for (std::size_t column = 0; column < fits_.size(); ++column) {
      const double mean = level_pulls * columns_[column].mean;
      for (std::size_t row = column; row < fits_.size(); ++row)
        law.at(row, column) = mean * columns_[row].mean;
      if (column > 0) law.at(column, column) += ridge_ * columns_[column].variance;
      law.pull_at(column) = mean * level_;
    }
    return law;
  }

  double total(std::size_t place) const {
    double sum = 0;
    for (std::size_t model = 0; model < fits_.models(); ++model) sum += fits_.sums(model)[place];
    return sum;
  }
  double total_tally(std::size_t place) const {
    double sum = 0;
    for (std::size_t i = place; i < tallies_.size(); i += tally_size()) sum += tallies_[i];
    return sum;
  }

  /// A column that is mostly 0, as a rare category's is, goes by its other values.
  void measure_columns() {
    count_ = total(0);
    if (count_ < 0.5) return;
    level_ = total(fits_.gram().pulls_start()) / count_;
    for (std::size_t i = 1; i < fits_.size(); ++i) {
      const double mean = total(Gram::row_start(i)) / count_;
      const double square = total(Gram::row_start(i) + i) / count_;
      const double variance = square - mean * mean;
      const double used = std::max(total_tally(i), 0.5) / count_;
      columns_[i] = {mean, square <= 1e-200            ? 1
                           : variance < 1e-12 * square ? square
                                                       : variance / used};
    }
  }

  void solve() {
    Information law = prior();
    const auto models = static_cast<double>(fits_.models());
    residue_ = total_tally(0) + models * level_pulls * level_ * level_;
    for (std::size_t model = 0; model < fits_.models(); ++model) {
      fits_.solve(model, law);
      for (std::size_t i = 0; i < fits_.size(); ++i) {
        const double own = fits_.coefficients(model)[i];
        const std::span sums = fits_.sums(model);
        // The ridge that solving adds is no part of the noise, however large the rewards are.
        const double added = least_ridge_share * (sums[Gram::row_start(i) + i] + law.at(i, i));
        residue_ -= own * (sums[fits_.gram().pulls_start() + i] + law.pull_at(i) + added * own);
      }
    }
    is_behind_ = 0;
  }

  /// With H the share of each coefficient that the data has settled, the scaled coefficients'
  /// squares have the expectation   noise * (tr H^2 / true ridge + (tr H - tr H^2) / ridge).
  double better_ridge() const {
    double squares = 0;
    double trace = 0;
    double trace_of_square = 0;
    for (std::size_t model = 0; model < fits_.models(); ++model) {
      for (std::size_t row = 1; row < fits_.size(); ++row) {
        const double precision = ridge_ * columns_[row].variance;
        const double settled = 1 - precision * fits_.covariance(model, row, row);
        squares += precision * std::pow(fits_.coefficients(model)[row], 2);
        trace += settled;
        trace_of_square += settled * settled;
        for (std::size_t column = 1; column < row; ++column) {
          const double shared = fits_.covariance(model, row, column);
          trace_of_square +=
              2 * (precision * shared) * (ridge_ * columns_[column].variance * shared);
        }
      }
    }
    if (trace_of_square < 1e-12 || residue_ <= 0) return ridge_;
    const double looser = (squares / noise_variance() - trace + trace_of_square) / trace_of_square;
    // Some freedom is kept, so that a weak signal can still show.
    const auto features = static_cast<double>(fits_.size() - 1);
    const double most = features * (1 + count_ / static_cast<double>(fits_.models()));
    return std::clamp(ridge_ / std::max(looser, 1 / most_growth), 1e-4, most);
  }

  Regressions<double> fits_;
  std::vector<double> tallies_;
  std::vector<Column> columns_;
  double ridge_;
  double coin_span_ = 0;
  double level_ = 0, count_ = 0,
         residue_ = 0;  ///< The rewards' mean, number and unexplained squares.
  double lessons_ = 0, next_review_ = 1, is_behind_ = 0;
};

}  // namespace pullarm::detail
