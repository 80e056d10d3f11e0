// A regression's sums, and its posterior solved from them.
#pragma once
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
// Linux distributions keep it in a folder of its own, which a plain compiler line does not search.
#if __has_include(<eigen3/Eigen/Cholesky>) && !__has_include(<Eigen/Cholesky>)
#include <eigen3/Eigen/Cholesky>
#else
#include <Eigen/Cholesky>
#endif
#pragma GCC diagnostic pop

#include <pullarm/engine/contextual/evidence.hpp>
#include <pullarm/numeric/batch.hpp>
#include <span>

namespace pullarm::detail {

/// A normal law by its precision, and that times its mean.
struct Information {
  Eigen::MatrixXd precision;
  Eigen::VectorXd pull;

  static Information none(std::size_t size) {
    const auto count = static_cast<Eigen::Index>(size);
    return {Eigen::MatrixXd::Zero(count, count), Eigen::VectorXd::Zero(count)};
  }
  double& at(std::size_t row, std::size_t column) {
    return precision(static_cast<Eigen::Index>(row), static_cast<Eigen::Index>(column));
  }
  double& pull_at(std::size_t row) { return pull(static_cast<Eigen::Index>(row)); }
};

inline constexpr double least_ridge_share = 1e-10;

/// Swaps the precision for the covariance and the pull for the mean, or back. Only the lower
/// triangle counts. Beside columns that are large and collinear any ridge is lost in rounding, so
/// each column gets one in proportion to its size.
PULLARM_NOINLINE inline void invert(Information& law) {
  // Priors are diagonal, wholly or from some row on.
  Eigen::Index size = law.precision.rows();
  for (; size > 0 && (law.precision.row(size - 1).head(size - 1).array() == 0).all(); --size) {
    double& own = law.precision(size - 1, size - 1);
    own = 1 / std::max(own, 1e-200);
    law.pull(size - 1) *= own;
  }
  if (size == 0) return;
  Eigen::MatrixXd dense = law.precision.topLeftCorner(size, size);
  const Eigen::VectorXd diagonal = dense.diagonal();
  Eigen::LLT<Eigen::MatrixXd> factor;
  for (double share = least_ridge_share; share < 1e20; share *= 100) {
    dense.diagonal() = diagonal + share * diagonal.cwiseAbs();
    if (factor.compute(dense).info() == Eigen::Success) break;
  }
  // The inverse's lower triangle, from some column on, needs only the factor from there on.
  constexpr Eigen::Index step = 24;
  for (Eigen::Index first = 0; first < size; first += step) {
    const Eigen::Index rows = size - first;
    const auto rest =
        factor.matrixLLT().bottomRightCorner(rows, rows).triangularView<Eigen::Lower>();
    dense.setIdentity(rows, std::min(step, rows));
    rest.solveInPlace(dense);
    rest.transpose().solveInPlace(dense);
    law.precision.block(first, first, rows, dense.cols()) = dense;
  }
  dense = law.pull.head(size);
  factor.solveInPlace(dense);
  law.pull.head(size) = dense;
}

/// The layout of one model's sums: those of weight * x x' in the rows of a lower triangle, and
/// then those of pull * x. Saved agents hold it, so rows are padded alike on every processor.
struct Gram {
  static constexpr std::size_t step = 8;
  std::size_t size;

  static std::size_t padded(std::size_t count) { return (count + step - 1) / step * step; }
  static std::size_t row_start(std::size_t row) {
    return (row / step + 1) * (row / step * step / 2 + row % step) * step;
  }
  std::size_t pulls_start() const { return row_start(size); }
  std::size_t length() const { return pulls_start() + padded(size); }

  /// x must be padded with zeros.
  void add(double* sums, const double* x, const Site& site) const {
    for (std::size_t row = 0; site.weight != 0 && row < size; ++row) {
      if (x[row] != 0) add_to_row(sums + row_start(row), x, site.weight * x[row], row + 1);
    }
    add_to_row(sums + pulls_start(), x, site.pull, size);
  }

  /// Calls visit(one of the sums, its place in the law) for each.
  template <class Visit>
  void pair_with(double* sums, Information& law, Visit visit) const {
    for (std::size_t row = 0; row < size; ++row) {
      for (std::size_t column = 0; column <= row; ++column)
        visit(sums[row_start(row) + column], law.at(row, column));
      visit(sums[pulls_start() + row], law.pull_at(row));
    }
  }

 private:
  static PULLARM_HOST_INLINE void add_to_row(double* row, const double* x, double factor,
                                             std::size_t count) {
    using Ops = NumberOps<Batch>;
    for (std::size_t i = 0; i < padded(count); i += lanes<Batch>)
      Ops::store(row + i, math::fma(Ops::load(x + i), factor, Ops::load(row + i)));
  }
};

}  // namespace pullarm::detail
