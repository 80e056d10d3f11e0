// What every policy promises.

#include "support/built_in.hpp"
#include "support/property.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

CategoricalArms three_arms(double low, double step) {
  return {{low, low + step, low + 2 * step}, {{5, 3, 2}, {3, 3, 4}, {2, 3, 5}}};
}

bool is_preset(const std::string& policy) {
  return policy.starts_with("qu-") || policy.starts_with("pi-");
}

}  // namespace

TEST_CASE("results depend on neither threads, runs nor the rounds reported") {
  for (const std::string& policy : every_policy()) {
    for (const AnyArms& arms : {AnyArms(movielens()), AnyArms(RandomBernoulliArms(5))}) {
      INFO(policy);
      const Result hundred = run(policy, arms, {.horizon = 600, .runs = 100, .threads = 1});
      for (const std::size_t threads : {2U, 7U}) {
        CHECK(run(policy, arms, {.horizon = 600, .runs = 100, .threads = threads}) == hundred);
      }
      for (const std::size_t runs : {1U, 13U}) {
        const Result few = run(policy, arms, {.horizon = 600, .runs = runs, .at = {7, 333}});
        for (const Metric metric : {Metric::regret, Metric::realised_regret}) {
          const std::vector<double> values = few.summary(metric).values;
          CHECK(std::equal(values.begin(), values.end(), hundred.summary(metric).values.begin()));
        }
      }
      CHECK(run(policy, arms, {.horizon = 600, .seed = 2}).realised_regret().mean !=
            hundred.realised_regret().mean);
    }
  }
}

TEST_CASE("the order of the arms favours none, in the first pass or in ties") {
  const BernoulliArms identical{1, 1, 1, 1, 1};
  for (const std::string& policy : every_policy()) {
    if (policy == "fixed") continue;
    for (const std::uint64_t round : {1U, 3U, 6U, 12U}) {
      INFO(policy, " in round ", round);
      std::vector<double> counts(5);
      for (std::size_t run = 0; run < 1000; ++run) {
        counts[trace(policy, identical, {.horizon = round}, run).back().arm] += 1;
      }
      check_fit(counts, {1, 1, 1, 1, 1});
    }
  }
}

TEST_CASE("a single arm, identical arms and a short horizon are valid") {
  for (const std::string& policy : every_policy()) {
    INFO(policy);
    for (const BernoulliArms& arms : {BernoulliArms{0.3}, BernoulliArms{0.3, 0.3, 0.3}}) {
      const Result result = run(policy, arms, {.horizon = 200, .runs = 5});
      CHECK(result.regret().mean == 0);
      CHECK(result.best_arm_share().mean == 1);
    }
    const std::vector<double> pulls =
        run(policy, movielens(), {.horizon = 5, .runs = 1}).mean_pulls();
    CHECK(std::accumulate(pulls.begin(), pulls.end(), 0.0) == 5);
  }
}

TEST_CASE("outside the presets, shifting and scaling the rewards changes no choice") {
  for (const std::string& policy : every_policy()) {
    if (is_preset(policy)) continue;
    INFO(policy);
    const RunOptions options{.horizon = 500, .runs = 200};
    const auto choices = [&](double low, double step) {
      return arms_of(trace(policy, three_arms(low, step), options));
    };
    CHECK(choices(0, 1) == choices(-64, 32));
    CHECK(choices(0, 1) == choices(0, 0x1p-40));
    // Near 1e9 a mean is rounded to 1e-7, which may turn a near tie.
    const Summary near_zero = run(policy, three_arms(0, 1), options).regret();
    const Summary far = run(policy, three_arms(1e9 - 1, 1), options).regret();
    CHECK(std::abs(far.mean - near_zero.mean) <= 4 * std::hypot(far.se, near_zero.se) + 500 * 2e-7);
  }
}

TEST_CASE("no policy starves an arm on rewards that are all equal, wherever they lie") {
  for (const std::string& policy : every_policy()) {
    if (policy == "fixed" || policy.ends_with("etc")) continue;
    for (const double low : {0.0, -7.0, 1e9}) {
      // At the bottom of the range, at its top, and with a range of no width.
      for (const std::vector<double>& counts : {std::vector<double>{1, 0}, {0, 1}, {1}}) {
        INFO(policy, " from ", low, " with ", counts.size(), " values, the first ", counts[0]);
        std::vector<double> values{low, low + 1};
        values.resize(counts.size());
        const CategoricalArms arms(values, {counts, counts, counts});
        const Result result = run(policy, arms, {.horizon = 1000, .runs = 1});
        CHECK(result.realised_regret().mean == 0);
        // By their own formulas: a posterior favours the arm that has paid the maximum most often,
        // and the paper's weighted averages, measured from 0, are greedy at 1e9.
        const bool bayesian = contains(policy, "thompson") || policy == "bayes-ucb";
        if ((bayesian && counts[0] == 0) || (policy.starts_with("qu-wa-") && low == 1e9)) continue;
        // At 1e9, kl-ucb's nudge between indices tied at the top is lost in rounding.
        if (policy.starts_with("kl-ucb") && counts[0] == 0 && low == 1e9) continue;
        const std::vector<double> pulls = result.mean_pulls();
        CHECK(*std::min_element(pulls.begin(), pulls.end()) >= 5);
      }
    }
  }
}

TEST_CASE("every policy that learns finds the better arm, at the range's ends and near 1e9") {
  for (const std::string& policy : every_policy()) {
    if (policy == "fixed" || policy == "uniform" || parse_policy(policy).identifies()) continue;
    for (const double low : {0.0, -7.0, 1e9}) {
      // The paper's weighted averages measure from 0, so all negative means look alike to them.
      if (policy.starts_with("qu-wa-") && low < 0) continue;
      INFO(policy, " from ", low);
      const CategoricalArms arms({low, low + 1}, {{1, 0}, {0, 1}});
      CHECK(run(policy, arms, {.horizon = 2000, .runs = 8}).best_arm_share().mean > 0.8);
    }
  }
}

TEST_CASE("policies under one seed meet the same rewards") {
  const GaussianArms arms{{0, 1}, {0.2, 1}};
  const auto rewards = [&](const char* policy) {
    std::vector<double> of_second;
    for (const Pull& pull : trace(policy, arms, {.horizon = 1000}, 3)) {
      if (pull.arm == 1 && of_second.size() < 100) of_second.push_back(pull.reward);
    }
    return of_second;
  };
  CHECK(rewards("ucb1").size() == 100);
  CHECK(rewards("ucb1") == rewards("uniform"));
}

TEST_CASE("property: a result is what its run's pulls add up to") {
  const std::vector<std::string> policies = every_policy();
  check_property(300, [&] {
    const std::string policy = *rc::gen::elementOf(policies);
    std::vector<double> means(*rc::gen::inRange<std::size_t>(1, 40));
    for (double& mean : means) mean = *rc::gen::inRange(0, 9) / 8.0;
    const RunOptions options{.horizon = *rc::gen::inRange<std::uint64_t>(1, 400),
                             .runs = *rc::gen::inRange<std::size_t>(1, 70),
                             .seed = *rc::gen::arbitrary<std::uint64_t>()};
    const std::size_t chosen = *rc::gen::inRange<std::size_t>(0, options.runs);
    const double best = *std::max_element(means.begin(), means.end());
    double regret = 0;
    double realised = 0;
    double on_best = 0;
    for (const auto& [arm, reward] : trace(policy, BernoulliArms(means), options, chosen)) {
      regret += best - means[arm];
      realised += best - reward;
      on_best += means[arm] == best ? 1 : 0;
    }
    const Result result = run(policy, BernoulliArms(means), options);
    RC_ASSERT(result.regret().values[chosen] == regret);
    RC_ASSERT(result.realised_regret().values[chosen] == realised);
    RC_ASSERT(result.best_arm_share().values[chosen] ==
              on_best / static_cast<double>(options.horizon));
  });
}

TEST_CASE("tiny rewards give the choices that ordinary ones do, down to a stated limit") {
  const auto ratings = [](double unit) {
    return CategoricalArms({0, unit, 4 * unit}, {{5, 3, 1}, {2, 3, 4}, {1, 8, 1}});
  };
  for (const std::string& policy : every_policy()) {
    if (policy.starts_with("qu-") || policy.starts_with("pi-")) continue;
    INFO(policy);
    const RunOptions options{.horizon = 200, .runs = 48};
    check_same_mean(run(policy, ratings(1e-155), options).best_arm_share(),
                    run(policy, ratings(1), options).best_arm_share());
  }
  CHECK_REFUSED(run("auto", ratings(1e-170), {.horizon = 200}), "rescale them");
}
