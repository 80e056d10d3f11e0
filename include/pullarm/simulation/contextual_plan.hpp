// Lets Cpu plan a contextual policy.
#pragma once
#include <pullarm/simulation/cpu.hpp>
#include <pullarm/simulation/play/contextual_player.hpp>

namespace pullarm::detail {

template <ContextualPolicy P>
struct ContextualPlanning<P> {
  using Rule = RuleOf<P>;
  using Bound = BoundContextual<Rule>;
  using Player = ContextualPlayer<Rule>;

  /// Fills in all that the plan needs of the policy but its players.
  PULLARM_COLD static void bind(Plan& plan, const P& policy, const Problem& problem,
                                const RunOptions& options) {
    row_size_for(problem);
    plan.rule = erased(Bound{policy.bind(problem), problem});
    plan.revision += revision_of<Rule>();
    const Rule& rule = static_cast<const Bound*>(plan.rule.get())->rule;
    double bytes = 0;
    if constexpr (StatefulContextualRule<Rule>) {
      require_reported(options);
    } else {
      bytes = ContextualChoice<Rule>::Model::bytes_for(rule.model, problem,
                                                       static_cast<double>(plan.horizon()));
    }
    const std::size_t in_flight =
        plan.delivery.is_late() ? plan.delivery.in_flight(plan.horizon()) : 0;
    // A few small runs together hide each other's waits, while they fit in the nearest cache.
    plan.rows = 128 + static_cast<std::size_t>(bytes) / 24;
    plan.bytes_a_run = static_cast<std::size_t>(bytes) + plan.arms.own_bytes_a_run() +
                       problem.arms * 128 + in_flight * (16 * problem.context_length() + 96);
    if (options.checkpoint != nullptr) plan.fingerprint = fingerprint(policy, rule, problem);
  }

 private:
  /// One with no name is known by its choices in a short game of made-up contexts and rewards.
  static std::string fingerprint(const P& policy, const Rule& rule, Problem problem) {
    if constexpr (NamedPolicy<P> && ListsKeys<P> && std::default_initializable<P>) {
      return std::string("the policy ").append(describe(policy));
    } else {
      Deciding<Rule> deciding(rule, problem, false);
      std::vector<double> context(problem.context_length());
      const double low = problem.rewards.bounded() ? problem.rewards.low() : 0;
      const double span = problem.rewards.known() ? problem.span() : 1;
      Digest digest;
      Engine engine(1);
      for (std::uint64_t t = 1; t <= std::min<std::uint64_t>(problem.horizon.value_or(1), 500);
           ++t) {
        for (double& value : context) value = engine.uniform() - 0.5;
        deciding.look(context);
        const std::size_t arm = deciding.choose(context, {1, 0, t});
        digest.add(static_cast<double>(arm));
        const bool pays = context[arm % context.size()] + 0.5 > engine.uniform();
        deciding.learn(context, arm, low + (pays ? span : 0));
      }
      return std::string("a policy that scores ").append(digest.text());
    }
  }
};

}  // namespace pullarm::detail
