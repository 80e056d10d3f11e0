// Lines of text that tell one policy, or one set of arms, from another, for a checkpoint to
// compare. Neither can be looked inside, so they are known by what they do with a few fixed inputs.
// The digits kept are few enough to be the same from another compiler.
#pragma once
#include <pullarm/core/arms.hpp>
#include <pullarm/core/forgetting.hpp>
#include <pullarm/engine/made_up_game.hpp>
#include <pullarm/policies/keys.hpp>
#include <pullarm/simulation/worlds/contextual_world.hpp>
#include <variant>

namespace pullarm::detail {

class Digest {
 public:
  /// Measured from `origin`, so that values far from zero do not drown their differences.
  explicit Digest(double origin = 0) : origin_(origin) {}

  void add(double value) {
    weight_ = std::fmod(weight_ + 0.6180339887498949, 1.0);
    sum_ += (1 + weight_) * (std::abs(value) < limits::reward ? value - origin_ : 1);
  }

  std::string text() const {
    std::array<char, 32> digits{};
    const auto end = std::to_chars(digits.data(), digits.data() + digits.size(), sum_,
                                   std::chars_format::scientific, 8);
    return {digits.data(), end.ptr};
  }

 private:
  double origin_, weight_ = 0, sum_ = 0;
};

template <Arms A>
PULLARM_COLD void add_arms(Digest& digest, const A& arms, std::uint64_t horizon) {
  constexpr std::size_t draws = 4;
  Engine engine(1);
  const std::size_t count = arms.size();
  if constexpr (AlternativeArms<A>) {
    std::visit([&](const auto& chosen) { detail::add_arms(digest, chosen, horizon); },
               arms.alternatives());
  } else if constexpr (ContextualArms<A>) {
    const std::size_t length = arms.features() + count * arm_features_of(arms);
    auto visitors = visitors_of(arms, 1, 0);
    for (std::uint64_t t = 1;
         t <= std::min<std::uint64_t>(horizon, 1 + 1'000'000 / (length + count)); ++t) {
      for (const double feature : std::span(visitors.next(t), length)) digest.add(feature);
      const Payoff paid = visitors.pull(t % count);
      for (const double value : {paid.reward, paid.mean, paid.best}) digest.add(value);
    }
  } else if constexpr (AdaptiveArms<A>) {
    auto adversary = arms.adversary();
    std::vector<double> rewards(count);
    std::vector<std::uint64_t> pulls(count);
    Game game{1, {}, pulls};
    for (; game.round <= std::min<std::uint64_t>(horizon, 1 + 100'000 / count); ++game.round) {
      adversary(game, std::span(rewards), engine);
      for (const double reward : rewards) digest.add(reward);
      ++pulls[game.last_arm.emplace(engine.below(count))];
    }
  } else if constexpr (ObliviousArms<A>) {
    for (std::uint64_t t = 1; t <= horizon; ++t) {
      for (const double reward : arms.rewards_in(t)) digest.add(reward);
    }
  } else if constexpr (ChangingArms<A>) {
    for (std::uint64_t t = 1; t <= horizon; t += 1 + horizon / (1 + 1'000'000 / count)) {
      for (std::size_t arm = 0; arm < count; ++arm) digest.add(arms.mean(arm, t));
      digest.add(static_cast<double>(arms.pull(t % count, t, engine)));
    }
  } else if constexpr (requires { arms.likeness(engine); }) {
    detail::add_arms(digest, arms.likeness(engine), horizon);
  } else if constexpr (RandomArms<A>) {
    detail::add_arms(digest, arms.draw(engine), horizon);
  } else {
    for (std::size_t arm = 0; arm < count; ++arm) {
      digest.add(arms.mean(arm));
      for (std::size_t i = 0; i < draws + 1000 / count; ++i) digest.add(pull(arms, arm, engine));
    }
  }
}

template <Arms A>
PULLARM_COLD std::string fingerprint_of_arms(const A& arms, std::uint64_t horizon, double shift) {
  Digest digest(shift);
  add_arms(digest, arms, horizon);
  const Rewards rewards = arms.rewards();
  return "arms that pay " + digest.text() + " in " + to_text(rewards.low()) + ".." +
         to_text(rewards.high());
}

/// The scores of up to three arms, early and late in a game of made-up rewards.
template <class Rule>
PULLARM_COLD void add_scores(Digest& digest, const Rule& rule, const Problem& problem,
                             double shift) {
  using Game = MadeUpGame<Rule>;
  const double span = problem.rewards.known() ? problem.rewards.span() : 1;
  Game game{rule, std::min(problem.arms, Game::most_arms), shift};
  const bool has_units = !has_weight<Rule> && !DrawsScores<Rule> && !Number<TermsOf<Rule, double>>;
  Engine engine(1);
  for (const double t : {10.0, 100.0, 10'000.0}) {
    for (std::size_t i = 0; i < 4 * game.arms + 1; ++i) {
      auto& own = game.sums[i % game.arms];
      const double above = span * engine.uniform();
      own = own + Game::ArmSums::of(rule, Observation<double>{shift + above, above, own.pulls(),
                                                              0.4, engine.uniform(), t});
    }
    digest.add(exploration_of(rule, t));
    const auto scores = game.scores(t, t);
    for (std::size_t arm = 0; arm < game.arms; ++arm)
      digest.add(scores[arm] - (has_units ? shift : 0));
  }
  const Forgetting memory = forgetting_of(rule);
  for (const double setting :
       {static_cast<double>(memory.window), memory.discount, memory.shift, memory.threshold})
    digest.add(setting);
}

/// Its choices over a short game of made-up rewards.
template <StatefulRule Rule>
PULLARM_COLD void add_choices(Digest& digest, Rule rule, const Problem& problem, double shift) {
  const double span = problem.rewards.known() ? problem.rewards.span() : 1;
  std::vector<std::uint32_t> order(problem.arms);
  Engine(2).permute(order, order.size());
  Engine engine(1);
  for (std::uint64_t t = 1; t <= std::min<std::uint64_t>(problem.horizon.value_or(1), 5000); ++t) {
    const std::size_t arm = selection_of(rule, t, engine, order);
    if (arm >= problem.arms) return;
    digest.add(static_cast<double>(arm));
    rule.update(arm, shift + (engine.uniform() * static_cast<double>(2 + arm % 3) < 1 ? span : 0));
  }
}

/// A policy with a name and keys is known by those, so that its rule can have revisions.
template <Policy P>
PULLARM_COLD std::string fingerprint_of_policy(const P& policy, const Problem& problem,
                                               double shift) {
  if constexpr (NamedPolicy<P> && ListsKeys<P> && std::default_initializable<P>) {
    return "the policy " + describe(policy);
  } else {
    Digest digest;
    if constexpr (StatefulRule<RuleOf<P>>) {
      add_choices(digest, policy.bind(problem), problem, shift);
    } else {
      add_scores(digest, policy.bind(problem), problem, shift);
    }
    return "a policy that scores " + digest.text();
  }
}

}  // namespace pullarm::detail
