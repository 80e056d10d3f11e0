// Likely mistakes. must_not_compile.sh compiles each case, and looks in the compiler's first error
// for the words after its name. With no case defined, the file is sound.
#include <pullarm/arms/bernoulli_arms.hpp>
#include <pullarm/policies/presets.hpp>
#include <pullarm/policies/sliding_window.hpp>
#include <pullarm/simulation/simulator.hpp>
#if defined(MERGE_WINDOW) || defined(STATEFUL_AGENT)
#include <pullarm/online/agent.hpp>
#endif

using namespace pullarm;

struct Mine {
  template <Number Real>
  struct Terms {
#if defined(FLOAT_TERMS)  // arm_terms must return a Real or a plain struct of Reals
    float mean, pulls;
#else
    Real mean, pulls;
#endif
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

#if defined(FLOAT_TALLY)  // tally must return a Real or a plain struct of Reals
    struct Tally {
      float hits, misses;
    };
    static Tally tally(const Observation<double>& /*seen*/) { return {1, 0}; }
    static Terms<double> arm_terms(const ArmStats<double, Tally>& /*arm*/) { return {}; }
#elif defined(INT_POOL)                 // pool must return a Real or a plain struct of Reals
    static int pool(double /*t*/, const auto& /*arms*/) { return 1; }
    static Terms<double> arm_terms(const ArmStats<double>& /*arm*/, int /*pool*/) { return {}; }
#elif defined(POOL_NOT_TAKEN)           // and then the pool if it has one
    static double pool(double t, const auto& /*arms*/) { return t; }
#elif defined(CLOCK_TERMS)              // misspelling of clock_term
  static double
  clock_terms(double t) {
    return t;
  }
#elif defined(WEIGHTS)                  // misspelling of weight
  static auto
  weights(const auto& arm, double /*clock*/) {
    return arm.mean;
  }
#elif defined(DEPEND_ON_ORDER)          // misspelling of depends_on_order
  static constexpr bool depend_on_order = true;
#elif defined(PROMISE_AS_DATA)          // starts_from_prior must be a public static constexpr bool
  bool starts_from_prior = true;
#elif defined(IGNORES_CLOCK_AS_FLAG)    // ignores_clock must be a public const function
  static constexpr bool ignores_clock = true;
#elif defined(RISING_WITH_ROUND_TERMS)  // rising_score cannot hold
  static constexpr bool rising_score = true;
  static double round_terms(double clock, const auto& /*arms*/) { return clock; }
#elif defined(FORMULA_AND_STATE)        // either arm_terms, or select and update
  static std::size_t
  select(std::uint64_t /*t*/, Engine& /*engine*/) {
    return 0;
  }
  static void update(std::size_t /*arm*/, double /*reward*/) {}
#else
  // Data, and helpers with other parameters, may have any names.
  double weights = 0;
  static double scores(int count) { return count; }
#endif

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
#elif defined(PROMISE_IN_POLICY)  // starts_from_prior belongs in the rule
static constexpr bool starts_from_prior = true;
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
