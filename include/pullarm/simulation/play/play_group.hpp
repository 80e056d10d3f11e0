// The loop over rounds.
#pragma once
#include <pullarm/simulation/play/lane_player.hpp>
#include <pullarm/simulation/play/monitor.hpp>
#include <pullarm/simulation/play/recorder.hpp>
#include <pullarm/simulation/play/stateful_player.hpp>
#include <pullarm/simulation/play/wide_board.hpp>
#include <pullarm/simulation/worlds/world.hpp>

namespace pullarm::detail {

template <class Rule>
struct PlayerFor {
  using type = LanePlayer<Rule, WidestFor<Rule>>;
};
template <StatefulRule Rule>
struct PlayerFor<Rule> {
  using type = StatefulPlayer<Rule>;
};

template <class Rule>
using UsualPlayer = typename PlayerFor<Rule>::type;

template <SuitsManyArms Rule>
using WidePlayer = LanePlayer<Rule, double, Heap, WideBoard<Rule>>;

// Each step is taken for every player before the next, so that their chains of latency overlap.
template <class Player, class World>
void play_rounds(std::span<Player> players, World& world, Recorder& recorder, RoundPulls& round,
                 std::size_t runs, std::uint64_t first, std::uint64_t last) {
  const bool watched = recorder.watches_rounds();
  for (std::uint64_t t = first; t <= last; ++t) {
    const auto tick = players.front().tick(t);
    for (std::size_t i = 0; i < players.size(); ++i) {
      players[i].select(tick, round.slots + i * Player::width);
    }
    world.pull(t, round);
    // Spare lanes repeat the last run, so they take no path that it does not. They are never
    // reported.
    for (std::size_t spare = runs; spare % Player::width != 0; ++spare)
      round.rewards[spare] = round.rewards[runs - 1];
    for (std::size_t i = 0; i < players.size(); ++i) {
      players[i].update(tick, round.slots + i * Player::width, round.rewards + i * Player::width);
    }
    if (watched) [[unlikely]] {
      recorder.watch(round);
    }
  }
}

template <class Player, class Rule, Arms A>
void play_group(const Rule& rule, const A& arms, double shift, const RunGroup& group,
                const Destination& to, Monitor& monitor) {
  World<A> world(arms, group);
  std::vector<Player> players;
  for (std::size_t run = 0; run < group.runs(); run += Player::width) {
    players.emplace_back(rule, group, run, shift, to.rounds.back());
  }
  Recorder recorder(group, to);
  RoundPulls round;

  const std::uint64_t stretch = 1 + (std::uint64_t{1} << 20) / group.arms();
  const std::span<const std::uint64_t> rounds = to.rounds;
  std::uint64_t played = 0;
  for (std::size_t column = 0; column < rounds.size(); ++column) {
    while (played < rounds[column]) {
      const std::uint64_t last = std::min(rounds[column], played + stretch);
      inlined_if_simd<WidestFor<Rule>>([&] {
        play_rounds(std::span(players), world, recorder, round, group.runs(), played + 1, last);
      });
      if (!monitor.advance(static_cast<double>((last - played) * group.runs()))) return;
      played = last;
    }
    recorder.report(column, world);
  }
  for (std::size_t i = 0; i < players.size(); ++i) {
    if (players[i].met_nan(played, group.runs() - i * Player::width)) refuse_nan_score();
  }
  recorder.add_pulls(world);
}

}  // namespace pullarm::detail
