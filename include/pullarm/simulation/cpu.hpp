// The default back end: SIMD lanes on every core.
#pragma once
#include <pullarm/core/explained.hpp>
#include <pullarm/simulation/play/late_player.hpp>
#include <pullarm/simulation/play/rule_player.hpp>
#include <pullarm/simulation/play/stateful_player.hpp>
#include <pullarm/simulation/play/streak_player.hpp>
#include <pullarm/simulation/schedule/binding.hpp>
#include <pullarm/simulation/schedule/layout_choice.hpp>

namespace pullarm {

/// Whether a policy runs in SIMD lanes, which it does if written over the number type.
template <ExplainedPolicy P>
inline constexpr bool runs_in_lanes = RuleOver<RuleOf<P>, Batch>;

namespace detail {
/// If the compiler finds this incomplete, include <pullarm/contextual.hpp>.
template <class P>
struct ContextualPlanning;
}  // namespace detail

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
      require_reported(options);
      play_with<StatefulPlayer<Rule>, Rule, A>(plan);
      size_up(plan, 2 * sizeof(double), 0, false);
    } else {
      play_in<RunsInLanes<WidestFor<Rule>>, Rule, A>(plan);
      if constexpr (!has_weight<Rule> && !has_forgetting<Rule> &&
                    (RuleOver<Rule, Batch> || IndexRule<Rule>)) {
        if (is_quicker_alone(rule, plan)) play_in<ArmsInLanes<WidestFor<Rule>>, Rule, A>(plan);
      }
      size_up(plan, sizeof(SumsOf<Rule, double>),
              std::min(forgetting_of(rule).window, plan.horizon()),
              plan.delivery.is_in_step(has_forgetting<Rule>));
    }
    return plan;
  }

  template <ContextualPolicy P, Arms A>
  PULLARM_COLD static Plan plan(const P& policy, const std::shared_ptr<const A>& arms,
                                const RunOptions& options) {
    using Planning = detail::ContextualPlanning<P>;
    Plan plan;
    const Problem problem = detail::bind_arms(plan, arms, options);
    Planning::bind(plan, policy, problem, options);
    play_with<typename Planning::Player, typename Planning::Bound, A>(plan);
    return plan;
  }

 private:
  template <class Layout, class Rule, class A>
  static void play_in(Plan& plan) {
    // A miss that is corrected at once leaves a trace only in a rule's forgetting.
    if (plan.delivery.is_late() || (plan.delivery.unreported && detail::has_forgetting<Rule>)) {
      play_with<detail::LatePlayer<Rule, Layout>, Rule, A>(plan);
    } else if constexpr (Layout::arms_in_lanes && detail::MayHaveStreaks<Rule>) {
      play_with<detail::StreakPlayer<Rule, typename Layout::Lanes>, Rule, A>(plan);
    } else {
      play_with<detail::RulePlayer<Rule, Layout>, Rule, A>(plan);
    }
  }

  template <class Player, class Rule, class A>
  static void play_with(Plan& plan) {
    plan.width = Player::width;
    PULLARM_ON_HOST(plan.new_squad = new_squad<Player, Rule, A>);
  }

  template <class Player, class Rule, class A>
  PULLARM_COLD static detail::Squad* new_squad(const Plan& plan, const detail::RunGroup& group) {
    const auto make = [&](const auto&... more) {
      return new detail::SquadOf<Player, A>(plan.arms.as<A>(),
                                            *static_cast<const Rule*>(plan.rule.get()), group,
                                            plan.arms.shift, plan.horizon(), more...);
    };
    if constexpr (Player::may_wait) {
      return make(plan.delivery, plan.arms.top);
    } else {
      return make();
    }
  }

  static void size_up(Plan& plan, std::size_t row_bytes, std::size_t window, bool in_step) {
    const detail::PlannedArms& arms = plan.arms;
    const Delivery& delivery = plan.delivery;
    const std::size_t in_flight = delivery.is_late() ? delivery.in_flight(plan.horizon()) : 0;
    // A window's rows and a queue's are read in order, so they weigh less on the cache than arms
    // do.
    plan.rows = arms.count + arms.values_a_run / 64 + window / 64 + in_flight / (in_step ? 64 : 3);
    plan.bytes_a_run = arms.count * (detail::world_bytes_an_arm + 2 * row_bytes) +
                       2 * window * row_bytes + arms.own_bytes_a_run() +
                       in_flight * (in_step ? 28 : 128);
    if (plan.stop.rule) plan.bytes_a_run += 56 * arms.count + in_flight * (in_step ? 12 : 64);
  }
};

}  // namespace pullarm
