// Replays an engine's pulls through a formula written out plainly, on raw rewards in long double.
#pragma once
#include "support/built_in.hpp"
#include "support/checks.hpp"

namespace pullarm::test {

using Wide = long double;

struct History {
  Wide pulls = 0, sum = 0, squares = 0;

  void add(Wide reward) {
    pulls += 1;
    sum += reward;
    squares += reward * reward;
  }
  Wide mean() const { return sum / pulls; }
  Wide variance() const { return squares / pulls - mean() * mean(); }
};

/// The score of arm `arm` in round t, given every arm's history.
using Formula = std::function<Wide(const std::vector<History>& arms, std::size_t arm, Wide t)>;

/// How far the chosen arm's score is below the largest, relative to it.
inline Wide shortfall(const Formula& formula, const std::vector<History>& arms, std::size_t chosen,
                      Wide t) {
  std::vector<Wide> scores;
  for (std::size_t arm = 0; arm < arms.size(); ++arm) scores.push_back(formula(arms, arm, t));
  const Wide best = *std::max_element(scores.begin(), scores.end());
  return scores[chosen] == best ? 0 : (best - scores[chosen]) / std::abs(best);
}

inline void check_follows(const std::string& policy, const AnyArms& arms, std::uint64_t horizon,
                          const Formula& formula, Wide tolerance = 1e-12L) {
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
