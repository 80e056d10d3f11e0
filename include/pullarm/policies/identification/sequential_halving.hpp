// Sequential Halving gives each of the j arms left   floor(n / (j ceil(log2 K)))   more pulls, and
// keeps the better ceil(j / 2), where n is the budget. Karnin, Koren and Somekh (2013), "Almost
// Optimal Exploration in Multi-Armed Bandits", Algorithm 2. Here arms are judged on all their
// pulls, and a budget too small for the first phase still pulls every arm once.
#pragma once
#include <algorithm>
#include <bit>
#include <pullarm/policies/identification/elimination.hpp>

namespace pullarm {

struct SequentialHalving {
  static std::string name() { return "sequential-halving"; }
  void keys(auto&& /*key*/) {}

  struct Schedule {
    struct Phase {
      double arms, pulls_each;
    };
    Phase phase[std::bit_width(limits::arms)];
    std::size_t phases;
    double planned;

    template <Number Real>
    PULLARM_HOST_DEVICE Real quota(const Real& pull) const {
      Real most(1.0);
      for (std::size_t i = phases; i-- > 0;)
        most = math::select(pull <= phase[i].pulls_each, phase[i].arms, most);
      return most;
    }
  };

  static elimination::Rule<Schedule> bind(const Problem& problem) {
    const double budget = elimination::budget_for(problem, name());
    Schedule schedule{{}, static_cast<std::size_t>(std::bit_width(problem.arms - 1)), 0};
    const auto phases = static_cast<double>(schedule.phases);
    auto left = static_cast<double>(problem.arms);
    double allowance = budget / phases;
    if (allowance < left) allowance = std::max(budget - left, 0.0) / std::max(phases - 1, 1.0);
    double each = 0;
    for (std::size_t i = 0; i < schedule.phases; ++i, left = std::ceil(left / 2)) {
      const double more = std::max(std::floor(allowance / left), i == 0 ? 1.0 : 0.0);
      schedule.phase[i] = {left, each += more};
      schedule.planned += more * left;
    }
    schedule.planned = std::max(schedule.planned, 1.0);
    return {schedule};
  }
};

}  // namespace pullarm
