// Draws for many arms at once. One draw is a long chain of dependent instructions, which alone
// would leave the processor waiting, so several go side by side and a stage at a time.
#pragma once
#include <algorithm>
#include <pullarm/random/normal.hpp>

namespace pullarm::detail {

/// The four values from out[i * stride] become stream_of(i).coarse_uniforms(). They share one seed.
template <std::size_t Together, Number Real, class StreamOf>
PULLARM_INLINE void fill_blocks(StreamOf stream_of, Real* out, std::size_t stride) {
  PhiloxWords<Real> blocks[Together];
  PULLARM_UNROLL(3)
  for (std::size_t i = 0; i < Together; ++i) blocks[i] = stream_of(i).counter(0);
  philox(blocks, stream_of(0).seed);
  PULLARM_UNROLL(3)
  for (std::size_t i = 0; i < Together; ++i) {
    const FourDraws<Real> four = Stream<Real>::to_coarse_uniforms(blocks[i]);
    Real* const to = out + i * stride;
    to[0] = four.first;
    to[1] = four.second;
    to[2] = four.third;
    to[3] = four.fourth;
  }
}

/// out[4i] to out[4i + 3] become random.for_arm(i * step).coarse_uniforms(), for i below `blocks`.
template <Number Real>
PULLARM_HOST_DEVICE PULLARM_NOINLINE void fill_uniforms(const Stream<Real>& random,
                                                        std::size_t step, std::size_t blocks,
                                                        Real* out) {
  std::size_t done = 0;
  const auto next = [&](std::size_t i) { return random.for_arm((done + i) * step); };
  for (; blocks - done >= 3; done += 3) fill_blocks<3>(next, out + 4 * done, 4);
  if (blocks - done == 2) fill_blocks<2>(next, out + 4 * done, 4);
  if (blocks - done == 1) fill_blocks<1>(next, out + 4 * done, 4);
}

/// Turns the two uniforms at every `stride` places, up to `end`, into two normals.
template <Number Real>
PULLARM_HOST_DEVICE PULLARM_NOINLINE void make_normal(Real* draws, std::size_t end,
                                                      std::size_t stride) {
  for (std::size_t i = 0; i < end; i += stride) draws[i] = math::log(draws[i]);
  for (std::size_t i = 0; i < end; i += stride) {
    const TwoDraws<Real> normal = normal_pair_from_log(draws[i], draws[i + 1]);
    draws[i] = normal.first;
    draws[i + 1] = normal.second;
  }
}

/// With few arms one round has too few draws to keep the processor busy. They do not depend on
/// what is learnt, so those of several rounds are made at once.
template <Number Real>
class DrawsAhead {
 public:
  static constexpr std::size_t most_blocks = 8;

  /// What fill_uniforms and make_normal would give for the stream of round t.
  PULLARM_HOST_INLINE const Real* in_round(const Stream<Real>& random, std::uint64_t t,
                                           std::size_t blocks, std::size_t step,
                                           std::size_t stride) {
    if (t >= end_) draw(random, t, blocks, step, stride);
    return draws_ + (t - first_) * 4 * blocks;
  }

  /// After a lane has been given to another run.
  void discard() { end_ = 0; }

 private:
  static constexpr std::size_t together = 3;

  PULLARM_NOINLINE PULLARM_FLATTEN void draw(const Stream<Real>& random, std::uint64_t t,
                                             std::size_t blocks, std::size_t step,
                                             std::size_t stride) {
    const std::size_t rounds = together * std::max<std::size_t>(4 / blocks, 1);
    for (std::size_t round = 0; round < rounds; round += together) {
      for (std::size_t block = 0; block < blocks; ++block) {
        const auto later = [&](std::size_t i) {
          Stream<Real> stream = random.for_arm(block * step);
          stream.position += Bits<Real>(round + i);
          return stream;
        };
        fill_blocks<together>(later, draws_ + 4 * (round * blocks + block), 4 * blocks);
      }
    }
    make_normal(draws_, 4 * rounds * blocks, stride);
    first_ = t;
    end_ = t + rounds;
  }

  Real draws_[4 * together * most_blocks];
  std::uint64_t first_ = 0, end_ = 0;
};

}  // namespace pullarm::detail
