// Philox4x32-10: a keyed bijection of a 128-bit counter. Salmon, Moraes, Dror and Shaw (2011),
// "Parallel Random Numbers: As Easy as 1, 2, 3".
#pragma once
#include <pullarm/numeric/number.hpp>

namespace pullarm {

/// Four 32-bit words, each in the low half of a 64-bit lane. The high halves mean nothing.
template <Number Real>
struct PhiloxWords {
  Bits<Real> w0, w1, w2, w3;
};

/// Encrypts several counters in place. One alone would leave the multipliers waiting on each other.
template <Number Real, std::size_t Count>
PULLARM_INLINE void philox(PhiloxWords<Real> (&counters)[Count], std::uint64_t key) {
  auto key0 = static_cast<std::uint32_t>(key);
  auto key1 = static_cast<std::uint32_t>(key >> 32);
  PULLARM_UNROLL(10)
  for (int round = 0; round < 10; ++round) {
    PULLARM_UNROLL(8)
    for (PhiloxWords<Real>& counter : counters) {
      const Bits<Real> first = NumberOps<Real>::multiply_low_words(counter.w0, 0xD2511F53);
      const Bits<Real> second = NumberOps<Real>::multiply_low_words(counter.w2, 0xCD9E8D57);
      counter = {(second >> 32) ^ (counter.w1 ^ Bits<Real>(key0)), second,
                 (first >> 32) ^ (counter.w3 ^ Bits<Real>(key1)), first};
    }
    key0 += 0x9E3779B9;
    key1 += 0xBB67AE85;
  }
}

}  // namespace pullarm
