// The chance that each of several independent Beta or normal variables is the largest, to within
// 1e-5 at worst.
//
// It is the integral of one's density times the others' distribution functions. That goes down the
// axis, of log odds for a Beta, in panels, on each of which Gauss's nodes serve both for the
// integral and for the distribution functions, which is collocation of order 16.
#pragma once
#include <algorithm>
#include <array>
#include <pullarm/numeric/batch.hpp>
#include <pullarm/numeric/fields.hpp>
#include <pullarm/statistics/laws.hpp>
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

/// What a batch's lanes hold: a problem each, which takes its own panels, or the arms of one.
enum class InLanes : std::uint8_t { problems, arms };

template <Number Real, class Law = BetaLaw<Real>, InLanes What = InLanes::problems>
class ChanceOfBest {
  static constexpr std::size_t step = What == InLanes::arms ? lanes<Real> : 1;

 public:
  explicit ChanceOfBest(std::size_t count = 0) { resize(count); }

  PULLARM_NOINLINE void resize(std::size_t count) {
    count_ = count;
    arms_.resize((count + step - 1) / step);
  }

  /// Of an arm in each problem, or of a row of arms.
  Law& law(std::size_t row) { return arms_[row]; }
  const Real& chance(std::size_t row) const { return arms_[row].chance; }

  /// Returns the chances' sum, which only the method's error keeps from 1.
  PULLARM_NOINLINE PULLARM_FLATTEN Real work_out() {
    Real x(-infinity);
    Real lowest(-infinity);
    Real place = NumberOps<Real>::generate(
        [](std::size_t lane) { return step > 1 ? static_cast<double>(lane) : 0.0; });
    for (Arm& arm : arms_) {
      static_cast<Law&>(arm) = arm.normalised();
      const Support<Real> support = arm.support();
      const Mask<Real> is_spare = place >= static_cast<double>(count_);
      place += double{step};
      lowest = math::max(math::select(is_spare, -infinity, support.bottom), lowest);
      arm.top = math::select(is_spare, -infinity, support.top);
      arm.width_at_top = Law::for_width(support.top);
      arm.below = Real(1.0);
      arm.chance = Real(0.0);
      x = math::max(arm.top, x);
    }
    x = over_arms(x, math::Larger{});
    lowest = over_arms(lowest, math::Larger{});
    // The largest of many varies less than any of them.
    const double stride = 3.6 / std::sqrt(1 + 1.2 * std::log(static_cast<double>(count_)));
    for (Real all_below(1.0);;) {
      const Mask<Real> open = (all_below > 1e-9) && (x > lowest);
      if (!math::any<Real>(open)) break;
      const Real width = math::select(open, width_from(x, stride), 0.0);
      all_below = integrate(x, width);
      x -= width;
    }
    Real sum(0.0);
    for (const Arm& arm : arms_) sum += arm.chance;
    return over_arms(sum, math::Plus{});
  }

 private:
  static constexpr GaussPanel panel{};
  static constexpr std::size_t nodes = GaussPanel::size;

  struct Arm : Law {
    Real top, width_at_top;
    Real below, chance;  ///< Its distribution function at x, and its integral so far.
    Real hazard[nodes];  ///< Its density over its distribution function.
  };

  template <class Combine>
  static PULLARM_HOST_INLINE Real over_arms(const Real& values, Combine combine) {
    if constexpr (step > 1) return Real(fold_lanes(values, combine));
    return values;
  }

  /// Kept from turning subnormal, which is slow.
  struct Times {
    PULLARM_HOST_INLINE auto operator()(const auto& a, const auto& b) const {
      return math::max(a * b, 1e-150);
    }
  };

  /// A few of the local standard deviations of any arm that it reaches.
  PULLARM_HOST_INLINE Real width_from(const Real& x, double stride) const {
    const Real shared = Law::for_width(x);
    Real width = Law::widest(x, stride);
    for (const Arm& arm : arms_) {
      const Real own = arm.width(x, math::select(x > arm.top, arm.width_at_top, shared), stride);
      width = math::min(math::max(x - arm.top, own), width);
    }
    return -over_arms(-width, math::Larger{});
  }

  /// Returns the chance that every arm is below the panel.
  PULLARM_HOST_INLINE Real integrate(const Real& x, const Real& width) {
    Real place[nodes];
    Real shared[nodes];
    Real product[nodes];
    for (std::size_t i = 0; i < nodes; ++i) {
      place[i] = x - width * panel.node[i];
      if constexpr (step == 1) shared[i] = Law::for_density(place[i]);
      product[i] = Real(1.0);
    }
    for (std::size_t first = 0; step > 1 && first < nodes; first += step) {
      const auto each =
          lanes_of(Law::for_density(x - width * NumberOps<Real>::load(&panel.node[first])));
      for (std::size_t lane = 0; lane < step; ++lane) shared[first + lane] = Real(each[lane]);
    }
    Real all_below(1.0);
    for (Arm& arm : arms_) {
      const Mask<Real> reached = x - width < arm.top;
      if (!math::any<Real>(reached)) continue;
      Real mass[nodes];
      PULLARM_UNROLL(4)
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
        product[i] = Times{}(product[i], below);
        arm.hazard[i] = mass[i] / below;
      }
      arm.below = below_after(panel.weight);
      all_below = Times{}(all_below, arm.below);
    }
    for (std::size_t i = 0; i < nodes; ++i)
      product[i] = panel.weight[i] * over_arms(product[i], Times{});
    for (Arm& arm : arms_) {
      if (!math::any<Real>(x - width < arm.top)) continue;
      for (std::size_t i = 0; i < nodes; ++i) arm.chance += arm.hazard[i] * product[i];
    }
    return over_arms(all_below, Times{});
  }

  std::size_t count_ = 0;
  std::vector<Arm> arms_;
};

/// For the arms of one problem.
template <class Law>
class ChancesOfArms {
  using Laws = typename Law::template Over<Batch>;

 public:
  PULLARM_NOINLINE void work_out(std::span<const Law> laws, std::span<double> chances) {
    quadrature_.resize(laws.size());
    for (std::size_t first = 0; first < laws.size(); first += lanes<Batch>) {
      quadrature_.law(first / lanes<Batch>) =
          gathered<Laws, Batch>([&](std::size_t lane) -> const Law& {
            return laws[std::min(first + lane, laws.size() - 1)];
          });
    }
    const Batch scale = 1.0 / quadrature_.work_out();
    for (std::size_t first = 0; first < laws.size(); first += lanes<Batch>) {
      const auto row =
          lanes_of(math::clamp(quadrature_.chance(first / lanes<Batch>) * scale, 0, 1));
      std::copy_n(row.begin(), std::min(lanes<Batch>, laws.size() - first), &chances[first]);
    }
  }

 private:
  ChanceOfBest<Batch, Laws, InLanes::arms> quadrature_;
};

}  // namespace pullarm::detail
