// Vectors and symmetric matrices in SIMD rows, for a regression's work in each round.
//
// A vector is padded with zeros to `blocks` rows. A matrix is its lower triangle in square tiles,
// one row of tiles after another. Both are aligned to 64 bytes.
#pragma once
#include <algorithm>
#include <pullarm/numeric/batch.hpp>
#include <span>

namespace pullarm::detail {

template <std::floating_point T>
struct Tiles {
  using Row = xsimd::batch<T>;
  static constexpr std::size_t side = Row::size;
  static constexpr std::size_t area = side * side;

  static std::size_t blocks_for(std::size_t size) { return (size + side - 1) / side; }
  static std::size_t matrix_size(std::size_t blocks) { return blocks * (blocks + 1) / 2 * area; }

  /// For a column no later than the row's own block.
  static std::size_t place(std::size_t row, std::size_t column) {
    return matrix_size(row / side) + column / side * area + row % side * side + column % side;
  }

  static PULLARM_HOST_INLINE Row load(const T* from, std::size_t row = 0) {
    return Row::load_aligned(from + row * side);
  }
  static PULLARM_HOST_INLINE void store(T* to, std::size_t row, const Row& values) {
    values.store_aligned(to + row * side);
  }

  static PULLARM_HOST_INLINE T sum(const Row& row) {
#if XSIMD_VERSION_MAJOR >= 9
    return xsimd::reduce_add(row);
#else
    return xsimd::hadd(row);
#endif
  }
  /// The sum of each of `side` rows. xsimd 8's haddp puts AVX-512's floats in the wrong order.
  template <std::size_t Count = side>
  static PULLARM_HOST_INLINE Row sums(const Row* rows) {
    if constexpr (Count == 1) {
      return rows[0];
    } else {
      return neighbours_added(sums<Count / 2>(rows), sums<Count / 2>(rows + Count / 2),
                              std::make_index_sequence<side>());
    }
  }

  /// This and the next two leave a row whose sum is the answer.
  static PULLARM_HOST_INLINE Row dot(const T* a, const T* b, std::size_t blocks) {
    Row total = load(a) * load(b);
    for (std::size_t block = 1; block < blocks; ++block)
      total = xsimd::fma(load(a, block), load(b, block), total);
    return total;
  }

  /// x' M x.
  static PULLARM_HOST_INLINE Row quadratic(const T* tile, const T* x, std::size_t blocks) {
    Row total(T{0});
    for (std::size_t down = 0; down < blocks; ++down, tile += area) {
      const T* const weights = x + down * side;
      Row below(T{0});
      for (std::size_t across = 0; across < down; ++across, tile += area)
        below = xsimd::fma(combination(tile, weights), load(x, across), below);
      const Row own = combination(tile, weights) * load(x, down);
      total = down == 0 ? own : total + (own + (below + below));
    }
    return total;
  }

  /// The part of that from some rows of the lower triangle, such as those where x is not 0.
  static PULLARM_HOST_INLINE Row quadratic(const T* matrix, const T* x,
                                           std::span<const std::uint32_t> used) {
    Row total(T{0});
    for (const std::size_t i : used) {
      const T* row = matrix + place(i, 0);
      Row below(T{0});
      for (std::size_t across = 0; across < i / side; ++across, row += area)
        below = xsimd::fma(load(row), load(x, across), below);
      total = xsimd::fma(xsimd::fma(load(row), load(x, i / side), below + below), Row(x[i]), total);
    }
    return total;
  }

  /// product = M x.
  static PULLARM_HOST_INLINE void multiply(const T* tile, const T* x, std::size_t blocks,
                                           T* product) {
    store(product, 0, combination(tile, x));
    for (std::size_t down = 1; down < blocks; ++down) {
      const T* const weights = x + down * side;
      Row dots[side];
      std::fill_n(dots, side, Row(T{0}));
      for (std::size_t across = 0; across < down; ++across) {
        tile += area;
        store(product, across, load(product, across) + combination(tile, weights));
        PULLARM_UNROLL(16)
        for (std::size_t i = 0; i < side; ++i)
          dots[i] = xsimd::fma(load(tile, i), load(x, across), dots[i]);
      }
      store(product, down, sums(dots) + combination(tile += area, weights));
    }
  }

  /// M += factor * u u'. Each product of two is taken first, so that M stays exactly symmetric.
  static PULLARM_HOST_INLINE void add_outer(T* tile, const T* u, T factor, std::size_t blocks) {
    for (std::size_t down = 0; down < blocks; ++down) {
      Row own[side];
      PULLARM_UNROLL(16)
      for (std::size_t i = 0; i < side; ++i) own[i] = Row(u[down * side + i]);
      for (std::size_t across = 0; across <= down; ++across, tile += area) {
        const Row values = load(u, across);
        PULLARM_UNROLL(16)
        for (std::size_t i = 0; i < side; ++i)
          store(tile, i, xsimd::fma(own[i] * values, Row(factor), load(tile, i)));
      }
    }
  }

  /// `count` or more if several values are the largest, or any is NaN.
  static PULLARM_HOST_INLINE std::size_t place_of_largest(const T* values, std::size_t count) {
    const Row places = lane_numbers(std::make_index_sequence<side>());
    const Row end(static_cast<T>(static_cast<std::int64_t>(count)));
    const Row none(-std::numeric_limits<T>::infinity());
    const auto fold = [&](Row total, auto step) PULLARM_INLINE_LAMBDA {
      Row here = places;
      for (std::size_t row = 0; row * side < count; ++row, here += Row(T{side}))
        total = step(total, xsimd::select(here < end, load(values, row), none), here);
      return total;
    };
    const Row top = largest(fold(
        none, [](Row most, Row own, Row) PULLARM_INLINE_LAMBDA { return xsimd::max(most, own); }));
    const Row marks = fold(Row(T{0}), [&](Row total, Row own, Row here) PULLARM_INLINE_LAMBDA {
      return xsimd::select(own < top, total, total + here + end);
    });
    return static_cast<std::size_t>(static_cast<std::int64_t>(sum(marks))) - count;
  }

  /// e to the power of each, but 0 where it is so small that its products might be subnormal.
  static PULLARM_HOST_INLINE Row fading(const Row& x) {
    const Row least(T{-16});
    return xsimd::select(x > least, xsimd::exp(xsimd::max(x, least)), Row(T{0}));
  }

 private:
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias
  typedef T Values __attribute__((vector_size(sizeof(Row))));

  template <std::size_t... Lane>
  static PULLARM_HOST_INLINE Row lane_numbers(std::index_sequence<Lane...> /*lanes*/) {
    alignas(64) static constexpr T numbers[] = {T{Lane}...};
    return load(numbers);
  }

  /// The largest lane, in every lane.
  template <std::size_t Apart = side / 2>
  static PULLARM_HOST_INLINE Row largest(const Row& row) {
    const Row pairs = xsimd::max(row, swapped<Apart>(row, std::make_index_sequence<side>()));
    if constexpr (Apart == 1) {
      return pairs;
    } else {
      return largest<Apart / 2>(pairs);
    }
  }

  template <std::size_t Apart, std::size_t... Lane>
  static PULLARM_HOST_INLINE Row swapped(const Row& row, std::index_sequence<Lane...> /*lanes*/) {
    const auto values = __builtin_bit_cast(Values, row);
    return __builtin_bit_cast(Row, __builtin_shufflevector(values, values, (Lane ^ Apart)...));
  }

  /// The sums of lanes 0 and 1, 2 and 3, and so on through both rows.
  template <std::size_t... Lane>
  static PULLARM_HOST_INLINE Row neighbours_added(const Row& first, const Row& second,
                                                  std::index_sequence<Lane...> /*lanes*/) {
    const auto a = __builtin_bit_cast(Values, first);
    const auto b = __builtin_bit_cast(Values, second);
    return __builtin_bit_cast(Row, __builtin_shufflevector(a, b, (2 * Lane)...) +
                                       __builtin_shufflevector(a, b, (2 * Lane + 1)...));
  }

  /// A tile's rows, each times its weight. Two chains halve the wait.
  static PULLARM_HOST_INLINE Row combination(const T* tile, const T* weights) {
    Row even = load(tile, 0) * Row(weights[0]);
    Row odd = load(tile, 1) * Row(weights[1]);
    PULLARM_UNROLL(8)
    for (std::size_t i = 2; i < side; i += 2) {
      even = xsimd::fma(load(tile, i), Row(weights[i]), even);
      odd = xsimd::fma(load(tile, i + 1), Row(weights[i + 1]), odd);
    }
    return even + odd;
  }
};

}  // namespace pullarm::detail
