// A group of runs on one thread: its world and its players, whose types are hidden from whatever
// decides how far to play. That costs one virtual call for a whole stretch of rounds.
#pragma once
#include <pullarm/simulation/play/round_loop.hpp>
#include <pullarm/simulation/worlds/world.hpp>

namespace pullarm::detail {

class Squad {
 public:
  virtual ~Squad() = default;

  virtual void play(Recorder<Heap>& recorder, std::uint64_t first, std::uint64_t last) = 0;
  virtual bool met_nan(std::uint64_t t) const = 0;

  virtual std::uint64_t pulls(std::size_t run, std::size_t slot) const = 0;
  virtual RunTotals totals(std::size_t run) const = 0;

  /// These two are only for arms whose means are fixed.
  virtual double mean(std::size_t run, std::size_t arm) const = 0;

  /// Carries on another run of the same plan, and at the same round, in the place of one of its
  /// own. Only players with several lanes can.
  virtual void take_run(std::size_t place, Squad& donor, std::size_t from) = 0;
};

/// An array that never grows. A std::vector of players takes as long to compile as their loop.
template <class Player>
class Players {
 public:
  explicit Players(std::size_t most)
      : first_(static_cast<Player*>(::operator new(most * sizeof(Player), alignment))) {}
  Players(const Players&) = delete;
  PULLARM_NOINLINE ~Players() {
    while (end_ != first_) (--end_)->~Player();
    ::operator delete(first_, alignment);
  }

  template <class... Arguments>
  PULLARM_NOINLINE void add(const Arguments&... arguments) {
    new (end_) Player(arguments...);
    ++end_;
  }
  Player* begin() const { return first_; }
  Player* end() const { return end_; }

 private:
  static constexpr std::align_val_t alignment{alignof(Player)};
  Player* first_;
  Player* end_ = first_;
};

/// The half of a squad that every policy shares.
template <Arms A>
class SquadOn : public Squad {
 public:
  PULLARM_NOINLINE SquadOn(const A& arms, const RunGroup& group)
      : world_(arms, group), shows_ahead_(rewards_are_known_ahead(arms)) {}

  std::uint64_t pulls(std::size_t run, std::size_t slot) const final {
    return world_.pulls(run, slot);
  }
  RunTotals totals(std::size_t run) const final { return world_.totals(run); }
  double mean(std::size_t run, std::size_t arm) const final { return mean_in(world_, run, arm); }

 protected:
  World<A>& world() { return world_; }
  bool shows_ahead() const { return shows_ahead_; }

 private:
  World<A> world_;
  bool shows_ahead_;
};

template <class Player, Arms A>
class SquadOf final : public SquadOn<A> {
  static constexpr std::size_t width = Player::width;

 public:
  /// The group must outlive it, and may shrink. Each player is made from the rule, the group, its
  /// first run and `more`.
  template <class Rule, class... More>
  SquadOf(const A& arms, const Rule& rule, const RunGroup& group, const More&... more)
      : SquadOn<A>(arms, group), group_(group), players_((group.runs() + width - 1) / width) {
    for (std::size_t run = 0; run < group.runs(); run += width)
      players_.add(rule, group, run, more...);
  }

  void play(Recorder<Heap>& recorder, std::uint64_t first, std::uint64_t last) override {
    if constexpr (requires(Player & player) { player.plays_alone(); }) {
      if (this->shows_ahead() && players_.begin()->plays_alone() && !recorder.watches_rounds()) {
        for (std::size_t run = 0; run < group_.runs(); ++run)
          players_.begin()[run].play_alone(this->world(), run, first, last);
        return;
      }
    }
    inlined_if_simd<typename Player::Lanes>([&recorder, this, first, last] {
      OwnClock clock;
      play_rounds(players_.begin(), group_.runs(), this->world(), recorder, round_, clock, first,
                  last);
    });
  }

  bool met_nan(std::uint64_t t) const override {
    bool met = false;
    for (std::size_t run = 0; run < group_.runs(); run += width)
      met = met || players_.begin()[run / width].met_nan(t);
    return met;
  }

  PULLARM_COLD void take_run(std::size_t place, Squad& donor, std::size_t from) override {
    if constexpr (width != 1) {
      auto& other = static_cast<SquadOf&>(donor);
      take_run_in(this->world(), place, other.world(), from);
      players_.begin()[place / width].take_lane({width, place % width, from % width},
                                                other.players_.begin()[from / width]);
    }
  }

 private:
  struct OwnClock {
    static PULLARM_HOST_INLINE auto clock(std::uint64_t t, const Player& player) {
      return player.clock(t);
    }
  };

  const RunGroup& group_;
  Players<Player> players_;
  RoundPulls round_;
};

}  // namespace pullarm::detail
