// Pi's pull-arm functions, alone and inside the paper's three policies.
#include <boost/random/discrete_distribution.hpp>
#include <pullarm/pullarm.hpp>
#include <random>

#include "timing.hpp"

namespace pullarm::bench {
namespace {

/// MovieLens' counts, scaled to a table of so many ratings.
RewardCounts counts_for(std::int64_t rows) {
  RewardCounts counts = movielens_counts();
  for (auto& outcomes : counts.arms) {
    for (Outcome& outcome : outcomes)
      outcome.weight = std::ceil(outcome.weight * static_cast<double>(rows) / 1e6);
  }
  return counts;
}

/// The stock way: Boost's alias table for the index, then a lookup.
struct BoostRating {
  boost::random::discrete_distribution<std::size_t> index;
  template <class Generator>
  double operator()(Generator& generator) const {
    return 1 + static_cast<double>(index(generator));
  }
};

std::vector<BoostRating> boost_ratings(const RewardCounts& counts) {
  std::vector<BoostRating> ratings;
  for (const auto& outcomes : counts.arms) {
    std::vector<double> weights;
    for (const Outcome& outcome : outcomes) weights.push_back(outcome.weight);
    ratings.push_back({{weights.begin(), weights.end()}});
  }
  return ratings;
}

/// Times pull(arm) for each of the 18 arms in turn.
template <class PullArm>
void time_pulls(benchmark::State& state, PullArm pull_arm) {
  for ([[maybe_unused]] auto iteration : state) {
    for (std::size_t arm = 0; arm < 18; ++arm) benchmark::DoNotOptimize(pull_arm(arm));
  }
  report_cost(state, "pull", 18);
}

/// The arms' whole share of a simulated round: drawing, handing out and counting.
template <Arms A>
void time_in_loop(benchmark::State& state, const A& arms) {
  const detail::RunGroup group(1, 0, detail::most_runs_in_group, arms.size());
  detail::World<A> world(arms, group);
  std::vector<detail::RoundPulls> rounds(64);
  Engine engine(1);
  for (detail::RoundPulls& round : rounds) {
    // As under a UCB policy, four pulls in five go to one arm.
    for (std::uint32_t& slot : round.slots) {
      slot = static_cast<std::uint32_t>(engine.uniform() < 0.8 ? 0 : engine.below(arms.size()));
    }
  }
  for ([[maybe_unused]] auto iteration : state) {
    for (detail::RoundPulls& round : rounds) world.pull(1, round);
    benchmark::ClobberMemory();
  }
  report_cost(state, "pull", static_cast<double>(rounds.size() * group.runs()));
}

template <class MakeArms>
void add_variant(const std::string& name, std::uint64_t horizon, MakeArms make_arms) {
  const auto over_sizes = [&](const std::string& use, auto time) {
    benchmark::RegisterBenchmark(("pull/" + name + "/" + use).c_str(),
                                 [=](benchmark::State& state) {
                                   time(state,
                                        make_arms(counts_for(state.range(0)), state.range(0)));
                                   state.SetComplexityN(state.range(0));
                                 })
        ->RangeMultiplier(10)
        ->Range(1000, 1'000'000)
        ->MinTime(0.1)
        ->Complexity();
  };
  over_sizes("alone", [](benchmark::State& state, const auto& arms) {
    Engine engine(1);
    time_pulls(state, [&](std::size_t arm) { return pull(arms, arm, engine); });
  });
  over_sizes("in-loop",
             [](benchmark::State& state, const auto& arms) { time_in_loop(state, arms); });
  const auto inside = [=](auto policy) {
    return [=](benchmark::State& state, const auto& arms) {
      const Simulator simulator{policy, arms};
      for ([[maybe_unused]] auto iteration : state) {
        benchmark::DoNotOptimize(simulator.run({.horizon = horizon, .runs = 32, .threads = 1}));
      }
      report_cost(state, "round", static_cast<double>(horizon * 32));
    };
  };
  over_sizes("ucb", inside(presets::pi_ucb));
  over_sizes("etc", inside(presets::pi_etc));
  over_sizes("thompson", inside(presets::pi_ts));
}

template <class A>
void add_from_counts(const std::string& name) {
  add_variant(name, 5000,
              [](const RewardCounts& counts, std::int64_t /*rows*/) { return A(counts); });
}

[[maybe_unused]] const bool pulls_registered = [] {
  add_variant("scan", 100, [](const RewardCounts& counts, std::int64_t rows) {
    return ScanningArms(RatingsTable::from_counts(counts, static_cast<std::size_t>(rows)));
  });
  add_from_counts<FrequencyArms>("frequencies");
  add_from_counts<BasicCategoricalArms<CumulativeTable>>("cumulative");
  add_from_counts<BasicCategoricalArms<AliasTable>>("alias");
  add_from_counts<CategoricalArms>("default");
  add_variant("boost", 5000, [](const RewardCounts& counts, std::int64_t /*rows*/) {
    std::vector<double> means;
    for (std::size_t arm = 0; arm < counts.arms.size(); ++arm) means.push_back(counts.mean(arm));
    return DistributionArms(boost_ratings(counts), means, counts.rewards());
  });
  add_variant("binomial", 5000, [](const RewardCounts& counts, std::int64_t /*rows*/) {
    return fit_binomial(counts);
  });
  benchmark::RegisterBenchmark("pull/boost-mt19937_64/alone", [](benchmark::State& state) {
    const std::vector<BoostRating> ratings = boost_ratings(movielens_counts());
    std::mt19937_64 generator(1);
    time_pulls(state, [&](std::size_t arm) { return ratings[arm](generator); });
  });
  return true;
}();

}  // namespace
}  // namespace pullarm::bench
