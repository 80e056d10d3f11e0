// Tries what a rule declares before the engine relies on it. On made-up histories, short and long,
// the scores that each shortcut would give are compared with those of no shortcut. It takes some
// microseconds. It can refute a promise, but not prove one.
#pragma once
#include <pullarm/core/forgetting.hpp>
#include <pullarm/engine/made_up_game.hpp>
#include <pullarm/engine/rule_law.hpp>
#include <pullarm/policies/trusted.hpp>

namespace pullarm::detail {

[[noreturn]] PULLARM_COLD inline void refuse_promise(std::string_view promise,
                                                     std::string_view but) {
  std::string message = "the policy's rule declares ";
  throw std::invalid_argument(
      message.append(promise).append(", but ").append(but).append("; remove the declaration"));
}

/// Whether `low` is less than `high` by more than a rounding.
inline bool clearly_below(double low, double high) {
  return low < high && !(high - low < 1e-11 * std::max(std::abs(low), std::abs(high)));
}

inline bool differ(double a, double b) {
  return std::isnan(a) != std::isnan(b) || clearly_below(a, b) || clearly_below(b, a);
}

/// A reward that the problem allows, from a draw on [0, 1].
inline Observation<double> made_up_reward(const Problem& problem, double shift, double share) {
  const Rewards& rewards = problem.rewards;
  const double span = rewards.known() ? rewards.span() : 1;
  if (const auto steps = static_cast<double>(rewards.levels()) - 1; steps > 0)
    share = std::round(share * steps) / steps;
  const double reward = rewards.bounded() ? std::min(rewards.low() + share * span, rewards.high())
                                          : shift + (4 * share - 2) * span;
  return {reward, reward - shift, 0, 0.4, 0.3, 1};
}

/// The rule is given no round and no count of pulls that a real game could not reach, since it may
/// look them up in a table.
inline std::uint64_t last_round_in(const Problem& problem) {
  return problem.horizon.value_or(1'000'000'000);
}

/// What a tally reads that makes it wrong to forget or to merge.
struct OrderUse {
  bool earlier_pulls = false, above_shift = false;
};

template <class Rule>
PULLARM_COLD OrderUse order_use_of(const Rule& rule, const Problem& problem, double shift) {
  OrderUse use;
  if constexpr (has_tally<Rule>) {
    const auto changes = [&](const Observation<double>& a, const Observation<double>& b) {
      for (std::size_t i = 0; i != field_count<TallyOf<Rule, double>, double>; ++i) {
        if (differ(field<double>(rule.tally(a), i), field<double>(rule.tally(b), i))) return true;
      }
      return false;
    };
    const double most_pulls = time_of(rule, last_round_in(problem));
    for (const double share : {0.0, 0.3, 0.7, 1.0}) {
      const Observation<double> first = made_up_reward(problem, shift, share);
      Observation<double> other = first;
      for (other.earlier_pulls = 1; other.earlier_pulls < most_pulls;
           other.earlier_pulls += 1 + std::floor(other.earlier_pulls / 2))
        use.earlier_pulls = use.earlier_pulls || changes(first, other);
      other = first;
      other.above_shift = made_up_reward(problem, shift, 1 - share).above_shift;
      use.above_shift = use.above_shift || changes(first, other);
    }
  }
  return use;
}

/// Of one history, in the rounds from `first` on.
template <class Rule>
PULLARM_COLD void try_shortcuts(const MadeUpGame<Rule>& game, std::uint64_t first,
                                std::uint64_t last) {
  const Rule& rule = game.rule;
  const double pooled = time_of(rule, first);
  MadeUpGame<Rule> no_squares = game;
  for (auto& sums : no_squares.sums) sums.value[2] = 0;
  const auto timeless = game.scores(pooled, ignores_clock(rule) ? 1 : pooled);
  auto before = game.scores(pooled, pooled);
  for (std::uint64_t t = first, step = 1; t <= last; t += step, step += (step + 1) / 2) {
    const auto now = game.scores(pooled, time_of(rule, t));
    const auto lean = IgnoresVariance<Rule> ? no_squares.scores(pooled, time_of(rule, t)) : now;
    for (std::size_t arm = 0; arm < game.arms; ++arm) {
      if (differ(lean[arm], now[arm]))
        refuse_promise("ignores_variance", "its scores depend on the variance");
      if (ignores_clock(rule) && differ(timeless[arm], now[arm]))
        refuse_promise("ignores_clock", "its scores depend on the round");
      if (RisingScore<Rule> && clearly_below(now[arm], before[arm])) {
        refuse_promise(
            CostlyRisingScore<Rule> ? "costly_rising_score or rising_score" : "rising_score",
            "a score had fallen by round " + std::to_string(t));
      }
    }
    before = now;
  }
}

/// No score may be below that of a history with more pulls, a lower mean or less variance.
template <class Rule>
PULLARM_COLD void try_monotone(const MadeUpGame<Rule>& game, const Problem& problem, double time) {
  using Game = MadeUpGame<Rule>;
  const auto seen = [&](double share) {
    return Game::ArmSums::of(game.rule, made_up_reward(problem, game.shift, share));
  };
  const auto score_with = [&](const typename Game::ArmSums& sums) {
    return score_of(
        game.rule, terms_of(game.rule, sums.template stats<Rule>(0.0, game.shift), game.pool(time)),
        clock_of(game.rule, time));
  };
  const typename Game::ArmSums own = game.sums[0] + game.sums[game.arms - 1];
  const auto [pulls, sum, squares] = std::array{own.pulls(), own.sum(), own.value[2]};
  const double mean = sum / pulls;
  const double lower = (mean + seen(0).sum()) / 2;
  auto poorer = own;
  poorer.value[1] = std::min(lower, mean) * pulls;
  poorer.value[2] = squares + (poorer.sum() * poorer.sum() - sum * sum) / pulls;
  auto steadier = own;
  steadier.value[2] = (squares + sum * mean) / 2;
  for (const auto& worse : {own * 1.25, poorer, steadier}) {
    if (worse.pulls() < time &&
        score_with(worse) > score_with(own) + 1e-7 * std::abs(score_with(own)))
      refuse_promise("Monotone", "a score rose with more pulls, a lower mean or less variance");
  }
}

/// Its first two arms must win as often by their scores as by draws from their laws.
template <class Rule>
PULLARM_COLD void try_law(const MadeUpGame<Rule>& game, double time) {
  constexpr std::uint64_t draws = 200;
  double wins[2] = {};
  for (std::uint64_t draw = 0; draw < draws; ++draw) {
    const auto scores = game.scores(time, time, draw);
    const auto from_law = [&](std::size_t arm) {
      return law_of(game.rule, game.stats(arm)).draw(game.draws_for(arm, draw));
    };
    wins[0] += scores[0] > scores[1] ? 1 : 0;
    wins[1] += from_law(0) > from_law(1) ? 1 : 0;
  }
  const double share = (wins[0] + wins[1]) / (2 * draws);
  if (std::abs(wins[0] - wins[1]) > 6 * std::sqrt(2 * draws * share * (1 - share)))
    refuse_promise(DrawsBetas<Rule> ? "beta_shapes" : "mean_and_sd",
                   "its draws rank arms otherwise");
}

/// Throws std::invalid_argument, naming the promise, if one is seen to be false.
template <class Rule>
PULLARM_COLD void try_promises(const Rule& rule, const Problem& problem, double shift) {
  if (forgetting_of(rule).applies && order_use_of(rule, problem, shift).earlier_pulls) {
    throw std::invalid_argument(
        "this policy cannot have a window, a discount or a restart, because its tally uses "
        "earlier_pulls");
  }
  using Game = MadeUpGame<Rule>;
  Game game{rule, std::min(problem.arms, Game::most_arms), shift};
  if constexpr (StartsFromPrior<Rule>) {
    if (std::isnan(game.scores(1, 1)[0]))
      refuse_promise("starts_from_prior", "an arm with no pulls has a score of NaN");
  }
  if constexpr (IgnoresVariance<Rule> || RisingScore<Rule> || has_ignores_clock<Rule> ||
                MonotoneScore<Rule> || HasLaw<Rule>) {
    const std::uint64_t last = last_round_in(problem);
    Engine engine(1);
    // The arms pay low, anything and high. One reward comes first, and then more and more.
    for (std::uint64_t copies = 1, pulls = problem.arms;; copies *= 3) {
      for (std::size_t arm = 0; arm < game.arms; ++arm) {
        const double share = std::pow(engine.uniform(), std::array{3.0, 1.0, 0.3}[arm]);
        const std::uint64_t count = 1 + (copies - 1) / (1 + engine.below(20));
        pulls += copies > 1 ? count : 0;
        if (static_cast<double>(pulls) >= time_of(rule, last)) return;
        Observation<double> seen = made_up_reward(problem, shift, share);
        seen.earlier_pulls = game.sums[arm].pulls();
        game.sums[arm] =
            game.sums[arm] + Game::ArmSums::of(rule, seen) * static_cast<double>(count);
      }
      try_shortcuts(game, pulls + 1, last);
      if constexpr (MonotoneScore<Rule>) try_monotone(game, problem, time_of(rule, last));
      if constexpr (HasLaw<Rule>) {
        if (game.arms > 1 && copies < 10) try_law(game, time_of(rule, pulls + 1));
      }
    }
  }
}

}  // namespace pullarm::detail
