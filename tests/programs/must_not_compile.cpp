// Likely mistakes. must_not_compile.sh compiles each case, and looks in the compiler's first error
// for the words after its name. With no case defined, the file is sound.
#include <pullarm/arms/bernoulli_arms.hpp>
#include <pullarm/online/agent.hpp>
#include <pullarm/policies/presets.hpp>
#include <pullarm/policies/sliding_window.hpp>
#include <pullarm/simulation/simulator.hpp>

using namespace pullarm;

struct Mine {
  template <Number Real>
  struct Terms {
    Real mean, pulls;
  };

  struct Rule {
    template <Number Real>
#if defined(NO_ARM_TERMS)  // a rule needs arm_terms
    Terms<Real> armterms(const ArmStats<Real>& arm) const {
#elif defined(MUTABLE_ARM_TERMS)  // arm_terms must be public and const
    Terms<Real> arm_terms(const ArmStats<Real>& arm) {
#else
    Terms<Real> arm_terms(const ArmStats<Real>& arm) const {
#endif
#if defined(STD_SQRT_OF_BATCH)  // sqrt
      return {arm.mean(), std::sqrt(arm.pulls)};
#else
      return {arm.mean(), math::sqrt(arm.pulls)};
#endif
    }

#if defined(CLOCK_WITHOUT_ROUND)  // clock_term must be public and const, and take the round
    static double clock_term() { return 1; }
#elif defined(SCORE_AND_WEIGHT)  // only one of score, weight
    static double weight(const Terms<double>& arm, double /*clock*/) { return arm.mean; }
#endif

    template <Number Real>
#if defined(NO_SCORE)  // a rule needs a score
    Real index(const Terms<Real>& arm, double /*clock*/) const {
#elif defined(SCORE_WITHOUT_CLOCK)  // take (terms, clock)
    Real score(const Terms<Real>& arm) const {
#else
    Real score(const Terms<Real>& arm, double /*clock*/) const {
#endif
      return arm.mean + 1.0 / arm.pulls;
    }
  };

#if defined(CLOCK_IN_POLICY)  // clock_term belongs in the rule
  static double clock_term(double t) { return t; }
#endif

#if defined(MUTABLE_BIND)  // a policy needs `Rule bind(const Problem&) const`
  Rule bind(const Problem& /*problem*/) { return {}; }
#elif defined(BIND_RETURNS_NOTHING)  // bind must return the rule
static void bind(const Problem& /*problem*/) {}
#else
  static Rule bind(const Problem& /*problem*/) { return {}; }
#endif
};

struct Stateful {
  struct Rule {
    static std::size_t select(std::uint64_t /*t*/, Engine& /*engine*/) { return 0; }
    static void update(std::size_t /*arm*/, double /*reward*/) {}
  };
  static Rule bind(const Problem& /*problem*/) { return {}; }
};

struct Meanless {
  static std::size_t size() { return 1; }
  static Rewards rewards() { return {0, 1}; }
  static double pull(std::size_t /*arm*/, Engine& /*engine*/) { return 1; }
};

int main() {
  Simulator{Mine{}, BernoulliArms{0.5}}.run({.horizon = 1});
#if defined(MERGE_WINDOW)  // cannot fork or merge
  Agent agent{SlidingWindow{Ucb1{}, 10U}, {.arms = 2, .rewards = {0, 1}}};
  agent.merge(agent);
#elif defined(STATEFUL_AGENT)     // an agent needs a rule with arm_terms
  Agent agent{Stateful{}, {.arms = 2}};
#elif defined(ARMS_WITHOUT_MEAN)  // arms need `mean(arm) const`
  Simulator{Mine{}, Meanless{}};
#elif defined(WEIGHTED_THOMPSON)  // WeightedAverage
  WeightedAverage<GaussianThompson> policy;
#endif
}
