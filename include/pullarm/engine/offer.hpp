// The arms that may be chosen now, by slot. A slot is an arm's place in the run's random order:
// first pulls go from slot 0 and ties go to the lowest slot, so no arm is favoured.
#pragma once
#include <algorithm>
#include <pullarm/engine/heap_array.hpp>
#include <pullarm/numeric/batch.hpp>
#include <vector>

namespace pullarm::detail {

/// All of them, in every lane's run.
struct EveryArm {
  std::size_t slots;

  PULLARM_INLINE double count() const { return static_cast<double>(slots); }
  static PULLARM_INLINE bool has(std::size_t /*slot*/) { return true; }

  /// The slot at that share of the way through them, give or take a fraction.
  template <Number Real>
  PULLARM_INLINE Real at(const Real& share) const {
    return share * count();
  }

  /// A row's values, with `neutral` for arms that are not on offer.
  template <Number Real>
  static PULLARM_INLINE Real hide(std::size_t /*row*/, const Real& values, double /*neutral*/) {
    return values;
  }
};

/// Some of them, in one run. It lists either the slots that it has or those that it lacks, so a
/// change costs as much as the shorter list.
class Offer {
 public:
  Offer() = default;
  explicit Offer(std::size_t all_slots) { include_all(all_slots); }

  std::size_t size() const { return lists_absent_ ? all_ - listed_.size() : listed_.size(); }
  double count() const { return static_cast<double>(static_cast<std::int64_t>(size())); }
  bool has(std::size_t slot) const { return mask_[slot] > 0; }
  double indicator(std::size_t slot) const { return mask_[slot]; }

  /// The slots are in ascending order.
  std::uint32_t operator[](std::size_t place) const {
    if (!lists_absent_) return listed_[place];
    for (const std::uint32_t absent : listed_) place += absent <= place ? 1 : 0;
    return static_cast<std::uint32_t>(place);
  }
  double at(double share) const { return (*this)[static_cast<std::size_t>(share * count())]; }
  std::size_t place_of(std::size_t slot) const {
    const auto before = static_cast<std::size_t>(in_list(slot) - listed_.begin());
    return lists_absent_ ? slot - before : before;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (std::uint32_t i = 0; i < (lists_absent_ ? all_ : listed_.size()); ++i) {
      if (!lists_absent_ || has(i)) visit(lists_absent_ ? i : listed_[i]);
    }
  }

  template <Number Real>
  PULLARM_HOST_INLINE Real hide(std::size_t row, const Real& values, double neutral) const {
    return math::select(NumberOps<Real>::load(&mask_[row * lanes<Real>]) > 0.0, values, neutral);
  }

  PULLARM_NOINLINE void include_all(std::size_t all_slots) {
    const std::size_t included = lists_absent_ ? std::min(all_, all_slots) : 0;
    for (const std::uint32_t slot : listed_) mask_[slot] = 1;
    start(all_slots, true);
    std::fill(mask_.data() + included, mask_.data() + all_, 1.0);
  }

  /// list(add) calls add(slot) for each, in any order and with any repeats: `most` times at
  /// most. It must not throw.
  template <class List>
  void include_only(std::size_t all_slots, std::size_t most, List list) {
    const std::size_t cleared = is_short(size()) ? std::min(all_, all_slots) : 0;
    if (cleared > 0) for_each([this](std::uint32_t slot) { mask_[slot] = 0; });
    start(all_slots, false);
    std::fill(mask_.data() + cleared, mask_.data() + all_, 0.0);
    mark(most, list);
  }

  /// The same for those to leave out.
  template <class List>
  void include_all_but(std::size_t all_slots, std::size_t most, List list) {
    include_all(all_slots);
    mark(most, list);
  }

  void withdraw(std::size_t slot) {
    if (lists_absent_) {
      listed_.insert(in_list(slot), static_cast<std::uint32_t>(slot));
    } else {
      listed_.erase(in_list(slot));
    }
    mask_[slot] = 0;
  }

 private:
  std::vector<std::uint32_t>::const_iterator in_list(std::size_t slot) const {
    return std::lower_bound(listed_.begin(), listed_.end(), slot);
  }

  void start(std::size_t all_slots, bool lists_absent) {
    mask_.resize((all_slots + lanes<Batch> - 1) / lanes<Batch> * lanes<Batch>);
    std::fill(mask_.data() + all_slots, mask_.data() + mask_.size(), 0.0);
    listed_.clear();
    all_ = all_slots;
    lists_absent_ = lists_absent;
  }

  /// Any longer, and a pass over the mask is quicker than one over the list.
  bool is_short(std::size_t listed) const { return listed < all_ / 16; }

  template <class List>
  void mark(std::size_t most, List list) {
    double* const mask = mask_.data();
    const double listed = lists_absent_ ? 0 : 1;
    if (is_short(most)) {
      list([&](std::uint32_t slot) {
        if (std::exchange(mask[slot], listed) != listed) listed_.push_back(slot);
      });
      return std::sort(listed_.begin(), listed_.end());
    }
    list([&](std::uint32_t slot) { mask[slot] = listed; });
    listed_.resize(all_);
    std::uint32_t* end = listed_.data();
    for (std::uint32_t slot = 0, all = static_cast<std::uint32_t>(all_); slot < all; ++slot) {
      *end = slot;
      end += (mask[slot] > 0) == (listed > 0) ? 1 : 0;
    }
    listed_.resize(static_cast<std::size_t>(end - listed_.data()));
  }

  std::size_t all_ = 0;
  bool lists_absent_ = false;
  std::vector<std::uint32_t> listed_;
  HeapArray<double> mask_;  ///< 1 or 0 by slot, padded to whole batches.
};

}  // namespace pullarm::detail
