// Lengths laid end to end, and the one in which a point falls, in O(log K) a change or a search. A
// node is always the sum of its two children, so no rounding builds up.
#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <pullarm/engine/heap_array.hpp>

namespace pullarm::detail {

class SumTree {
 public:
  PULLARM_NOINLINE void resize(std::size_t count) {
    leaves_ = std::bit_ceil(count);
    nodes_.resize(2 * leaves_);
  }

  /// The first `count` are then written through lengths(), before add_up().
  double* lengths() { return nodes_.data() + leaves_; }
  PULLARM_NOINLINE void add_up(std::size_t count) {
    std::fill(lengths() + count, lengths() + leaves_, 0.0);
    for (std::size_t node = leaves_ - 1; node > 0; --node)
      nodes_[node] = nodes_[2 * node] + nodes_[2 * node + 1];
  }

  PULLARM_HOST_INLINE void set(std::size_t index, double length) {
    double* const nodes = nodes_.data();
    for (std::size_t node = leaves_ + index; node > 1; node /= 2) {
      nodes[node] = length;
      length += nodes[node ^ 1];
    }
    nodes[1] = length;
  }

  double total() const { return nodes_[1]; }
  double length(std::size_t index) const { return nodes_[leaves_ + index]; }

  /// Several at once, as each alone would wait for every load. A rounding may give a length of 0.
  template <std::size_t Count>
  PULLARM_HOST_INLINE std::array<std::size_t, Count> find(std::array<double, Count> points) const {
    const double* const nodes = nodes_.data();
    std::array<std::size_t, Count> found;
    found.fill(1);
    for (std::size_t level = 1; level < leaves_; level *= 2) {
      PULLARM_UNROLL(8)
      for (std::size_t i = 0; i < Count; ++i) {
        // In arithmetic, since a branch here would be a coin toss.
        const double left = nodes[2 * found[i]];
        const std::uint64_t right = points[i] >= left ? 1 : 0;
        points[i] -= __builtin_bit_cast(double, __builtin_bit_cast(std::uint64_t, left) & -right);
        found[i] = 2 * found[i] + right;
      }
    }
    for (std::size_t& node : found) node -= leaves_;
    return found;
  }

 private:
  std::size_t leaves_ = 0;
  HeapArray<double> nodes_;
};

}  // namespace pullarm::detail
