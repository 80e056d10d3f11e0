// Features made from a sample of contexts: a constant, each column in its own scale, and the
// nearness exp(-|u - c|^2 / s) of those scaled columns u to each of some centres c.
#pragma once
#include <map>
#include <pullarm/engine/contextual/regressions.hpp>
#include <pullarm/random/engine.hpp>

namespace pullarm::detail {

class RadialBasis {
  using Tile = Tiles<float>;

 public:
  static constexpr std::size_t centres = 128;

  explicit RadialBasis(std::size_t features)
      : columns_(features), places_(features * centres), offsets_(centres), used_(features + 1) {
    std::fill_n(offsets_.data(), centres, unused);
  }

  /// The nearnesses come first, so that they fill whole SIMD rows.
  static std::size_t size_for(std::size_t features) { return centres + features + 1; }

  /// What is known of one context in the sample.
  struct Case {
    std::size_t model;
    double reward;  ///< Measured from a miss, or from the mean.
    double weight;
  };

  /// `rows` holds a context for each case. Centres are drawn as k-means++ draws its seeds, and more
  /// often where the weight is large.
  PULLARM_NOINLINE void fit_to(std::span<const double> rows, std::span<const Case> cases) {
    const std::size_t count = cases.size();
    const std::size_t size = columns_.size();
    measure_columns(rows, count);
    if (count >= 64) stretch_telling_columns(points_of(rows), cases);
    const Eigen::MatrixXf points = points_of(rows);
    spread_ =
        (points.rowwise() - points.colwise().mean()).squaredNorm() / static_cast<float>(count);
    if (spread_ < 1e-6) spread_ = 1;
    const auto reach = static_cast<float>(sharpness / spread_);

    std::fill_n(places_.data(), places_.size(), 0.0F);
    std::fill_n(offsets_.data(), centres, unused);
    const Eigen::ArrayXf lengths = points.rowwise().squaredNorm();
    Eigen::ArrayXf nearest = Eigen::ArrayXf::Constant(points.rows(), 1e3F);
    Engine engine(count);
    for (std::size_t centre = 0; centre < centres; ++centre) {
      const auto drawn = draw(cases, nearest, engine);
      if (drawn < 0) break;
      const Eigen::VectorXf chosen = points.row(drawn);
      nearest = nearest.min(lengths + lengths(drawn) - 2 * (points * chosen).array());
      for (std::size_t i = 0; i < size; ++i)
        places_[i * centres + centre] = 2 * reach * chosen(static_cast<Eigen::Index>(i));
      offsets_[centre] = -reach * lengths(drawn);
    }
  }

  PULLARM_NOINLINE void expand(const double* features, float* row) {
    float* const scaled = row + centres;
    scale(features, scaled);
    scaled[columns_.size()] = 1;
    nearness(scaled, row);
  }

  /// That of a Gaussian process with this kernel, which the centres support, plus a linear one.
  PULLARM_NOINLINE Information prior() {
    const std::size_t size = columns_.size();
    Information law = Information::none(size_for(size));
    const HeapArray<float> row(centres);
    std::vector<float> centre(size);
    for (std::size_t column = 0; column < centres; ++column) {
      for (std::size_t i = 0; i < size; ++i)
        centre[i] = places_[i * centres + column] * static_cast<float>(spread_ / (2 * sharpness));
      nearness(centre.data(), row.data());
      for (std::size_t i = column + 1; i < centres; ++i)
        law.at(i, column) = row[i] / radial_variance;
      law.at(column, column) = (1 + nugget) / radial_variance;
    }
    for (std::size_t i = centres; i < centres + size; ++i) law.at(i, i) = spread_ / linear_variance;
    law.at(centres + size, centres + size) = 1 / level_variance;
    return law;
  }

  /// About the prior variance of a prediction.
  static double typical_variance() { return radial_variance + linear_variance; }

  void pack(auto& with) {
    for (Column& column : columns_) with(column.median, column.per_unit);
    for (std::size_t i = 0; i < places_.size(); ++i) with(places_[i]);
    for (std::size_t i = 0; i < centres; ++i) with(offsets_[i]);
    with(spread_);
  }

 private:
  // Variances are in log odds.
  static constexpr double radial_variance = 50, linear_variance = 10, level_variance = 4;
  static constexpr double sharpness = 1.4;  ///< The columns' summed variance, over s.
  static constexpr double nugget = 0.02;    ///< Keeps close centres apart.
  static constexpr double far = 3;       ///< Beyond so many units a column grows by its logarithm.
  static constexpr double outlier = 10;  ///< The most usual distances that one counts for.
  static constexpr float unused = -1e4;

  struct Column {
    double median = 0, per_unit = 0;
  };

  static double median_of(std::vector<double>& values) {
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
  }

  /// A unit is the root mean square of the distances from the median that are not 0. So a category
  /// is 0 or 1 however rare it is.
  void measure_columns(std::span<const double> rows, std::size_t count) {
    std::vector<double> values(count);
    std::vector<double> distances;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      for (std::size_t i = 0; i < count; ++i) values[i] = rows[i * columns_.size() + column];
      const double median = median_of(values);
      distances.clear();
      for (const double value : values) {
        if (value != median) distances.push_back(std::abs(value - median));
      }
      const double most = distances.empty() ? 0 : outlier * median_of(distances);
      double squares = 0;
      for (const double distance : distances) squares += std::pow(std::min(distance, most), 2);
      const auto others = static_cast<double>(distances.size());
      // A column of zeros may be a category that is still to come.
      const double unit = squares > 1e-200 ? std::sqrt(squares / others) : std::abs(median);
      columns_[column] = {median, unit > 1e-100 ? 1 / unit : 1};
    }
  }

  /// Scaled, with a row for each.
  Eigen::MatrixXf points_of(std::span<const double> rows) const {
    const std::size_t size = columns_.size();
    Eigen::MatrixXf points(size, rows.size() / size);
    for (std::size_t i = 0; i < rows.size(); i += size) scale(&rows[i], points.data() + i);
    return points.transpose();
  }

  /// A column counts for more in distances if it goes with the arms' rewards.
  void stretch_telling_columns(Eigen::MatrixXf points, std::span<const Case> cases) {
    points.rowwise() -= Eigen::RowVectorXf(points.colwise().mean());
    std::map<std::size_t, std::pair<Eigen::RowVectorXf, float>> by_model;
    for (Eigen::Index i = 0; i < points.rows(); ++i) {
      const Case& own = cases[static_cast<std::size_t>(i)];
      auto& [products, squares] =
          by_model.try_emplace(own.model, Eigen::RowVectorXf::Zero(points.cols()), 1).first->second;
      products += static_cast<float>(own.reward) * points.row(i);
      squares += static_cast<float>(own.reward * own.reward);
    }
    Eigen::RowVectorXf telling = Eigen::RowVectorXf::Zero(points.cols());
    for (const auto& [model, sums] : by_model) telling += sums.first.cwiseAbs2() / sums.second;
    telling.array() /= points.colwise().squaredNorm().array() + 1;
    const double usual = telling.mean();
    for (std::size_t i = 0; usual > 0 && i < columns_.size(); ++i)
      columns_[i].per_unit *=
          std::pow(telling(static_cast<Eigen::Index>(i)) / usual + 0.2, 1.0 / 3);
  }

  void scale(const double* features, float* scaled) const {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      double units = (features[i] - columns_[i].median) * columns_[i].per_unit;
      if (std::abs(units) > far) [[unlikely]] {
        units = std::copysign(far + std::min(std::log(std::abs(units) - far + 1), 2 * far), units);
      }
      scaled[i] = static_cast<float>(units);
    }
  }

  void nearness(const float* scaled, float* out) {
    float length = 0;
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < columns_.size(); ++i) {
      used_[count] = i;
      count += scaled[i] != 0 ? 1 : 0;
    }
    for (std::size_t i = 0; i < count; ++i) length += scaled[used_[i]] * scaled[used_[i]];
    const Tile::Row own(static_cast<float>(-sharpness / spread_) * length);
    constexpr std::size_t together = 8;
    for (std::size_t first = 0; first < centres / Tile::side; first += together) {
      Tile::Row powers[together];
      PULLARM_UNROLL(8)
      for (std::size_t k = 0; k < together; ++k)
        powers[k] = Tile::load(offsets_.data(), first + k) + own;
      for (std::size_t i = 0; i < count; ++i) {
        const Tile::Row value(scaled[used_[i]]);
        PULLARM_UNROLL(8)
        for (std::size_t k = 0; k < together; ++k)
          powers[k] += Tile::load(&places_[used_[i] * centres], first + k) * value;
      }
      PULLARM_UNROLL(8)
      for (std::size_t k = 0; k < together; ++k)
        Tile::store(out, first + k, Tile::fading(powers[k]));
    }
  }

  /// -1 if every point is a centre already.
  Eigen::Index draw(std::span<const Case> cases, const Eigen::ArrayXf& nearest,
                    Engine& engine) const {
    const auto merit = [&](Eigen::Index i) {
      return nearest(i) > 1e-4 * spread_ ? cases[static_cast<std::size_t>(i)].weight * nearest(i)
                                         : 0;
    };
    double total = 0;
    for (Eigen::Index i = 0; i < nearest.size(); ++i) total += merit(i);
    double left = total * engine.uniform();
    for (Eigen::Index i = 0; i < nearest.size(); ++i) {
      if ((left -= merit(i)) < 0) return i;
    }
    return -1;
  }

  std::vector<Column> columns_;
  /// The power of a centre's nearness is its offset, plus its place times u, less a multiple of
  /// |u|^2. Places are by column.
  HeapArray<float> places_, offsets_;
  double spread_ = 1;  ///< The scaled columns' summed variance.
  HeapArray<std::uint32_t> used_;
};

}  // namespace pullarm::detail
