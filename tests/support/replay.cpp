#include "support/replay.hpp"

namespace pullarm::test {

Wide shortfall(const Formula& formula, const std::vector<History>& arms, std::size_t chosen,
               Wide t) {
  std::vector<Wide> scores;
  for (std::size_t arm = 0; arm < arms.size(); ++arm) scores.push_back(formula(arms, arm, t));
  const Wide best = *std::max_element(scores.begin(), scores.end());
  return scores[chosen] == best ? 0 : (best - scores[chosen]) / std::abs(best);
}

void check_follows(const std::string& policy, const AnyArms& arms, std::uint64_t horizon,
                   const Formula& formula, Wide tolerance) {
  for (const std::size_t run : {0U, 5U, 99U}) {
    INFO(policy, ", run ", run);
    std::vector<History> histories(arms.size());
    std::size_t wrong = 0;
    std::size_t t = 0;
    for (const auto& [arm, reward] : trace(policy, arms, {.horizon = horizon}, run)) {
      const bool right = ++t <= arms.size() ? histories[arm].pulls == 0
                                            : shortfall(formula, histories, arm,
                                                        static_cast<Wide>(t)) <= tolerance;
      if (!right) ++wrong;
      histories[arm].add(reward);
    }
    CHECK(t == horizon);
    CHECK(wrong == 0);
  }
}

}  // namespace pullarm::test
