// The contextual policies' formulas, and their simulation.
#include <pullarm/io/checkpoint.hpp>

#include "support/command.hpp"
#include "support/contexts.hpp"
#include "support/property.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

/// Arms given by a function of the round and some standard features, which `shown` may disguise.
struct Scene {
  std::size_t arms, size_of_context;
  std::function<double(std::size_t arm, const std::vector<double>& x, std::uint64_t t)> mean;
  std::function<double(double value, std::size_t place)> shown = [](double value, std::size_t) {
    return value;
  };

  std::size_t size() const { return arms; }
  std::size_t features() const { return size_of_context; }
  static Rewards rewards() { return {0, 1, 2}; }
  void visit(std::uint64_t t, Engine& engine, std::span<double> context,
             std::span<double> means) const {
    const std::vector<double> x = visitor(engine, size_of_context);
    for (std::size_t i = 0; i < x.size(); ++i) context[i] = shown(x[i], i);
    for (std::size_t arm = 0; arm < arms; ++arm) means[arm] = mean(arm, x, t);
  }
  static double pay(std::size_t /*arm*/, double chance, Engine& engine) {
    return engine.uniform() < chance ? 1 : 0;
  }
};

double largest_pays(std::size_t arm, const std::vector<double>& x, std::uint64_t /*t*/) {
  return arm == suited_to(x, 3) ? 0.9 : 0.1;
}

/// LinUCB with a state of its own, from the formula.
struct PlainLinUcb {
  std::vector<PlainRidge> arms{};

  static PlainLinUcb bind(const Problem& problem) {
    return {std::vector(problem.arms, PlainRidge(problem.features))};
  }
  std::size_t select(std::uint64_t /*t*/, ContextSpan context, Engine& engine) const {
    std::vector<double> scores;
    for (const PlainRidge& arm : arms) {
      const auto [mean, width] = arm.at(context);
      scores.push_back(mean + width);
    }
    std::vector<std::size_t> best;
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      if (scores[arm] == *std::max_element(scores.begin(), scores.end())) best.push_back(arm);
    }
    return best[engine.below(best.size())];
  }
  void update(ContextSpan context, std::size_t arm, double reward) {
    arms[arm].add(context, reward);
  }
};

template <class P>
double regret_in(const Scene& scene, const P& policy, RunOptions options) {
  return Simulator{policy, scene}.run(options).regret().mean;
}

}  // namespace

TEST_CASE("linear policies match the reference" * doctest::test_suite("slow")) {
  for (const Record& row : reference("linear.csv")) {
    INFO(row.at("policy"), " on ", row.at("arms"));
    const Record own =
        csv_from("simulate --arms " + row.at("arms") + " --policy " + row.at("policy") +
                 " --horizon " + row.at("horizon") + " --runs " + row.at("runs"))[0];
    const double sd = std::max(row.number("regret_sd"), own.number("regret_sd"));
    CHECK(std::abs(own.number("regret") - row.number("regret")) <=
          4 * sd * std::sqrt(2 / row.number("runs")));
  }
}

TEST_CASE("linucb makes the choices of its formula written out, at once and late") {
  for (const std::size_t features : {3U, 8U, 13U, 35U}) {
    const Scene scene{3, features, largest_pays};
    for (const RunOptions& options : {RunOptions{.horizon = 120}, RunOptions{.horizon = 120,
                                                                  .delay = Delay::geometric(7),
                                                                  .batch = 3,
                                                                  .ignore_outstanding = true}})
      CHECK(Simulator{LinUcb{}, scene}.trace(options, 2) ==
            Simulator{PlainLinUcb{}, scene}.trace(options, 2));
  }
}

TEST_CASE("property: a model is the ridge regression of its rewards, dense or sparse") {
  check_property(25, [] {
    const auto features = *rc::gen::inRange<std::size_t>(1, 70);
    const double density = *rc::gen::element(0.1, 0.4, 1.0);
    Engine engine(*rc::gen::arbitrary<std::uint64_t>());
    const auto draw = [&] {
      std::vector<double> x = visitor(engine, features);
      for (std::size_t i = 1; i < features; ++i) x[i] *= engine.uniform() < density ? 3 : 0;
      return x;
    };
    ContextualAgent agent{Spy{}, {.arms = 2, .features = features}};
    PlainRidge plain(features);
    for (int i = *rc::gen::inRange(0, 150); i > 0; --i) {
      const std::vector<double> x = draw();
      const double reward = x[0] + engine.uniform();
      agent.observe(x, 1, reward);
      plain.add(x, reward);
    }
    check_agrees(agent, 1, plain, draw());
  });
}

TEST_CASE("after ten million updates a model agrees with a direct solve" *
          doctest::test_suite("slow")) {
  detail::ContextModel<LinearModel> model({}, {.arms = 1, .features = 3}, 1e7);
  model.grow(1);
  PlainRidge plain(3);
  Engine engine(1);
  for (int i = 0; i < 10'000'000; ++i) {
    const double u = engine.uniform();
    const double x[] = {1, u, u + 0.01 * engine.uniform()};
    const double reward = 3 * x[1] - x[2] + (i % 2);
    model.learn(x, 0, detail::Evidence::of(reward));
    plain.add(x, reward);
  }
  const double padded[8] = {1, 0.3, 0.31};
  const std::span x(padded, 3);
  const std::uint32_t arm = 0;
  alignas(64) double mean[16];
  alignas(64) double variance[16];
  model.predict(x.data(), {&arm, 1}, mean, variance);
  CHECK(mean[0] == doctest::Approx(plain.at(x).first).epsilon(1e-7));
  CHECK(std::sqrt(variance[0]) / plain.at(x).second == doctest::Approx(1).epsilon(1e-4));
}

TEST_CASE("constant, collinear and huge columns do not break a model") {
  const auto regret_at = [](double scale, auto policy, std::uint64_t horizon) {
    Scene scene{3, 7, largest_pays};
    // The first feature is remembered for the columns that repeat it.
    scene.shown = [scale](double value, std::size_t place) {
      thread_local double first = 0;
      if (place == 0) first = value;
      return scale * (place < 3 ? value : place < 5 ? 1 : first * static_cast<double>(place));
    };
    return regret_in(scene, policy, {.horizon = horizon, .runs = 4});
  };
  for (const double scale : {1e3, 1e6, 1e9, 1e25}) {
    INFO(scale);
    CHECK(regret_at(scale, LinUcb{}, 3000) < 1.5 * regret_at(1, LinUcb{}, 3000));
  }
  CHECK(regret_at(1e9, LogisticUcb{}, 3000) < 600);
  CHECK(regret_at(1e9, ContextualAuto{}, 1500) < 1.3 * regret_at(1, ContextualAuto{}, 1500));
}

TEST_CASE("contextual-auto learns a curve from raw features, which a line cannot") {
  Scene ring{2, 4, [](std::size_t arm, const std::vector<double>& x, std::uint64_t) {
               return (x[0] * x[0] + x[1] * x[1] < 0.64) == (arm == 0) ? 1.0 : 0.0;
             }};
  const RunOptions options{.horizon = 1500, .runs = 4};
  CHECK(regret_in(ring, LinUcb{}, options) > 600);
  const double plain = regret_in(ring, ContextualAuto{}, options);
  CHECK(plain < 150);
  ring.shown = [](double value, std::size_t place) {
    return place == 0 ? 1e9 * value + 5e9 : 1e-6 * value - 3;
  };
  CHECK(regret_in(ring, ContextualAuto{}, options) < 1.25 * plain);
  // One value in a hundred is a stand-in for a missing one.
  ring.shown = [](double value, std::size_t) { return std::abs(value) < 0.01 ? -9999 : value; };
  CHECK(regret_in(ring, ContextualAuto{}, options) < 2 * plain);
}

TEST_CASE("contextual-auto is near tuned LinUCB on a line, and near auto with useless features" *
          doctest::test_suite("slow")) {
  std::map<std::string, double> regrets;
  for (const Record& row : csv_from("sweep --arms linear:5,8 --policy contextual-auto --policy "
                                    "linucb:alpha=0.125|0.25|0.5 --horizon 3000 --runs 16"))
    regrets[row.at("policy")] = row.number("regret");
  for (const auto& [policy, regret] : regrets) CHECK(regrets["contextual-auto"] <= 1.25 * regret);

  const Scene useless{3, 5, [](std::size_t arm, const std::vector<double>&, std::uint64_t) {
                        return 0.3 + 0.2 * static_cast<double>(arm);
                      }};
  CHECK(regret_in(useless, ContextualAuto{}, {.horizon = 2000, .runs = 150}) <
        1.5 * regret_in(useless, Auto{}, {.horizon = 2000, .runs = 1000}));
}

TEST_CASE("a discount weighs old rewards less, and follows drift") {
  ContextualAgent agent{Spy{0.9}, {.arms = 1, .features = 3}};
  PlainRidge plain(3);
  Engine engine(1);
  for (int i = 0; i < 40; ++i) {
    const std::vector<double> x = visitor(engine, 3);
    agent.observe(x, 0, i % 3);
    plain.add(x, i % 3, std::pow(0.9L, 40 - i));
  }
  check_agrees(agent, 0, plain, visitor(engine, 3));
  CHECK_REFUSED(agent.fork(), "cannot fork or merge");

  const Scene turning{3, 3, [](std::size_t arm, const std::vector<double>& x, std::uint64_t t) {
                        return largest_pays((arm + t / 1500) % 3, x, t);
                      }};
  const RunOptions options{.horizon = 2999, .runs = 2};
  CHECK(regret_in(turning, Discounted{LinUcb{}, 0.995}, options) <
        0.7 * regret_in(turning, LinUcb{}, options));
  CHECK(regret_in(turning, Discounted{ContextualAuto{}, 0.997}, options) <
        0.8 * regret_in(turning, ContextualAuto{}, options));
}

TEST_CASE("a logistic model finds the true log odds") {
  detail::ContextModel<LogisticModel> model({}, {.arms = 1, .rewards = {2, 5}, .features = 2}, 0);
  model.grow(1);
  Engine engine(1);
  for (int i = 0; i < 40'000; ++i) {
    const double x[] = {1, 2 * engine.uniform() - 1};
    model.learn(
        x, 0, detail::Evidence::of(engine.uniform() * (1 + std::exp(3 - 1.5 * x[1])) < 1 ? 5 : 2));
  }
  for (const double value : {-1.0, 0.5}) {
    const double x[8] = {1, value};
    const std::uint32_t arm = 0;
    alignas(64) double mean[16];
    alignas(64) double variance[16];
    model.predict(x, {&arm, 1}, mean, variance);
    CHECK(variance[0] < 0.01);
    CHECK(std::abs(mean[0] - (1.5 * value - 3)) < 4 * std::sqrt(variance[0]));
  }
}

TEST_CASE("every contextual policy learns, early or late, whatever the threads") {
  for (const std::string arms : {"logistic:3,4,0.3", "catalogue:6,3"}) {
    for (const std::string late :
         {"", " --delay geometric:20 --batch 5", " --delay 20 --unreported 0"}) {
      INFO(arms, late);
      std::string line =
          "simulate --horizon 1200 --runs 4 --policy uniform --policy contextual-auto --policy "
          "linucb "
          "--policy linear-thompson:alpha=0.3 --policy squarecb:discount=0.999 --arms ";
      line.append(arms).append(late);
      if (arms[0] == 'l') line += " --policy logistic-ucb --policy logistic-thompson";
      const std::vector<Record> rows = csv_from(line + " --threads 1");
      CHECK(rows == csv_from(line + " --threads 3"));
      for (std::size_t i = 1; i < rows.size(); ++i)
        CHECK(rows[i].number("regret") < 0.6 * rows[0].number("regret"));
    }
  }
}

TEST_CASE("the order of the arms favours none") {
  const Scene alike{5, 2,
                    [](std::size_t, const std::vector<double>&, std::uint64_t) { return 0.5; }};
  const auto check = [&](const auto& policy) {
    std::vector<double> pulls =
        Simulator{policy, alike}.run({.horizon = 1, .runs = 300}).mean_pulls();
    for (double& count : pulls) count *= 300;
    check_fit(pulls, std::vector<double>(5, 1));
  };
  check(LinUcb{});
  check(ContextualAuto{});
}

TEST_CASE("a checkpoint tells contextual problems apart, and mistakes are refused by name") {
  const Scratch scratch;
  const std::string line = "simulate --horizon 50 --runs 3 --checkpoint " + scratch.path("kept");
  const Reply first = command_line(line + " --arms linear:3,2 --policy linucb");
  REQUIRE(first.status == 0);
  CHECK(command_line(line + " --arms linear:3,2 --policy linucb").out == first.out);
  CHECK(command_line(line + " --arms linear:3,4 --policy linucb").status == 2);

  const Scene scene{3, 3, largest_pays};
  const auto run_scaled = [&](double scale) {
    io::Checkpoint checkpoint(scratch.path("own"));
    Scene own = scene;
    own.shown = [scale](double value, std::size_t) { return value * scale; };
    return Simulator{PlainLinUcb{}, own}
        .run({.horizon = 30, .runs = 2, .checkpoint = &checkpoint})
        .regret()
        .mean;
  };
  CHECK(run_scaled(1) == run_scaled(1));
  CHECK_THROWS_AS(run_scaled(2), std::invalid_argument);

  const std::string simulate = "simulate --horizon 10 --arms ";
  check_rejected(simulate + "bernoulli:0.5,0.4 --policy linucb", "needs contexts");
  check_rejected(simulate + "linear:5,8 --policy logistic-ucb", "range");
  check_rejected(simulate + "linear:5,8 --policy linucb:ridge=0", "ridge");
  check_rejected(simulate + "linear:5,8 --policy linucb:window=9", "alpha, ridge, discount");
  check_rejected(simulate + "linear:5,5000", "features");
  check_rejected(simulate + "linear:5", "linear:5,8");
  check_rejected("identify --arms linear:5,8", "context");
  CHECK(contains(command_line(simulate + "linear:5000,2000 --policy linucb").err, "out of memory"));
  Scene broken = scene;
  broken.shown = [](double, std::size_t) { return std::nan(""); };
  CHECK_REFUSED(regret_in(broken, LinUcb{}, {.horizon = 5}), "feature at index 0");
}
