// Several Bayesian regressions on one row of features. Each keeps its covariance and coefficients,
// which a reward changes by a rank-one step (Sherman and Morrison), and if asked the sums from
// which they can be solved afresh.
#pragma once
#include <pullarm/engine/contextual/gram.hpp>
#include <pullarm/engine/contextual/packing.hpp>
#include <pullarm/numeric/tiles.hpp>

namespace pullarm::detail {

using ModelList = std::span<const std::uint32_t>;

/// So many steps of one model leave rounding errors of no account, even in floats.
inline constexpr double steps_between_solves = 65'536;

template <std::floating_point T>
class Regressions {
  using Tile = Tiles<T>;
  using Row = typename Tile::Row;

 public:
  /// The first `dense` features, a whole number of SIMD rows, are seldom 0.
  Regressions(std::size_t size, bool keeps_sums, std::size_t dense = 0)
      : gram_{size},
        blocks_(Tile::blocks_for(size)),
        matrix_size_(Tile::matrix_size(blocks_)),
        stride_(matrix_size_ + blocks_ * Tile::side),
        dense_(dense),
        keeps_sums_(keeps_sums),
        row_(size + 16),
        gain_(size + 16),
        wide_row_(size + 16),
        used_(size + 1) {}

  static std::size_t bytes_a_model(std::size_t size, bool keeps_sums) {
    return sizeof(T) * Tile::matrix_size(Tile::blocks_for(size) + 1) +
           (keeps_sums ? 8 * Gram{size}.length() : 0);
  }

  std::size_t size() const { return gram_.size; }
  std::size_t models() const { return steps_.size(); }
  const Gram& gram() const { return gram_; }
  std::span<double> sums(std::size_t model) const {
    return {sums_.data() + model * gram_.length(), gram_.length()};
  }

  /// New models start at the prior.
  PULLARM_COLD void grow(std::size_t count, Information prior) {
    const std::size_t first = models();
    if (count == first) return;
    posteriors_.resize(count * stride_);
    steps_.resize(count);
    if (keeps_sums_) sums_.resize(count * gram_.length());
    start_from(first, std::move(prior));
  }

  /// Those from `first` on forget all they have learnt.
  PULLARM_COLD void start_from(std::size_t first, Information prior) {
    invert(prior);
    set_posterior(first, prior);
    for (std::size_t model = first; model < models(); ++model) {
      if (model > first) std::copy_n(covariance(first), stride_, covariance(model));
      if (keeps_sums_) std::fill_n(sums(model).data(), gram_.length(), 0.0);
      steps_[model] = {};
    }
  }

  /// Fill it, and then call look().
  T* row() const { return row_.data(); }
  PULLARM_HOST_INLINE void look() {
    if (blocks_ <= 3) return;
    std::uint32_t* const used = used_.data();
    const T* const x = row();
    std::size_t count = 0;
    for (auto i = static_cast<std::uint32_t>(dense_), end = static_cast<std::uint32_t>(size());
         i < end; ++i) {
      used[count] = i;
      count += x[i] != 0 ? 1 : 0;
    }
    used_count_ = count;
    is_sparse_ = 2 * count < size() - dense_;
  }

  /// These two write whole SIMD rows, to arrays that are aligned and have the room.
  PULLARM_HOST_INLINE void means(ModelList chosen, T* out) const {
    with_blocks([&](auto blocks) PULLARM_INLINE_LAMBDA {
      sum_for_each(chosen, out, [&](std::size_t model) PULLARM_INLINE_LAMBDA {
        return Tile::dot(coefficients(model), row(), blocks);
      });
    });
  }
  PULLARM_HOST_INLINE void variances(ModelList chosen, T* out) {
    if (blocks_ > 3) return large_variances(chosen, out);
    with_blocks([&](auto blocks) PULLARM_INLINE_LAMBDA {
      sum_for_each(chosen, out, [&](std::size_t model) PULLARM_INLINE_LAMBDA {
        return Tile::quadratic(covariance(model), row(), blocks);
      });
    });
  }
  double mean(std::size_t model) const {
    return Tile::sum(Tile::dot(coefficients(model), row(), blocks_));
  }
  PULLARM_HOST_INLINE double variance(std::size_t model) const {
    const T* const matrix = covariance(model);
    if (!is_sparse_) return Tile::sum(Tile::quadratic(matrix, row(), blocks_));
    return Tile::sum(Tile::quadratic(matrix, row(), dense_ / Tile::side) +
                     Tile::quadratic(matrix, row(), {used_.data(), used_count_}));
  }

  /// One of these two comes before add().
  PULLARM_HOST_INLINE void prepare(std::size_t model) {
    with_blocks([&](auto blocks) PULLARM_INLINE_LAMBDA {
      Tile::multiply(covariance(model), row(), blocks, gain_.data());
    });
  }
  Belief fit(std::size_t model) {
    prepare(model);
    return {mean(model), std::max<double>(Tile::sum(Tile::dot(gain_.data(), row(), blocks_)), 0)};
  }

  /// Where a step would lose its digits, or many have been taken, it solves under prior().
  template <class Prior>
  PULLARM_HOST_INLINE void add(std::size_t model, const Belief& fit, const Site& site,
                               Prior prior) {
    Steps& steps = steps_[model];
    const double spread = 1 + site.weight * fit.variance;
    // Solving bounds the variance in every column that has been met.
    const bool is_sound = spread > 1e-6 && spread < (steps.solved > 0 ? 1e13 : 1e8);
    if (!is_sound && !keeps_sums_) [[unlikely]] {
      recover_sums(prior());
    }
    if (keeps_sums_) {
      add_to_sums(model, site);
      if (!is_sound || ++steps.taken >= steps_between_solves) [[unlikely]] {
        return solve(model, prior());
      }
    }
    const double inverse = 1 / spread;
    const Row move(static_cast<T>((site.pull - site.weight * fit.mean) * inverse));
    const auto shrink = static_cast<T>(-site.weight * inverse);
    with_blocks([&](auto blocks) PULLARM_INLINE_LAMBDA {
      T* const own = coefficients(model);
      const T* const gain = gain_.data();
      for (std::size_t block = 0; block < blocks; ++block)
        Tile::store(own, block, Tile::load(own, block) + Tile::load(gain, block) * move);
      if (site.weight != 0) Tile::add_outer(covariance(model), gain, shrink, blocks);
    });
  }

  /// Alone, this leaves the posterior behind until the next solve.
  PULLARM_NOINLINE void add_to_sums(std::size_t model, const Site& site) {
    std::copy_n(row(), size(), wide_row_.data());
    gram_.add(sums(model).data(), wide_row_.data(), site);
  }

  PULLARM_NOINLINE void solve(std::size_t model, Information law) {
    gram_.pair_with(sums(model).data(), law, [](double sum, double& total) { total += sum; });
    invert(law);
    set_posterior(model, law);
    steps_[model] = {0, 1};
  }

  void scale_sums(double factor) {
    for (std::size_t i = 0; i < sums_.size(); ++i) sums_[i] *= factor;
  }

  /// The column must not come after the row.
  double covariance(std::size_t model, std::size_t row, std::size_t column) const {
    return covariance(model)[Tile::place(row, column)];
  }
  T* coefficients(std::size_t model) const { return covariance(model) + matrix_size_; }

  /// In an order that does not depend on the processor.
  template <class Packer>
  PULLARM_COLD void pack(Packer& with) {
    for (std::size_t model = 0; model < models(); ++model) {
      for (std::size_t row = 0; row < size(); ++row) {
        for (std::size_t column = 0; column <= row; ++column) {
          with(covariance(model)[Tile::place(row, column)]);
          if (Packer::reads) mirror(model, row, column);
        }
        with(coefficients(model)[row]);
      }
      with(steps_[model].taken, steps_[model].solved);
      for (double& sum : sums(model)) with(sum);
    }
  }

 private:
  struct Steps {
    double taken = 0, solved = 0;
  };

  T* covariance(std::size_t model) const { return posteriors_.data() + model * stride_; }

  /// With one block, loops would cost more than the sums.
  template <class Work>
  PULLARM_HOST_INLINE void with_blocks(Work work) const {
    if (blocks_ == 1) return work(std::integral_constant<std::size_t, 1>{});
    work(blocks_);
  }

  /// Each pass starts where the last ended, among the matrices that are still in the cache.
  PULLARM_NOINLINE void large_variances(ModelList chosen, T* out) {
    goes_back_ = !goes_back_;
    for (std::size_t step = 0; step < chosen.size(); ++step) {
      const std::size_t i = goes_back_ ? chosen.size() - 1 - step : step;
      out[i] = static_cast<T>(variance(chosen[i]));
    }
  }

  template <class Terms>
  static PULLARM_HOST_INLINE void sum_for_each(ModelList chosen, T* out, Terms terms_of) {
    for (std::size_t first = 0; first < chosen.size(); first += Tile::side) {
      Row terms[Tile::side];
      PULLARM_UNROLL(8)
      for (std::size_t i = 0; i < Tile::side; ++i)
        terms[i] = first + i < chosen.size() ? terms_of(chosen[first + i]) : Row(T{0});
      Tile::store(out + first, 0, Tile::sums(terms));
    }
  }

  void mirror(std::size_t model, std::size_t row, std::size_t column) {
    if (row / Tile::side == column / Tile::side)
      covariance(model)[Tile::place(column, row)] = covariance(model)[Tile::place(row, column)];
  }

  void set_posterior(std::size_t model, Information& moments) {
    for (std::size_t column = 0; column < size(); ++column) {
      for (std::size_t row = column; row < size(); ++row) {
        covariance(model)[Tile::place(row, column)] = static_cast<T>(moments.at(row, column));
        mirror(model, row, column);
      }
      coefficients(model)[column] = static_cast<T>(moments.pull_at(column));
    }
  }

  /// A short run keeps no sums unless it comes to need them.
  PULLARM_NOINLINE void recover_sums(Information prior) {
    keeps_sums_ = true;
    sums_.resize(models() * gram_.length());
    for (std::size_t model = 0; model < models(); ++model) {
      Information law = Information::none(size());
      for (std::size_t row = 0; row < size(); ++row) {
        for (std::size_t column = 0; column <= row; ++column)
          law.at(row, column) = covariance(model, row, column);
        law.pull_at(row) = coefficients(model)[row];
      }
      invert(law);
      gram_.pair_with(sums(model).data(), law, [](double& sum, double total) { sum = total; });
      gram_.pair_with(sums(model).data(), prior, [](double& sum, double part) { sum -= part; });
    }
  }

  Gram gram_;
  std::size_t blocks_, matrix_size_, stride_, dense_, used_count_ = 0;
  bool keeps_sums_, is_sparse_ = false, goes_back_ = false;
  HeapArray<T> posteriors_, row_, gain_;
  HeapArray<double> sums_, wide_row_;
  HeapArray<Steps> steps_;
  HeapArray<std::uint32_t> used_;
};

}  // namespace pullarm::detail
