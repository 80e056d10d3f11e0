// Runs that end by a stopping rule: when they end, what they answer and how often it is wrong.
#include <pullarm/io/arms_spec.hpp>
#include <pullarm/policies/identification/round_robin.hpp>
#include <pullarm/policies/stopping/budget.hpp>
#include <pullarm/policies/stopping/confidence.hpp>

#include "support/built_in.hpp"
#include "support/files.hpp"
#include "support/property.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

double kl(double p, double q) {
  p = std::clamp(p, 1e-15, 1 - 1e-15);
  q = std::clamp(q, 1e-15, 1 - 1e-15);
  return p * std::log(p / q) + (1 - p) * std::log((1 - p) / (1 - q));
}

/// The papers' rule, transcribed: the first round after which it holds of the rewards handed over,
/// or 0. `sigma` is 0 for coins.
std::size_t chernoff_stop(const std::vector<Pull>& pulls, std::size_t arms, double risk,
                          double sigma, std::size_t delay, std::size_t batch) {
  std::vector<double> count(arms);
  std::vector<double> sum(arms);
  for (std::size_t t = batch, told = 0; t <= pulls.size(); t += batch) {
    for (; told + delay < t; ++told)
      count[pulls[told].arm] += 1, sum[pulls[told].arm] += pulls[told].reward;
    if (std::count(count.begin(), count.end(), 0.0) > 0) continue;
    const auto mean = [&](std::size_t arm) { return sum[arm] / count[arm]; };
    std::size_t a = 0;
    for (std::size_t b = 0; b < arms; ++b) a = mean(b) > mean(a) ? b : a;
    double least = infinity;
    for (std::size_t b = 0; b < arms; ++b) {
      const double m = (sum[a] + sum[b]) / (count[a] + count[b]);
      const auto part = [&](std::size_t arm) {
        return count[arm] *
               (sigma > 0 ? std::pow((mean(arm) - m) / sigma, 2) / 2 : kl(mean(arm), m));
      };
      if (b != a) least = std::min(least, part(a) + part(b));
    }
    if (least > std::log((1 + std::log(static_cast<double>(t))) / risk)) return t;
  }
  return 0;
}

/// Confidence without its shortcut, and one run at a time.
struct PlainConfidence {
  Confidence inner;

  struct Rule {
    Confidence::Rule inner;
    bool stops(const Standings<double>& arms) const { return inner.stops(arms); }
  };
  Rule bind(const Problem& problem) const { return {inner.bind(problem)}; }
  Goal goal() const { return inner.goal(); }
};

/// Names the worst arm once some arm has had so many rewards.
struct Contrary {
  double count;

  template <Number Real>
  Mask<Real> stops(const Standings<Real>& arms) const {
    Real most(0.0);
    for (std::size_t place = 0; place < arms.size(); ++place)
      most = math::max(most, arms[place].count);
    return most >= count;
  }
  static std::size_t recommend(const Standings<double>& arms) {
    return best_by(arms, [](const SampleMoments& arm) { return -arm.mean; });
  }
};

struct InTurn {
  struct Rule {
    std::size_t arms;
    std::size_t select(std::uint64_t t, Engine& /*engine*/, ArmOrder order) const {
      return order[(t - 1) % arms];
    }
    static void update(std::size_t /*arm*/, double /*reward*/) {}
  };
  static Rule bind(const Problem& problem) { return {problem.arms}; }
};

void check_at_most(double rate, double stated, std::size_t runs) {
  CHECK(rate <= stated + 2 * std::sqrt(stated * (1 - stated) / static_cast<double>(runs)));
}

/// The first is `gap` ahead of all the others.
std::vector<double> one_ahead(std::size_t arms, double level, double gap) {
  std::vector<double> means(arms, level);
  means[0] += gap;
  return means;
}

}  // namespace

TEST_CASE("a run ends in just the round that the papers' rule says, late or not") {
  const Confidence papers{0.9, 0, Threshold::heuristic};
  const std::pair<AnyArms, double> problems[] = {{BernoulliArms{0.5, 0.4, 0.3}, 0},
                                                 {BernoulliArms{0.06, 0.01}, 0},
                                                 {BernoulliArms(one_ahead(20, 0.3, 0.3)), 0},
                                                 {GaussianArms{{1, 2}, {0.4, 2}, {0, 2}}, 2}};
  for (const auto& problem : problems) {
    const AnyArms& arms = problem.first;
    for (const auto& late : {std::pair<std::size_t, std::size_t>{0, 1}, {37, 1}, {5, 50}}) {
      const std::size_t delay = late.first;
      const std::size_t batch = late.second;
      for (const char* policy : {"round-robin", "top-two", "ucb1"}) {
        INFO(policy, " on ", arms.size(), " arms, delay ", delay, ", batch ", batch);
        const RunOptions options{.runs = 40, .delay = delay, .batch = batch, .stop = papers};
        const std::vector<double> samples = run(policy, arms, options).samples().values;
        for (std::size_t number = 0; number < samples.size(); number += 3) {
          const std::size_t expected = chernoff_stop(
              trace(policy, arms, options, number), arms.size(), 0.1, problem.second, delay, batch);
          CHECK(samples[number] == static_cast<double>(expected));
        }
      }
    }
  }
}

TEST_CASE("property: skipping rounds by bounds never changes when a run ends") {
  check_property(60, [] {
    const auto count = *rc::gen::inRange<std::size_t>(2, 7);
    std::vector<std::vector<double>> counts(count, std::vector<double>(4));
    std::vector<GaussianArms::Arm> normal;
    for (std::vector<double>& arm : counts) {
      for (double& each : arm) each = std::pow(*rc::gen::inRange(0, 5), 3);
      arm[0] += 1;
      normal.push_back({arm[1] / 64, 0.5 + arm[2] / 32});
    }
    const AnyArms arms = *rc::gen::inRange(0, 4) == 0 ? AnyArms(GaussianArms(normal))
                                                      : CategoricalArms({0, 1, 2, 5}, counts);
    const Confidence rule{0.9, *rc::gen::element(0.0, 0.3),
                          *rc::gen::element(Threshold::safe, Threshold::heuristic)};
    const std::string policy = *rc::gen::element<std::string>("round-robin", "top-two", "moss");
    RC_ASSERT(run(policy, arms, {.horizon = 2000, .runs = 24, .stop = rule}) ==
              run(policy, arms, {.horizon = 2000, .runs = 24, .stop = PlainConfidence{rule}}));
  });
}

TEST_CASE("a run that is moved to another lane carries on as it would have alone") {
  const Delivery ways[] = {{}, {7, 5}, {Delay::geometric(9)}, {11, 1, 0.0}, {3, 64}};
  const AnyArms arms = RandomBernoulliArms(4);
  for (const std::string& policy : every_policy()) {
    if (policy.starts_with("succ") || policy.starts_with("seq")) continue;
    for (const Delivery& way : ways) {
      INFO(policy, " with delay ", way.delay.text(), ", batch ", way.batch);
      RunOptions options{.horizon = 500,
                         .runs = 70,
                         .threads = 1,
                         .stop = Confidence{0.7, 0.15, Threshold::heuristic}};
      options.set_delivery(way);
      const Result together = run(policy, arms, options);
      options.threads = 70;
      CHECK(run(policy, arms, options) == together);
      for (const std::size_t number : {33U, 68U, 69U}) {
        const std::vector<Pull> alone = trace(policy, arms, options, number);
        CHECK(static_cast<double>(alone.size()) == together.samples().values[number]);
      }
    }
  }
}

TEST_CASE("a user's rule stops and recommends, under a policy that keeps its own state") {
  const BernoulliArms arms{1, 0, 1};
  const RunOptions options{.runs = 21, .stop = Contrary{100}};
  const Result result = Simulator{InTurn{}, arms}.run(options);
  CHECK(result.samples().values == std::vector<double>(21, 298));
  CHECK(result.error_rate().mean == 1);
  CHECK(result.simple_regret().mean == 1);
  CHECK(result.unfinished().mean == 0);
  CHECK(result.regret().mean == doctest::Approx(result.mean_pulls()[1]));
  CHECK(result == Simulator{RoundRobin{}, arms}.run(options));
}

TEST_CASE("identical arms reach the cap, which is no error, unless a tolerance ends them") {
  const BernoulliArms same{0.5, 0.5, 0.5};
  const Result capped =
      run("top-two", same, {.horizon = 3000, .runs = 20, .stop = Confidence{0.9999}});
  CHECK(capped.unfinished().mean == 1);
  CHECK(capped.samples().mean == 3000);
  CHECK(capped.error_rate().mean == 0);
  const Result tolerant = run("top-two", same, {.runs = 20, .stop = Confidence{0.95, 0.1}});
  CHECK(tolerant.horizon() == 10'000'000);
  CHECK(tolerant.unfinished().mean == 0);
  CHECK(run("top-two", BernoulliArms{0.5}, {.stop = Confidence{}}).samples().mean == 1);
}

TEST_CASE("no policy forgets a poor arm while the best few are near the top of the range") {
  for (const char* policy : {"top-two", "track-and-stop", "lucb"}) {
    INFO(policy);
    const RunOptions options{.horizon = 30'000, .runs = 64, .stop = Confidence{0.95, 0.02}};
    CHECK(run(policy, BernoulliArms{0.98, 0.97, 0.96, 0.5}, options).unfinished().mean == 0);
    CHECK(run(policy, BernoulliArms{0.99, 0.98, 0.9, 0.83},
              {.horizon = 30'000, .stop = Confidence{0.95, 0.05}})
              .unfinished()
              .mean == 0);
  }
}

TEST_CASE("among many arms, in either layout, the best is found") {
  for (const std::size_t arms : {100U, 300U}) {
    for (const char* policy : {"round-robin", "top-two", "track-and-stop", "lucb"}) {
      INFO(policy, " on ", arms);
      const Result result = run(policy, BernoulliArms(one_ahead(arms, 0.1, 0.8)),
                                {.horizon = 100'000, .runs = 9, .stop = Confidence{}});
      CHECK(result.unfinished().mean == 0);
      CHECK(result.simple_regret().mean == 0);
    }
  }
}

TEST_CASE("under a budget, any policy waits for its rewards and passes over a lucky arm") {
  const Result late = run("round-robin", BernoulliArms{0, 1}, {.delay = 1000, .stop = Budget{10}});
  CHECK(late.samples().mean == 10);
  CHECK(late.error_rate().mean == 0);
  // Most of these arms are left after a pull or two, and some of those paid.
  const BernoulliArms many(one_ahead(30, 0.3, 0.4));
  CHECK(run("thompson", many, {.runs = 400, .stop = Budget{600}}).error_rate().mean < 0.03);
}

TEST_CASE("what a stopping rule cannot do is refused") {
  const BernoulliArms arms{0.5, 0.4};
  CHECK_REFUSED(Stop(Confidence{95}), "such as 0.95");
  CHECK_REFUSED(Stop(Confidence{0.95, -1}), "tolerance");
  CHECK_REFUSED(run("auto", arms, {.stop = Budget{1}}), "each arm once");
  CHECK_REFUSED(run("auto", arms, {.horizon = 5, .stop = Budget{6}}), "give no other");
  CHECK_REFUSED(run("auto", arms, {.at = {5}, .stop = Budget{6}}), "do not go with");
  CHECK_REFUSED(run("successive-rejects", arms, {.stop = Confidence{}}), "spends a budget");
  CHECK_REFUSED(run("auto", io::parse_arms("piecewise:bernoulli:0.7,0.3@501:bernoulli:0.3,0.7"),
                    {.stop = Confidence{}}),
                "no best arm");
  CHECK_REFUSED(run("auto", io::parse_arms("pareto:1/1.2,4/5"), {.stop = Confidence{}}),
                "finite noise scale");
  CHECK_REFUSED(run("auto", arms, {.horizon = 5}).samples(), "RunOptions::stop");
}

TEST_SUITE("slow") {
  TEST_CASE("every row of the identification reference is matched") {
    const std::vector<Record> rows = reference("identify.csv");
    REQUIRE(rows.size() == 18);
    for (const Record& row : rows) {
      INFO(row.at("policy"), " on ", row.at("arms"));
      const Stop stop = row.at("budget").empty()
                            ? Stop(Confidence{row.number("confidence"), 0, Threshold::heuristic})
                            : Budget{row.count("budget")};
      const std::size_t runs = std::max<std::size_t>(row.count("runs"), 2000);
      const Result ours =
          run(row.at("policy"), io::parse_arms(row.at("arms")), {.runs = runs, .stop = stop});
      const double spread = 4 * std::sqrt(1 / row.number("runs") + 1 / static_cast<double>(runs));
      CHECK(std::abs(ours.samples().mean - row.number("samples")) <=
            spread * std::max(ours.samples().sd, row.number("samples_sd")));
      const double rate = row.number("error_rate");
      CHECK(std::abs(ours.error_rate().mean - rate) <=
            std::max(spread * std::sqrt(rate * (1 - rate)), 0.005));
    }
  }

  TEST_CASE("top-two saves a third of the samples, and the safe threshold costs under threefold") {
    for (const Record& row : reference("identify.csv")) {
      if (row.at("policy") != "top-two") continue;
      const auto samples = [&](const char* policy, Threshold threshold) {
        const Confidence rule{row.number("confidence"), 0, threshold};
        return run(policy, io::parse_arms(row.at("arms")), {.runs = 2000, .stop = rule})
            .samples()
            .mean;
      };
      const double papers = samples("top-two", Threshold::heuristic);
      CHECK(papers <= 0.65 * samples("round-robin", Threshold::heuristic));
      CHECK(samples("top-two", Threshold::safe) <= 3 * papers);
    }
  }

  TEST_CASE("at 95%, a wrong arm or one of identical arms is named in at most 5% of runs") {
    for (const std::size_t count : {2U, 5U, 100U}) {
      const std::size_t runs = count < 100 ? 200 : 24;
      for (const double gap : {0.0, 0.01, 0.2}) {
        std::vector<std::vector<double>> ratings(count, {1, 2, 5, 7, 5});
        ratings[0].back() *= 1 + 5 * gap;
        std::vector<GaussianArms::Arm> normal(count, {7, 2});
        normal[0].mean += gap;
        std::vector<GaussianArms::Arm> unequal = normal;
        unequal[1].sd = 0.3;
        const std::pair<const char*, AnyArms> kinds[] = {
            {"rare", BernoulliArms(one_ahead(count, 0.001, 0.004 * gap))},
            {"clicks", BernoulliArms(one_ahead(count, 0.03, 0.06 * gap))},
            {"even", BernoulliArms(one_ahead(count, 0.5, 0.5 * gap))},
            {"ratings", CategoricalArms({1, 2, 3, 4, 5}, ratings)},
            {"normal", GaussianArms(normal)},
            {"unequal", GaussianArms(unequal)}};
        for (const auto& kind : kinds) {
          for (const char* policy : {"round-robin", "top-two", "gaussian-thompson"}) {
            INFO(policy, " on ", count, " ", kind.first, " arms, gap ", gap);
            const Result result =
                run(policy, kind.second, {.horizon = 20'000, .runs = runs, .stop = Confidence{}});
            check_at_most(gap == 0 ? 1 - result.unfinished().mean : result.error_rate().mean, 0.05,
                          runs);
          }
        }
      }
    }
  }

  TEST_CASE("the confidence holds late, and with a tolerance; the heuristic's does not") {
    const BernoulliArms same{0.3, 0.3};
    const auto named = [&](const RunOptions& options) {
      return 1 - run("top-two", same, options).unfinished().mean;
    };
    check_at_most(named({.horizon = 20'000,
                         .runs = 400,
                         .delay = Delay::geometric(300),
                         .unreported = 0,
                         .stop = Confidence{}}),
                  0.05, 400);
    CHECK(named({.horizon = 200'000,
                 .runs = 1000,
                 .stop = Confidence{0.95, 0, Threshold::heuristic}}) > 0.08);
    const Result near = run("top-two", BernoulliArms{0.5, 0.449, 0.449},
                            {.runs = 2000, .stop = Confidence{0.95, 0.05}});
    check_at_most(near.error_rate().mean, 0.05, 2000);
  }
}
