// The arms whose terms are out of date. Under late feedback terms are worked out before the next
// choice, not at each change, since a whole batch of rewards may come in between.
#pragma once
#include <pullarm/engine/record_table.hpp>

namespace pullarm::detail {

/// In several runs. A layer has a row for each run, which may well be up to date already.
template <std::size_t Lanes>
class StaleRows {
 public:
  /// With `most` layers it is quicker to go through every row.
  void resize(std::size_t /*rows*/, std::size_t most) {
    most_ = static_cast<std::uint32_t>(most);
    together_.resize(most_ + 1);
    apart_.resize(most_ + 1);
  }

  PULLARM_HOST_INLINE void touch(RowPerLane rows) {
    if (whole_ > 0 && memcmp(together_[whole_ - 1].row, rows.index, sizeof(Layer)) == 0) return;
    memcpy(together_[whole_].row, rows.index, sizeof(Layer));
    whole_ += whole_ < most_ ? 1 : 0;
  }

  PULLARM_HOST_INLINE void touch(Place place) {
    std::uint32_t& used = used_[place.lane];
    const bool listed = (whole_ > 0) & (together_[0].row[place.lane] == place.row);
    const bool repeated = (used > 0) & (apart_[0].row[place.lane] == place.row);
    apart_[used].row[place.lane] = place.row;
    used += static_cast<std::uint32_t>(!listed & !repeated & (used < most_));
    any_apart_ = true;
  }

  bool would_be_many(std::uint64_t layers) const { return layers >= most_; }

  /// Comes before take().
  PULLARM_HOST_INLINE bool are_many() {
    if (any_apart_) partial_ = *std::max_element(used_.begin(), used_.end());
    return whole_ + partial_ >= most_;
  }

  template <class Refresh>
  PULLARM_HOST_INLINE void take(Refresh refresh) {
    for (std::uint32_t layer = 0; layer < whole_ + partial_; ++layer)
      refresh(RowPerLane{layer < whole_ ? together_[layer].row : apart_[layer - whole_].row});
    clear();
  }

  PULLARM_HOST_INLINE void clear() {
    whole_ = partial_ = 0;
    if (std::exchange(any_apart_, false)) used_ = {};
  }

 private:
  struct Layer {
    std::uint32_t row[Lanes];
  };

  HeapArray<Layer> together_, apart_;
  std::uint32_t most_ = 0, whole_ = 0, partial_ = 0;
  std::array<std::uint32_t, Lanes> used_{};
  bool any_apart_ = false;
};

/// In one run.
template <>
class StaleRows<1> {
 public:
  void resize(std::size_t rows, std::size_t /*most*/) {
    is_listed_.resize(rows);
    listed_.resize(rows);
  }

  PULLARM_HOST_INLINE void touch(RowPerLane rows) { touch(Place{*rows.index, 0}); }
  PULLARM_HOST_INLINE void touch(Place place) {
    if (std::exchange(is_listed_[place.row], 1) == 0) listed_[count_++] = place.row;
  }

  static bool would_be_many(std::uint64_t /*layers*/) { return false; }
  static bool are_many() { return false; }

  template <class Refresh>
  PULLARM_HOST_INLINE void take(Refresh refresh) {
    while (count_ > 0) {
      const std::size_t row = listed_[--count_];
      is_listed_[row] = 0;
      refresh(Row{row});
    }
  }

  void clear() {
    take([](Row /*row*/) {});
  }

 private:
  std::vector<std::uint32_t> listed_;
  std::size_t count_ = 0;
  std::vector<std::uint16_t> is_listed_;  ///< Not bytes, whose stores could alias every member.
};

}  // namespace pullarm::detail
