// A short list of cohorts: arms whose terms are the same, so that one score serves them all. With
// whole-number rewards and few pulls an arm, thousands of arms may tie in this way.
#pragma once
#include <pullarm/engine/heap_array.hpp>
#include <pullarm/numeric/batch.hpp>

namespace pullarm::detail {

/// Each cohort is a chain of ascending slots.
class Cohorts {
 public:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  /// To be cleared before use.
  PULLARM_NOINLINE void resize(std::size_t slots) {
    links_.resize(slots);
    heads_.resize(slots + lanes<Batch>);
    tails_.resize(slots);
  }
  PULLARM_NOINLINE void clear() {
    std::fill_n(links_.data(), links_.size(), Link{});
    count_ = 0;
  }

  std::size_t size() const { return count_; }
  bool holds(std::size_t slot) const { return links_[slot].cohort != none; }
  bool is_alone(std::size_t slot) const {
    return holds(slot) && links_[slot].before == none && links_[slot].after == none;
  }

  /// Only for the first slot of a cohort.
  std::size_t cohort_of(std::size_t slot) const { return links_[slot].cohort; }

  /// Each cohort's first slot, with room to load a whole batch.
  const std::uint32_t* heads() const { return heads_.data(); }

  /// Returns the new cohort.
  PULLARM_HOST_INLINE std::size_t found(std::size_t slot) {
    links_[slot] = {none, none, count_};
    heads_[count_] = tails_[count_] = static_cast<std::uint32_t>(slot);
    return count_++;
  }

  bool may_join(std::size_t slot, std::size_t cohort) const { return slot > tails_[cohort]; }
  PULLARM_HOST_INLINE void join(std::size_t slot, std::size_t cohort) {
    links_[slot] = {tails_[cohort], none, static_cast<std::uint32_t>(cohort)};
    links_[tails_[cohort]].after = static_cast<std::uint32_t>(slot);
    tails_[cohort] = static_cast<std::uint32_t>(slot);
  }

  /// If that ends a cohort, the last takes its place, and moved(place) is called.
  template <class Moved>
  PULLARM_HOST_INLINE void remove(std::size_t slot, Moved moved) {
    const Link link = std::exchange(links_[slot], Link{});
    const bool is_head = link.before == none;
    const bool is_tail = link.after == none;
    if (!is_head) links_[link.before].after = link.after;
    if (!is_tail) links_[link.after].before = link.before;
    if (is_head && is_tail) {
      if (link.cohort == --count_) return;
      heads_[link.cohort] = heads_[count_];
      tails_[link.cohort] = tails_[count_];
      links_[heads_[count_]].cohort = links_[tails_[count_]].cohort = link.cohort;
      moved(link.cohort);
    } else if (is_head) {
      links_[heads_[link.cohort] = link.after].cohort = link.cohort;
    } else if (is_tail) {
      links_[tails_[link.cohort] = link.before].cohort = link.cohort;
    }
  }

 private:
  struct Link {
    std::uint32_t before = none, after = none;
    std::uint32_t cohort = none;  ///< Kept up to date only at the two ends.
  };

  HeapArray<Link> links_;
  HeapArray<std::uint32_t> heads_, tails_;
  std::uint32_t count_ = 0;
};

}  // namespace pullarm::detail
