// Plays a group of runs on one thread.
#pragma once
#include <pullarm/simulation/play/monitor.hpp>
#include <pullarm/simulation/play/round_loop.hpp>
#include <pullarm/simulation/worlds/world.hpp>

namespace pullarm::detail {

/// Stops now and then to show progress, and to hear of another thread's error.
struct ThreadPace {
  const RunGroup& group;
  Monitor& monitor;

  template <class Player>
  static PULLARM_HOST_INLINE auto clock(std::uint64_t t, const Player& player) {
    return player.clock(t);
  }
  std::uint64_t stretch() const { return 1 + (std::uint64_t{1} << 20) / group.arms(); }
  bool played(std::uint64_t rounds) const {
    return monitor.advance(static_cast<double>(rounds * group.runs()));
  }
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

struct AddAlone {
  void operator()(std::uint64_t& total, std::uint64_t count) const { total += count; }
};

/// `more` is whatever else a player is made from.
template <class Player, class Rule, Arms A, class... More>
void play_group(const Rule& rule, const A& arms, double shift, const RunGroup& group,
                Recorder<Heap>& recorder, Monitor& monitor, const More&... more) {
  const std::uint64_t horizon = recorder.reporting().horizon();
  World<A> world(arms, group);
  Players<Player> players((group.runs() + Player::width - 1) / Player::width);
  for (std::size_t run = 0; run < group.runs(); run += Player::width)
    players.add(rule, group, run, shift, horizon, more...);
  ThreadPace pace{group, monitor};
  if (!play_to_horizon<most_runs_in_group>(players.begin(), group.runs(), world, recorder, pace))
    return;
  for (const Player& player : players) {
    if (player.met_nan(horizon)) refuse_nan_score();
  }
  recorder.add_pulls(world, AddAlone{});
}

}  // namespace pullarm::detail
