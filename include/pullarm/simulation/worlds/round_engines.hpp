// The engines from which a group's runs draw one round's rewards. Most rewards take only an
// engine's first block, so those are worked out together, in SIMD lanes.
#pragma once
#include <pullarm/numeric/batch.hpp>
#include <pullarm/simulation/worlds/run_group.hpp>

namespace pullarm::detail {

class RoundEngines {
 public:
  /// For each run in turn: it pulls that arm, after `earlier` pulls of it.
  PULLARM_HOST_INLINE void set(const RunGroup& group, std::size_t run, std::size_t arm,
                               std::uint64_t earlier) {
    owners_[run] = NumberOps<double>::from_bits(
        Stream<double>::at(0, group.number_of(run), Purpose::reward, arm, 0).owner);
    positions_[run] = NumberOps<double>::from_bits(earlier);
  }

  PULLARM_NOINLINE PULLARM_FLATTEN void start(const RunGroup& group) {
    constexpr std::size_t together = lanes < Batch >> 4 ? 2 : 4;
    for (std::size_t run = 0; run < group.runs(); run += together * lanes<Batch>) {
      PhiloxWords<Batch> blocks[together];
      PULLARM_UNROLL(4)
      for (std::size_t i = 0, at = run; i < together; ++i, at += lanes<Batch>)
        blocks[i] = Stream<Batch>{0, load(owners_ + at), load(positions_ + at)}.counter(0);
      philox(blocks, group.seed());
      PULLARM_UNROLL(4)
      for (std::size_t i = 0, at = run; i < together; ++i, at += lanes<Batch>) {
        store(first_ + at, Stream<Batch>::join(blocks[i].w0, blocks[i].w1));
        store(second_ + at, Stream<Batch>::join(blocks[i].w2, blocks[i].w3));
      }
    }
  }

  PULLARM_HOST_INLINE Engine engine(const RunGroup& group, std::size_t run) const {
    const auto word = [run](const double* words) {
      return __builtin_bit_cast(std::uint64_t, words[run]);
    };
    return {{group.seed(), word(owners_), word(positions_)}, word(first_), word(second_)};
  }

 private:
  // The words are kept as doubles, which batches load and store whole. GCC's memcpy goes in halves.
  using Words = double[most_runs_in_group];

  static PULLARM_HOST_INLINE Bits<Batch> load(const double* from) {
    return __builtin_bit_cast(Bits<Batch>, NumberOps<Batch>::load(from));
  }
  static PULLARM_HOST_INLINE void store(double* to, const Bits<Batch>& words) {
    NumberOps<Batch>::store(to, NumberOps<Batch>::from_bits(words));
  }

  Words owners_{}, positions_{}, first_{}, second_{};
};

}  // namespace pullarm::detail
