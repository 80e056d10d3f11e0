// UCB-tuned pulls the arm with the largest
//   mean + B * sqrt(ln(t) / pulls * min(1/4, variance / B^2 + sqrt(2 ln(t) / pulls))).
// Auer, Cesa-Bianchi and Fischer (2002), "Finite-time Analysis of the Multiarmed Bandit Problem",
// section 4, has B = 1.
#pragma once
#include <pullarm/policies/clock.hpp>

namespace pullarm {

/// Whether the sample variance is divided by B^2, or left in the rewards' units as Qu has it.
enum class Variance : std::uint8_t { scaled, raw };

constexpr std::array<std::string_view, 2> spellings(Variance /*units*/) {
  return {"scaled", "raw"};
}

struct UcbTuned {
  double scale = 1;  ///< Multiplies the bonus.
  Clock clock = Clock::round;
  Variance variance = Variance::scaled;
  std::optional<double> span{};  ///< Overrides B.

  static std::string name() { return "ucb-tuned"; }
  void keys(auto&& key) {
    key("scale", scale);
    key("clock", clock);
    key("variance", variance);
    key("span", span);
  }

  template <Number Real>
  struct Terms {
    Real mean, variance, inverse_root_pulls;
  };

  struct Rule : ClockedRule {
    static constexpr bool rising_score = true;
    using Monotone = Rule;
    double width;
    double sd_unit;

    template <Number Real>
    PULLARM_HOST_DEVICE Terms<Real> arm_terms(const ArmStats<Real>& arm) const {
      return {arm.mean(), arm.variance() * sd_unit * sd_unit, 1.0 / math::sqrt(arm.pulls)};
    }
    PULLARM_HOST_DEVICE double clock_term(double t) const { return math::sqrt(math::log(time(t))); }

    template <Number Real>
    PULLARM_HOST_DEVICE Real bonus(const Terms<Real>& arm, double root_log_time) const {
      const Real radius = arm.inverse_root_pulls * root_log_time;
      const Real variance_bound = math::fma(radius, 1.4142135623730951, arm.variance);
      return width * radius * math::sqrt(math::min(variance_bound, 0.25));
    }
  };

  Rule bind(const Problem& problem) const {
    const double b = problem.span(span);
    return {ClockedRule::bind(clock, problem, name()),
            require_positive("ucb-tuned: scale", scale) * b, variance == Variance::raw ? 1 : 1 / b};
  }
};

}  // namespace pullarm
