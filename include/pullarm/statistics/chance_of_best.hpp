// The chance that each of several independent Beta or normal variables is the largest, to within
// 1e-5 at worst.
//
// It is the integral of one's density times the others' distribution functions. That goes down the
// axis, of log odds for a Beta, in panels, on each of which Gauss's nodes serve both for the
// integral and for the distribution functions, which is collocation of order 16.
#pragma once
#include <array>
#include <pullarm/statistics/beta_binomial.hpp>
#include <span>
#include <vector>

namespace pullarm::detail {

/// Gauss and Legendre's rule on [0, 1].
struct GaussPanel {
  static constexpr std::size_t size = 8;
  std::array<double, size> node{}, weight{};
  std::array<std::array<double, size>, size>
      up_to{};  ///< Weights for the integral up to each node.

  constexpr GaussPanel() {
    constexpr double roots[] = {0.9602898564975363, 0.7966664774136267, 0.5255324099163290,
                                0.1834346424956498};
    constexpr double weights[] = {0.1012285362903763, 0.2223810344533745, 0.3137066458778873,
                                  0.3626837833783620};
    for (std::size_t i = 0; i < size / 2; ++i) {
      node[size - 1 - i] = 1 - (node[i] = (1 - roots[i]) / 2);
      weight[size - 1 - i] = weight[i] = weights[i] / 2;
    }
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j < size; ++j) {
        for (std::size_t k = 0; k < size; ++k)
          up_to[i][j] += node[i] * weight[k] * lagrange(j, node[i] * node[k]);
      }
    }
  }

 private:
  constexpr double lagrange(std::size_t own, double x) const {
    double value = 1;
    for (std::size_t other = 0; other < size; ++other)
      value *= other == own ? 1 : (x - node[other]) / (node[own] - node[other]);
    return value;
  }
};

/// A Beta variable's log odds.
template <Number Real>
struct BetaLaw {
  /// Outside these, the tails are too long or the densities too rounded.
  static constexpr double least_shape = 0.25, most_shape = 1e9;

  Shapes<Real> shapes;
  Real log_scale, top, room_at_top;

  /// Finds the `top`, where the density ends above, and returns where it does below.
  PULLARM_HOST_INLINE Real start() {
    constexpr double depth = 21;  // A density this far below its peak's logarithm is 0.
    const auto& [a, b] = shapes;
    const Real mode = math::log(a / b);
    const Real sd = math::sqrt(1.0 / a + 1.0 / b);
    const Real floor = a * mode - (a + b) * for_density(mode) - depth;
    // The log density is concave, so Newton's method stays on the far side.
    top = mode + math::min(6.5 * sd, 3.0);
    for (int step = 0; step < 2; ++step)
      top -=
          (a * top - (a + b) * for_density(top) - floor) / (a - (a + b) / (1.0 + math::exp(-top)));
    log_scale = log_beta(a, b);
    room_at_top = for_width(top);
    return mode - 6.5 * sd - depth / a;
  }

  /// What all the arms' densities share at x.
  static PULLARM_HOST_INLINE Real for_density(const Real& x) {
    return math::log(1.0 + math::exp(x));
  }
  PULLARM_HOST_INLINE Real log_density(const Real& x, const Real& shared) const {
    return shapes.a * x - shapes.total() * shared - log_scale;
  }

  /// m (1 - m), for the m with those log odds. Times a + b, it is a log density's curvature.
  static PULLARM_HOST_INLINE Real for_width(const Real& x) {
    const Real odds = math::exp(x);
    return odds / ((1.0 + odds) * (1.0 + odds));
  }
  /// The densities have poles at 0 +- i pi.
  static PULLARM_HOST_INLINE Real widest(const Real& x, double stride) {
    return 0.55 * stride + 0.25 * math::max(math::abs(x) - 8.0, 0.0);
  }
  /// That many local standard deviations.
  PULLARM_HOST_INLINE Real width(const Real& x, const Real& room, double stride) const {
    const Real reach =
        stride / math::sqrt(shapes.total() * math::select(x > top, room_at_top, room));
    // Above 0, the curvature grows on the way down.
    return math::select(x > 0.0, reach / (1.0 + 0.3 * reach), reach);
  }
};

struct NormalLaw {
  double mean, sd;
  double top = 0, log_scale = 0;

  double start() {
    log_scale = std::log(2.5066282746310002 * sd);
    top = mean + 6.5 * sd;
    return mean - 6.5 * sd;
  }
  static double for_density(double /*x*/) { return 0; }
  double log_density(double x, double /*shared*/) const {
    return -0.5 * ((x - mean) / sd) * ((x - mean) / sd) - log_scale;
  }
  static double for_width(double /*x*/) { return 0; }
  static double widest(double /*x*/, double /*stride*/) { return infinity; }
  double width(double /*x*/, double /*shared*/, double stride) const { return 0.75 * stride * sd; }
};

/// Each lane is a problem of its own, and takes its own panels.
template <Number Real, class Law = BetaLaw<Real>>
class ChanceOfBest {
 public:
  explicit ChanceOfBest(std::size_t count) : arms_(count) {}

  Law& law(std::size_t arm) { return arms_[arm]; }
  const Real& chance(std::size_t arm) const { return arms_[arm].chance; }

  /// Returns the chances' sum, which only the method's error keeps from 1.
  PULLARM_NOINLINE PULLARM_FLATTEN Real work_out() {
    Real x(-infinity);
    Real lowest(-infinity);
    for (Arm& arm : arms_) {
      lowest = math::max(arm.start(), lowest);
      arm.below = Real(1.0);
      arm.chance = Real(0.0);
      x = math::max(arm.top, x);
    }
    // The largest of many varies less than any of them.
    const double stride = 3.6 / std::sqrt(1 + 1.2 * std::log(static_cast<double>(arms_.size())));
    for (Real all_below(1.0);;) {
      const Mask<Real> open = (all_below > 1e-9) && (x > lowest);
      if (!math::any<Real>(open)) break;
      const Real width = math::select(open, width_from(x, stride), 0.0);
      all_below = integrate(x, width);
      x -= width;
    }
    Real sum(0.0);
    for (const Arm& arm : arms_) sum += arm.chance;
    return sum;
  }

 private:
  static constexpr GaussPanel panel{};
  static constexpr std::size_t nodes = GaussPanel::size;

  struct Arm : Law {
    Real below, chance;  ///< Its distribution function at x, and its integral so far.
    Real hazard[nodes];  ///< Its density over its distribution function.
  };

  /// A few of the local standard deviations of any arm that it reaches.
  PULLARM_HOST_INLINE Real width_from(const Real& x, double stride) const {
    const Real shared = Law::for_width(x);
    Real width = Law::widest(x, stride);
    for (const Arm& arm : arms_)
      width = math::min(math::max(x - arm.top, arm.width(x, shared, stride)), width);
    return width;
  }

  /// Returns the chance that every arm is below the panel.
  PULLARM_HOST_INLINE Real integrate(const Real& x, const Real& width) {
    Real place[nodes];
    Real shared[nodes];
    Real product[nodes];
    for (std::size_t i = 0; i < nodes; ++i) {
      place[i] = x - width * panel.node[i];
      shared[i] = Law::for_density(place[i]);
      product[i] = Real(panel.weight[i]);
    }
    Real all_below(1.0);
    for (Arm& arm : arms_) {
      const Mask<Real> reached = x - width < arm.top;
      if (!math::any<Real>(reached)) continue;
      Real mass[nodes];
      for (std::size_t i = 0; i < nodes; ++i) {
        const Real log_density = arm.log_density(place[i], shared[i]);
        mass[i] = math::select(reached, width * math::exp(log_density), 0.0);
      }
      const auto below_after = [&](const std::array<double, nodes>& weights) PULLARM_INLINE_LAMBDA {
        Real below = arm.below;
        PULLARM_UNROLL(8)
        for (std::size_t j = 0; j < nodes; ++j) below -= weights[j] * mass[j];
        return math::max(below, 1e-12);
      };
      for (std::size_t i = 0; i < nodes; ++i) {
        const Real below = below_after(panel.up_to[i]);
        // Kept from turning subnormal, which is slow.
        product[i] = math::max(product[i] * below, 1e-200);
        arm.hazard[i] = mass[i] / below;
      }
      arm.below = below_after(panel.weight);
      all_below = math::max(all_below * arm.below, 1e-200);
    }
    for (Arm& arm : arms_) {
      if (!math::any<Real>(x - width < arm.top)) continue;
      for (std::size_t i = 0; i < nodes; ++i) arm.chance += arm.hazard[i] * product[i];
    }
    return all_below;
  }

  std::vector<Arm> arms_;
};

}  // namespace pullarm::detail
