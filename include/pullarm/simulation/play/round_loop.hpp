// The loop over rounds, for a CPU's group of runs and a GPU thread's one run alike.
//
// What differs between the two is a Clock, whose clock(t, player) gives a round's, and a Pace:
// stretch() is the most rounds to play at once, and played(rounds) says whether to go on.
#pragma once
#include <pullarm/simulation/play/recorder.hpp>

namespace pullarm::detail {

// Each step is taken for every player before the next, so that their chains of latency overlap.
template <class Player, class World, class Storage, std::size_t MostRuns, class Clock>
PULLARM_INLINE void play_rounds(Player* players, std::size_t runs, World& world,
                                Recorder<Storage>& recorder, BasicRoundPulls<MostRuns>& round,
                                Clock& clock, std::uint64_t first, std::uint64_t last) {
  constexpr std::size_t width = Player::width;
  const bool watched = recorder.watches_rounds();
  for (std::uint64_t t = first; t <= last; ++t) {
    const typename Player::Now now = clock.clock(t, *players);
    if constexpr (requires { Player::sees_contexts; }) {
      const double* const* const contexts = show_in(world, t);
      for (std::size_t run = 0; run < runs; ++run) players[run].look(contexts[run]);
    }
    for (std::size_t run = 0, i = 0; run < runs; run += width)
      players[i++].select(now, round.slots + run);
    world.pull(t, round);
    // Spare lanes repeat the last run, so they take no path that it does not. They are never
    // reported.
    for (std::size_t spare = runs; spare % width != 0; ++spare)
      round.rewards[spare] = round.rewards[runs - 1];
    for (std::size_t run = 0, i = 0; run < runs; run += width)
      players[i++].update(now, round.slots + run, round.rewards + run);
    if constexpr (Player::prepares) {
      for (std::size_t run = 0, i = 0; run < runs; run += width) players[i++].prepare();
    }
    if (watched) [[unlikely]] {
      recorder.watch(round);
    }
  }
}

/// Calls play(first round, last) up to the horizon, and reports on the way. Returns false if the
/// pace stopped it.
template <class Play, class World, class Storage, class Pace>
PULLARM_INLINE bool play_to_horizon(Play play, const World& world, Recorder<Storage>& recorder,
                                    Pace& pace) {
  std::uint64_t played = 0;
  for (std::size_t column = 0; column < recorder.reporting().columns; ++column) {
    for (const std::uint64_t due = recorder.reporting().rounds[column]; played < due;) {
      const std::uint64_t rounds = due - played < pace.stretch() ? due - played : pace.stretch();
      play(played + 1, played + rounds);
      if (!pace.played(rounds)) return false;
      played += rounds;
    }
    recorder.report(column, world);
  }
  return true;
}

}  // namespace pullarm::detail
