// The cost of a simulated round on one thread, along each dimension in turn.
#include <pullarm/io/arms_spec.hpp>
#include <pullarm/policies/stopping/budget.hpp>
#include <pullarm/policies/stopping/confidence.hpp>
#include <pullarm/simulation/built_in.hpp>
#include <sstream>

#include "commands.hpp"
#include "timing.hpp"

namespace pullarm::bench {
namespace {

using MakeArms = std::function<AnyArms()>;

MakeArms from_text(const std::string& text) {
  return [text] { return io::parse_arms(text); };
}

void add(const std::string& name, const std::string& policy, const MakeArms& make_arms,
         RunOptions options) {
  options.threads = std::max<std::size_t>(options.threads, 1);
  const auto time = [=](benchmark::State& state) {
    const auto arms = std::make_shared<const AnyArms>(make_arms());
    const BuiltInPolicy chosen = parse_policy(policy);
    auto rounds = static_cast<double>(options.horizon);
    for ([[maybe_unused]] auto iteration : state) {
      const Plan plan = plan_built_in(chosen, arms, options);
      const std::vector<Result> results = run_plans({&plan, 1}, options);
      if (options.stop) rounds = results[0].samples().mean;
      benchmark::DoNotOptimize(results);
    }
    report_cost(state, "round", rounds * static_cast<double>(options.runs));
  };
  benchmark::RegisterBenchmark(name.c_str(), time)->Unit(benchmark::kMillisecond)->UseRealTime();
}

std::string eighteen(const std::string& kind, const std::string& before, const std::string& after) {
  std::vector<std::string> arms;
  for (int arm = 10; arm < 28; ++arm)
    arms.push_back(std::string(before).append(std::to_string(arm)).append(after));
  return kind + ":" + join(arms, ",");
}

/// Eighteen arms with a thousand distinct rewards each.
RewardCounts continuous_counts() {
  RewardCounts counts{std::vector<std::vector<Outcome>>(18)};
  Engine engine(1);
  for (auto& outcomes : counts.arms) {
    const double scale = engine.uniform();
    for (int i = 0; i < 1000; ++i) outcomes.push_back({scale * engine.uniform(), 1});
  }
  return counts;
}

std::vector<std::string> timed_policies() {
  std::vector<std::string> policies{"ucb1:window=1000", "ucb1:discount=0.999", "ucb1:restart=0.2"};
  for (const CatalogueEntry& entry : catalogue()) policies.push_back(entry.name);
  return policies;
}

void add_policies() {
  for (const std::string& policy : timed_policies()) {
    add("policy/" + policy, policy, from_text("movielens"), {.horizon = 50'000, .runs = 96});
  }
}

void add_late() {
  const std::pair<const char*, Delivery> ways[] = {
      {"at-once", {}},
      {"delay", {.delay = 1000}},
      {"batch", {.batch = 1000}},
      {"unreported", {.delay = 1000, .unreported = 0}},
      {"geometric", {.delay = Delay::geometric(1000)}}};
  for (const std::string& policy : timed_policies()) {
    for (const auto& [way, delivery] : ways) {
      RunOptions options{.horizon = 20'000, .runs = 32};
      options.set_delivery(delivery);
      add("late/" + policy + "/" + way, policy,
          from_text("bernoulli:0.1,0.08,0.07,0.05,0.05,0.04,0.03,0.02"), options);
    }
  }
}

void add_identification() {
  const std::pair<const char*, const char*> problems[] = {{"coins", "bernoulli:0.5,0.45,0.43,0.4"},
                                                          {"movielens", "movielens"}};
  for (const auto& [name, arms] : problems) {
    for (const CatalogueEntry& entry : catalogue()) {
      if (!entry.policy.identifies()) continue;
      const std::string stem = "identify/" + entry.name + "/" + name;
      add(stem + "/budget", entry.name, from_text(arms), {.runs = 512, .stop = Budget{5000}});
      if (entry.name == "successive-rejects" || entry.name == "sequential-halving") continue;
      add(stem + "/confidence", entry.name, from_text(arms), {.runs = 512, .stop = Confidence{}});
      add(stem + "/delay", entry.name, from_text(arms),
          {.runs = 512, .delay = 1000, .stop = Confidence{}});
    }
  }
}

void add_arms_types() {
  const std::string coins = eighteen("bernoulli", "0.", "");
  const std::string later = "@25000:" + eighteen("bernoulli", "0.5", "");
  const auto matrix = [] {
    std::vector<double> rewards(std::size_t{18} * 50'000);
    std::generate(rewards.begin(), rewards.end(),
                  [engine = Engine(1)]() mutable { return engine.uniform(); });
    return RewardMatrix(18, rewards);
  };
  const std::pair<const char*, MakeArms> types[] = {
      {"movielens", from_text("movielens")},
      {"bernoulli", from_text(coins)},
      {"gaussian", from_text(eighteen("gaussian", "0.", "/1"))},
      {"student-t", from_text(eighteen("student-t", "0.", "/1/3"))},
      {"pareto", from_text(eighteen("pareto", "0.", "/3"))},
      {"lognormal", from_text(eighteen("lognormal", "0.", "/1"))},
      {"random-bernoulli", from_text("random-bernoulli:18")},
      {"random-ratings", from_text("random-ratings:18")},
      {"piecewise", from_text("piecewise:" + coins + later)},
      {"drifting", from_text("drifting:" + coins + later)},
      {"continuous-table", [] { return CategoricalArms(continuous_counts()); }},
      {"resampled-table", [] { return PosteriorArms(continuous_counts()); }},
      {"matrix", matrix}};
  for (const auto& [name, make_arms] : types)
    add(std::string("arms/") + name, "ucb1", make_arms, {.horizon = 50'000});
}

void add_sizes() {
  for (const std::string policy : {"ucb1", "qu-ucb1", "ucb-tuned", "moss", "qu-wa-ucb-tuned",
                                   "kl-ucb", "bayes-ucb", "auto", "pi-ts", "thompson"}) {
    for (const std::uint64_t arms : {2U, 18U, 128U, 1024U, 10'000U}) {
      add("size/" + policy + "/" + std::to_string(arms), policy,
          from_text("random-bernoulli:" + std::to_string(arms)),
          {.horizon = 100 * arms, .runs = arms > 1024 ? 1U : 32U});
    }
  }
  const MakeArms ratings = from_text("movielens");
  for (const std::size_t runs : {1U, 10U, 100U, 1000U, 10'000U})
    add("runs/" + std::to_string(runs), "ucb1", ratings, {.horizon = 5000, .runs = runs});
  for (const std::uint64_t horizon : {500U, 10'000U, 100'000U, 1'000'000U, 10'000'000U}) {
    add("horizon/" + std::to_string(horizon), "ucb1", ratings, {.horizon = horizon, .runs = 32});
  }
  for (const std::uint64_t horizon : {500U, 50'000U}) {
    add("curves/" + std::to_string(horizon), "ucb1", ratings,
        {.horizon = horizon, .runs = 32, .at = curve_rounds(horizon)});
  }
  for (const std::size_t threads : {1U, 2U})
    add("threads/" + std::to_string(threads), "qu-wa-aoucb", ratings,
        {.horizon = 50'000, .threads = threads});
}

/// The whole command, from parsing to printing, but for starting a process.
void add_command(const std::string& horizon, const std::string& runs) {
  const auto time = [=](benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) {
      std::ostringstream out;
      command::run({"simulate", "--arms", "movielens", "--policy", "ucb1", "--horizon", horizon,
                    "--runs", runs, "--threads", "1"},
                   out, out);
    }
    report_cost(state, "round", std::stod(horizon) * std::stod(runs));
  };
  benchmark::RegisterBenchmark(("command/" + horizon + "/" + runs).c_str(), time)
      ->Unit(benchmark::kMillisecond);
}

[[maybe_unused]] const bool registered = [] {
  add_policies();
  add_late();
  add_identification();
  add_arms_types();
  add_sizes();
  add_command("500", "10");
  add_command("50000", "100");
  return true;
}();

}  // namespace
}  // namespace pullarm::bench
