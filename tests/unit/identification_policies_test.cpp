// The six identification policies against their papers, and the lower bound on samples.
#include <pullarm/policies/stopping/budget.hpp>
#include <pullarm/simulation/least_samples.hpp>

#include "support/checks.hpp"
#include "support/live.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

/// As if each had paid its rate so many times.
AnyAgent told(const std::string& policy, const std::vector<double>& rates,
              const std::vector<double>& pulls) {
  AnyAgent agent = make_agent(policy, {.arms = rates.size(), .rewards = {0, 1}});
  std::vector<std::vector<Outcome>> counts;
  for (std::size_t arm = 0; arm < rates.size(); ++arm)
    counts.push_back(
        {{1, std::round(rates[arm] * pulls[arm])}, {0, std::round((1 - rates[arm]) * pulls[arm])}});
  agent.warm_start(counts);
  return agent;
}

}  // namespace

TEST_CASE("the optimal split and the lower bound are Garivier and Kaufmann's") {
  const std::vector<double> first =
      optimal_split_of_coins(std::vector{0.5, 0.45, 0.43, 0.4}).shares;
  const std::vector<double> second =
      optimal_split_of_coins(std::vector{0.3, 0.21, 0.2, 0.19, 0.18}).shares;
  const double published[] = {0.417, 0.390, 0.136, 0.057, 0.336, 0.251, 0.177, 0.132, 0.104};
  for (std::size_t i = 0; i < 9; ++i)
    CHECK(std::abs((i < 4 ? first[i] : second[i - 4]) - published[i]) < 1e-3);
  // Two normal arms need 2 (sd + sd)^2 / gap^2 times kl(risk, 1 - risk).
  CHECK(least_samples(GaussianArms{{1, 1}, {0.5, 3}}, 0.95).value_or(0) ==
        doctest::Approx(128 * 0.9 * std::log(19)));
  CHECK_FALSE(least_samples(BernoulliArms{0.5, 0.5, 0.1}, 0.95));
  CHECK_FALSE(least_samples(five_films, 0.95));
}

TEST_CASE("track-and-stop follows the optimal split") {
  for (const std::vector<double>& rates :
       {std::vector{0.5, 0.45, 0.43, 0.4}, {0.3, 0.21, 0.2, 0.19, 0.18}}) {
    const std::vector<double> shares =
        told("track-and-stop", rates, std::vector<double>(rates.size(), 10'000)).split(1'000'000);
    const std::vector<double> exact = optimal_split_of_coins(rates).shares;
    const double all = 1e6 + 1e4 * static_cast<double>(rates.size());
    for (std::size_t arm = 0; arm < rates.size(); ++arm)
      CHECK(std::abs((shares[arm] * 1e6 + 1e4) / all - exact[arm]) < 0.02);
  }
}

TEST_CASE("top-two and lucb take turns between the leader and their own kind of rival") {
  // The second has the least evidence against it, and the third the highest upper bound.
  for (const auto& [policy, rival] : {std::pair{"top-two", 1U}, {"lucb", 2U}}) {
    const std::vector<double> shares =
        told(policy, {0.5, 0.49, 0.46, 0.1}, {5000, 5000, 1000, 1000}).split(2);
    CHECK(shares[0] == 0.5);
    CHECK(shares[rival] == 0.5);
  }
  // Under the root of the round, less half the arms, an arm goes first.
  CHECK(told("top-two", {0.5, 0.49, 0}, {5000, 5000, 90}).select() == 2);
}

TEST_CASE("arms are dropped on the papers' schedules, the worst first") {
  const GaussianArms arms{{3, 1e-3}, {5, 1e-3}, {1, 1e-3}, {4, 1e-3}, {2, 1e-3}};
  const auto pulls = [&](const char* policy, std::uint64_t budget) {
    const Result result = run(policy, arms, {.runs = 9, .stop = Budget{budget}});
    CHECK(result.error_rate().mean == 0);
    return result.mean_pulls();
  };
  // 295 / (1/2 + 1/2 + 1/3 + 1/4 + 1/5) is 165.4, which is shared among 5, 4, 3 and 2.
  CHECK(pulls("successive-rejects", 300) == std::vector<double>{56, 83, 34, 83, 42});
  // Three phases of 100, among 5, 3 and 2.
  CHECK(pulls("sequential-halving", 300) == std::vector<double>{53, 103, 20, 103, 20});
  CHECK(pulls("sequential-halving", 5) == std::vector<double>(5, 1));
  CHECK(pulls("successive-rejects", 5) == std::vector<double>(5, 1));
  CHECK(pulls("round-robin", 300) == std::vector<double>(5, 60));
}

TEST_CASE("as agents they reach the right verdict, with rewards at once or in batches") {
  const BernoulliArms arms{0.3, 0.5, 0.35, 0.1};
  for (const char* policy : {"round-robin", "top-two", "track-and-stop", "lucb",
                             "successive-rejects", "sequential-halving"}) {
    for (const std::size_t batch : {1U, 200U}) {
      INFO(policy, " in batches of ", batch);
      AnyAgent agent = make_agent(policy, {.arms = 4, .rewards = {0, 1}, .horizon = 20'000});
      Engine engine(3);
      std::size_t decisions = 0;
      for (; decisions < 20'000 && (decisions % 200 != 0 || !agent.verdict().winner);
           decisions += batch) {
        std::vector<Decision> shown(batch);
        for (Decision& own : shown) own = agent.decide();
        for (const Decision& own : shown) agent.update(own, pull(arms, own.arm, engine));
      }
      CHECK(agent.verdict().winner == 1);
      CHECK(decisions < 6000);
    }
  }
}
