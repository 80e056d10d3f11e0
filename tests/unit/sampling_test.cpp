// Thompson sampling's shortcuts, against chances integrated from Boost's distribution functions.
#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/normal.hpp>
#include <pullarm/io/any_agent_file.hpp>
#include <pullarm/policies/thompson.hpp>
#include <pullarm/statistics/beta_quantile.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/live.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using Beta = boost::math::beta_distribution<double, InDouble>;
using Normal = boost::math::normal_distribution<double, InDouble>;

/// `count` arms that are alike.
struct Kind {
  double first, second;
  std::size_t count;
};

/// Each kind's chance of having the largest draw, by the midpoint rule over values from 0 to 1.
template <class Distribution>
std::vector<double> exact_chances(const std::vector<Kind>& kinds) {
  constexpr int steps = 20'000;
  std::vector<double> chances(kinds.size());
  std::vector<double> hazards(kinds.size());
  for (int step = 0; step < steps; ++step) {
    // The steps shorten toward both ends, where a Beta density may have a pole.
    const double angle = (step + 0.5) / steps * std::numbers::pi;
    const double x = (1 - std::cos(angle)) / 2;
    double all_below = std::sin(angle) * std::numbers::pi / 2 / steps;
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      const Distribution law(kinds[i].first, kinds[i].second);
      const auto count = static_cast<double>(kinds[i].count);
      const double below = std::max(cdf(law, x), 1e-200);
      hazards[i] = count * pdf(law, x) / below;
      all_below *= std::pow(below, count);
    }
    for (std::size_t i = 0; i < kinds.size(); ++i) chances[i] += hazards[i] * all_below;
  }
  return chances;
}

/// With the threshold that it chooses, and with others that leave most draws to the tails or to the
/// last resort. The last kind would nearly always win, but is not on offer.
template <class Law, class Distribution>
void check_sampler(std::vector<Kind> kinds, const std::vector<double>& levels) {
  std::vector<std::size_t> kind_of;
  for (std::size_t i = 0; i < kinds.size(); ++i) kind_of.insert(kind_of.end(), kinds[i].count, i);
  detail::TailSampler<Law> sampler;
  sampler.resize(kind_of.size());
  REQUIRE(sampler.applies());
  detail::Offer offer(kind_of.size());
  offer.withdraw(kind_of.size() - 1);
  const auto stream = [](std::uint64_t t) {
    return Stream<double>::at(1, 0, Purpose::score, 0, t);
  };
  // The laws are changed one at a time, as they are in a game.
  for (std::size_t slot = 0; slot < kind_of.size(); ++slot)
    sampler.set(slot, {kinds[0].first, kinds[0].second});
  sampler.best(offer, stream(0));
  for (std::size_t slot = 0; slot < kind_of.size(); ++slot)
    sampler.set(slot, {kinds[kind_of[slot]].first, kinds[kind_of[slot]].second});
  kinds.pop_back();
  const std::vector<double> exact = exact_chances<Distribution>(kinds);
  REQUIRE(*std::min_element(exact.begin(), exact.end()) < 2e-3);
  for (std::size_t trial = 0; trial <= levels.size(); ++trial) {
    INFO("trial ", trial);
    std::vector<double> wins(kinds.size());
    for (std::uint64_t t = 1; t <= (trial == 0 ? 400'000U : 50'000U); ++t) {
      if (trial > 0) sampler.set_threshold(detail::Threshold{levels[trial - 1], 0});
      wins.at(kind_of[sampler.best(offer, stream(t))]) += 1;
    }
    check_fit(wins, exact);
  }
}

/// Of thompson, whose posteriors are then of these kinds.
AnyAgent agent_with(const std::vector<Kind>& kinds, AgentOptions options = {}) {
  std::vector<std::vector<Outcome>> counts;
  for (const Kind& kind : kinds)
    counts.insert(counts.end(), kind.count, {{1, kind.first - 1}, {0, kind.second - 1}});
  options.arms = counts.size();
  options.rewards = {0, 1};
  AnyAgent agent = make_agent("thompson", options);
  agent.warm_start(counts);
  return agent;
}

struct FadingThompson {
  struct Rule : Thompson::Rule {
    static double exploration(double t) { return t <= 50 ? 1 : 0; }
  };
  static Rule bind(const Problem& problem) { return {Thompson{}.bind(problem)}; }
};

}  // namespace

TEST_CASE("the sampler picks each arm as often as drawing them all would, rare ones too") {
  check_sampler<detail::NormalLaw<double>, Normal>({{0.5, 0.01, 1},
                                                    {0.49, 0.02, 2},
                                                    {0.4, 0.04, 30},
                                                    {0.3, 0.06, 250},
                                                    {0.3, 0.065, 1},
                                                    {0.9, 0.01, 1}},
                                                   {0.47, 0.51, 0.54});
  check_sampler<detail::BetaLaw<double>, Beta>(
      {{900, 900, 1}, {48, 52, 2}, {1, 9, 40}, {0.5, 6, 30}, {6, 20, 1}, {2, 18, 20}, {99, 1, 1}},
      {-0.1, 0.15, 0.6});
  check_sampler<detail::BetaLaw<double>, Beta>(
      {{30, 30, 1}, {0.05, 3, 50}, {0.02, 1, 20}, {0.01, 4, 1}, {1e6, 1, 1}}, {0, 1});
  check_sampler<detail::BetaLaw<double>, Beta>(
      {{200, 1, 1}, {1, 1, 60}, {3, 0.5, 2}, {40, 2, 5}, {2, 2, 1}, {1e6, 1, 1}}, {4, 6});
}

TEST_CASE("an agent among many arms chooses as often as the chances that it states") {
  const std::vector<Kind> kinds{{300, 700, 1}, {28, 72, 3}, {1, 15, 50}, {2, 40, 46}};
  AnyAgent agent = agent_with(kinds);
  const std::vector<double> exact = exact_chances<Beta>(kinds);
  const std::vector<double> stated = agent.probabilities().by_arm;
  CHECK(stated[0] == doctest::Approx(exact[0]).epsilon(1e-5));
  std::vector<double> wins(100);
  for (int t = 0; t < 400'000; ++t) wins[agent.select()] += 1;
  check_fit(wins, stated);
  const std::vector<std::size_t> few{0, 1, 2, 10, 60};
  std::vector<double> among_few(100);
  for (int t = 0; t < 50'000; ++t) among_few[agent.select(few)] += 1;
  check_fit(among_few, agent.probabilities(few).by_arm);
}

TEST_CASE("thompson's probabilities are near enough to divide by, however rare the arm") {
  for (const std::vector<Kind>& kinds : std::vector<std::vector<Kind>>{
           {{1, 1, 19}, {2, 1, 1}},
           {{600, 400, 1}, {55, 45, 2}, {1, 9, 8}, {10, 40, 1}, {2, 16, 1}, {250, 250, 1}},
           {{201, 9801, 1}, {31, 1971, 1}, {2, 700, 1}, {1, 450, 3}}}) {
    AnyAgent agent = agent_with(kinds);
    const std::vector<double> exact = exact_chances<Beta>(kinds);
    const Probabilities stated = agent.probabilities();
    CHECK(stated.exact);
    std::size_t arm = 0;
    for (std::size_t i = 0; i < kinds.size(); arm += kinds[i++].count) {
      const double own = exact[i] / static_cast<double>(kinds[i].count);
      INFO("a chance of ", own);
      CHECK(std::abs(stated.by_arm[arm] - own) < 1e-5 * own + 1e-9);
    }
    const Decision decision = agent.decide();
    CHECK(decision.exact);
    CHECK(decision.probability == stated.by_arm[decision.arm]);
    CHECK(agent.split(1'000'000)[0] == doctest::Approx(stated.by_arm[0]).epsilon(1e-9));
  }
}

TEST_CASE("a split follows a sampler whose exploration fades") {
  AnyAgent agent(FadingThompson{}, {.arms = 2, .rewards = {0, 1}});
  agent.warm_start({{{1, 20}}, {{0, 20}}});
  // Rounds 41 to 50 are uniform, and of the other 90 the second arm gets almost none.
  CHECK(agent.split(100)[1] == doctest::Approx(0.05).epsilon(1e-6));
}

TEST_CASE(
    "chances are counted where a prior is too weak to integrate, or few draws are asked for") {
  CHECK(!make_agent("thompson:prior_a=0.01", {.arms = 3, .rewards = {0, 1}}).decide().exact);
  CHECK(!agent_with({{2, 3, 4}}, {.probability_draws = 5}).decide().exact);
}

TEST_CASE("among many arms, neither a restart nor a question changes a sampler's choices") {
  Engine engine(1);
  const BernoulliArms arms = RandomBernoulliArms(300).draw(engine);
  for (const std::string policy :
       {"thompson", "thompson:prior_a=0.1", "pi-ts", "thompson:window=900"}) {
    INFO(policy);
    AnyAgent agent = make_agent(policy, {.arms = 300, .rewards = {0, 1}, .probability_draws = 40});
    AnyAgent twin = agent;
    for (std::uint64_t part = 0; part < 12; ++part) {
      twin = io::any_agent_from_json(io::to_json(twin));
      twin.probabilities(Except{1, 2, 3});
      REQUIRE(play(twin, arms, 333, part) == play(agent, arms, 333, part));
    }
    CHECK(twin.state().model == agent.state().model);
    CHECK(agent.state().model.threshold.size() == 2);
  }
}

TEST_CASE("a version 4 file opens whole") {
  const std::string text = read_text(PULLARM_TESTS_DIR "/agents/v4/thompson.json");
  AnyAgent agent = io::any_agent_from_json(text);
  const nlohmann::json stored = nlohmann::json::parse(text)["agent"]["state"]["model"];
  CHECK(agent.state().model.threshold == stored["threshold"].get<std::vector<double>>());
  CHECK(agent.state().model.sums == stored["sums"].get<std::vector<double>>());
  CHECK(agent.size() == 64);
  CHECK(agent.expire(0, 0) == 1);
}

TEST_CASE("the Beta quantile in lanes is Boost's") {
  Engine engine(1);
  double worst = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const double most = trial % 3 == 0 ? 8 : 21;
    const auto shape = [&] { return 0.01 * std::exp(most * engine.uniform()); };
    const double a = shape();
    const double b = shape();
    const double tail = std::exp(-25 * std::pow(engine.uniform(), 2));
    const double exact = beta_quantile(a, b, tail);
    const double sd = std::sqrt(a * b / (a + b + 1)) / (a + b);
    const auto in = [&]<Number Real>(const Real& first, const Real& second) {
      return detail::lanes_of(detail::upper_beta_quantile(
          first, second, detail::log_beta(first, second), detail::UpperTail::of(tail)))[0];
    };
    for (const double found : {in(a, b), in(Batch(a), Batch(b))}) {
      const double error = std::abs(found - exact) / (sd + 1e-9);
      if (!(error <= worst)) worst = error;
    }
  }
  CHECK(worst < 1e-5);
}
