// Successive Rejects brings each of the j arms left up to   ceil((n - K) / (j H))   pulls, and
// drops the worst, where n is the budget and H = 1/2 + 1/2 + 1/3 + ... + 1/K. Audibert, Bubeck and
// Munos (2010), "Best Arm Identification in Multi-Armed Bandits", Figure 3.
#pragma once
#include <algorithm>
#include <pullarm/policies/identification/elimination.hpp>

namespace pullarm {

struct SuccessiveRejects {
  static std::string name() { return "successive-rejects"; }
  void keys(auto&& /*key*/) {}

  struct Schedule {
    double share;  ///< (n - K) / H.
    double planned;

    /// The largest j with ceil(share / j) >= pull.
    template <Number Real>
    PULLARM_HOST_DEVICE Real quota(const Real& pull) const {
      return -math::floor(-share / math::max(pull - 1.0, 1e-9)) - 1.0;
    }
  };

  static elimination::Rule<Schedule> bind(const Problem& problem) {
    const auto arms = static_cast<double>(problem.arms);
    double harmonic = 0.5;
    for (std::size_t left = 2; left <= problem.arms; ++left)
      harmonic += 1 / static_cast<double>(left);
    const double share =
        std::max((elimination::budget_for(problem, name()) - arms) / harmonic, 1.0);
    double planned = problem.arms > 1 ? std::ceil(share / 2) : 1;
    for (std::size_t left = 2; left <= problem.arms; ++left)
      planned += std::ceil(share / static_cast<double>(left));
    return {{share, planned}};
  }
};

}  // namespace pullarm
