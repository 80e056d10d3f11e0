// The papers' policies built as a user's project may be: with no -march flag.
#include <pullarm/pullarm.hpp>

#include "../timing.hpp"

namespace pullarm::bench {
namespace {

template <Policy P>
void portable(benchmark::State& state, P policy) {
  const Simulator simulator{policy, movielens()};
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(simulator.run({.horizon = 50'000, .threads = 1}));
  report_cost(state, "round", 50'000.0 * 100);
}

BENCHMARK_CAPTURE(portable, ucb1, Ucb1{});
BENCHMARK_CAPTURE(portable, qu_ucb1, presets::qu_ucb1);
BENCHMARK_CAPTURE(portable, qu_aoucb, presets::qu_aoucb);
BENCHMARK_CAPTURE(portable, qu_ucb_tuned, presets::qu_ucb_tuned);
BENCHMARK_CAPTURE(portable, qu_wa_ucb_tuned, presets::qu_wa_ucb_tuned);
BENCHMARK_CAPTURE(portable, qu_wa_aoucb, presets::qu_wa_aoucb);
BENCHMARK_CAPTURE(portable, pi_ts, presets::pi_ts);

}  // namespace
}  // namespace pullarm::bench
