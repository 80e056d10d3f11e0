// How long and how often to simulate, and what to report.
#pragma once
#include <algorithm>
#include <functional>
#include <pullarm/simulation/results/delivery.hpp>
#include <pullarm/simulation/results/stop.hpp>
#include <vector>

namespace pullarm {

class Journal;
class Ranks;

struct RunOptions {
  std::uint64_t horizon = 0;  ///< Rounds in each run, or with a `stop` the most.
  std::size_t runs = 100;
  std::uint64_t seed = 1;
  std::size_t threads = 0;          ///< 0 uses every core. Results never depend on it.
  std::vector<std::uint64_t> at{};  ///< Rounds to report besides the last.
  bool sample_regret = false;       ///< Also measure regret against the best sample mean; slower.
  std::function<void(double)> progress{};  ///< Told the share done, by one thread at a time.
  Journal* checkpoint = nullptr;  ///< An io::Checkpoint, to record runs and carry on from them.
  Ranks* ranks = nullptr;         ///< An MpiRanks, to share the runs between processes.
  Delay delay{};                  ///< Rounds between a choice and its reward.
  std::uint64_t batch = 1;        ///< Rewards are handed over after every so many rounds.
  std::optional<double> unreported{};  ///< A reward that never comes, and is presumed at once.
  bool ignore_outstanding = false;     ///< The policy is blind to choices that await a reward.
  bool expected_rewards = false;       ///< Also measure the policy's and the even split's.
  Stop stop{};  ///< Ends each run and names an arm: Confidence, Budget or a rule of your own.

  static constexpr std::uint64_t default_cap = 10'000'000;

  /// The horizon, which a stopping rule may supply.
  std::uint64_t last_round() const {
    if (horizon > 0 || !stop) return horizon;
    return stop.goal().budget > 0 ? stop.goal().budget : default_cap;
  }

  Delivery delivery() const { return {delay, batch, unreported, ignore_outstanding}; }
  void set_delivery(const Delivery& to) {
    delay = to.delay;
    batch = to.batch;
    unreported = to.unreported;
    ignore_outstanding = to.ignore_outstanding;
  }

  PULLARM_COLD void check() const {
    require_count("horizon", last_round(), 1, limits::horizon);
    require_count("runs", runs, 1, limits::runs);
    require_count("threads", threads, 0, limits::threads);
    if (stop && (!at.empty() || sample_regret))
      throw std::invalid_argument("`at` and `sample_regret` do not go with a stopping rule");
    if (stop.goal().budget > 0 && last_round() != stop.goal().budget)
      throw std::invalid_argument("`budget` is the horizon, so give no other");
    for (const std::uint64_t round : at) require_count("each round in at", round, 1, horizon);
    delivery().check();
  }

  /// Checks the options and gives the rounds to report, in order.
  PULLARM_COLD std::vector<std::uint64_t> reported_rounds() const {
    check();
    std::vector<std::uint64_t> rounds(1, last_round());
    for (const std::uint64_t round : at) {
      const auto place = std::lower_bound(rounds.begin(), rounds.end(), round);
      if (*place != round) rounds.insert(place, round);
      if (rounds.size() > limits::reported_rounds)
        refuse("the number of reported rounds, with the last,",
               "at most " + std::to_string(limits::reported_rounds), "more");
    }
    return rounds;
  }
};

enum class Spacing : std::uint8_t { linear, logarithmic };

/// Rounds for RunOptions::at that draw a curve up to the horizon.
inline std::vector<std::uint64_t> curve_rounds(std::uint64_t horizon,
                                               Spacing spacing = Spacing::linear,
                                               std::size_t points = limits::reported_rounds) {
  std::vector<std::uint64_t> rounds;
  const auto last = static_cast<double>(horizon);
  for (std::size_t point = 1; point <= points; ++point) {
    const double share = static_cast<double>(point) / static_cast<double>(points);
    const double place = spacing == Spacing::linear ? last * share : std::pow(last, share);
    const auto round = static_cast<std::uint64_t>(std::round(place));
    if (round > (rounds.empty() ? 0 : rounds.back())) rounds.push_back(round);
  }
  return rounds;
}

}  // namespace pullarm
