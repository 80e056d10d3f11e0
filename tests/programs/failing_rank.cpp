// usage: mpirun -n N failing_rank throws|leaves    The last rank fails; the first says how.
#include <iostream>
#include <pullarm/policies/uniform.hpp>
#include <pullarm/simulation/mpi.hpp>
#include <pullarm/simulation/simulator.hpp>

using namespace pullarm;

struct Coin {
  bool broken;
  static std::size_t size() { return 1; }
  static Rewards rewards() { return {0, 1}; }
  static double mean(std::size_t /*arm*/) { return 1; }
  double pull(std::size_t /*arm*/, Engine& /*engine*/) const {
    if (broken) throw std::runtime_error("the coin rolled away");
    return 1;
  }
};

int main(int /*argc*/, char** argv) {
  MpiRanks ranks;
  const bool last = ranks.rank() + 1 == ranks.gather("").size();
  if (last && std::string_view(argv[1]) == "leaves") return 0;
  try {
    Simulator{Uniform{}, Coin{last}}.run(
        {.horizon = limits::horizon, .threads = 2, .ranks = &ranks});
  } catch (const std::runtime_error& error) {
    if (ranks.first()) std::cerr << error.what() << '\n';
    return 3;
  }
}
