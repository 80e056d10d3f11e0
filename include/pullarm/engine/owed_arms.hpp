// Arms that are owed a pull before any score counts.
#pragma once
#include <pullarm/engine/mixture.hpp>

namespace pullarm::detail {

/// Finds arms with neither a pull remembered nor a choice outstanding.
class UntriedArms {
 public:
  PULLARM_INLINE void look_again() { tried_ = 0; }
  PULLARM_INLINE bool none_among(std::size_t slots) const { return tried_ == slots; }

  /// In each run, the first such slot on offer, or no_slot.
  template <Number Real, class Order, class Offer, class Sums, class Feedback>
  PULLARM_HOST_DEVICE PULLARM_NOINLINE Real first(const Order& order, const Offer& offer,
                                                  const Sums& sums, const Feedback& feedback) {
    const auto untried = [&](std::size_t slot) {
      const Row row = order.row_in(slot);
      return Mask<Real>(sums.load(row).pulls() + feedback.outstanding(row) == 0.0);
    };
    while (tried_ < order.size() && !math::any<Real>(untried(tried_))) ++tried_;
    Real found(double{no_slot});
    for (std::size_t slot = tried_; slot < order.size() && math::any<Real>(is_none(found));
         ++slot) {
      if (offer.has(slot))
        found = math::select(untried(slot) && is_none(found), static_cast<double>(slot), found);
    }
    return found;
  }

 private:
  std::size_t tried_ = 0;  ///< Every slot below this has been tried in every run.
};

/// In each run, the first slot on offer with the fewest choices outstanding.
template <Number Real, class Order, class Offer, class Feedback>
PULLARM_NOINLINE Real least_awaited(const Order& order, const Offer& offer,
                                    const Feedback& feedback) {
  Real fewest(infinity);
  Real found(0.0);
  for (std::size_t slot = 0; slot < order.size(); ++slot) {
    if (!offer.has(slot)) continue;
    const Real count = feedback.outstanding(order.row_in(slot));
    found = math::select(count < fewest, static_cast<double>(slot), found);
    fewest = math::min(count, fewest);
  }
  return found;
}

}  // namespace pullarm::detail
