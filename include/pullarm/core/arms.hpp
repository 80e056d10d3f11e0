// The arms concepts. docs/extending.md lists every required and optional member.
#pragma once
#include <pullarm/core/problem.hpp>
#include <pullarm/random/engine.hpp>
#include <span>

namespace pullarm {

template <class A>
concept DescribedArms = requires(const A arms) {
  { arms.size() } -> std::convertible_to<std::size_t>;
  { arms.rewards() } -> std::convertible_to<Rewards>;
};

/// Turns one uniform draw into a reward. Written over the number type, it runs in SIMD lanes.
template <class A, class Real>
concept TransformsUniform = requires(const A arms, std::size_t arm, Real uniform) {
  { arms.reward(arm, uniform) } -> std::same_as<Real>;
};

/// The same from two, for arms that also have a `pull`.
template <class A, class Real>
concept TransformsTwoUniforms = requires(const A arms, std::size_t arm, Real uniform) {
  { arms.reward(arm, uniform, uniform) } -> std::same_as<Real>;
};

/// Draws what it likes from the engine.
template <class A>
concept PullsFromEngine = requires(const A arms, std::size_t arm, Engine& engine) {
  { arms.pull(arm, engine) } -> std::convertible_to<double>;
};

template <class A>
concept StationaryArms = DescribedArms<A> && requires(const A arms, std::size_t arm) {
  { arms.mean(arm) } -> std::convertible_to<double>;
} &&(TransformsUniform<A, double> || PullsFromEngine<A>);

/// Stationary arms that are drawn afresh for each run.
template <class A>
concept RandomArms = DescribedArms<A> && requires(const A arms, Engine& engine) {
  { arms.draw(engine) } -> StationaryArms;
};

/// Arms whose distributions depend on the round, t, counted from 1.
template <class A>
concept ChangingArms = DescribedArms<A> &&
    requires(const A arms, std::size_t arm, std::uint64_t t, Engine& engine) {
  { arms.mean(arm, t) } -> std::convertible_to<double>;
  { arms.pull(arm, t, engine) } -> std::convertible_to<double>;
};

/// Every reward is fixed beforehand.
template <class A>
concept ObliviousArms = DescribedArms<A> && requires(const A arms, std::uint64_t t) {
  { arms.rewards_in(t) } -> std::convertible_to<std::span<const double>>;
  { arms.last_round() } -> std::convertible_to<std::uint64_t>;
};

/// What an adversary knows when it sets a round's rewards.
struct Game {
  std::uint64_t round;
  std::optional<std::size_t> last_arm;
  std::span<const std::uint64_t> pulls;  ///< By arm, so far.
};

template <class Move>
concept AdversaryMove =
    std::copy_constructible<Move> && std::invocable<Move&, const Game&, std::span<double>, Engine&>;

template <class A>
concept AdaptiveArms = DescribedArms<A> && requires(const A arms) {
  { arms.adversary() } -> AdversaryMove;
};

/// Fills in a round's context and each arm's mean for that visitor, and turns a mean into a reward.
template <class A>
concept DescribesVisits = requires(const A arms, std::uint64_t t, Engine& engine,
                                   std::span<double> values, std::size_t arm) {
  arms.visit(t, engine, values, values);
  { arms.pay(arm, 0.5, engine) } -> std::convertible_to<double>;
};

/// What a pull paid, its mean, and the best and the average of the means for that visitor.
struct Payoff {
  double reward, mean, best, average;
};

/// Keeps state through a run. next(t) is called for each round in turn, and gives its context.
template <class A>
concept BringsVisitors = requires(const A arms, std::uint64_t number, std::size_t arm) {
  { arms.visitors(number, number).next(number) } -> std::same_as<const double*>;
  { arms.visitors(number, number).pull(arm) } -> std::same_as<Payoff>;
};

template <class A>
concept ContextualArms = DescribedArms<A> &&
    (DescribesVisits<A> || BringsVisitors<A>)&&requires(const A arms) {
  { arms.features() } -> std::convertible_to<std::size_t>;
};

/// Holds a std::variant of other arms.
template <class A>
concept AlternativeArms = DescribedArms<A> && requires(const A arms) {
  arms.alternatives().index();
};

template <class A>
concept Arms = StationaryArms<A> || RandomArms<A> || ChangingArms<A> || ObliviousArms<A> ||
    AdaptiveArms<A> || ContextualArms<A> || AlternativeArms<A>;

/// One reward from any stationary arms.
template <StationaryArms A>
double pull(const A& arms, std::size_t arm, Engine& engine) {
  if constexpr (TransformsUniform<A, double>) {
    return arms.reward(arm, engine.uniform());
  } else {
    return static_cast<double>(arms.pull(arm, engine));
  }
}

/// How many values each run's own copy of random arms holds, if that is much.
template <DescribedArms A>
std::size_t values_a_run_of(const A& arms) {
  if constexpr (requires { arms.values_a_run(); }) {
    return arms.values_a_run();
  } else {
    return 0;
  }
}

/// Random arms raise their `revision` when they are drawn another way, as a rule does.
template <DescribedArms A>
std::uint32_t revision_of_arms(const A& arms) {
  if constexpr (requires { arms.revision(); }) {
    return arms.revision();
  } else {
    return 0;
  }
}

/// The last round for which the arms have rewards.
template <DescribedArms A>
std::uint64_t last_round_of(const A& arms) {
  if constexpr (requires { arms.last_round(); }) {
    return arms.last_round();
  } else {
    return limits::horizon;
  }
}

/// Throws std::invalid_argument if the arms cannot be played for so long.
template <DescribedArms A>
void check_horizon_of(const A& arms, std::uint64_t horizon) {
  if constexpr (requires { arms.check_horizon(horizon); }) arms.check_horizon(horizon);
  require_count("the horizon, for these arms,", horizon, 1, last_round_of(arms));
}

template <DescribedArms A>
std::size_t features_of(const A& arms) {
  if constexpr (ContextualArms<A> || (AlternativeArms<A> && requires { arms.features(); })) {
    return arms.features();
  } else {
    return 0;
  }
}

template <DescribedArms A>
std::size_t arm_features_of(const A& arms) {
  if constexpr (requires { arms.arm_features(); }) {
    return arms.arm_features();
  } else {
    return 0;
  }
}

/// The arms' names, or none.
template <DescribedArms A>
std::vector<std::string> names_of(const A& arms) {
  if constexpr (requires { arms.names(); }) {
    return arms.names();
  } else {
    return {};
  }
}

}  // namespace pullarm
