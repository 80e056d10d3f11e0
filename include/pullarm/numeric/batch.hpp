// The SIMD number type, as wide as the compiler's target allows.
#pragma once
#include <concepts>
#include <pullarm/numeric/math.hpp>
#include <utility>

#ifndef __CUDA_ARCH__
// GCC 12 reports its own AVX-512 header's deliberately undefined values.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <xsimd/xsimd.hpp>
#pragma GCC diagnostic pop
#endif

namespace pullarm {

// Batch's width is part of its linker name, so files built for different processors, as a .cu file
// often is, cannot take each other's functions.
#if defined(__AVX512F__)
#define PULLARM_BATCH_WIDTH bits_512
#elif defined(__AVX__)
#define PULLARM_BATCH_WIDTH bits_256
#else
#define PULLARM_BATCH_WIDTH bits_128
#endif
inline namespace PULLARM_BATCH_WIDTH {

/// Wraps xsimd's batch so that `Real{1.0}` fills every lane, as a formula written for double
/// expects. xsimd 8 takes it for a list of lanes and reads past its end.
struct Batch {
#ifdef __CUDA_ARCH__
  using Raw = double;
  using Mask = bool;
#else
  using Raw = xsimd::batch<double>;
  using Mask = xsimd::batch_bool<double>;
#endif
  Raw raw;

  Batch() = default;
  // NOLINTBEGIN(google-explicit-constructor): constants in formulas convert
  PULLARM_INLINE Batch(double value) : raw(value) {}
  template <std::same_as<Raw> Values>
  PULLARM_INLINE Batch(const Values& values) : raw(values) {}
  // NOLINTEND(google-explicit-constructor)

  friend PULLARM_INLINE Batch operator-(const Batch& a) { return -a.raw; }
  friend PULLARM_INLINE Batch operator+(const Batch& a, const Batch& b) { return a.raw + b.raw; }
  friend PULLARM_INLINE Batch operator-(const Batch& a, const Batch& b) { return a.raw - b.raw; }
  friend PULLARM_INLINE Batch operator*(const Batch& a, const Batch& b) { return a.raw * b.raw; }
  friend PULLARM_INLINE Batch operator/(const Batch& a, const Batch& b) { return a.raw / b.raw; }
  friend PULLARM_INLINE Mask operator<(const Batch& a, const Batch& b) { return a.raw < b.raw; }
  friend PULLARM_INLINE Mask operator<=(const Batch& a, const Batch& b) { return a.raw <= b.raw; }
  friend PULLARM_INLINE Mask operator>(const Batch& a, const Batch& b) { return a.raw > b.raw; }
  friend PULLARM_INLINE Mask operator>=(const Batch& a, const Batch& b) { return a.raw >= b.raw; }
  friend PULLARM_INLINE Mask operator==(const Batch& a, const Batch& b) { return a.raw == b.raw; }
  friend PULLARM_INLINE Mask operator!=(const Batch& a, const Batch& b) { return a.raw != b.raw; }
  PULLARM_INLINE Batch& operator+=(const Batch& other) { return *this = *this + other; }
  PULLARM_INLINE Batch& operator-=(const Batch& other) { return *this = *this - other; }
  PULLARM_INLINE Batch& operator*=(const Batch& other) { return *this = *this * other; }
  PULLARM_INLINE Batch& operator/=(const Batch& other) { return *this = *this / other; }
};

}  // namespace PULLARM_BATCH_WIDTH

#ifdef __CUDA_ARCH__
// nvcc's pass for the device takes no vector type, even in the host's code, which it only parses.
template <>
struct NumberOps<Batch> : NumberOps<double> {
  static PULLARM_HOST_DEVICE Batch select(bool, Batch, Batch), min(Batch, Batch), max(Batch, Batch),
      fma(Batch, Batch, Batch), abs(Batch), floor(Batch), sqrt(Batch), log(Batch), exp(Batch),
      pow(Batch, double), load_whole(const std::uint32_t*);
  static PULLARM_HOST_DEVICE void store(double*, Batch), store_whole(std::uint32_t*, Batch);
};
#else
template <>
struct NumberOps<Batch> {
  static constexpr std::size_t lanes = Batch::Raw::size;
  using Bits = xsimd::batch<std::uint64_t>;
  using Mask = Batch::Mask;

  static PULLARM_INLINE Batch select(const Mask& mask, const Batch& yes, const Batch& no) {
    return xsimd::select(mask, yes.raw, no.raw);
  }
  static PULLARM_INLINE bool any(const Mask& mask) { return xsimd::any(mask); }
  static PULLARM_INLINE std::size_t first_lane(const Mask& mask) {
#if XSIMD_WITH_AVX512F
    const auto bits = static_cast<unsigned>(mask.data);
#elif XSIMD_WITH_AVX
    const auto bits = static_cast<unsigned>(_mm256_movemask_pd(mask));
#else
    double each[lanes];
    store(each, select(mask, Batch(1.0), Batch(0.0)));
    unsigned bits = 0;
    for (std::size_t lane = 0; lane < lanes; ++lane) bits |= each[lane] > 0 ? 1U << lane : 0U;
#endif
    return static_cast<std::size_t>(__builtin_ctz(bits | 1U << lanes));
  }
  static PULLARM_INLINE Batch min(const Batch& a, const Batch& b) {
    return xsimd::min(a.raw, b.raw);
  }
  static PULLARM_INLINE Batch max(const Batch& a, const Batch& b) {
    return xsimd::max(a.raw, b.raw);
  }
  static PULLARM_INLINE Batch fma(const Batch& a, const Batch& b, const Batch& c) {
    return xsimd::fma(a.raw, b.raw, c.raw);
  }
  static PULLARM_INLINE Batch abs(const Batch& x) { return xsimd::abs(x.raw); }
  static PULLARM_INLINE Batch floor(const Batch& x) { return xsimd::floor(x.raw); }
  static PULLARM_INLINE Batch sqrt(const Batch& x) { return xsimd::sqrt(x.raw); }

  // xsimd's log and exp convert between 64-bit integers and doubles, which below AVX-512 goes
  // lane by lane and triples their cost. These two move the exponent with bit operations instead.
  static PULLARM_INLINE Batch log(const Batch& x) {
    constexpr std::uint64_t root_half = 0x3fe6a09e667f3bcd;
    constexpr std::uint64_t one = 0x3ff0000000000000;
    constexpr std::uint64_t two_to_52 = 0x4330000000000000;
    const Bits moved = to_bits(x) + Bits(one - root_half);
    const Batch exponent = from_bits((moved >> 52) | Bits(two_to_52)) - (0x1p52 + 1023);
    const Batch mantissa = from_bits((moved & Bits(0x000fffffffffffff)) + Bits(root_half));
    // ln(m) = 2 atanh(s), as even and odd powers of s^2 so that the two halves run side by side.
    const Batch s = (mantissa - 1.0) / (mantissa + 1.0);
    const Batch s2 = s * s;
    const Batch s4 = s2 * s2;
    const Batch even = math::polynomial(s4, 2.0, 2.0 / 5, 2.0 / 9, 2.0 / 13, 2.0 / 17);
    const Batch odd = math::polynomial(s4, 2.0 / 3, 2.0 / 7, 2.0 / 11, 2.0 / 15, 2.0 / 19);
    const Batch usual = fma(s, fma(odd, s2, even), exponent * (ln2_high + ln2_low));
    const Mask normal = (x >= std::numeric_limits<double>::min()) & (x < infinity);
    if (xsimd::all(normal)) [[likely]] {
      return usual;
    }
    return select(normal, usual, log_of_unusual(x));
  }

  /// Results below 1e-307 are flushed to zero, which keeps slow subnormals out of the loops.
  static PULLARM_INLINE Batch exp(const Batch& x) {
    const Batch rounded = fma(x, Batch(1.4426950408889634), Batch(0x1.8p52));
    const Batch twos = rounded - 0x1.8p52;
    const Batch r = fma(twos, Batch(-ln2_low), fma(twos, Batch(-ln2_high), x));
    const Batch r2 = r * r;
    const Batch even = math::polynomial(r2, 1.0, 1.0 / 2, 1.0 / 24, 1.0 / 720, 1.0 / 40320,
                                        1.0 / 3628800, 1.0 / 479001600);
    const Batch odd = math::polynomial(r2, 1.0, 1.0 / 6, 1.0 / 120, 1.0 / 5040, 1.0 / 362880,
                                       1.0 / 39916800, 1.0 / 6227020800);
    const Batch usual = from_bits(to_bits(fma(odd, r, even)) + (to_bits(rounded) << 52));
    return select(x < -707.0, Batch(0.0), select(x < 709.78, usual, x + infinity));
  }

  static PULLARM_INLINE Batch pow(const Batch& x, double y) {
    // A mean of zero is common, and would take log's slow path.
    return select(x == 0.0, x, exp(y * log(select(x == 0.0, Batch(1.0), x))));
  }

  /// The 64-bit product of each lane's low 32 bits with b, which xsimd 8 does not offer.
  static PULLARM_INLINE Bits multiply_low_words(const Bits& a, std::uint32_t b) {
    const Bits factor(b);
#if XSIMD_WITH_AVX512F
    return _mm512_mul_epu32(a, factor);
#elif XSIMD_WITH_AVX2
    return _mm256_mul_epu32(a, factor);
#elif XSIMD_WITH_SSE2 && !XSIMD_WITH_AVX
    return _mm_mul_epu32(a, factor);
#elif XSIMD_WITH_NEON64
    return vmull_u32(vmovn_u64(a), vmovn_u64(factor));
#else
    return (a & Bits(0xffffffff)) * factor;
#endif
  }

  static PULLARM_INLINE Batch from_bits(const Bits& bits) {
    return __builtin_bit_cast(Batch, bits);
  }
  static PULLARM_INLINE Batch load(const double* from) { return Batch::Raw::load_unaligned(from); }
  static PULLARM_INLINE void store(double* to, const Batch& value) {
    value.raw.store_unaligned(to);
  }

  /// For whole numbers below 2^31.
  static PULLARM_INLINE Batch load_whole(const std::uint32_t* from) {
    Integers whole;
    memcpy(&whole, from, sizeof whole);
    // GCC 12 would convert each half on its own.
#if XSIMD_WITH_AVX512F
    return Batch::Raw(_mm512_cvtepi32_pd(__builtin_bit_cast(__m256i, whole)));
#else
    return __builtin_bit_cast(Batch, __builtin_convertvector(whole, Doubles));
#endif
  }
  static PULLARM_INLINE void store_whole(std::uint32_t* to, const Batch& value) {
    const auto whole = __builtin_convertvector(__builtin_bit_cast(Doubles, value), Integers);
    memcpy(to, &whole, sizeof whole);
  }

  // Built in registers: a vector load of values just stored one by one would stall.
  template <class ValueOfLane>
  static PULLARM_INLINE Batch generate(ValueOfLane value_of) {
    return from_lanes<Batch::Raw>(value_of, std::make_index_sequence<lanes>());
  }
  template <class BitsOfLane>
  static PULLARM_INLINE Bits generate_bits(BitsOfLane bits_of) {
    return from_lanes<Bits>(bits_of, std::make_index_sequence<lanes>());
  }

 private:
  using Doubles = double __attribute__((vector_size(sizeof(Batch))));
  using Integers = std::int32_t __attribute__((vector_size(sizeof(Batch) / 2)));

  static constexpr double ln2_high = 0x1.62e42fee00000p-1;
  static constexpr double ln2_low = 0x1.a39ef35793c76p-33;

  static PULLARM_INLINE Bits to_bits(const Batch& x) { return __builtin_bit_cast(Bits, x); }

  // Lane by lane, because xsimd 8 gets subnormals wrong.
  PULLARM_NOINLINE static Batch log_of_unusual(Batch x) {
    double values[lanes];
    store(values, x);
    return generate([&](std::size_t lane) { return std::log(values[lane]); });
  }

  template <class Result, class OfLane, std::size_t... Lane>
  static PULLARM_INLINE Result from_lanes(OfLane of_lane, std::index_sequence<Lane...> /*lanes*/) {
    return Result{of_lane(Lane)...};
  }
};
#endif

}  // namespace pullarm
