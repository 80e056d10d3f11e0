// The keys that make a policy forget: a window, a discount or a restart.
#pragma once
#include <algorithm>
#include <pullarm/core/forgetting.hpp>
#include <pullarm/core/policy.hpp>

namespace pullarm {

/// With none of them set, nothing is forgotten.
struct ForgettingKeys {
  std::optional<std::uint64_t> window{};
  std::optional<double> discount{}, restart{}, restart_threshold{}, restart_explore{};

  void keys(auto&& key) {
    key("window", window);
    key("discount", discount);
    key("restart", restart);
    key("restart_threshold", restart_threshold);
    key("restart_explore", restart_explore);
  }

  bool any() const { return window || discount || restart || restart_threshold || restart_explore; }

  /// Checks them. The problem comes back with the length of the memory for its horizon, where that
  /// is shorter.
  PULLARM_NOINLINE std::pair<Forgetting, Problem> settle(const Problem& problem) const {
    if (!any()) return {{}, problem};
    if (window.has_value() + discount.has_value() + restart.has_value() != 1) {
      throw std::invalid_argument("give exactly one of window, discount and restart");
    }
    if (!restart && (restart_threshold || restart_explore)) {
      throw std::invalid_argument("restart_threshold and restart_explore go with restart");
    }
    Forgetting forgetting{.applies = true};
    std::optional<std::uint64_t> memory;
    if (window) {
      // A shorter window would always hold an untried arm, and never reach the last ones.
      memory = forgetting.window = require_count("window", *window, problem.arms, limits::window);
    } else if (discount) {
      forgetting.discount = require_within("discount", *discount, 0.5, 1);
      if (*discount < 1) memory = static_cast<std::uint64_t>(std::ceil(1 / (1 - *discount)));
    } else {
      const double rounds = static_cast<double>(problem.horizon.value_or(1'000'000));
      forgetting.shift = 2 * require_positive("restart", *restart);
      forgetting.sigma = problem.span() / 2;
      forgetting.threshold =
          require_positive("restart_threshold", restart_threshold.value_or(std::log(rounds + 1)));
      forgetting.exploration =
          require_within("restart_explore", restart_explore.value_or(0.02), 0, 1);
    }
    Problem remembered = problem;
    if (memory && (!problem.horizon || *memory < *problem.horizon)) {
      remembered.horizon = memory;
      remembered.horizon_recedes = true;
    }
    return {forgetting, std::move(remembered)};
  }
};

}  // namespace pullarm
