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

/// Some of them, in one run.
struct Offer {
  std::vector<std::uint32_t> slots;  ///< Ascending.
  HeapArray<double> mask;            ///< 1 or 0 by slot, padded to whole batches.

  static Offer of_all(std::size_t all_slots) {
    Offer offer{std::vector<std::uint32_t>(all_slots), HeapArray<double>(padded(all_slots))};
    for (std::uint32_t slot = 0; slot < all_slots; ++slot) offer.mask[offer.slots[slot] = slot] = 1;
    return offer;
  }

  double count() const { return static_cast<double>(std::ssize(slots)); }
  bool has(std::size_t slot) const { return mask[slot] > 0; }
  double at(double share) const { return slots[static_cast<std::size_t>(share * count())]; }

  template <Number Real>
  PULLARM_HOST_INLINE Real hide(std::size_t row, const Real& values, double neutral) const {
    return math::select(NumberOps<Real>::load(&mask[row * lanes<Real>]) > 0.0, values, neutral);
  }

  void make_room(std::size_t all_slots) { mask.resize(padded(all_slots)); }
  void clear(std::size_t all_slots) {
    slots.clear();
    make_room(all_slots);
    std::fill_n(mask.data(), mask.size(), 0.0);
  }
  void add(std::size_t slot) {
    if (std::exchange(mask[slot], 1) == 0) slots.push_back(static_cast<std::uint32_t>(slot));
  }
  void withdraw(std::size_t slot) {
    mask[slot] = 0;
    slots.erase(std::lower_bound(slots.begin(), slots.end(), slot));
  }

 private:
  static std::size_t padded(std::size_t count) {
    return (count + lanes<Batch> - 1) / lanes<Batch> * lanes<Batch>;
  }
};

}  // namespace pullarm::detail
