// The default back end: SIMD lanes on every core.
#pragma once
#include <pullarm/core/explained.hpp>
#include <pullarm/simulation/play/play_group.hpp>
#include <pullarm/simulation/play/rule_player.hpp>
#include <pullarm/simulation/play/stateful_player.hpp>
#include <pullarm/simulation/schedule/binding.hpp>

namespace pullarm {

/// Whether a policy runs in SIMD lanes, which it does if written over the number type.
template <ExplainedPolicy P>
inline constexpr bool runs_in_lanes = RuleOver<RuleOf<P>, Batch>;

struct Cpu {
  static constexpr bool is_back_end = true;

  /// Binds the policy, which checks its parameters.
  template <Policy P, Arms A>
  PULLARM_COLD static Plan plan(const P& policy, const std::shared_ptr<const A>& arms,
                                const RunOptions& options) {
    using namespace detail;
    using Rule = RuleOf<P>;
    Plan plan;
    const Problem problem = bind_arms(plan, arms, options);
    const Rule& rule = bind_policy(plan, policy, problem, options);
    if constexpr (StatefulRule<Rule>) {
      play_with<StatefulPlayer<Rule>, Rule, A>(plan);
      size_up(plan, 2 * sizeof(double), 0);
    } else {
      play_with<RulePlayer<Rule, RunsInLanes<WidestFor<Rule>>>, Rule, A>(plan);
      if constexpr (RuleOver<Rule, Batch> && !has_weight<Rule> && !has_forgetting<Rule>) {
        if (has_many_arms(rule, plan.arms.count))
          play_with<RulePlayer<Rule, ArmsInLanes<Batch>>, Rule, A>(plan);
      }
      size_up(plan, sizeof(SumsOf<Rule, double>),
              std::min(forgetting_of(rule).window, options.horizon));
    }
    return plan;
  }

 private:
  /// The two layouts round differently, so this must depend on neither runs nor threads.
  template <class Rule>
  static bool has_many_arms(const Rule& rule, std::size_t arms) {
    if (detail::IndexRule<Rule> && detail::ignores_clock(rule)) return arms >= 150;
    return arms >= 256 && !detail::CostlyRisingScore<Rule>;
  }

  template <class Player, class Rule, class A>
  static void play_with(Plan& plan) {
    plan.width = Player::width;
    PULLARM_ON_HOST(plan.play = play<Player, Rule, A>);
  }

  template <class Player, class Rule, class A>
  static void play(const Plan& plan, const detail::RunGroup& group,
                   detail::Recorder<detail::Heap>& recorder, detail::Monitor& monitor) {
    detail::play_group<Player>(*static_cast<const Rule*>(plan.rule.get()), plan.arms.as<A>(),
                               plan.arms.shift, group, recorder, monitor);
  }

  static void size_up(Plan& plan, std::size_t row_bytes, std::size_t window) {
    const detail::PlannedArms& arms = plan.arms;
    // A window's rows are read in order, so they weigh less on the cache than arms do.
    plan.rows = arms.count + arms.values_a_run / 64 + window / 64;
    plan.bytes_a_run = arms.count * (detail::world_bytes_an_arm + 2 * row_bytes) +
                       2 * window * row_bytes + arms.own_bytes_a_run();
  }
};

}  // namespace pullarm
