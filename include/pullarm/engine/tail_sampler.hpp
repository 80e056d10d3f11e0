// The largest of many independent draws, most of which are never made. The law is exactly that of
// drawing them all.
//
// A threshold is set that the largest nearly always passes. Arms that often pass it are awake, and
// are drawn. Above it, any other's log density lies under its tangent there, so its tail lies under
// an exponential one with a small mass. Such an arm is roused with that chance, draws from the
// exponential, and keeps the draw in the ratio of the two densities. Arms are roused by the points
// of a Poisson process, on a line where each has the length -ln(1 - mass). If no draw passes, the
// sleepers are drawn from below the threshold after all.
//
// A choice depends only on the laws, the Threshold and the stream, so an agent saves no more.
#pragma once
#include <pullarm/engine/layouts.hpp>
#include <pullarm/engine/sum_tree.hpp>
#include <pullarm/statistics/laws.hpp>

namespace pullarm::detail {

struct Threshold {
  double level;
  double waste;  ///< In draws, since it was set. With enough of that it is set again.
};

template <class Law>
class TailSampler {
  using Laws = typename Law::template Over<Batch>;
  using Layout = ArmsInLanes<Batch>;
  using Ops = NumberOps<Batch>;
  static constexpr std::size_t step = lanes<Batch>;

 public:
  /// With fewer it is quicker to draw them all.
  static constexpr std::size_t least_arms = std::same_as<Law, BetaLaw<double>> ? 64 : 256;

  PULLARM_NOINLINE void resize(std::size_t slots) {
    slots_ = slots < least_arms ? 0 : slots;
    rows_ = (slots_ + step - 1) / step;
    laws_.resize(rows_ * step);
    places_.resize(rows_ * step);
    awake_.resize(rows_ * step);
    roused_.resize(rows_ * step);
    lengths_.resize(rows_ * step);
    start_over();
  }

  bool applies() const { return slots_ > 0; }

  /// Before every slot is given its law.
  void start_over() { is_current_ = false; }

  const std::optional<Threshold>& threshold() const { return threshold_; }
  void set_threshold(const std::optional<Threshold>& threshold) {
    if (!threshold || !threshold_ || threshold->level != threshold_->level) start_over();
    threshold_ = threshold;
  }

  PULLARM_NOINLINE void set(std::size_t slot, const Law& law) {
    if (!same_fields<double>(law, law)) refuse_nan_score();
    laws_[slot] = law;
    if (!is_current_) return;
    const double length = lanes_of(measure(slot / step))[slot % step];
    lengths_.set(slot, std::max(length, 0.0));
    if (const bool awake = length < 0; awake == (places_[slot] != asleep)) return;
    if (length < 0) return wake(slot);
    const std::uint32_t last = awake_[--awake_count_];
    awake_[places_[last] = places_[slot]] = last;
    places_[slot] = asleep;
  }

  PULLARM_NOINLINE PULLARM_FLATTEN std::size_t best(const Offer& offer,
                                                    const Stream<double>& random) {
    if (4 * offer.size() < slots_) return draw_all(offer, random);
    if (!threshold_ || threshold_->waste > 8 * static_cast<double>(slots_)) [[unlikely]] {
      tune(offer);
    }
    if (!is_current_) [[unlikely]] {
      measure_all();
    }
    const std::size_t roused = rouse(random);
    Leader<Batch> leader = best_draw_of(awake_, awake_count_, offer, random);
    for (std::size_t first = 0; first < roused; first += step) {
      const Picked arms = pick(roused_, first, roused, offer, random);
      arms.offer_to(leader, draw_from_tail(arms.law, arms.random));
    }
    auto work = static_cast<double>(static_cast<std::int64_t>(awake_count_ + roused));
    if (!math::any<Batch>(leader.score > threshold_->level)) [[unlikely]] {
      leader = draw_sleepers(leader, offer, random);
      work += static_cast<double>(offer.size());
    }
    threshold_->waste = std::max(threshold_->waste + work - 2 * passes_wanted_, 0.0);
    return static_cast<std::uint32_t>(Layout::winner({leader}, offer));
  }

 private:
  static constexpr std::uint32_t asleep = ~std::uint32_t{0};
  static constexpr double most_mass = 0.3;
  /// Parts of a stream below this are for an arm's further attempts.
  static constexpr std::uint64_t points_part = 127;

  /// Some arms, a lane each.
  struct Picked {
    Laws law;
    Stream<Batch> random;
    Batch slots;
    Mask<Batch> offered;

    PULLARM_HOST_INLINE void offer_to(Leader<Batch>& leader, const Batch& draws) const {
      leader.offer_where(offered, draws, slots);
    }
  };

  /// The exponential tail that touches a density at the threshold.
  struct Envelope {
    Batch log_height, rate;
  };

  template <class SlotOf>
  PULLARM_HOST_INLINE Picked pick(SlotOf slot_of, const Offer& offer,
                                  const Stream<double>& random) const {
    return {laws_of(slot_of),
            {random.seed,
             Ops::generate_bits([&](std::size_t lane) { return random.owner + slot_of(lane); }),
             Bits<Batch>(random.position)},
            Ops::generate([&](std::size_t lane) { return static_cast<double>(slot_of(lane)); }),
            Ops::generate([&](std::size_t lane) { return offer.indicator(slot_of(lane)); }) > 0.0};
  }

  /// Spare lanes repeat the last.
  PULLARM_HOST_INLINE Picked pick(const HeapArray<std::uint32_t>& list, std::size_t first,
                                  std::size_t end, const Offer& offer,
                                  const Stream<double>& random) const {
    return pick([&](std::size_t lane) { return list[std::min(first + lane, end - 1)]; }, offer,
                random);
  }

  auto slots_in(std::size_t row) const {
    return [this, row](std::size_t lane) {
      return static_cast<std::uint32_t>(std::min(row * step + lane, slots_ - 1));
    };
  }

  template <class SlotOf>
  PULLARM_HOST_INLINE Laws laws_of(SlotOf slot_of) const {
    return gathered<Laws, Batch>(
        [&](std::size_t lane) -> const Law& { return laws_[slot_of(lane)]; });
  }

  PULLARM_HOST_INLINE Envelope envelope_of(const Laws& law) const {
    return {law.log_density(threshold_->level, for_density_), law.fall(for_fall_)};
  }

  static PULLARM_HOST_INLINE Batch draw(const Laws& law, const Stream<Batch>& random) {
    return law.draw(Draws<Batch>::from(random));
  }

  PULLARM_NOINLINE PULLARM_FLATTEN Leader<Batch> best_draw_of(const HeapArray<std::uint32_t>& list,
                                                              std::size_t count, const Offer& offer,
                                                              const Stream<double>& random) const {
    Leader<Batch> leader;
    for (std::size_t first = 0; first < count; first += step) {
      const Picked arms = pick(list, first, count, offer, random);
      arms.offer_to(leader, draw(arms.law, arms.random));
    }
    return leader;
  }

  /// Or -infinity, for an arm that turns out to be below the threshold.
  PULLARM_HOST_INLINE Batch draw_from_tail(const Laws& law, const Stream<Batch>& random) const {
    const auto [log_height, rate] = envelope_of(law);
    const TwoDraws<Batch> uniform = random.uniforms();
    const Batch drop = math::log(uniform.first);
    const Batch x = threshold_->level - drop / rate;
    const Batch log_ratio = law.log_density(x, Laws::for_density(x)) - (log_height + drop);
    return math::select(math::log(uniform.second) < log_ratio, x, -infinity);
  }

  /// Lists the sleepers on whom a point falls, and returns how many there are.
  PULLARM_HOST_INLINE std::size_t rouse(const Stream<double>& random) {
    const Stream<Batch> points = Layout::by_lane(random.part(points_part));
    std::size_t count = 0;
    double reached = 0;
    for (std::size_t block = 0; reached < lengths_.total(); block += step) {
      const TwoDraws<Batch> uniform = points.for_arm(block).uniforms();
      std::array<double, 2 * step> places;
      const std::array gaps{lanes_of(math::log(uniform.first)),
                            lanes_of(math::log(uniform.second))};
      // A block at a time, so that the points are the same at any SIMD width.
      for (std::size_t i = 0; i < places.size(); ++i) places[i] = reached -= gaps[i % 2][i / 2];
      const auto slots = lengths_.find(places);
      for (std::size_t i = 0; i < places.size() && places[i] < lengths_.total(); ++i) {
        if (lengths_.length(slots[i]) > 0 && (count == 0 || roused_[count - 1] != slots[i]))
          roused_[count++] = static_cast<std::uint32_t>(slots[i]);
      }
    }
    return count;
  }

  /// For a short offer. A threshold that it would pass would wake most of the other arms.
  PULLARM_NOINLINE PULLARM_FLATTEN std::size_t draw_all(const Offer& offer,
                                                        const Stream<double>& random) {
    std::size_t count = 0;
    offer.for_each([&](std::uint32_t slot) { roused_[count++] = slot; });
    return static_cast<std::uint32_t>(
        Layout::winner({best_draw_of(roused_, count, offer, random)}, offer));
  }

  /// All that is known of each is that it is below the threshold, as most of its draws are.
  PULLARM_NOINLINE PULLARM_FLATTEN Leader<Batch> draw_sleepers(Leader<Batch> leader,
                                                               const Offer& offer,
                                                               const Stream<double>& random) {
    std::size_t count = 0;
    offer.for_each([&](std::uint32_t slot) {
      if (places_[slot] == asleep) roused_[count++] = slot;
    });
    for (std::size_t first = 0; first < count; first += step) {
      const Picked arms = pick(roused_, first, count, offer, random);
      Batch below(infinity);
      for (std::uint64_t attempt = 1;
           attempt < points_part && math::any<Batch>(below > threshold_->level); ++attempt)
        below = math::select(below > threshold_->level, draw(arms.law, arms.random.part(attempt)),
                             below);
      arms.offer_to(leader, below);
    }
    return leader;
  }

  /// Completes a row's laws, and gives their lengths, or -1 for an arm that is awake. It is never
  /// inlined, so that a restored agent's are rounded exactly as the original's were.
  PULLARM_NOINLINE PULLARM_FLATTEN Batch measure(std::size_t row) {
    const Laws law = laws_of(slots_in(row)).normalised();
    const auto log_scales = lanes_of(law.log_scale);
    for (std::size_t lane = 0; lane < step; ++lane)
      laws_[row * step + lane].log_scale = log_scales[lane];
    const auto [log_height, rate] = envelope_of(law);
    const Batch mass = math::exp(log_height) / rate;
    const Mask<Batch> sleeps = law.has_usable_density() && (rate > 0.0) && (mass < most_mass);
    const Batch small = math::select(sleeps, mass, 0.0);
    const Batch length =
        math::select(small < 1e-5, small * math::polynomial(small, 1.0, 1.0 / 2, 1.0 / 3),
                     -math::log(1.0 - small));
    return math::select(sleeps, length, -1.0);
  }

  void wake(std::size_t slot) {
    places_[slot] = awake_count_;
    awake_[awake_count_++] = static_cast<std::uint32_t>(slot);
  }

  PULLARM_NOINLINE void measure_all() {
    for_density_ = Law::for_density(threshold_->level);
    for_fall_ = Law::for_fall(threshold_->level);
    passes_wanted_ = passes_wanted();
    awake_count_ = 0;
    for (std::size_t row = 0; row < rows_; ++row)
      Ops::store(lengths_.lengths() + row * step, measure(row));
    for (std::size_t slot = 0; slot < slots_; ++slot) {
      places_[slot] = asleep;
      if (lengths_.length(slot) >= 0) continue;
      lengths_.lengths()[slot] = 0;
      wake(slot);
    }
    lengths_.add_up(slots_);
    is_current_ = true;
  }

  /// -ln of the chance that no draw passes. Each more costs a draw, and failing costs them all.
  double passes_wanted() const { return std::log(static_cast<double>(slots_)) - 1; }

  /// The same at a level, roughly, from each arm's signed root deviance there.
  PULLARM_HOST_INLINE double passes_at(double level, const Offer& offer) const {
    const Batch shared(Law::for_density(level));
    Batch passes(0.0);
    for (std::size_t row = 0; row < rows_; ++row) {
      const Laws law = laws_of(slots_in(row));
      // tune() has put each peak's log density in the place of the scale.
      const Batch root = math::sqrt(math::max(-2.0 * law.log_density(level, shared), 0.0));
      const Batch z = math::min(root, 8.0);
      const Batch tail = math::exp(z * math::polynomial(z, -0.717, -0.416) - 0.693);
      const Batch own = math::select(law.fall(Law::for_fall(level)) > 0.0,
                                     tail * (1.0 + 0.77 * tail), 0.693 + z * (0.717 + 0.416 * z));
      passes += offer.hide(row, math::select(own >= 0.0, own, 0.0), 0);
    }
    return fold_lanes(passes, math::Plus{});
  }

  PULLARM_NOINLINE PULLARM_FLATTEN void tune(const Offer& offer) {
    Batch bottoms(-infinity);
    Batch tops(-infinity);
    for (std::size_t row = 0; row < rows_; ++row) {
      Laws law = laws_of(slots_in(row));
      law.log_scale = Batch(0.0);
      const Support<Batch> support = law.support();
      bottoms = math::max(offer.hide(row, support.bottom, -infinity), bottoms);
      tops = math::max(offer.hide(row, support.top, -infinity), tops);
      const auto peaks = lanes_of(law.log_density(law.mode(), Laws::for_density(law.mode())));
      for (std::size_t lane = 0; lane < step; ++lane)
        laws_[row * step + lane].log_scale = peaks[lane];
    }
    double low = fold_lanes(bottoms, math::Larger{});
    double high = fold_lanes(tops, math::Larger{});
    double level = (low + high) / 2;
    for (int halving = 0; halving < 40; ++halving, level = (low + high) / 2) {
      const double ratio = passes_at(level, offer) / passes_wanted();
      if (ratio > 0.95 && ratio < 1.2) break;
      (ratio > 1 ? low : high) = level;
    }
    threshold_ = {std::isfinite(level) ? level : 0, 0};
    start_over();
  }

  std::size_t slots_ = 0, rows_ = 0;
  HeapArray<Law> laws_;
  HeapArray<std::uint32_t> places_;  ///< In awake_, by slot.
  HeapArray<std::uint32_t> awake_, roused_;
  std::uint32_t awake_count_ = 0;
  SumTree lengths_;
  std::optional<Threshold> threshold_;
  double for_density_ = 0, for_fall_ = 0, passes_wanted_ = 0;
  bool is_current_ = false;
};

}  // namespace pullarm::detail
