// When each reward is handed over, in one batch of runs. Handover h follows round h * batch.
#pragma once
#include <pullarm/numeric/lane_move.hpp>
#include <pullarm/numeric/math.hpp>
#include <pullarm/random/stream.hpp>
#include <pullarm/simulation/results/delivery.hpp>

namespace pullarm::detail {

/// A uniform for each run and round. One block serves four rounds.
template <Number Real>
class RoundUniforms {
 public:
  RoundUniforms(std::uint64_t seed, const Bits<Real>& runs, Purpose purpose)
      : stream_(Stream<Real>::at(seed, runs, purpose, Bits<Real>(0), Bits<Real>(0))) {}

  PULLARM_HOST_INLINE const Real& in_round(std::uint64_t t) {
    if (t / 4 != block_) draw(t / 4);
    return drawn_[t % 4];
  }

  PULLARM_NOINLINE void take_lane(const LaneMove& move, const RoundUniforms& donor) {
    move(stream_.owner, donor.stream_.owner);
    block_ = none;
  }

 private:
  static constexpr std::uint64_t none = ~std::uint64_t{0};

  PULLARM_NOINLINE void draw(std::uint64_t block) {
    stream_.position = Bits<Real>(block_ = block);
    const auto [first, second, third, fourth] = stream_.coarse_uniforms();
    drawn_ = {first, second, third, fourth};
  }

  Stream<Real> stream_;
  std::array<Real, 4> drawn_{};
  std::uint64_t block_ = none;
};

template <Number Real>
class Timetable {
 public:
  PULLARM_NOINLINE Timetable(const Delivery& delivery, std::uint64_t horizon, std::uint64_t seed,
                             const Bits<Real>& runs)
      : uniforms_(seed, runs, Purpose::delay),
        delay_(delivery.delay),
        log_odds_(-1 / std::log1p(1 / delay_.mean())),
        batch_(delivery.batch),
        last_((horizon - 1) / batch_),
        next_round_(batch_) {}

  /// The last that comes before a choice. Rewards for later ones need not be kept.
  double last() const { return static_cast<double>(static_cast<std::int64_t>(last_)); }

  /// For a Calendar.
  std::uint64_t reach() const {
    const auto longest =
        static_cast<std::uint64_t>(delay_.mean() * (delay_.is_geometric() ? 4 : 1));
    return std::min(longest / batch_ + 1, last_);
  }

  /// In each run, the one that brings the reward of round t.
  PULLARM_HOST_INLINE Real handover_for(std::uint64_t t) {
    Real due(delay_.mean());
    if (delay_.is_geometric()) due = math::floor(math::log(uniforms_.in_round(t)) * log_odds_);
    due += static_cast<double>(static_cast<std::int64_t>(t));
    return batch_ == 1 ? due : -math::floor(-due / static_cast<double>(batch_));
  }

  /// The one that follows round t, or 0. It must be asked of every round in turn.
  PULLARM_HOST_INLINE std::uint64_t handover_after(std::uint64_t t) {
    if (t != next_round_ || made_ == last_) return 0;
    next_round_ += batch_;
    return ++made_;
  }

  void take_lane(const LaneMove& move, const Timetable& donor) {
    uniforms_.take_lane(move, donor.uniforms_);
  }

 private:
  RoundUniforms<Real> uniforms_;
  Delay delay_;
  double log_odds_;
  std::uint64_t batch_, last_, next_round_, made_ = 0;
};

}  // namespace pullarm::detail
