// Counts allocations: none in an agent's round, and no more for a longer simulation.
#include <atomic>
#include <cstdlib>
#include <iostream>
#include <pullarm/contextual.hpp>
#include <pullarm/pullarm.hpp>

namespace {

std::atomic<std::size_t> allocated_bytes = 0;

void* allocate(std::size_t bytes, std::size_t alignment) {
  allocated_bytes += bytes + 1;
  void* memory = std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace

PULLARM_NOINLINE void* operator new(std::size_t bytes) { return allocate(bytes, 16); }
PULLARM_NOINLINE void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return allocate(bytes, std::max<std::size_t>(16, static_cast<std::size_t>(alignment)));
}
PULLARM_NOINLINE void operator delete(void* memory) noexcept { std::free(memory); }
PULLARM_NOINLINE void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}
PULLARM_NOINLINE void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
PULLARM_NOINLINE void operator delete(void* memory, std::size_t /*bytes*/,
                                      std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}

using namespace pullarm;

namespace {

template <FormulaPolicy P>
bool agent_allocates_nothing(const P& policy) {
  Agent agent{policy, {.arms = 18, .rewards = {1, 5}, .horizon = 5000}};
  const CategoricalArms arms = movielens();
  Engine engine(1);
  const std::size_t before = allocated_bytes;
  for (int round = 0; round < 5000; ++round) {
    const std::size_t arm = agent.select();
    agent.update(arm, pull(arms, arm, engine));
  }
  const std::size_t bytes = allocated_bytes - before;
  std::cout << policy.name() << " agent: " << bytes << " bytes\n";
  return bytes == 0;
}

/// Beyond the decisions' records, which an Agent keeps too, and once it has room for its contexts.
template <ContextualFormulaPolicy P>
bool decisions_allocate_nothing(const P& policy) {
  ContextualAgent agent{policy, {.arms = 3, .features = 5, .rewards = {0, 1}}};
  Agent plain{Uniform{}, {.arms = 3}};
  Engine engine(1);
  std::size_t bytes[2] = {};
  for (int round = 0; round < 600; ++round) {
    const std::array context{1.0, engine.uniform(), engine.uniform(), 0.0, engine.uniform()};
    const std::size_t before = allocated_bytes;
    const Decision shown = agent.decide(context);
    const std::size_t between = allocated_bytes;
    const Decision other = plain.decide();
    bytes[0] += round < 100 ? 0 : between - before;
    bytes[1] += round < 100 ? 0 : allocated_bytes - between;
    agent.update(shown, context[shown.arm] > 0.5 ? 1 : 0);
    plain.update(other, 0);
  }
  std::cout << policy.name() << " decisions: " << bytes[0] << " bytes, and " << bytes[1]
            << " without contexts\n";
  return bytes[0] == bytes[1];
}

std::size_t bytes_to_simulate(std::uint64_t horizon, Delay delay = 0) {
  const std::size_t before = allocated_bytes;
  Simulator{Ucb1{}, movielens()}.run({.horizon = horizon,
                                      .runs = 8,
                                      .threads = 1,
                                      .delay = delay,
                                      .batch = delay.mean() > 0 ? 20U : 1U});
  return allocated_bytes - before;
}

}  // namespace

int main() {
  const bool agents[] = {agent_allocates_nothing(Auto{}),
                         agent_allocates_nothing(Thompson{}),
                         agent_allocates_nothing(Exp3{}),
                         agent_allocates_nothing(SlidingWindow{Ucb1{}, 100U}),
                         decisions_allocate_nothing(ContextualAuto{}),
                         decisions_allocate_nothing(LinearThompson{})};
  const std::size_t brief = bytes_to_simulate(1000);
  const std::size_t lengthy = bytes_to_simulate(1'000'000);
  std::cout << "simulation: " << brief << " and " << lengthy << " bytes\n";
  const bool late = bytes_to_simulate(1'000'000, 50) == bytes_to_simulate(1000, 50) &&
                    bytes_to_simulate(1'000'000, Delay::geometric(50)) <
                        2 * bytes_to_simulate(1000, Delay::geometric(50));
  return late && std::count(std::begin(agents), std::end(agents), false) == 0 && brief > 0 &&
                 lengthy == brief
             ? 0
             : 1;
}
