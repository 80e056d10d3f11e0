// Arms that are owed a pull before any score counts.
#pragma once
#include <pullarm/engine/mixture.hpp>
#include <pullarm/engine/offer.hpp>

namespace pullarm::detail {

/// Finds arms with neither a pull remembered nor a choice outstanding.
class UntriedArms {
 public:
  PULLARM_INLINE void look_again() { tried_ = 0; }
  PULLARM_INLINE bool none_among(std::size_t slots) const { return tried_ == slots; }

  /// In each run, the first such slot, or no_slot.
  template <Number Real, class Order, class Sums, class Feedback>
  PULLARM_HOST_DEVICE PULLARM_NOINLINE Real first(const Order& order, const EveryArm& /*offer*/,
                                                  const Sums& sums, const Feedback& feedback) {
    const auto untried = [&](std::size_t slot) {
      const Row row = order.row_in(slot);
      return Mask<Real>(sums.load(row).pulls() + feedback.outstanding(row) == 0.0);
    };
    while (tried_ < order.size() && !math::any<Real>(untried(tried_))) ++tried_;
    Real found(double{no_slot});
    for (std::size_t slot = tried_; slot < order.size() && math::any<Real>(is_none(found)); ++slot)
      found = math::select(untried(slot) && is_none(found), static_cast<double>(slot), found);
    return found;
  }

 private:
  std::size_t tried_ = 0;  ///< Every slot below this has been tried in every run.
};

/// The same for a lone run. It lists the untried arms that it has passed while they were not on
/// offer, or one of them would have it search all the others in every round.
class UntriedOnOffer {
 public:
  void look_again() {
    reached_ = 0;
    passed_.clear();
  }
  bool none_among(std::size_t slots) const { return reached_ == slots && passed_.empty(); }

  template <Number Real, class Order, class Offer, class Sums, class Feedback>
  PULLARM_NOINLINE double first(const Order& order, const Offer& offer, const Sums& sums,
                                const Feedback& feedback) {
    const auto untried = [&](std::size_t slot) {
      const Row row = order.row_in(slot);
      return sums.load(row).pulls() + feedback.outstanding(row) == 0;
    };
    for (auto slot = passed_.begin(); slot != passed_.end();) {
      if (offer.has(*slot) && untried(*slot)) return *slot;
      slot = offer.has(*slot) ? passed_.erase(slot) : slot + 1;
    }
    for (; reached_ < order.size(); ++reached_) {
      if (!untried(reached_)) continue;
      if (offer.has(reached_)) return reached_;
      passed_.push_back(reached_);
    }
    return no_slot;
  }

 private:
  std::uint32_t reached_ = 0;
  std::vector<std::uint32_t> passed_;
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
