// The ways in which one group's rates may differ.
#pragma once
#include <bit>
#include <pullarm/statistics/beta_binomial.hpp>
#include <span>

namespace pullarm::detail {

enum class Pattern : std::uint8_t {
  spread,    ///< Each is drawn alike.
  outliers,  ///< About one is drawn from a wider law.
  one_above,
  one_below,
  ladder,  ///< They are evenly spaced, in some order.
};

struct Hypothesis {
  double size;  ///< In log odds: the spread of the rates, or how far one stands out.
  Pattern pattern;

  bool has_just_one() const {
    return pattern == Pattern::one_above || pattern == Pattern::one_below;
  }
  double usual_spread() const {
    return size / (pattern == Pattern::spread ? 1 : has_just_one() ? 32 : 8);
  }
  double outlier_spread() const { return has_just_one() ? size / 4 : size; }
  double outlier_shift() const {
    return !has_just_one() ? 0 : pattern == Pattern::one_above ? size : -size;
  }

  template <Number Real>
  RateLaw<Real> usual(const Real& centre) const {
    return {usual_spread(), centre};
  }
  template <Number Real>
  RateLaw<Real> outlier(const Real& centre) const {
    return {outlier_spread(), centre + outlier_shift()};
  }
  template <Number Real>
  RateLaw<Real> rung(std::size_t number, std::size_t rungs, const Real& centre) const {
    const auto count = static_cast<double>(rungs);
    const double step = size * std::sqrt(12 / (count * (count + 1)));
    return usual<Real>(centre + step * (static_cast<double>(number) - (count - 1) / 2));
  }
};

/// The likelihood of a ladder, over every order of the arms on it.
template <Number Real>
class Ladder {
 public:
  /// With fewer it is one above the other, and with more it is close to any other spread.
  static constexpr std::size_t fewest = 3, most = 6;

  Ladder(std::span<const Shapes<>> arms, const Hypothesis& hypothesis, const Real& centre)
      : count_(arms.size()) {
    for (std::size_t rung = 0; rung < count_; ++rung) {
      const RateLaw<Real> law = hypothesis.rung(rung, count_, centre);
      for (std::size_t arm = 0; arm < count_; ++arm)
        fit_[arm][rung] = law.log_likelihood(arms[arm]);
    }
    for (std::size_t arm = 0; arm < count_; ++arm) {
      Real best = fit_[arm][0];
      for (std::size_t rung = 1; rung < count_; ++rung) best = math::max(best, fit_[arm][rung]);
      for (std::size_t rung = 0; rung < count_; ++rung)
        fit_[arm][rung] = math::exp(math::max(fit_[arm][rung] - best, -100.0));
      scale_ += best - std::log(static_cast<double>(arm + 1));
    }
    ways_[0] = Real(1.0);
    for (unsigned taken = 1; taken <= all(); ++taken) {
      ways_[taken] = Real(0.0);
      for (unsigned rung = 0; rung < count_; ++rung) ways_[taken] += with_last_on(rung, taken);
    }
  }

  Real log_likelihood() const { return scale_ + math::log(ways_[all()]); }

  /// Calls place(arm, rung) for an order drawn from the posterior.
  template <class Uniform, class Place>
  void draw(Uniform uniform, Place place) const {
    for (unsigned taken = all(), rung = 0; taken != 0; taken ^= 1U << rung) {
      double left = uniform() * ways_[taken];
      for (rung = 0; taken >> rung > 1 && (left -= with_last_on(rung, taken)) >= 0;) ++rung;
      place(static_cast<std::size_t>(std::popcount(taken) - 1), rung);
    }
  }

 private:
  unsigned all() const { return (1U << count_) - 1; }

  Real with_last_on(unsigned rung, unsigned taken) const {
    if ((taken >> rung & 1) == 0) return Real(0.0);
    return ways_[taken ^ (1U << rung)] * fit_[std::popcount(taken) - 1][rung];
  }

  std::size_t count_;
  Real scale_{0.0};
  Real fit_[most][most];
  Real ways_[1 << most];  ///< For the first arms to fill that set of rungs.
};

}  // namespace pullarm::detail
