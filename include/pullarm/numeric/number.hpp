// The number type of every formula: a double, or a batch of doubles with one per SIMD lane.
// This header needs neither xsimd nor Boost, so device code can include it.
#pragma once
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

// These let the compiler undo the rounding that exp relies on, and drop every test for NaN.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error \
    "pullarm gives wrong results under -ffast-math, -Ofast or their parts: add -fno-fast-math for the files that include it"
#endif

#define PULLARM_PRAGMA(text) _Pragma(#text)
#ifdef __CUDACC__
#define PULLARM_HOST_DEVICE __host__ __device__
#define PULLARM_UNROLL(times)
// nvcc only warns when a kernel calls a function that lacks PULLARM_HOST_DEVICE, and drops the
// call. Its other warning of this is also given for code that no kernel calls.
#pragma nv_diag_error 20011
#pragma nv_diag_suppress 20014
#else
#define PULLARM_HOST_DEVICE
#define PULLARM_UNROLL(times) PULLARM_PRAGMA(GCC unroll times)
#endif

// Hides a statement from nvcc's pass for the device, which would reject the host's types in it.
#ifdef __CUDA_ARCH__
#define PULLARM_ON_HOST(...)
#define PULLARM_NOINLINE
#define PULLARM_COLD
#else
#define PULLARM_ON_HOST(...) __VA_ARGS__
#define PULLARM_NOINLINE __attribute__((noinline))
// For code that runs once a simulation or less, which then compiles faster.
#define PULLARM_COLD __attribute__((cold))
#endif

// A batch passed to a function that is not inlined goes through memory.
#define PULLARM_HOST_INLINE __attribute__((always_inline)) inline
#define PULLARM_INLINE PULLARM_HOST_DEVICE PULLARM_HOST_INLINE
#define PULLARM_INLINE_LAMBDA __attribute__((always_inline))

// For AVX-512, GCC 12 and 16 can turn a loop's `flag ? a * b : b` into a masked multiply whose mask
// is the bool itself, and so only the first lane. Every function that loops over a rule's batches
// has this.
#if defined(__clang__) || defined(__CUDA_ARCH__)
#define PULLARM_NO_IF_CONVERSION
#else
#define PULLARM_NO_IF_CONVERSION __attribute__((optimize("no-tree-loop-if-convert")))
#endif
#define PULLARM_FLATTEN __attribute__((flatten)) PULLARM_NO_IF_CONVERSION

// An inline function instantiates all that it calls even if nothing calls it. A template does not.
#define PULLARM_ON_USE template <class = void>

namespace pullarm {

/// The operations that differ between number types. batch.hpp adds the SIMD specialisation.
template <class Real>
struct NumberOps;

template <>
struct NumberOps<double> {
  static constexpr std::size_t lanes = 1;
  using Bits = std::uint64_t;
  using Mask = bool;

  static PULLARM_INLINE double select(bool mask, double yes, double no) { return mask ? yes : no; }
  static PULLARM_INLINE bool any(bool mask) { return mask; }
  /// In which the mask holds, or `lanes` if in none.
  static PULLARM_INLINE std::size_t first_lane(bool mask) { return mask ? 0 : 1; }
  static PULLARM_INLINE double min(double a, double b) { return a < b ? a : b; }
  static PULLARM_INLINE double max(double a, double b) { return a > b ? a : b; }
  static PULLARM_INLINE double fma(double a, double b, double c) { return a * b + c; }
  static PULLARM_INLINE double abs(double x) { return std::fabs(x); }
  static PULLARM_INLINE double floor(double x) { return std::floor(x); }
  static PULLARM_INLINE double sqrt(double x) { return std::sqrt(x); }
  static PULLARM_INLINE double log(double x) { return std::log(x); }
  static PULLARM_INLINE double exp(double x) { return std::exp(x); }
  static PULLARM_INLINE double pow(double x, double y) { return std::pow(x, y); }

  static PULLARM_INLINE Bits multiply_low_words(Bits a, std::uint32_t b) {
    return Bits{static_cast<std::uint32_t>(a)} * b;
  }
  static PULLARM_INLINE double from_bits(Bits bits) {
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
  }
  static PULLARM_INLINE double load(const double* from) { return *from; }
  static PULLARM_INLINE void store(double* to, double value) { *to = value; }
  static PULLARM_INLINE double load_whole(const std::uint32_t* from) { return *from; }
  static PULLARM_INLINE void store_whole(std::uint32_t* to, double value) {
    *to = static_cast<std::uint32_t>(value);
  }
  template <class ValueOfLane>
  static PULLARM_INLINE double generate(ValueOfLane value_of) {
    return value_of(std::size_t{0});
  }
  template <class BitsOfLane>
  static PULLARM_INLINE Bits generate_bits(BitsOfLane bits_of) {
    return bits_of(std::size_t{0});
  }
};

template <class Real>
concept Number = requires {
  NumberOps<Real>::lanes;
};

template <Number Real>
inline constexpr std::size_t lanes = NumberOps<Real>::lanes;

/// A 64-bit unsigned integer per lane.
template <Number Real>
using Bits = typename NumberOps<Real>::Bits;

/// What comparing two numbers gives: a truth value per lane.
template <Number Real>
using Mask = typename NumberOps<Real>::Mask;

namespace detail {

template <class Work>
PULLARM_NOINLINE PULLARM_FLATTEN auto flattened(const Work& work) {
  return work();
}

/// Calls work() with everything beneath it inlined, if it is SIMD code. Scalar code may call into a
/// library such as Boost.Math, and inlining all of that exhausts the compiler's memory.
template <Number Real, class Work>
PULLARM_INLINE auto inlined_if_simd(const Work& work) {
  if constexpr (lanes<Real> != 1) {
    return flattened(work);
  } else {
    return work();
  }
}

}  // namespace detail

inline constexpr double infinity = std::numeric_limits<double>::infinity();

}  // namespace pullarm
