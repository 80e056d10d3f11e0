#include "support/built_in.hpp"

namespace pullarm::test {

Result run(const std::string& policy, const AnyArms& arms, const RunOptions& options) {
  const Plan plan =
      plan_built_in(parse_policy(policy), std::make_shared<const AnyArms>(arms), options);
  return run_plans({&plan, 1}, options).front();
}

std::vector<Pull> trace(const std::string& policy, const AnyArms& arms, const RunOptions& options,
                        std::size_t run) {
  return trace_plan(
      plan_built_in(parse_policy(policy), std::make_shared<const AnyArms>(arms), options), options,
      run);
}

std::vector<std::size_t> arms_of(const std::vector<Pull>& pulls) {
  std::vector<std::size_t> arms;
  arms.reserve(pulls.size());
  for (const Pull& pull : pulls) arms.push_back(pull.arm);
  return arms;
}

std::vector<std::string> every_policy() {
  std::vector<std::string> names;
  for (const CatalogueEntry& entry : catalogue()) names.push_back(entry.name);
  names.insert(
      names.end(),
      {"wa-ucb-tuned:alpha=0.3,m=1.7", "epsilon-greedy:decay=2", "thompson:prior_a=0.5,prior_b=0.5",
       "ucb1:window=60", "kl-ucb:window=60", "thompson:window=60", "softmax:window=60",
       "exp3:discount=0.99", "auto:discount=0.9", "imed:restart=0.3,restart_threshold=2",
       "auto:restart=0.3,restart_threshold=2"});
  return names;
}

}  // namespace pullarm::test
