#include <iostream>
#include <pullarm/pullarm.hpp>
#include <pullarm/simulation/cuda.hpp>

#include "my_ucb.hpp"
using namespace pullarm;

int main() {
  if (!Cuda::available()) {
    std::cerr << "no CUDA device was found\n";
    return 1;
  }
  const RunOptions options{.horizon = 10'000, .runs = 10'000};
  const Summary gpu = Simulator{MyUcb{}, movielens(), Cuda{}}.run(options).regret();
  const Summary cpu = Simulator{MyUcb{}, movielens()}.run(options).regret();
  std::cout << gpu.mean << " on the GPU, " << cpu.mean << " on the CPU\n";

  Study study{movielens(), Cuda{}};
  study.add("mine", MyUcb{}).add("auto", Auto{});
  std::cout << study.run(options)["auto"].regret().mean << '\n';
  return std::abs(gpu.mean - cpu.mean) < 4 * std::hypot(gpu.se, cpu.se) ? 0 : 1;
}
