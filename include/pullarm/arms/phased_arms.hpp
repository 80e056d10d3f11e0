// Arms that change over time, from one set of stationary arms to the next: at once, or gradually.
#pragma once
#include <algorithm>
#include <pullarm/core/arms.hpp>

namespace pullarm {

/// Stationary arms, and the round in which they apply in full.
template <StationaryArms A>
struct Phase {
  std::uint64_t round;
  A arms;
};

enum class Change : std::uint8_t { abrupt, gradual };

template <StationaryArms A, Change How>
class PhasedArms {
 public:
  /// The first phase is at round 1. The last holds for good.
  explicit PhasedArms(std::vector<Phase<A>> phases) : phases_(std::move(phases)) {
    if (phases_.empty() || phases_[0].round != 1)
      refuse("the first phase", "at round 1", "none there");
    rewards_ = phases_[0].arms.rewards();
    for (std::size_t i = 1; i < phases_.size(); ++i) {
      require_count("each phase's round", phases_[i].round, phases_[i - 1].round + 1,
                    limits::horizon);
      if (phases_[i].arms.size() != size()) {
        refuse("each phase's number of arms", std::to_string(size()),
               std::to_string(phases_[i].arms.size()));
      }
      rewards_ = covering(rewards_, phases_[i].arms.rewards());
    }
    for (const Phase<A>& phase : phases_) {
      for (std::size_t arm = 0; arm < size(); ++arm) means_.push_back(phase.arms.mean(arm));
    }
  }

  std::size_t size() const { return phases_[0].arms.size(); }
  Rewards rewards() const { return rewards_; }
  std::vector<std::string> names() const { return names_of(phases_[0].arms); }

  /// The arms in one round.
  struct Moment {
    const A* from;
    const A* to;
    const double *from_means, *to_means;
    double progress;
    bool bounded;

    bool is_like(const Moment& other) const {
      return from == other.from && progress == other.progress;
    }

    double mean(std::size_t arm) const { return blend(from_means[arm], to_means[arm]); }

    /// Between phases, bounded arms mix the two distributions, so a coin stays a coin. Unbounded
    /// arms blend two rewards made from the same draws, so a Gaussian stays a Gaussian.
    PULLARM_HOST_INLINE double pull(std::size_t arm, Engine& engine) const {
      if (progress == 0) return pullarm::pull(*from, arm, engine);
      // An index, since a branch here would be a coin toss.
      if (bounded)
        return pullarm::pull(*std::array{from, to}[engine.uniform() < progress], arm, engine);
      Engine same = engine;
      return blend(pullarm::pull(*from, arm, engine), pullarm::pull(*to, arm, same));
    }

    double blend(double start, double end) const { return start + progress * (end - start); }
  };

  Moment in_round(std::uint64_t t) const {
    const auto next = std::upper_bound(
        phases_.begin() + 1, phases_.end(), t,
        [](std::uint64_t round, const Phase<A>& phase) { return round < phase.round; });
    const Phase<A>& current = *(next - 1);
    const double* const means =
        &means_[static_cast<std::size_t>(&current - phases_.data()) * size()];
    if (How == Change::abrupt || next == phases_.end())
      return {&current.arms, &current.arms, means, means, 0, false};
    return {
        &current.arms,
        &next->arms,
        means,
        means + size(),
        static_cast<double>(t - current.round) / static_cast<double>(next->round - current.round),
        rewards_.bounded()};
  }

  double mean(std::size_t arm, std::uint64_t t) const { return in_round(t).mean(arm); }
  double pull(std::size_t arm, std::uint64_t t, Engine& engine) const {
    return in_round(t).pull(arm, engine);
  }

 private:
  static Rewards covering(const Rewards& a, const Rewards& b) {
    if (a == b) return a;
    if (!a.known() || !b.known()) return {};
    if (a.bounded() && b.bounded())
      return {std::min(a.low(), b.low()), std::max(a.high(), b.high())};
    return Rewards::noise(std::max(a.span(), b.span()) / 2);
  }

  std::vector<Phase<A>> phases_;
  std::vector<double> means_;  ///< By phase and arm.
  Rewards rewards_;
};

/// Stationary until the next phase's round.
template <StationaryArms A>
using PiecewiseArms = PhasedArms<A, Change::abrupt>;

/// Each mean moves in a straight line from one phase's to the next's.
template <StationaryArms A>
using DriftingArms = PhasedArms<A, Change::gradual>;

}  // namespace pullarm
