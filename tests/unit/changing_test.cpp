// Changing and adversarial arms, and the adaptors that forget.
#include <boost/math/distributions/students_t.hpp>
#include <pullarm/io/arms_spec.hpp>
#include <pullarm/pullarm.hpp>

#include "support/replay.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

const char* const swapping = "piecewise:bernoulli:0.8,0.5,0.2@1001:bernoulli:0.2,0.5,0.8";

/// Rebuilds each round's histories from the pulls so far, weighted by their age.
void check_forgets(const std::string& policy, const std::function<Wide(std::size_t age)>& weight,
                   const Formula& formula, const std::function<Wide(Wide t)>& clock) {
  INFO(policy);
  const auto pulls = trace(policy, io::parse_arms(swapping), {.horizon = 1500}, 2);
  std::size_t wrong = 0;
  for (std::size_t t = 3; t < pulls.size(); ++t) {
    std::vector<History> arms(3);
    for (std::size_t earlier = 0; earlier < t; ++earlier) {
      const Wide counted = weight(t - 1 - earlier);
      History& arm = arms[pulls[earlier].arm];
      arm = {arm.pulls + counted, arm.sum + counted * pulls[earlier].reward,
             arm.squares + counted * pulls[earlier].reward};
    }
    const bool some_untried =
        std::any_of(arms.begin(), arms.end(), [](const History& arm) { return arm.pulls == 0; });
    const bool right = some_untried ? arms[pulls[t].arm].pulls == 0
                                    : shortfall(formula, arms, pulls[t].arm,
                                                clock(static_cast<Wide>(t + 1))) < 1e-12;
    if (!right) ++wrong;
  }
  CHECK(wrong == 0);
}

}  // namespace

TEST_CASE("a window and a discount give the formula on the remembered rewards") {
  const Formula ucb = [](const auto& arms, std::size_t i, Wide t) {
    return arms[i].mean() + 0.2L * std::sqrt(2 * std::log(t) / arms[i].pulls);
  };
  const Formula weighted_tuned = [](const auto& arms, std::size_t i, Wide t) {
    const Wide rate = std::log(t) / arms[i].pulls;
    const Wide bonus = std::sqrt(rate * std::min(0.25L, arms[i].variance() + std::sqrt(2 * rate)));
    return 0.7L * std::pow(arms[i].mean(), 1.5L) + 0.3L * std::pow(bonus, 1.5L);
  };
  for (const auto& [policy, formula] :
       {std::pair{"ucb1:scale=0.2", ucb}, {"wa-ucb-tuned:alpha=0.7,m=1.5", weighted_tuned}}) {
    check_forgets(
        std::string(policy) + ",window=50", [](std::size_t age) { return age < 50 ? 1 : 0; },
        formula, [](Wide t) { return std::min(t, 50.0L); });
    check_forgets(
        std::string(policy) + ",discount=0.98",
        [](std::size_t age) { return std::pow(Wide{0.98}, age); }, formula,
        [](Wide t) { return (1 - std::pow(Wide{0.98}, t)) / (1 - Wide{0.98}); });
  }
}

TEST_CASE("the adaptor types are the command's keys, and forgetting nothing changes nothing") {
  const RunOptions options{.horizon = 800, .runs = 9};
  CHECK(Simulator{SlidingWindow{Ucb1{}, 100U}, movielens()}.run(options) ==
        run("ucb1:window=100", movielens(), options));
  CHECK(Simulator{Discounted{Ucb1{}, 0.99}, movielens()}.run(options) ==
        run("ucb1:discount=0.99", movielens(), options));
  CHECK(Simulator{Restarting{Ucb1{}, 0.5}, movielens()}.run(options) ==
        run("ucb1:restart=0.5", movielens(), options));
  CHECK(describe(SlidingWindow{Ucb1{0.5}, 100U}) == "ucb1:scale=0.5,window=100");
  for (const std::string policy : {"moss", "thompson", "auto"}) {
    CHECK(run(policy + ":window=800", movielens(), options) == run(policy, movielens(), options));
    CHECK(run(policy + ":discount=1", movielens(), options) == run(policy, movielens(), options));
  }
  CHECK_REFUSED(run("ucb1:window=17", movielens(), options), "window must be from 18");
  CHECK_REFUSED(run("ucb1:discount=1.1", movielens(), options), "discount");
  CHECK_REFUSED(run("ucb1:window=50,discount=0.9", movielens(), options), "exactly one");
  CHECK_REFUSED(run("etc:window=50", movielens(), options), "explore");
}

TEST_CASE("each way of forgetting recovers from a change that traps the plain policy") {
  const AnyArms arms = io::parse_arms("piecewise:bernoulli:0.9,0.1@3001:bernoulli:0.6,1");
  const RunOptions options{.horizon = 6000, .runs = 200};
  for (const std::string policy : {"thompson", "auto"}) {
    const Summary plain = run(policy, arms, options).regret();
    for (const char* key : {":window=500", ":discount=0.997", ":restart=0.2"}) {
      const Summary forgetful = run(policy + key, arms, options).regret();
      INFO(policy, key);
      CHECK(forgetful.mean + 4 * forgetful.se < (plain.mean - 4 * plain.se) / 2);
    }
  }
}

TEST_CASE("a restart is rare when nothing changes") {
  const BernoulliArms arms{0.5, 0.3};
  const RunOptions options{.horizon = 5000, .runs = 1000};
  const Summary change = paired_difference(run("ucb1:restart=0.2,restart_explore=0", arms, options),
                                           run("ucb1", arms, options));
  CHECK(std::count(change.values.begin(), change.values.end(), 0.0) > 900);
}

TEST_CASE("on changing arms regret is against each round's best") {
  const Result switched = run("fixed:arm=#1", io::parse_arms(swapping),
                              {.horizon = 1500, .runs = 500, .at = {1000, 1001}});
  CHECK(switched.regret(1000).mean == 0);
  CHECK(switched.regret(1001).mean == doctest::Approx(0.6));
  CHECK(switched.best_arm_share().mean == doctest::Approx(2.0 / 3));
  check_mean(switched.realised_regret(), 500 * 0.6);

  // The gap is 0.02 (t - 51) from round 51 to 101, and 1 after that.
  for (const char* arms : {"drifting:bernoulli:1,0@101:bernoulli:0,1",
                           "drifting:gaussian:1/1,0/1@101:gaussian:0/3,1/1"}) {
    const Result drifted =
        run("fixed:arm=#1", io::parse_arms(arms), {.horizon = 111, .runs = 2000});
    CHECK(drifted.regret().mean == doctest::Approx(0.02 * 50 * 51 / 2 + 10));
    check_mean(drifted.realised_regret(), drifted.regret().mean);
  }
  CHECK_REFUSED(io::parse_arms("piecewise:bernoulli:1,0@5:bernoulli:1"), "number of arms");
  CHECK_REFUSED(io::parse_arms("piecewise:bernoulli:1@5:bernoulli:1@5:bernoulli:0"), "round");
  CHECK_REFUSED(io::parse_arms("piecewise:random-bernoulli:2"), "each phase");
}

TEST_CASE("against an adversary regret is against the best fixed arm in hindsight") {
  const RewardMatrix matrix(2, {1, 0, 1, 0, 0, 3, 0, 3});
  const Result result = run("fixed:arm=#1", matrix, {.horizon = 4, .runs = 3, .at = {2}});
  CHECK(result.regret(2).mean == 0);
  CHECK(result.best_arm_share(2).mean == 1);
  CHECK(result.regret().mean == 4);
  CHECK(result.best_arm_share().mean == 0);
  CHECK_REFUSED(run("exp3", matrix, {.horizon = 5}), "from 1 to 4");

  const auto punish = [rounds = 0U](const Game& game, std::span<double> rewards, Engine&) mutable {
    if (++rounds != game.round || game.pulls[0] + game.pulls[1] + 1 != game.round)
      throw std::logic_error("shared state");
    for (std::size_t arm = 0; arm < 2; ++arm) rewards[arm] = arm == game.last_arm ? 0 : 1;
  };
  const AdaptiveAdversary adversary(2, {0, 1}, punish);
  CHECK(Simulator{Fixed{}, adversary}.run({.horizon = 100}).regret().mean == 99);
  const AdaptiveAdversary forgetful(
      2, {0, 1}, [](const Game&, std::span<double> rewards, Engine&) { rewards[0] = 1; });
  CHECK_REFUSED((Simulator{Fixed{}, forgetful}.run({.horizon = 1})), "arm #2");
}

TEST_CASE("an unbounded adversary's variances are right near 1e9") {
  const auto choices = [](double offset) {
    std::vector<double> rewards(3000);
    Engine engine(1);
    for (double& reward : rewards) reward = offset + static_cast<double>(engine.below(3));
    return arms_of(trace("auto", RewardMatrix(3, rewards, Rewards::noise(1)), {.horizon = 1000}));
  };
  CHECK(choices(0) == choices(1e9));
}

TEST_CASE("heavy-tailed arms have their distributions and means") {
  const auto rewards = [](const char* arms) {
    std::vector<double> drawn;
    for (const Pull& pull : trace("fixed", io::parse_arms(arms), {.horizon = 100'000}))
      drawn.push_back(pull.reward);
    return drawn;
  };
  check_distribution(rewards("student-t:1/2/1.5"),
                     [](double x) { return cdf(boost::math::students_t(1.5), (x - 1) / 2); });
  check_distribution(rewards("pareto:2/1.5"), [](double x) { return 1 - std::pow(2 / x, 1.5); });
  check_distribution(rewards("lognormal:1/2"),
                     [](double x) { return std::erfc((1 - std::log(x)) / std::sqrt(8.0)) / 2; });
  for (const char* text : {"student-t:1/2/9", "pareto:2/9", "lognormal:1/0.5"}) {
    const Result result = run("fixed", io::parse_arms(text), {.horizon = 1, .runs = 200'000});
    check_mean(result.realised_regret(), 0);
    CHECK(result.realised_regret().sd ==
          doctest::Approx(io::parse_arms(text).rewards().sigma()).epsilon(0.02));
  }
  CHECK_REFUSED(run("ucb1", io::parse_arms("pareto:1/2"), {.horizon = 5}), "span");
  CHECK_REFUSED(io::parse_arms("pareto:1/1"), "above 1");
}
