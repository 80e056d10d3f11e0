// One stream as a uniform random bit generator, for Boost.Random and <random>.
#pragma once
#include <utility>

#include <pullarm/random/stream.hpp>

namespace pullarm {

class Engine {
 public:
  using result_type = std::uint64_t;

  PULLARM_HOST_DEVICE explicit Engine(std::uint64_t seed, std::uint64_t run = 0,
                                      Purpose purpose = Purpose::reward, std::uint64_t arm = 0,
                                      std::uint64_t index = 0)
      : stream_(Stream<double>::at(seed, run, purpose, arm, index)) {}

  /// For a stream whose first block has been worked out already, in SIMD lanes with others.
  Engine(const Stream<double>& stream, std::uint64_t first, std::uint64_t second)
      : stream_(stream), ready_(2), first_(first), second_(second) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }

  PULLARM_INLINE result_type operator()() {
    if (drawn_ == ready_) next_block();
    return drawn_++ % 2 == 0 ? first_ : second_;
  }

  /// Uniform on the open interval (0, 1).
  PULLARM_INLINE double uniform() { return Stream<double>::fraction((*this)(), 0x1p-53); }

  /// Uniform on 0 .. count - 1. Unlike Boost's, its draws are the same in every version.
  PULLARM_HOST_DEVICE std::size_t below(std::size_t count) {
    return static_cast<std::size_t>(uniform() * static_cast<double>(count));
  }

  /// Fills order[first .. first + count) with 0 .. count - 1 in a uniformly random order.
  template <class Array>
  PULLARM_HOST_DEVICE void permute(Array&& order, std::size_t count, std::size_t first = 0) {
    for (std::size_t i = 0; i < count; ++i) order[first + i] = static_cast<std::uint32_t>(i);
    for (std::size_t left = count; left > 1; --left)
      std::swap(order[first + left - 1], order[first + below(left)]);
  }

 private:
  PULLARM_HOST_DEVICE PULLARM_NOINLINE void next_block() {
    const auto [w0, w1, w2, w3] = stream_.words(ready_ / 2);
    first_ = Stream<double>::join(w0, w1);
    second_ = Stream<double>::join(w2, w3);
    ready_ += 2;
  }

  Stream<double> stream_;
  std::uint64_t drawn_ = 0, ready_ = 0;
  std::uint64_t first_ = 0, second_ = 0;
};

}  // namespace pullarm
