// The GPU back end: on a stand-in always, and in the suite "gpu" on a real one where there is one.
#include <pullarm/simulation/study.hpp>
#include <set>

#include "support/built_in.hpp"
#include "support/command.hpp"
#include "support/host_device.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

Result run_on(const BuiltInPlanner& device, const std::string& policy, const AnyArms& arms,
              const RunOptions& options) {
  const Plan plan =
      device.plan(parse_policy(policy), std::make_shared<const AnyArms>(arms), options);
  return run_plans({&plan, 1}, options).front();
}

const BuiltInPlanner* real_gpu() {
#ifdef PULLARM_WITH_CUDA
  try {
    command::cuda_planner()->plan(
        parse_policy("ucb1"), std::make_shared<const AnyArms>(BernoulliArms{0.5}), {.horizon = 1});
    return command::cuda_planner();
  } catch (const std::runtime_error& error) {
    if (!contains(error.what(), "no CUDA device")) throw;
  }
#endif
  return nullptr;
}

/// Both meet the same rewards and draws, so a run differs only where rounding turns a choice.
void check_like_cpu(const BuiltInPlanner& device, const std::string& policy, const AnyArms& arms,
                    const RunOptions& options) {
  INFO(policy);
  const Result cpu = run(policy, arms, options);
  const Result gpu = run_on(device, policy, arms, options);
  CHECK(gpu == run_on(device, policy, arms, options));
  for (const Metric metric :
       {Metric::regret, Metric::realised_regret, Metric::best_arm_share, Metric::sample_regret,
        Metric::expected_reward, Metric::even_split_reward}) {
    if (!cpu.has(metric)) continue;
    for (const std::uint64_t round : cpu.rounds()) {
      check_same_mean(gpu.summary(metric, round), cpu.summary(metric, round));
      double identical = 0;
      for (const double gap : paired_difference(gpu, cpu, metric, round).values)
        identical += std::abs(gap) < 1e-9 ? 1 : 0;
      CHECK(identical >= 0.97 * static_cast<double>(options.runs));
    }
  }
  const std::vector<double> pulls = gpu.mean_pulls();
  CHECK(std::accumulate(pulls.begin(), pulls.end(), 0.0) ==
        doctest::Approx(static_cast<double>(options.horizon)));
}

void check_every_policy(const BuiltInPlanner& device, std::size_t runs) {
  for (const std::string& policy : every_policy())
    check_like_cpu(device, policy, movielens(), {.horizon = 400, .runs = runs, .at = {50}});
}

void check_every_arms(const BuiltInPlanner& device) {
  const RewardCounts many_values = RewardCounts::from_table(
      {1, 2, 3, 4, 5, 6, 7}, {{1, 2, 3, 4, 5, 6, 7}, {7, 0, 0, 0, 0, 0, 9}, {3, 3, 3, 3, 3, 3, 3}});
  const AnyArms kinds[] = {BernoulliArms{0.3, 0.5},
                           GaussianArms{{1e9, 1}, {1e9 + 0.5, 2}},
                           CategoricalArms(many_values),
                           PosteriorArms(many_values),
                           RandomBernoulliArms(5),
                           RandomRatingArms(3),
                           BernoulliArms{0.5}};
  for (const AnyArms& arms : kinds)
    check_like_cpu(
        device, "ucb1", arms,
        {.horizon = 200, .runs = 45, .seed = 7, .sample_regret = true, .expected_rewards = true});
  check_like_cpu(device, "qu-ucb1", RandomBernoulliArms(3000), {.horizon = 3100, .runs = 3});
  check_like_cpu(device, "ucb1:window=1e6", BernoulliArms{0.3, 0.5}, {.horizon = 300, .runs = 33});
}

const std::string sweep =
    "sweep --arms random-ratings:6 --policy wa-ucb1:alpha=0.3..0.7/0.1,m=1|2 --horizon 300 --runs "
    "70 --format csv --device cuda";

struct SmallDevice {
  std::size_t usual;
  explicit SmallDevice(std::size_t bytes) : usual(std::exchange(HostRuntime::capacity, bytes)) {}
  ~SmallDevice() { HostRuntime::capacity = usual; }
};

struct TwoSlopes {
  double top = 1;
  static std::size_t size() { return 2; }
  static Rewards rewards() { return {0, 1}; }
  static double mean(std::size_t arm) { return arm == 0 ? 0.25 : 0.5; }
  template <Number Real>
  PULLARM_HOST_DEVICE Real reward(std::size_t arm, const Real& uniform) const {
    return uniform * (arm == 0 ? 0.5 : top);
  }
};

struct SlopesInVector : TwoSlopes {
  std::vector<double> unused;
};

struct RootGreedy {
  double origin = 0;
  struct Rule {
    double origin;
    template <Number Real>
    PULLARM_HOST_DEVICE Real arm_terms(const ArmStats<Real>& arm) const {
      return math::sqrt(arm.mean() - origin);
    }
  };
  Rule bind(const Problem& /*problem*/) const { return {origin}; }
};

struct ScalarGreedy {
  struct Rule {
    static double arm_terms(const ArmStats<double>& arm) { return arm.mean(); }
  };
  static Rule bind(const Problem& /*problem*/) { return {}; }
};

}  // namespace

TEST_CASE("every policy plays on the stand-in as on the CPU") {
  check_every_policy(host_planner(), 37);
}

TEST_CASE("every kind of arms plays on the stand-in as on the CPU") {
  check_every_arms(host_planner());
}

TEST_CASE("every policy and kind of arms plays on a GPU as on the CPU" *
          doctest::test_suite("gpu") * doctest::skip(real_gpu() == nullptr)) {
  REQUIRE(real_gpu() != nullptr);
  check_every_policy(*real_gpu(), 2000);
  check_every_arms(*real_gpu());
  const Reply reply = command_line(sweep, {}, {nullptr, real_gpu()});
  CHECK(records_in(reply.out).size() == 10);
}

TEST_CASE("a sweep's cells share one launch, or are cut into pieces that change nothing") {
  const command::BackEnds stand_in{nullptr, &host_planner()};
  HostRuntime::launches = 0;
  const Reply whole = command_line(sweep, {}, stand_in);
  CHECK(records_in(whole.out).size() == 10);
  CHECK(HostRuntime::launches == 1);

  const SmallDevice small(150'000);
  CHECK(command_line(sweep, {}, stand_in).out == whole.out);
  CHECK(HostRuntime::launches > 5);
  CHECK(HostRuntime::held == 0);

  const SmallDevice tiny(10'000);
  const Reply refused = command_line(sweep, {}, stand_in);
  CHECK(refused.status == 1);
  CHECK_MESSAGE(contains(refused.err, "out of memory: a batch of 32 runs on the GPU"), refused.err);
}

TEST_CASE("different policies run side by side on a device, and report while they run") {
  const auto arms = std::make_shared<const AnyArms>(movielens());
  std::vector<double> reports;
  const RunOptions options{
      .horizon = 100, .runs = 128, .progress = [&](double done) { reports.push_back(done); }};
  std::vector<Plan> plans;
  for (const char* policy : {"ucb1", "moss", "softmax"})
    plans.push_back(host_planner().plan(parse_policy(policy), arms, options));
  HostRuntime::running = HostRuntime::most_running = 0;
  run_plans(plans, options);
  CHECK(HostRuntime::most_running == 3);
  CHECK(std::set(reports.begin(), reports.end()).size() >= 12);
  CHECK(std::is_sorted(reports.begin(), reports.end()));
  CHECK(reports.back() == 1);
  // Two terms for each of 18 arms in 32 runs.
  CHECK(detail::KernelPlan::of(plans[0]).scanned_bytes_a_warp == 2 * 18 * 32 * sizeof(double));
}

TEST_CASE("a study of several problems plays on the stand-in as on the CPU") {
  const auto results = [](auto back_end) {
    Study study{TwoSlopes{}, back_end};
    study.add("steep", RootGreedy{}).use_arms(TwoSlopes{0.1}).add("flat", RootGreedy{});
    const Ranking ranking = study.run({.horizon = 100, .runs = 40});
    return std::pair(ranking["steep"].regret().values, ranking["flat"].regret().values);
  };
  CHECK(results(HostDevice{}) == results(Cpu{}));
  CHECK(results(Cpu{}).first != results(Cpu{}).second);
}

TEST_CASE("a user's policy and arms run on a device, and their faults reach the caller") {
  const RunOptions options{.horizon = 100, .runs = 40};
  const auto on_device = [&](double origin, double top) {
    return Simulator{RootGreedy{origin}, TwoSlopes{top}, HostDevice{}}.run(options);
  };
  const Result cpu = Simulator{RootGreedy{}, TwoSlopes{}}.run(options);
  CHECK(on_device(0, 1).mean_pulls() == cpu.mean_pulls());
  CHECK(on_device(0, 1).regret().values == cpu.regret().values);
  CHECK_REFUSED(on_device(0, 2), "a reward from arm #2 must be in [0, 1]");
  CHECK_THROWS_AS(on_device(2, 1), std::domain_error);
}

TEST_CASE("groups keep their own horizons and seeds on the stand-in") {
  const Scratch scratch;
  const std::string line =
      "simulate --policy ucb1 --horizon observed --group-by g --successes c --trials n --format "
      "csv --arms " +
      scratch.write("groups.csv", "g,n,c\nx,40,9\nx,50,20\ny,70,30\ny,60,31\ny,9,1\n");
  const auto gpu =
      records_in(command_line(line + " --device cuda", {}, {nullptr, &host_planner()}).out);
  const auto cpu = records_in(command_line(line).out);
  REQUIRE(gpu.size() == 3);
  for (std::size_t row = 0; row < 3; ++row)
    CHECK(gpu[row].number("regret") == doctest::Approx(cpu[row].number("regret")).epsilon(0.01));
}

TEST_CASE("what a device cannot play is refused by name") {
  CHECK_REFUSED(run_on(host_planner(), "ucb1", movielens(), {.horizon = 9, .batch = 2}), "`batch`");
  const auto complaint = [](const std::string& arms, const std::string& policy) {
    const Reply reply =
        command_line("simulate --device cuda --horizon 9 --arms " + arms + " --policy " + policy,
                     {}, {nullptr, &host_planner()});
    CHECK(reply.status == 2);
    return reply.err;
  };
  CHECK_REFUSED(Simulator(ScalarGreedy{}, TwoSlopes{}, HostDevice{}).run({.horizon = 1}),
                "ScalarGreedy cannot run on a GPU");
  CHECK(contains(complaint("pareto:1/3", "ucb1"), "--arms pareto: DistributionArms cannot run"));
  CHECK(contains(complaint("piecewise:bernoulli:0@5:bernoulli:1", "ucb1"), "--arms piecewise"));
  CHECK_REFUSED(Simulator(RootGreedy{}, SlopesInVector{}, HostDevice{}).run({.horizon = 1}),
                "SlopesInVector cannot run on a GPU: it is not trivially copyable");
  CHECK(contains(command_line(sweep).err, "no CUDA back end"));
}
