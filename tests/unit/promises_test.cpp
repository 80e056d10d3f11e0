// What a rule declares is tried before it is relied on.
#include <pullarm/policies/built_in_list.hpp>
#include <pullarm/policies/sliding_window.hpp>

#include "support/checks.hpp"
#include "support/live.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

/// Every promise is true of it unless a fault is chosen.
struct Promising {
  enum class Fault : std::uint8_t { none, falls, falls_late, variance, clock, prior };
  Fault fault = Fault::none;

  struct Rule {
    static constexpr bool rising_score = true, ignores_variance = true, starts_from_prior = true;
    Fault fault;

    MeanAndBonus<double> arm_terms(const ArmStats<double>& arm) const {
      const double spread = fault == Fault::variance && arm.pulls > 0 ? arm.variance() : 0;
      return {fault == Fault::prior ? arm.mean() : arm.sum / (arm.pulls + 1),
              (1 + spread) / std::sqrt(arm.pulls + 1)};
    }
    double clock_term(double t) const {
      if (fault == Fault::falls || (fault == Fault::falls_late && t > 5000)) return 1 / t;
      return std::sqrt(std::log(t));
    }
    bool ignores_clock() const { return fault == Fault::clock; }
  };
  Rule bind(const Problem& /*problem*/) const { return {fault}; }
};

/// It does not declare depends_on_order.
struct Tallying {
  enum class Reads : std::uint8_t { reward, first_hundred, above_shift };
  Reads reads;

  struct Rule {
    Reads reads;

    double tally(const Observation<double>& seen) const {
      if (reads == Reads::above_shift) return seen.above_shift;
      return reads == Reads::reward || seen.earlier_pulls < 100 ? seen.reward : 0;
    }
    static double arm_terms(const ArmStats<double, double>& arm) { return arm.tally / arm.pulls; }
  };
  Rule bind(const Problem& /*problem*/) const { return {reads}; }
};

/// Its tables end at the horizon, as a Gittins index's would.
struct LooksUp {
  struct Terms {
    double mean, width;
    Terms() = default;
    Terms(double its_mean, double its_width) : mean(its_mean), width(its_width) {}
  };
  struct Rule {
    static constexpr bool ignores_variance = true, costly_rising_score = true;
    std::vector<double> roots;

    double root(double count) const { return roots.at(static_cast<std::size_t>(count)); }
    double tally(const Observation<double>& seen) const { return 0 * root(seen.earlier_pulls); }
    Terms arm_terms(const ArmStats<double, double>& arm) const {
      return {arm.mean(), 0.1 / root(arm.pulls)};
    }
    double clock_term(double t) const { return root(t); }
    static double bonus(const Terms& arm, double clock) { return arm.width * clock; }
  };
  static Rule bind(const Problem& problem) {
    Rule rule;
    for (std::uint64_t count = 0; count <= *problem.horizon; ++count)
      rule.roots.push_back(std::sqrt(count));
    return rule;
  }
};

/// These two rules say what is true of them only with a sign of 1.
struct Boasting {
  using Monotone = Boasting;
  double sign;

  double arm_terms(const ArmStats<double>& arm) const { return arm.mean() + sign / arm.pulls; }
};

struct Misdescribed {
  double sign;

  template <Number Real>
  Real arm_terms(const ArmStats<Real>& arm) const {
    return arm.mean();
  }
  template <Number Real>
  TwoDraws<Real> mean_and_sd(const ArmStats<Real>& arm) const {
    return {sign * arm.mean(), Real(0.1)};
  }
  template <Number Real>
  Real perturbed_score(const Real& mean, double /*clock*/, const Real& normal) const {
    return mean + 0.1 * normal;
  }
};

struct Heir : Ucb1::Rule {};
struct OwnTerms : Thompson::Rule {
  template <Number Real>
  Thompson::Posterior<Real> arm_terms(const ArmStats<Real, Real>& /*arm*/) const {
    return {};
  }
};

}  // namespace

static_assert(detail::MonotoneScore<Ucb1::Rule> && !detail::MonotoneScore<Heir>);
static_assert(detail::HasLaw<RuleOf<SlidingWindow<Thompson>>> && !detail::HasLaw<OwnTerms>);

TEST_CASE("a false claim to a monotone score or to a law is refused by name") {
  const Problem problem{3, 1000, {0, 1}};
  CHECK_NOTHROW(detail::try_promises(Boasting{1}, problem, 0));
  CHECK_REFUSED(detail::try_promises(Boasting{-1}, problem, 0), "Monotone");
  CHECK_NOTHROW(detail::try_promises(Misdescribed{1}, problem, 0));
  CHECK_REFUSED(detail::try_promises(Misdescribed{-1}, problem, 0), "mean_and_sd");
}

TEST_CASE("neither the trial nor a bound goes past the horizon or the window") {
  for (const std::uint64_t horizon : {1U, 4U, 100U, 1000U, 2000U}) {
    CHECK_NOTHROW(
        Simulator(LooksUp{}, BernoulliArms{0.3, 0.5, 0.7}).run({.horizon = horizon, .runs = 2}));
  }
  AnyAgent agent(SlidingWindow{LooksUp{}, 100U}, {.arms = 3, .rewards = {0, 1}});
  CHECK(play(agent, BernoulliArms{0.3, 0.5, 0.7}, 50).size() == 50);
}

TEST_CASE("a false promise is refused by name, by the simulator and by an agent") {
  using enum Promising::Fault;
  const auto simulate = [](Promising::Fault fault, std::uint64_t horizon) {
    return Simulator{Promising{fault}, BernoulliArms{0.3, 0.6}}.run(
        {.horizon = horizon, .runs = 4});
  };
  CHECK(simulate(none, 10'000).best_arm_share().mean > 0.9);
  // It is true of every round that is played.
  CHECK(simulate(falls_late, 4000) == simulate(none, 4000));
  for (const auto& pair : {std::pair{falls, "rising_score"},
                           {falls_late, "rising_score"},
                           {variance, "ignores_variance"},
                           {Promising::Fault::clock, "ignores_clock"},
                           {prior, "starts_from_prior"}}) {
    CHECK_REFUSED(simulate(pair.first, 10'000), pair.second);
    CHECK_REFUSED(AnyAgent(Promising{pair.first}, {.arms = 2}), pair.second);
  }
}

TEST_CASE("a tally that depends on order is found out when it would forget or merge") {
  using enum Tallying::Reads;
  const AgentOptions coins{.arms = 2, .rewards = {0, 1}};
  CHECK(AnyAgent(Tallying{reward}, coins).fork().size() == 2);
  CHECK(AnyAgent(SlidingWindow{Tallying{reward}, 50U}, coins).size() == 2);

  CHECK_REFUSED(AnyAgent(Tallying{first_hundred}, coins).fork(),
                "this policy cannot fork or merge");
  CHECK_REFUSED(AnyAgent(SlidingWindow{Tallying{first_hundred}, 500U}, coins), "earlier_pulls");

  // With a range, every agent has the same shift.
  CHECK(AnyAgent(Tallying{above_shift}, coins).fork().size() == 2);
  CHECK_REFUSED(AnyAgent(Tallying{above_shift}, {.arms = 2}).fork(), "cannot fork or merge");
}

TEST_CASE("every built-in policy passes the trial that it is spared") {
  const Problem problems[] = {{2, 1000, {0, 1, 2}},
                              {18, 10'000'000, {1, 5, 5}},
                              {1000, 50'000, {1e9, 1e9 + 1}},
                              {1, 10, {-1, 1}}};
  for (const std::string& name : every_policy()) {
    detail::visit_built_in<detail::BuiltInTypes>(parse_policy(name), [&]<class P>(const P& policy) {
      static_assert(detail::is_trusted<P>);
      for (const Problem& problem : problems) {
        INFO(name, " on ", problem.arms, " arms");
        const auto rule = policy.bind(problem);
        CHECK_NOTHROW(detail::try_promises(rule, problem, problem.rewards.low()));
        const auto [earlier, above] = detail::order_use_of(rule, problem, problem.rewards.low());
        CHECK((earlier || above) == detail::DependsOnOrder<RuleOf<P>>);
      }
    });
  }
}
