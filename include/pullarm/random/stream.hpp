// Counter-based randomness. Every draw has an address (seed, run, purpose, arm, index, block), so
// no draw depends on which others were made, in what order or on which thread.
#pragma once
#include <array>
#include <pullarm/random/philox.hpp>

namespace pullarm {

enum class Purpose : std::uint8_t {
  reward,     ///< Indexed by the arm's pull number, which gives common random numbers.
  score,      ///< A policy's draw for one arm, indexed by round.
  choice,     ///< A policy's draw among the arms, indexed by round.
  tally,      ///< A policy's draw on seeing a reward, indexed by round.
  arm_order,  ///< The run's priority in the first pass and in ties.
  instance,   ///< The arms themselves, where each run has its own.
  delay,      ///< How late a reward comes, indexed by round.
  context,    ///< Who comes, indexed by round.
};

template <Number Real>
struct TwoDraws {
  Real first, second;
};

template <Number Real>
struct FourDraws {
  Real first, second, third, fourth;
};

/// A sequence of 128-bit blocks in each lane.
template <Number Real>
struct Stream {
  std::uint64_t seed;
  Bits<Real> owner;     ///< Run (32 bits), purpose (8) and arm (24).
  Bits<Real> position;  ///< Block (16 bits) and index (48).

  static PULLARM_INLINE Stream at(std::uint64_t seed, const Bits<Real>& run, Purpose purpose,
                                  const Bits<Real>& arm, const Bits<Real>& index) {
    return {seed, (run << 32) | Bits<Real>(static_cast<std::uint64_t>(purpose) << 24) | arm, index};
  }

  PULLARM_INLINE Stream for_arm(std::uint64_t offset) const {
    return {seed, owner + Bits<Real>(offset), position};
  }

  /// One of 256 separate streams of 256 blocks. Give one to each rejection sampler, so that the
  /// attempts one takes move no other's draws.
  PULLARM_INLINE Stream part(std::uint64_t number) const {
    return {seed, owner, position + Bits<Real>(number << 56)};
  }

  PULLARM_INLINE PhiloxWords<Real> counter(std::uint64_t block) const {
    const Bits<Real> place = position + Bits<Real>(block << 48);
    return {place, place >> 32, owner, owner >> 32};
  }

  PULLARM_INLINE PhiloxWords<Real> words(std::uint64_t block) const {
    PhiloxWords<Real> counters[] = {counter(block)};
    // Blocks past the counter's 16 bits move to another key, far from any neighbouring seed.
    philox(counters, seed ^ ((block >> 16) * 0x9E3779B97F4A7C15));
    return counters[0];
  }

  /// Uniform on the open interval (0, 1), with 52 bits each.
  PULLARM_INLINE TwoDraws<Real> uniforms(std::uint64_t block = 0) const {
    return to_uniforms(words(block));
  }

  static PULLARM_INLINE TwoDraws<Real> to_uniforms(const PhiloxWords<Real>& block) {
    return {fraction(join(block.w0, block.w1), 0x1p-53),
            fraction(join(block.w2, block.w3), 0x1p-53)};
  }

  /// Uniform on (0, 1) with 32 bits each: for a policy's own noise, never for rewards.
  PULLARM_INLINE FourDraws<Real> coarse_uniforms(std::uint64_t block = 0) const {
    return to_coarse_uniforms(words(block));
  }

  static PULLARM_INLINE FourDraws<Real> to_coarse_uniforms(const PhiloxWords<Real>& block) {
    const auto& [w0, w1, w2, w3] = block;
    return {fraction(w0 << 32, 0x1p-33), fraction(w1 << 32, 0x1p-33), fraction(w2 << 32, 0x1p-33),
            fraction(w3 << 32, 0x1p-33)};
  }

  static PULLARM_INLINE Bits<Real> join(const Bits<Real>& high, const Bits<Real>& low) {
    return (high << 32) | (low & Bits<Real>(0xffffffff));
  }

  /// The leading 52 bits as a fraction, moved up by half a step so that it is never 0 or 1.
  static PULLARM_INLINE Real fraction(const Bits<Real>& bits, double half_step) {
    return NumberOps<Real>::from_bits((bits >> 12) | Bits<Real>(0x3ff0000000000000)) -
           (1 - half_step);
  }
};

/// stream_of(i).uniforms() for each i below Count, computed side by side. They share one seed.
template <Number Real, std::size_t Count, class StreamOf>
inline std::array<TwoDraws<Real>, Count> uniforms_of(StreamOf stream_of) {
  PhiloxWords<Real> blocks[Count];
  PULLARM_UNROLL(8)
  for (std::size_t i = 0; i < Count; ++i) blocks[i] = stream_of(i).counter(0);
  philox(blocks, stream_of(0).seed);
  std::array<TwoDraws<Real>, Count> uniforms;
  PULLARM_UNROLL(8)
  for (std::size_t i = 0; i < Count; ++i) uniforms[i] = Stream<Real>::to_uniforms(blocks[i]);
  return uniforms;
}

}  // namespace pullarm
