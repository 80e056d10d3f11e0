// The default back end: SIMD lanes on every core.
#pragma once
#include <pullarm/core/explained.hpp>
#include <pullarm/simulation/play/play_group.hpp>
#include <pullarm/simulation/schedule/plan.hpp>

namespace pullarm {

/// Whether a policy runs in SIMD lanes, which it does if written over the number type.
template <ExplainedPolicy P>
inline constexpr bool runs_in_lanes = RuleOver<RuleOf<P>, Batch>;

struct Cpu {
  static constexpr bool is_back_end = true;

  /// Binds the policy, which checks its parameters. The arms must outlive the plan.
  template <Policy P, Arms A>
  static Plan plan(const P& policy, const A& arms, const RunOptions& options) {
    using Rule = RuleOf<P>;
    const auto bound = detail::bind_to_arms(policy, arms, options);
    const std::size_t count = bound.problem.arms;
    const std::size_t window = std::min(detail::forgetting_of(bound.rule).window, options.horizon);
    // A window's rows are read in order, so they weigh less on the cache than arms do.
    const std::size_t rows = count + values_a_run_of(arms) / 64 + window / 64;
    const std::size_t bytes = count * (detail::world_bytes_an_arm + 2 * row_bytes<Rule>()) +
                              2 * window * row_bytes<Rule>() + 48 * values_a_run_of(arms);
    const auto plan_with = [&]<class Player>() -> Plan {
      return {count,
              Player::width,
              rows,
              bytes,
              [rule = bound.rule, &arms, shift = bound.shift](const detail::RunGroup& group,
                                                              const detail::Destination& to,
                                                              detail::Monitor& monitor) {
                PULLARM_ON_HOST(detail::play_group<Player>(rule, arms, shift, group, to, monitor));
              },
              bound.identity};
    };
    if constexpr (detail::SuitsManyArms<Rule>) {
      if (detail::has_many_arms(bound.rule, count))
        return plan_with.template operator()<detail::WidePlayer<Rule>>();
    }
    return plan_with.template operator()<detail::UsualPlayer<Rule>>();
  }

 private:
  template <class Rule>
  static constexpr std::size_t row_bytes() {
    if constexpr (StatefulRule<Rule>) {
      return 2 * sizeof(double);
    } else {
      return sizeof(detail::Sums<Rule, double>);
    }
  }
};

}  // namespace pullarm
