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
    owners_[run] = Stream<double>::at(0, group.number_of(run), Purpose::reward, arm, 0).owner;
    positions_[run] = earlier;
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
    return {{group.seed(), owners_[run], positions_[run]}, first_[run], second_[run]};
  }

 private:
  static PULLARM_HOST_INLINE Bits<Batch> load(const std::uint64_t* from) {
    Bits<Batch> words;
    memcpy(static_cast<void*>(&words), from, sizeof words);
    return words;
  }
  static PULLARM_HOST_INLINE void store(std::uint64_t* to, const Bits<Batch>& words) {
    memcpy(to, &words, sizeof words);
  }

  std::uint64_t owners_[most_runs_in_group]{}, positions_[most_runs_in_group]{};
  std::uint64_t first_[most_runs_in_group]{}, second_[most_runs_in_group]{};
};

}  // namespace pullarm::detail
