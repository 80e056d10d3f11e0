// Users' own policies and arms, in each of the forms that the concepts allow.
#include <pullarm/io/checkpoint.hpp>
#include <pullarm/policies/presets.hpp>
#include <pullarm/simulation/study.hpp>

#include "support/built_in.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

struct ScalarUcb {
  struct Rule {
    double span;
    MeanAndBonus<double> arm_terms(const ArmStats<double>& arm) const {
      return {arm.mean(), span / std::sqrt(arm.pulls)};
    }
    static double clock_term(double t) { return std::sqrt(2 * std::log(t)); }
  };
  static Rule bind(const Problem& problem) { return {problem.span()}; }
};

struct OwnTurns {
  struct Rule {
    std::size_t arms;
    std::size_t updates = 0;
    std::size_t select(std::uint64_t /*t*/, Engine& /*engine*/) const { return updates % arms; }
    void update(std::size_t /*arm*/, double /*reward*/) { ++updates; }
  };
  std::size_t extra_arms = 0;
  Rule bind(const Problem& problem) const { return {problem.arms + extra_arms}; }
};

/// Plays arm 2 and then arm 0, or else its run's first arm, and remembers what each paid.
struct KnowsItsArms {
  struct Rule {
    bool by_order;
    double paid[3] = {};

    std::size_t select(std::uint64_t t, Engine& /*engine*/, ArmOrder order) const {
      if (by_order) return order[0];
      return t == 1 || paid[2] != 1 ? 2 : 0;
    }
    void update(std::size_t arm, double reward) { paid[arm] = reward; }
  };
  bool by_order = false;
  Rule bind(const Problem& /*problem*/) const { return {by_order}; }
};

struct RootOfMean {
  struct Rule {
    template <Number Real>
    Real arm_terms(const ArmStats<Real>& arm) const {
      return math::sqrt(arm.mean()) + Real{1.0} / arm.pulls;
    }
  };
  static Rule bind(const Problem& /*problem*/) { return {}; }
};

struct ScalarCoins {
  bool broken = false;
  static std::size_t size() { return 2; }
  static Rewards rewards() { return {0, 1}; }
  static double mean(std::size_t arm) { return arm == 0 ? 0.25 : 0.75; }
  double pull(std::size_t arm, Engine& engine) const {
    if (broken && engine.uniform() < 0.001) throw std::runtime_error("the coin rolled away");
    return engine.uniform() < mean(arm) ? 1 : 0;
  }
};

static_assert(runs_in_lanes<Ucb1> && runs_in_lanes<RootOfMean>);
static_assert(!runs_in_lanes<ScalarUcb> && !runs_in_lanes<WeightedAverage<ScalarUcb>>);
static_assert(!Policy<int> && !Arms<Ucb1> && !MeanPlusBonusPolicy<GaussianThompson>);

}  // namespace

TEST_CASE("a policy written for double alone makes the built-in's choices, also when weighted") {
  const RunOptions options{.horizon = 2000, .runs = 21};
  CHECK(Simulator{ScalarUcb{}, movielens()}.run(options) == run("ucb1", movielens(), options));
  CHECK(Simulator{WeightedAverage{ScalarUcb{}, 0.4, 2.0}, movielens()}.run(options) ==
        run("wa-ucb1:alpha=0.4,m=2", movielens(), options));
}

TEST_CASE("a policy with its own state starts afresh in each run") {
  const Result result = Simulator{OwnTurns{}, ScalarCoins{}}.run({.horizon = 100, .runs = 50});
  CHECK(result.regret().mean == 25);
  CHECK(result.regret().sd == 0);
  CHECK(result.mean_pulls() == std::vector<double>{50, 50});
  CHECK_REFUSED((Simulator{OwnTurns{1}, ScalarCoins{}}.run({.horizon = 9})), "select() returns");
}

TEST_CASE("a policy with its own state has the real arms, and each run's order for its ties") {
  const BernoulliArms arms{0, 0, 1};
  CHECK(Simulator{KnowsItsArms{}, arms}.run({.horizon = 10}).mean_pulls() ==
        std::vector<double>{9, 0, 1});
  std::vector<double> firsts =
      Simulator{KnowsItsArms{true}, arms}.run({.horizon = 1, .runs = 900}).mean_pulls();
  for (double& share : firsts) share *= 900;
  check_fit(firsts, {1, 1, 1});
}

TEST_CASE("scalar arms give the regret of the same built-in arms") {
  const RunOptions options{.horizon = 300, .runs = 2000};
  check_same_mean(Simulator{Ucb1{}, ScalarCoins{}}.run(options).regret(),
                  run("ucb1", BernoulliArms{0.25, 0.75}, options).regret());
}

TEST_CASE("an exception in the arms reaches the caller from any thread") {
  const Simulator simulator{Ucb1{}, ScalarCoins{true}};
  CHECK_THROWS_WITH(simulator.run({.horizon = 10'000, .threads = 7}), "the coin rolled away");
}

TEST_CASE("a score of NaN is an error, not a starved arm") {
  const Simulator simulator{RootOfMean{}, GaussianArms{{5, 1}, {-5, 1}}};
  CHECK_THROWS_AS(simulator.run({.horizon = 50}), std::domain_error);
}

TEST_CASE("users' and built-in policies are compared in one study, with paired differences") {
  Study study{ScalarCoins{}};
  const Ranking ranking = study.add("turns", OwnTurns{}).add("ucb", Ucb1{}).run({.horizon = 400});
  const std::vector<Placing> placings = ranking.placings();
  CHECK(placings[0].entry->label == "ucb");
  CHECK_FALSE(placings[0].behind);
  CHECK(placings[1].behind);
  CHECK(placings[1].difference.mean == doctest::Approx(100 - ranking["ucb"].regret().mean));
  CHECK(ranking["ucb"] == Simulator{Ucb1{}, ScalarCoins{}}.run({.horizon = 400}));
}

namespace {

struct RawWeights {
  double rate;

  struct Rule {
    double rate;

    template <Number Real>
    Real arm_terms(const ArmStats<Real>& arm) const {
      return arm.sum + 1.0;
    }
    template <Number Real>
    Real weight(const Real& total, double /*clock*/) const {
      return math::exp(rate * total);
    }
  };
  Rule bind(const Problem& /*problem*/) const { return {rate}; }
};

}  // namespace

TEST_CASE("weights that overflow, or all underflow, are an error") {
  const BernoulliArms arms{0.9, 0.8};
  CHECK(Simulator{RawWeights{1}, arms}.run({.horizon = 500}).best_arm_share().mean > 0.5);
  for (const double rate : {1.0, -3.0})
    CHECK_THROWS_AS(Simulator(RawWeights{rate}, arms).run({.horizon = 2000}), std::domain_error);
}

TEST_CASE("a checkpoint tells policies and arms apart, whatever its caller says of them") {
  const Scratch scratch;
  const auto play = [&](const std::string& file, const auto& policy, const GaussianArms& arms) {
    io::Checkpoint checkpoint(scratch.path(file), "unchanged");
    return Simulator{policy, arms}.run({.horizon = 50, .runs = 4, .checkpoint = &checkpoint});
  };
  const GaussianArms arms{{1e9, 1}, {1e9 + 1, 2}};
  const Result named = play("named", Ucb1{}, arms);
  CHECK(play("named", Ucb1{}, arms) == named);
  CHECK_REFUSED(play("named", Ucb1{0.5}, arms), "now 'the policy ucb1:scale=0.5'");
  CHECK_REFUSED(play("named", RawWeights{0.01}, arms), "'the policy ucb1'");
  CHECK_REFUSED(play("named", Ucb1{}, {{1e9, 1.001}, {1e9 + 1, 2}}), "arms that pay");
  const Result own = play("own", RawWeights{0.01}, arms);
  CHECK(play("own", RawWeights{0.01}, arms) == own);
  CHECK_REFUSED(play("own", RawWeights{0.01001}, arms), "a policy that scores");
}
