// Rewards on their way, filed under the handover that will bring them.
#pragma once
#include <bit>
#include <pullarm/engine/heap_array.hpp>
#include <pullarm/numeric/lane_move.hpp>
#include <utility>

namespace pullarm::detail {

/// A wheel of linked lists, in which a letter may wait for several turns.
template <class Letter>
class Calendar {
 public:
  /// Nearly all letters should be due within `reach` handovers of their posting. It starts with
  /// room for so many, and grows if it must.
  PULLARM_NOINLINE Calendar(std::uint64_t reach, std::size_t letters)
      : days_(static_cast<std::uint32_t>(std::bit_ceil(reach + 1))), next_(days_), last_(days_) {
    for (std::uint32_t day = 0; day < days_; ++day) last_[day] = day;
    add_room(letters);
  }

  PULLARM_HOST_INLINE void post(std::uint64_t handover, const Letter& letter) {
    if (free_ == none) [[unlikely]] {
      add_room(filed_.size() / 4 + 64);
    }
    const std::uint32_t node = std::exchange(free_, next_[free_]);
    filed_[node - days_] = {static_cast<std::uint32_t>(handover), letter};
    append(node, day_of(handover));
  }

  /// Calls read(letter) for each that is due, in the order of their posting.
  template <class Read>
  PULLARM_HOST_INLINE void hand_over(std::uint64_t handover, Read read) {
    const std::uint32_t day = day_of(handover);
    const std::uint32_t last = std::exchange(last_[day], day);
    // Copies, which the reader's stores cannot be changing.
    std::uint32_t* const next = next_.data();
    const Filed* const all = filed_.data();
    const std::uint32_t days = days_;
    std::uint32_t free = free_;
    for (std::uint32_t node = day, following = next[day]; node != last;) {
      node = std::exchange(following, next[following]);
      const Filed& filed = all[node - days];
      if (filed.handover != static_cast<std::uint32_t>(handover)) [[unlikely]] {
        append(node, day);
        continue;
      }
      read(filed.letter);
      next[node] = std::exchange(free, node);
    }
    free_ = free;
  }

  /// Throws away one lane's letters, and gives it copies of the other's.
  PULLARM_NOINLINE void take_lane(const LaneMove& move, const Calendar& donor) {
    HeapArray<Filed> copies;
    for (std::uint32_t day = 0; day < days_; ++day) {
      std::size_t count = 0;
      for (std::uint32_t node = day; node != donor.last_[day];) {
        node = donor.next_[node];
        if (donor.filed_[node - days_].letter.place.lane != move.from) continue;
        if (count == copies.size()) copies.resize(2 * count + 8);
        copies[count++] = donor.filed_[node - days_];
      }
      const std::uint32_t last = std::exchange(last_[day], day);
      for (std::uint32_t node = day, following = next_[day]; node != last;) {
        node = std::exchange(following, next_[following]);
        if (filed_[node - days_].letter.place.lane == move.to) {
          next_[node] = std::exchange(free_, node);
        } else {
          append(node, day);
        }
      }
      for (std::size_t i = 0; i < count; ++i) {
        copies[i].letter.place.lane = static_cast<std::uint32_t>(move.to);
        post(copies[i].handover, copies[i].letter);
      }
    }
  }

 private:
  static constexpr std::uint32_t none = 0;

  struct Filed {
    std::uint32_t handover;  ///< No letter waits for so long that this comes round again.
    Letter letter;
  };

  std::uint32_t day_of(std::uint64_t handover) const {
    return static_cast<std::uint32_t>(handover) & (days_ - 1);
  }
  PULLARM_HOST_INLINE void append(std::uint32_t node, std::uint32_t day) {
    next_[std::exchange(last_[day], node)] = node;
  }

  PULLARM_NOINLINE void add_room(std::size_t letters) {
    const std::size_t first = next_.size();
    filed_.resize(filed_.size() + letters);
    next_.resize(days_ + filed_.size());
    for (std::size_t node = next_.size(); node-- > first;)
      next_[node] = std::exchange(free_, static_cast<std::uint32_t>(node));
  }

  std::uint32_t days_, free_ = none;
  HeapArray<std::uint32_t> next_;  ///< First each day's head, and then each node's successor.
  HeapArray<std::uint32_t> last_;
  HeapArray<Filed> filed_;
};

}  // namespace pullarm::detail
