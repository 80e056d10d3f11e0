// One run's arms in the order of a number, among those on offer. An arm that comes first while it
// is not on offer is set aside until it is again, so a few unavailable arms cost a few steps.
#pragma once
#include <pullarm/core/policy.hpp>
#include <pullarm/engine/offer.hpp>
#include <pullarm/engine/tournament.hpp>

namespace pullarm::detail {

class ScoreQueue {
 public:
  PULLARM_NOINLINE void resize(std::size_t slots) {
    // The last row of a table of scores can be stored whole.
    scores_.resize(slots + lanes<Batch>);
    places_.resize(slots);
    aside_.resize(slots);
    tournament_.reserve(slots);
    start_over();
  }

  /// Before every slot is given a score. They are put in order when next asked for.
  void start_over() { in_order_ = false; }
  double* scores() { return scores_.data(); }
  double score(std::size_t slot) const { return scores_[slot]; }

  PULLARM_HOST_INLINE void set(std::size_t slot, double score) {
    if (std::isnan(score)) refuse_nan_score();
    scores_[slot] = score;
    if (in_order_ && places_[slot] == Place::queued) tournament_.set(slot, score);
  }

  /// Comes before first(), for each offer.
  PULLARM_HOST_INLINE void admit(const Offer& offer) {
    if (!in_order_ || aside_count_ > 0) [[unlikely]] {
      readmit(offer);
    }
  }

  /// The lowest slot on offer with the largest score, if any is queued.
  PULLARM_HOST_INLINE std::optional<std::size_t> first(const Offer& offer) {
    while (!tournament_.empty()) {
      const std::size_t slot = tournament_.best();
      if (offer.has(slot)) return slot;
      set_aside(slot);
    }
    return {};
  }

  /// For a slot that first() gave. It stays out, whatever its score, until it is put back.
  PULLARM_HOST_INLINE void take_out(std::size_t slot) {
    places_[slot] = Place::out;
    tournament_.remove(slot);
  }
  PULLARM_HOST_INLINE void put_back(std::size_t slot, double score) {
    if (places_[slot] == Place::out) places_[slot] = Place::queued;
    set(slot, score);
  }

  double best_score_but(std::size_t slot) const { return tournament_.best_score_but(slot); }

 private:
  /// Not a byte, whose stores could alias every member.
  enum class Place : std::uint16_t { queued, aside, out };

  PULLARM_NOINLINE void set_aside(std::size_t slot) {
    places_[slot] = Place::aside;
    aside_[aside_count_++] = static_cast<std::uint32_t>(slot);
    tournament_.remove(slot);
  }

  PULLARM_NOINLINE void readmit(const Offer& offer) {
    if (!std::exchange(in_order_, true)) {
      tournament_.build({scores_.data(), places_.size()});
      std::fill_n(places_.data(), places_.size(), Place::queued);
      aside_count_ = 0;
    }
    for (std::size_t i = aside_count_; i-- > 0;) {
      const std::size_t slot = aside_[i];
      if (!offer.has(slot)) continue;
      places_[slot] = Place::queued;
      tournament_.set(slot, scores_[slot]);
      aside_[i] = aside_[--aside_count_];
    }
  }

  HeapArray<double> scores_;
  HeapArray<Place> places_;
  HeapArray<std::uint32_t> aside_;
  std::size_t aside_count_ = 0;
  Tournament tournament_;
  bool in_order_ = false;
};

}  // namespace pullarm::detail
