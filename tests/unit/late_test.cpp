// Delays, batches and unreported misses in the simulator.
#include <map>

#include "support/checks.hpp"
#include "support/live.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

/// A third of the rewards are 0. The rest hardly ever tie, so no choice rests on a rounding.
CategoricalArms spending(std::size_t count) {
  RewardCounts counts{std::vector<std::vector<Outcome>>(count, {{0, 100}})};
  Engine engine(count);
  for (std::vector<Outcome>& arm : counts.arms) {
    const double scale = 0.5 + engine.uniform() / 2;
    for (int i = 0; i < 200; ++i) arm.push_back({scale * engine.uniform(), 1});
  }
  return CategoricalArms(counts, {0, 1});
}

std::vector<RunOptions> late_ways(std::uint64_t horizon, std::size_t runs, double miss) {
  const Delay random = Delay::geometric(15);
  return {{.horizon = horizon, .runs = runs, .delay = 30},
          {.horizon = horizon, .runs = runs, .delay = 7, .batch = 25},
          {.horizon = horizon, .runs = runs, .delay = random},
          {.horizon = horizon, .runs = runs, .delay = random, .batch = 64},
          {.horizon = horizon, .runs = runs, .delay = 70, .batch = 3, .unreported = miss},
          {.horizon = horizon, .runs = runs, .delay = random, .batch = 4, .unreported = miss}};
}

std::string name_of(const RunOptions& options) {
  return "delay " + options.delay.text() + ", batch " + std::to_string(options.batch) +
         (options.unreported ? ", unreported" : "");
}

/// A service as the manual describes it. delay_of(t) and reward_of(t, arm) are the world's.
template <class DelayOf, class RewardOf>
std::vector<std::size_t> serve(const AnyPolicy& policy, const CategoricalArms& arms,
                               const RunOptions& options, DelayOf delay_of, RewardOf reward_of) {
  AnyAgent agent(policy, {.arms = arms.size(),
                          .rewards = arms.rewards(),
                          .seed = options.seed,
                          .horizon = options.horizon,
                          .probability_draws = 1,
                          .unreported = options.unreported});
  std::multimap<std::uint64_t, std::pair<Decision, double>> by_handover;
  std::vector<std::size_t> chosen;
  for (std::uint64_t t = 1; t <= options.horizon; ++t) {
    const Decision decision = agent.decide();
    const double reward = reward_of(t, chosen.emplace_back(decision.arm));
    const std::uint64_t handover = (t + delay_of(t) + options.batch - 1) / options.batch;
    if (options.unreported != reward)
      by_handover.insert({handover * options.batch, {decision, reward}});
    for (auto due = by_handover.begin(); due != by_handover.end() && due->first == t;) {
      agent.update(due->second.first, due->second.second);
      due = by_handover.erase(due);
    }
  }
  return chosen;
}

std::uint64_t delay_from(const Delay& delay, double uniform) {
  const double stays = delay.mean() / (delay.mean() + 1);
  return static_cast<std::uint64_t>(delay.is_geometric() ? std::log(uniform) / std::log(stays)
                                                         : delay.mean());
}

/// Pulls arm t - 1 in round t, and notes the round after which it hears of each.
struct Listener {
  std::vector<std::uint64_t>* heard;

  struct Rule {
    std::vector<std::uint64_t>* heard;
    std::uint64_t round = 0;
    std::size_t select(std::uint64_t t, Engine& /*engine*/) { return (round = t) - 1; }
    void update(std::size_t arm, double /*reward*/) const { heard->at(arm) = round; }
  };
  Rule bind(const Problem& /*problem*/) const { return {heard}; }
};

std::vector<std::uint64_t> rounds_heard(RunOptions options) {
  std::vector<std::uint64_t> heard(options.horizon);
  options.runs = 1;
  Simulator{Listener{&heard}, BernoulliArms(std::vector<double>(options.horizon, 0.5))}.run(
      options);
  return heard;
}

}  // namespace

TEST_CASE("a reward comes with the first batch after its delay") {
  using Rounds = std::vector<std::uint64_t>;
  CHECK(rounds_heard({.horizon = 6, .delay = 2}) == Rounds{3, 4, 5, 0, 0, 0});
  CHECK(rounds_heard({.horizon = 7, .batch = 3}) == Rounds{3, 3, 3, 6, 6, 6, 0});
  CHECK(rounds_heard({.horizon = 10, .delay = 4, .batch = 3}) ==
        Rounds{6, 6, 9, 9, 9, 0, 0, 0, 0, 0});
}

TEST_CASE("geometric delays start at 0, and have the mean asked for") {
  const auto heard = rounds_heard({.horizon = 40'200, .delay = Delay::geometric(2.5)});
  std::vector<double> counts(20);
  std::vector<double> chances;
  for (std::size_t t = 1; t <= 40'000; ++t)
    counts[std::min<std::size_t>(heard[t - 1] - t, 19)] += 1;
  for (int delay = 0; delay < 20; ++delay)
    chances.push_back(std::pow(2.5 / 3.5, delay) / (delay < 19 ? 3.5 : 1));
  check_fit(counts, chances);
}

TEST_CASE("a deterministic policy makes an agent's very choices") {
  const auto check = [](const std::string& policy, const CategoricalArms& arms,
                        const RunOptions& options) {
    INFO(policy, " on ", arms.size(), " arms with ", name_of(options));
    const std::vector<Pull> pulls = trace(policy, arms, options);
    detail::RoundUniforms<double> uniforms(options.seed, 0, Purpose::delay);
    const auto live = serve(
        any_policy(parse_policy(policy)), arms, options,
        [&](std::uint64_t t) { return delay_from(options.delay, uniforms.in_round(t)); },
        [&](std::uint64_t t, std::size_t /*arm*/) { return pulls[t - 1].reward; });
    CHECK(live == arms_of(pulls));
  };
  for (const RunOptions& options : late_ways(900, 1, 0)) {
    for (const std::string& policy : every_policy()) {
      if (is_deterministic(policy)) check(policy, spending(7), options);
    }
    check("ucb1:restart=0.5,restart_threshold=1,restart_explore=0", spending(3), options);
    for (const char* policy : {"auto", "ucb1", "moss"}) check(policy, spending(260), options);
  }
  // Until a reward falls short of the top, outstanding choices go round the arms.
  const CategoricalArms nearly_sure({0, 1}, {{1, 99}, {2, 98}, {3, 97}});
  for (const RunOptions& options : late_ways(120, 1, 0)) check("kl-ucb", nearly_sure, options);
}

TEST_CASE("every policy has the regret of a loop around an agent" * doctest::test_suite("slow")) {
  for (const std::string& policy : every_policy()) {
    const AnyPolicy erased = any_policy(parse_policy(policy));
    for (RunOptions options : late_ways(250, policy == "bayes-ucb" ? 40 : 200, 1)) {
      INFO(policy, " with ", name_of(options));
      const Summary simulated = run(policy, five_films, options).regret();
      std::vector<double> regrets(options.runs);
      for (double& regret : regrets) {
        Engine engine(++options.seed);
        const auto live = serve(
            erased, five_films, options,
            [&](std::uint64_t /*t*/) { return delay_from(options.delay, engine.uniform()); },
            [&](std::uint64_t /*t*/, std::size_t arm) { return pull(five_films, arm, engine); });
        for (const std::size_t arm : live) regret += five_films.mean(0) - five_films.mean(arm);
      }
      check_same_mean(Summary(regrets), simulated);
    }
  }
}

TEST_CASE("a late run is the same whatever runs share its batch") {
  for (const std::string& policy : every_policy()) {
    for (RunOptions options : late_ways(300, 11, 1)) {
      INFO(policy, " with ", name_of(options));
      const Summary together = run(policy, five_films, options).regret();
      for (const std::size_t number : {0U, 3U, 10U}) {
        double alone = 0;
        for (const Pull& pull : trace(policy, five_films, options, number))
          alone += five_films.mean(0) - five_films.mean(pull.arm);
        CHECK(together.values[number] == doctest::Approx(alone));
      }
    }
  }
}

TEST_CASE("the chance of being the largest Beta variable is the exact one") {
  // For whole shapes, P(Y > X) is a finite sum, and among arms alike each has an equal chance.
  const auto exact = [](double a, double b, int c, double d) {
    const auto log_beta = [](double x, double y) {
      return std::lgamma(x) + std::lgamma(y) - std::lgamma(x + y);
    };
    double sum = 0;
    for (int i = 0; i < c; ++i)
      sum +=
          std::exp(log_beta(a + i, b + d) - std::log(d + i) - log_beta(1 + i, d) - log_beta(a, b));
    return sum;
  };
  Engine engine(1);
  const auto count = [&] { return std::floor(std::exp(10 * engine.uniform())); };
  detail::ChanceOfBest<double> pair(2);
  double worst = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const double a = count();
    const double b = count();
    const double d = count();
    const double c = std::clamp(std::round(a / b * d + std::sqrt(d) * engine.uniform()), 1.0, 3e4);
    pair.law(0) = {a, b};
    pair.law(1) = {c, d};
    const double sum = pair.work_out();
    worst = std::max(
        {worst, std::abs(sum - 1), std::abs(pair.chance(1) - exact(a, b, static_cast<int>(c), d))});
  }
  CHECK(worst < 1e-6);
  for (const detail::Shapes<> shapes :
       {detail::Shapes<>{0.25, 0.25}, {1, 1e5}, {4e6, 2}, {3e7, 5e7}}) {
    detail::ChanceOfBest<double> alike(300);
    for (std::size_t arm = 0; arm < 300; ++arm) alike.law(arm) = {shapes.a, shapes.b};
    alike.work_out();
    CHECK(std::abs(300 * alike.chance(7) - 1) < 1e-5);
  }
}

TEST_CASE("within a batch, thompson chooses with the chances that its draws would give") {
  // The first batch is split evenly. After it the sure arms' rates are Beta(1 + pulls, prior_b).
  for (const std::size_t arms : {3U, 256U}) {
    std::vector<double> rates(arms);
    rates[0] = rates[1] = 1;
    const std::uint64_t batch = 1600;
    const RunOptions options{.horizon = 2 * batch, .batch = batch};
    const auto pulls = trace("thompson:prior_a=1,prior_b=1", BernoulliArms(rates), options);
    std::vector<double> first(arms);
    std::vector<double> second(2);
    for (std::size_t t = 0; t < batch; ++t) {
      first[pulls[t].arm] += 1;
      if (pulls[batch + t].arm < 2) second[pulls[batch + t].arm] += 1;
    }
    check_fit(first, std::vector<double>(arms, 1));
    if (arms == 3) check_fit(second, {first[0] + 1, first[1] + 1});
  }
  // A batch of 63 is drawn arm by arm, and one of 64 from the law.
  for (const char* policy : {"thompson", "thompson:prior_a=0.3,prior_b=4", "thompson:window=200",
                             "thompson:restart=0.3,restart_explore=0.3"}) {
    INFO(policy);
    check_same_mean(
        run(policy, five_films, {.horizon = 1500, .runs = 2000, .batch = 63}).regret(),
        run(policy, five_films, {.horizon = 1500, .runs = 2000, .seed = 2, .batch = 64}).regret());
  }
}

TEST_CASE("a policy that ignores outstanding choices is the plain formula on what has come") {
  const CategoricalArms arms = spending(4);
  const RunOptions options{.horizon = 1500, .delay = 9, .batch = 20, .ignore_outstanding = true};
  const std::vector<Pull> pulls = trace("ucb1", arms, options);
  std::vector<double> counts(4);
  std::vector<double> sums(4);
  std::size_t wrong = 0;
  for (std::size_t t = 1, known = 0; t <= pulls.size(); ++t) {
    for (; (t - 1) % 20 == 0 && known + 9 < t - 1; ++known) {
      counts[pulls[known].arm] += 1;
      sums[pulls[known].arm] += pulls[known].reward;
    }
    const auto index = [&](std::size_t arm) {
      const double n = counts[arm];
      return n == 0 ? infinity : sums[arm] / n + std::sqrt(2 * std::log(t) / n);
    };
    for (std::size_t arm = 0; arm < 4; ++arm) wrong += index(arm) > index(pulls[t - 1].arm) + 1e-12;
  }
  CHECK(wrong == 0);
}

TEST_CASE("with nothing late, the other options change no result") {
  for (const char* policy : {"auto", "thompson", "exp3"}) {
    const Result plain = run(policy, five_films, {.horizon = 300, .runs = 9});
    CHECK(plain == run(policy, five_films, {.horizon = 300, .runs = 9, .unreported = 1}));
    CHECK(
        plain ==
        run(policy, five_films,
            {.horizon = 300, .runs = 9, .delay = Delay::geometric(0), .ignore_outstanding = true}));
  }
}

TEST_CASE("rewards that would come after the horizon take no memory, and leave an even split") {
  for (const Delay delay : {Delay(limits::wait), Delay::geometric(limits::wait)}) {
    const Result result = run("auto", five_films, {.horizon = 50, .runs = 32, .delay = delay});
    CHECK(result.mean_pulls() == std::vector<double>(5, 10));
  }
}

TEST_CASE("feedback that makes no sense is refused") {
  CHECK_REFUSED(run("ucb1", five_films, {.horizon = 9, .delay = -1}), "`delay` must be");
  CHECK_REFUSED(run("ucb1", five_films, {.horizon = 9, .delay = Delay::geometric(NAN)}), "`delay`");
  CHECK_REFUSED(run("ucb1", five_films, {.horizon = 9, .batch = 0}), "`batch` must be");
  CHECK_REFUSED(run("ucb1", five_films, {.horizon = 9, .unreported = 0}), "`unreported` must be");
  CHECK_REFUSED(
      run("ucb1", five_films, {.horizon = 9, .unreported = 1, .ignore_outstanding = true}),
      "give one of them");
  CHECK_REFUSED(rounds_heard({.horizon = 9, .unreported = 0}), "keeps its own");
}
