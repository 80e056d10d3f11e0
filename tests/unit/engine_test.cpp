// The shared engine: its two layouts against each other, and its shortcuts against none.
#include <deque>
#include <pullarm/engine/rule_state.hpp>
#include <pullarm/policies/kl_ucb.hpp>
#include <pullarm/policies/softmax.hpp>
#include <pullarm/policies/ucb1.hpp>

#include "support/checks.hpp"
#include "support/live.hpp"

using namespace pullarm;
using namespace pullarm::detail;
using namespace pullarm::test;

namespace {

constexpr std::size_t arms = 11;

struct PlainOrder {
  static std::size_t size() { return arms; }
  static Row row_in(std::size_t slot) { return {slot}; }
  static std::size_t slot_of(std::size_t row) { return row; }
  static bool removed(std::size_t /*row*/) { return false; }
  static double id_at(Row row) { return static_cast<double>(row.index); }
};

/// The choices of runs `first` onwards, by round and then lane, with each reward `delay` late.
template <class Layout, class Rule>
std::vector<std::uint32_t> late_choices(const Rule& rule, std::uint64_t first, std::size_t delay) {
  using State = RuleState<Rule, Layout, Rewarded::late>;
  using Real = typename State::PerRun;
  constexpr std::size_t width = lanes<Real>;
  State state(rule, 0, 0, limits::horizon);
  state.rebind(rule, arms, arms, limits::horizon);
  const auto offer = Layout::everyone(arms);
  const auto runs =
      NumberOps<Real>::generate_bits([&](std::uint64_t lane) { return first + lane; });
  std::vector<std::uint32_t> slots(300 * width);
  for (std::uint64_t t = 1; t <= 300; ++t) {
    const Turn<Real> turn{1, runs, t};
    const auto mixture = state.mixture(PlainOrder{}, offer, state.clock(t), turn);
    NumberOps<Real>::store_whole(&slots[(t - 1) * width], state.draw(mixture, arms, offer));
    state.feedback().await({&slots[(t - 1) * width]}, 1);
    if (t <= delay) continue;
    const RowPerLane due{&slots[(t - 1 - delay) * width]};
    const Real reward = NumberOps<Real>::generate([&](std::size_t lane) {
      return Engine(2, first + lane, Purpose::reward, 0, t).uniform() * (due.index[lane] + 1) /
             arms;
    });
    state.feedback().await(due, -1);
    state.learn(due, State::ArmSums::of(rule, Observation<Real>{reward, reward, 0.0, 1.0, 0.5, 1}));
  }
  return slots;
}

template <class P>
void check_layouts_agree(const P& policy) {
  const auto rule = policy.bind({arms, {}, {0, 1}});
  for (const std::size_t delay : {0U, 4U, 30U}) {
    const auto together = late_choices<RunsInLanes<Batch>>(rule, 0, delay);
    for (std::size_t run = 0; run < lanes<Batch>; ++run) {
      std::vector<std::uint32_t> own;
      for (std::size_t i = run; i < together.size(); i += lanes<Batch>) own.push_back(together[i]);
      CHECK(own == late_choices<ArmsInLanes<Batch>>(rule, run, delay));
    }
  }
}

template <class P>
struct WithoutShortcuts {
  struct Rule : RuleOf<P> {
    static constexpr bool rising_score = false, costly_rising_score = false;
    static bool ignores_clock() { return false; }
  };
  P policy;
  Rule bind(const Problem& problem) const { return {policy.bind(problem)}; }
};

/// With late rewards, withdrawn choices, and arms that come, go and are unavailable.
std::vector<std::size_t> busy_choices(const AnyPolicy& policy, std::size_t count) {
  AnyAgent agent(policy, {.arms = count, .rewards = {0, 1}, .horizon = 6000});
  Engine engine(count);
  std::deque<std::size_t> open;
  std::vector<std::size_t> chosen;
  for (std::size_t t = 1; t <= 6000; ++t) {
    if (t == 2500) agent.remove_arm(agent.add_arm() - 1);
    std::vector<std::size_t> available;
    for (std::size_t id = t % 3; t % 500 < 20 && id < count; id += 2) available.push_back(id);
    open.push_back(
        chosen.emplace_back(available.empty() ? agent.select() : agent.select(available)));
    for (; open.size() > (t / 700 % 2) * 9; open.pop_front()) {
      const double rate = 0.9 / static_cast<double>(1 + open.front());
      if (engine.uniform() < 0.02) {
        agent.cancel(open.front());
      } else {
        agent.update(open.front(), engine.uniform() < rate ? 1 : 0);
      }
    }
  }
  return chosen;
}

}  // namespace

TEST_CASE("with choices outstanding, runs in lanes and arms in lanes choose alike") {
  check_layouts_agree(Ucb1{0.3});
  check_layouts_agree(Softmax{});
}

TEST_CASE("kept scores, bounds, streaks and the tournament change no choice of an agent") {
  const std::pair<const char*, AnyPolicy> twins[] = {
      {"kl-ucb", WithoutShortcuts<KlUcb>{}},
      {"ucb1:scale=0.4", WithoutShortcuts<Ucb1>{{0.4}}},
      {"ucb1:scale=0.4,clock=horizon", WithoutShortcuts<Ucb1>{{0.4, Clock::horizon}}}};
  for (const auto& twin : twins) {
    const std::string name = twin.first;
    for (const std::size_t count : {5U, 37U, 140U}) {
      INFO(name, " on ", count, " arms");
      CHECK(busy_choices(any_policy(parse_policy(name)), count) ==
            busy_choices(twin.second, count));
    }
  }
}
