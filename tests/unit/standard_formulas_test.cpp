// The standard policies against transcriptions of their formulas, and exact probabilities.
#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/gamma.hpp>
#include <pullarm/numeric/fields.hpp>
#include <pullarm/policies/bernoulli_kl.hpp>
#include <pullarm/policies/exp3.hpp>
#include <pullarm/policies/exp3_ix.hpp>
#include <pullarm/policies/tsallis_inf.hpp>

#include "support/replay.hpp"

using namespace pullarm;
using namespace pullarm::test;
using std::log;
using std::sqrt;

namespace {

Wide kl(Wide p, Wide q) {
  q = std::clamp(q, 1e-15L, 1 - 1e-15L);
  return (p > 0 ? p * log(p / q) : 0) + (p < 1 ? (1 - p) * log((1 - p) / (1 - q)) : 0);
}

Wide kl_bound(Wide p, Wide level) {
  Wide low = p;
  Wide high = 1;
  for (int step = 0; step < 50; ++step)
    (kl(p, (low + high) / 2) > level ? high : low) = (low + high) / 2;
  return low;
}

/// The mean of ratings from 1 to 5, on [0, 1].
Wide unit(const History& arm) { return (arm.mean() - 1) / 4; }

const CategoricalArms ratings(
    {1, 2, 3, 4, 5},
    {{1, 1, 2, 3, 3}, {0, 1, 3, 3, 2}, {9, 0, 0, 0, 1}, {1, 0, 0, 0, 2}, {1, 0, 0, 0, 0}});

/// The chance of each arm in round t, given each arm's importance-weighted total.
using Chances = std::function<std::vector<double>(const std::vector<double>& totals, double t)>;

std::vector<double> in_proportion(std::vector<double> exponents, double uniform_share = 0) {
  double total = 0;
  for (double& weight : exponents) total += weight = std::exp(weight);
  for (double& weight : exponents)
    weight = (1 - uniform_share) * weight / total +
             uniform_share / static_cast<double>(exponents.size());
  return exponents;
}

/// Over many runs, each arm is pulled as often as the transcribed chances add up to.
void check_draws_from(const std::string& policy, const Chances& chances,
                      double (*estimate)(double reward, double chance)) {
  INFO(policy);
  std::vector<double> seen(3);
  std::vector<double> expected(3);
  for (std::size_t run = 0; run < 1500; ++run) {
    std::vector<double> totals(3);
    double t = 0;
    for (const auto& [arm, reward] :
         trace(policy, BernoulliArms{0.1, 0.5, 0.9}, {.horizon = 200}, run)) {
      const std::vector<double> chance = chances(totals, ++t);
      for (std::size_t i = 0; i < 3; ++i) expected[i] += chance[i];
      seen[arm] += 1;
      totals[arm] += estimate(reward, chance[arm]);
    }
  }
  check_fit(seen, expected);
}

std::vector<double> times(std::vector<double> values, double factor) {
  for (double& value : values) value *= factor;
  return values;
}

}  // namespace

TEST_CASE("every pull maximises the standard formula") {
  constexpr std::uint64_t horizon = 2000;
  const auto moss = [](bool anytime) -> Formula {
    return [=](const auto& arms, std::size_t i, Wide t) {
      return arms[i].mean() +
             4 * sqrt(std::max(0.0L, log((anytime ? t : horizon) / (5 * arms[i].pulls))) /
                      arms[i].pulls);
    };
  };
  check_follows("moss", ratings, horizon, moss(false));
  check_follows("moss:clock=round", ratings, horizon, moss(true));
  check_follows("ucb-v", ratings, horizon, [](const auto& arms, std::size_t i, Wide t) {
    const Wide e = 1.2L * log(t);
    return arms[i].mean() + sqrt(2 * arms[i].variance() * e / arms[i].pulls) +
           3 * 4 * e / arms[i].pulls;
  });
  check_follows("kl-ucb", ratings, horizon, [](const auto& arms, std::size_t i, Wide t) {
    return kl_bound(unit(arms[i]), log(t) / arms[i].pulls);
  });
  check_follows("kl-ucb:c=3", ratings, horizon, [](const auto& arms, std::size_t i, Wide t) {
    return kl_bound(unit(arms[i]), (log(t) + 3 * log(log(t))) / arms[i].pulls);
  });
  check_follows("imed", ratings, horizon, [](const auto& arms, std::size_t i, Wide /*t*/) {
    Wide best = 0;
    for (const History& arm : arms) best = std::max(best, unit(arm));
    return -1 - (arms[i].pulls * kl(unit(arms[i]), best) + log(arms[i].pulls));
  });
  check_follows("epsilon-greedy:epsilon=0", ratings, horizon,
                [](const auto& arms, std::size_t i, Wide /*t*/) { return arms[i].mean(); });
}

TEST_CASE("Bayes-UCB pulls the largest posterior quantile") {
  std::vector<History> arms(5);
  const Formula formula = [](const auto& all, std::size_t i, Wide t) {
    const Wide successes = (all[i].sum - all[i].pulls) / 4;
    return quantile(
        boost::math::beta_distribution<Wide>(2 + successes, 3 + all[i].pulls - successes),
        1 - 1 / t);
  };
  Wide t = 0;
  for (const auto& [arm, reward] :
       trace("bayes-ucb:prior_a=2,prior_b=3", ratings, {.horizon = 400})) {
    CHECK(shortfall(formula, arms, arm, ++t) < 1e-12);
    arms[arm].add(reward);
  }
}

TEST_CASE("the KL bound agrees with bisection, at the extremes too") {
  for (const double p : {0.0, 1e-9, 0.001, 0.3, 0.5, 0.97, 1 - 1e-7, 1 - 1e-15}) {
    for (const double level : {1e-9, 1e-5, 0.01, 0.7, 5.0, 30.0}) {
      INFO("p ", p, ", level ", level);
      const Batch bound =
          bernoulli::upper_bound(Batch(p), bernoulli::entropy(Batch(p)), Batch(level));
      CHECK(std::abs(detail::lanes_of(bound)[0] - kl_bound(p, level)) < 1e-11);
    }
  }
}

TEST_CASE("the adversarial policies draw with their papers' probabilities") {
  const double gamma = std::sqrt(3 * std::log(3) / (std::expm1(1) * 200));
  check_draws_from(
      "exp3",
      [&](const auto& gains, double) { return in_proportion(times(gains, gamma / 3), gamma); },
      [](double reward, double chance) { return reward / chance; });
  static const double eta = std::sqrt(2 * std::log(3) / (3 * 200));
  check_draws_from(
      "exp3-ix", [](const auto& losses, double) { return in_proportion(times(losses, -eta)); },
      [](double reward, double chance) { return (1 - reward) / (chance + eta / 2); });
  const auto tsallis = [](const std::vector<double>& losses, double t) {
    std::vector<double> chances(3);
    double high = *std::min_element(losses.begin(), losses.end());
    double low = high - 1000;
    for (int step = 0; step < 40; ++step) {
      const double x = (low + high) / 2;
      for (std::size_t i = 0; i < 3; ++i) {
        const double scaled = 2 / std::sqrt(t) * (losses[i] - x);
        chances[i] = 4 / (scaled * scaled);
      }
      (chances[0] + chances[1] + chances[2] > 1 ? high : low) = x;
    }
    return chances;
  };
  check_draws_from("tsallis-inf", tsallis,
                   [](double reward, double chance) { return (1 - reward) / chance; });
}

TEST_CASE("exponential and Tsallis weights survive the totals of a billion rounds") {
  const Problem problem{.arms = 3, .horizon = 1'000'000'000, .rewards = {0, 1}};
  const auto weights = [](const auto& rule, const std::vector<double>& terms) {
    const detail::EveryArm all{terms.size()};
    const auto arms = detail::all_arms<double>(all, [&](std::size_t arm) { return terms[arm]; });
    const auto shared = rule.round_terms(rule.clock_term(1e9), arms);
    return std::vector{rule.weight(terms[0], shared), rule.weight(terms[1], shared),
                       rule.weight(terms[2], shared)};
  };
  const auto exp3 = weights(Exp3{0.3}.bind(problem), {9e8, 9e8 - 10, 1e8});
  CHECK(exp3[1] / exp3[0] == doctest::Approx(std::exp(-1)));
  CHECK(exp3[2] == 0);
  const auto exp3_ix = weights(Exp3Ix{0.1}.bind(problem), {-9e8, -9e8 - 10, -1e9});
  CHECK(exp3_ix[1] / exp3_ix[0] == doctest::Approx(std::exp(-1)));
  const auto tsallis = weights(TsallisInf{}.bind(problem), {5e8, 5e8, 9e8});
  CHECK(tsallis[0] + tsallis[1] + tsallis[2] == doctest::Approx(1).epsilon(1e-9));
  CHECK(tsallis[2] > 0);
}

TEST_CASE("epsilon-greedy, softmax and fixed have their exact regret on certain rewards") {
  const CategoricalArms arms({1, 5}, {{1, 0}, {0, 1}}, {"dull", "Sci-Fi"});
  const RunOptions options{.horizon = 102, .runs = 5000};
  check_mean(run("epsilon-greedy", arms, options).regret(), 4 + 100 * 0.05 * 4);
  double decaying = 4;
  for (int t = 3; t <= 102; ++t) decaying += std::min(1.0, 5.0 * 2 / t) / 2 * 4;
  check_mean(run("epsilon-greedy:decay=5", arms, options).regret(), decaying);
  check_mean(run("softmax:temperature=0.5", arms, options).regret(),
             4 + 100 * 4 / (1 + std::exp(2)));
  CHECK(run("fixed:arm=dull", arms, options).regret().mean == 408);
  CHECK(run("fixed:arm=#2", arms, options).regret().mean == 0);
  CHECK_REFUSED(run("fixed:arm=2", arms, options), "#1 to #2");
  CHECK_REFUSED(run("fixed:arm=#3", arms, options), "from 1 to 2");
}

TEST_CASE("gamma draws have the gamma distribution") {
  for (const double shape : {0.05, 0.3, 0.9, 1.0, 1.5, 7.0, 3000.0}) {
    std::vector<double> draws;
    for (std::uint64_t index = 0; index < 50'000; ++index) {
      const auto constants = GammaShape<double>::of(shape);
      const auto [first, second] =
          gamma_pair(constants, constants,
                     Draws<double>::from(Stream<double>::at(1, 0, Purpose::score, 0, index)));
      draws.insert(draws.end(), {first, second});
    }
    check_distribution(draws,
                       [&](double x) { return cdf(boost::math::gamma_distribution<>(shape), x); });
  }
}

TEST_CASE("Beta draws have the Beta distribution, in every lane and for any shapes") {
  for (const auto& shapes : {std::pair{0.02, 0.5}, {0.5, 0.5}, {0.3, 40.0}, {7.0, 2.0}}) {
    const boost::math::beta_distribution<> exact(shapes.first, shapes.second);
    std::vector<double> draws;
    for (std::uint64_t index = 0; draws.size() < 40'000; ++index) {
      const auto runs = NumberOps<Batch>::generate_bits([](std::uint64_t lane) { return lane; });
      const auto random = Draws<Batch>::from(
          Stream<Batch>::at(1, runs, Purpose::score, Bits<Batch>(0), Bits<Batch>(index)));
      for (const double draw :
           detail::lanes_of(beta_draw(Batch(shapes.first), Batch(shapes.second), random.part(3))))
        draws.push_back(draw);
    }
    check_distribution(draws, [&](double x) { return cdf(exact, x); });
  }
  const auto random = Draws<double>::from(Stream<double>::at(1, 0, Purpose::score, 0, 0));
  for (const double shape : {0.0, -1.0, std::nan("")}) CHECK(std::isnan(gamma_draw(shape, random)));
  CHECK(beta_draw(1e-9, 1.0, random) == 0);
}

TEST_CASE("Thompson sampling repeats a pull with the posterior's probability") {
  const auto repeats = [](const std::string& policy, double reward) {
    const CategoricalArms twins({0, reward, 1}, {{0, 1, 0}, {0, 1, 0}});
    std::vector<double> repeated;
    for (std::size_t run = 0; run < 20'000; ++run) {
      const auto pulls = trace(policy, twins, {.horizon = 2}, run);
      repeated.push_back(pulls[0].arm == pulls[1].arm ? 1 : 0);
    }
    return Summary(repeated);
  };
  // Beta(2, 1) beats a uniform with chance 2/3, and Beta(1, 2) with chance 1/3.
  check_mean(repeats("thompson", 1), 2.0 / 3);
  check_mean(repeats("thompson", 0.25), 0.25 * 2 / 3 + 0.75 / 3);
  check_mean(repeats("multinomial-thompson:levels=2", 0.25), 0.25 * 2 / 3 + 0.75 / 3);
  // Beta(a + 1, 1) beats Beta(a, 1) with chance (a + 1) / (2a + 1).
  check_mean(repeats("thompson:prior_a=0.1", 1), 1.1 / 1.2);
  check_mean(repeats("thompson:prior_a=3", 1), 4.0 / 7);
  // The middle level changes nothing, by symmetry. The top one gives 27/40, by integration.
  check_mean(repeats("multinomial-thompson:levels=3", 0.5), 0.5);
  check_mean(repeats("multinomial-thompson:levels=3", 1), 27.0 / 40);
}

TEST_CASE("a policy that needs bounds refuses unbounded arms by name") {
  for (const char* policy : {"kl-ucb", "bayes-ucb", "imed", "thompson", "multinomial-thompson",
                             "exp3", "exp3-ix", "tsallis-inf"}) {
    CHECK_REFUSED(run(policy, GaussianArms{{0, 1}}, {.horizon = 5}),
                  std::string(policy) + " needs rewards with a range");
  }
}
