// The largest of many scores, kept up to date in O(log K) a change.
#pragma once
#include <algorithm>
#include <bit>
#include <pullarm/engine/heap_array.hpp>
#include <span>

namespace pullarm::detail {

class Tournament {
 public:
  PULLARM_NOINLINE void reserve(std::size_t scores) { nodes_.reserve(2 * std::bit_ceil(scores)); }

  PULLARM_NOINLINE void build(std::span<const double> scores) {
    leaves_ = std::bit_ceil(scores.size());
    nodes_.resize(2 * leaves_);
    for (std::size_t slot = 0; slot < leaves_; ++slot)
      nodes_[leaves_ + slot] = {slot < scores.size() ? key_of(scores[slot]) : absent, slot};
    for (std::size_t node = leaves_ - 1; node > 0; --node) {
      nodes_[node] = nodes_[2 * node + (nodes_[2 * node + 1].key > nodes_[2 * node].key ? 1 : 0)];
    }
  }

  PULLARM_HOST_INLINE void set(std::size_t slot, double score) { replay(slot, key_of(score)); }
  PULLARM_HOST_INLINE void remove(std::size_t slot) { replay(slot, absent); }

  bool empty() const { return nodes_[1].key == absent; }

  /// The lowest slot with the largest score.
  std::size_t best() const { return nodes_[1].slot; }

  /// The largest score in any other slot, or -infinity.
  double best_score_but(std::size_t slot) const {
    std::int64_t key = key_of(-infinity);
    for (std::size_t node = leaves_ + slot; node > 1; node /= 2)
      key = std::max(key, nodes_[node ^ 1].key);
    return __builtin_bit_cast(double, key < 0 ? absent - key : key);
  }

 private:
  static constexpr std::int64_t absent = std::numeric_limits<std::int64_t>::min();

  PULLARM_HOST_INLINE void replay(std::size_t slot, std::int64_t key) {
    Node* const nodes = nodes_.data();
    Node winner{key, slot};
    for (std::size_t node = leaves_ + slot; node > 1; node /= 2) {
      nodes[node] = winner;
      const Node rival = nodes[node ^ 1];
      // A rival on the left wins a tie. A mask, since a branch here would be a coin toss.
      const std::int64_t replace =
          -static_cast<std::int64_t>(rival.key + static_cast<std::int64_t>(node & 1) > winner.key);
      winner.key = std::max(winner.key, rival.key);
      winner.slot ^= (winner.slot ^ rival.slot) & static_cast<std::size_t>(replace);
    }
    nodes[1] = winner;
  }

  struct Node {
    std::int64_t key;
    std::size_t slot;
  };

  /// An integer in the same order as the score, with -0 equal to 0.
  static std::int64_t key_of(double score) {
    const auto bits = __builtin_bit_cast(std::int64_t, score);
    return bits < 0 ? absent - bits : bits;
  }

  std::size_t leaves_ = 0;
  HeapArray<Node> nodes_;
};

}  // namespace pullarm::detail
