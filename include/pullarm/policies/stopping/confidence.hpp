// Stops once there is enough evidence, against every other arm, that the arm with the best mean is
// the better, or no more than the tolerance worse. The evidence is in statistics/difference.hpp.
// Garivier and Kaufmann (2016), "Optimal Best Arm Identification with Fixed Confidence", call it
// Chernoff's rule.
//
// A wrong answer takes one false claim out of K: some arm over a best one, or one best arm over
// another. So each claim may have 1 / K of the risk.
#pragma once
#include <bit>
#include <pullarm/core/stopping.hpp>
#include <pullarm/statistics/difference.hpp>

namespace pullarm {

enum class Threshold : std::uint8_t {
  safe,       ///< Holds the confidence.
  heuristic,  ///< ln((1 + ln t) / risk), as in papers' experiments. It does not hold it.
};

struct Confidence {
  double level = 0.95;
  double tolerance = 0;
  Threshold threshold = Threshold::safe;

  std::string name() const {
    return std::string("confidence ")
        .append(to_text(level))
        .append(threshold == Threshold::safe ? "" : ", heuristic threshold");
  }
  Goal goal() const {
    return {.confidence = require_confidence("`confidence`", level),
            .tolerance = require_non_negative("`tolerance`", tolerance),
            .heuristic = threshold == Threshold::heuristic};
  }

  class Rule {
   public:
    Rule(const Goal& goal, const Problem& problem)
        : scale_(problem.rewards.scale()),
          tolerance_(goal.tolerance),
          heuristic_(goal.heuristic),
          surprise_(std::log((heuristic_ ? 1 : static_cast<double>(problem.arms)) /
                             (1 - goal.confidence.value_or(0)))) {
      for (std::size_t bits = 0; bits < least_.size(); ++bits) {
        const double pulls = std::ldexp(1, static_cast<int>(bits));
        least_[bits] =
            heuristic_ ? papers_threshold(pulls) : least_enough_evidence(2 * pulls, surprise_);
      }
    }

    template <Number Real>
    PULLARM_HOST_INLINE Mask<Real> stops(const Standings<Real>& arms) const {
      const Bounds<Real> now{arms, arms};
      const Leader<Real> leader = leader_of(now);
      const Mask<Real> may = may_win(now, leader);
      return math::any<Real>(may) ? wins_by<Test::exact>(now, leader, may) : may;
    }

    /// False only if no figures between these would stop the run.
    template <Number Real>
    PULLARM_HOST_INLINE Mask<Real> may_stop(const Standings<Real>& lowest,
                                            const Standings<Real>& highest) const {
      const Bounds<Real> arms{lowest, highest};
      const Leader<Real> leader = leader_of(arms);
      Mask<Real> may = may_win(arms, leader);
      // Another arm may lead on the way, and would have to beat this one.
      Real here(0.0);
      for (std::size_t i = 0; i < lowest.size(); ++i, here += 1.0) {
        const Mask<Real> leads = (highest[i].mean >= leader.arm.low.mean) && (here != leader.place);
        if (math::any<Real>(leads))
          may = may || (leads && beats<Test::quick>(arms, arms[i], leader.arm));
      }
      return may;
    }

   private:
    /// Each passes whatever the next would, and costs a fraction as much.
    enum class Test : std::uint8_t { quick, close, exact };

    template <Number Real>
    struct Between {
      Moments<Real> low, high;
    };

    template <Number Real>
    struct Bounds {
      const Standings<Real>&lowest, &highest;
      PULLARM_HOST_INLINE Between<Real> operator[](std::size_t i) const {
        return {lowest[i], highest[i]};
      }
    };

    template <Number Real>
    struct Leader {
      Between<Real> arm;
      Real place;
    };

    template <Number Real>
    static PULLARM_HOST_INLINE Leader<Real> leader_of(const Bounds<Real>& arms) {
      Real best = arms.highest[0].mean;
      Leader<Real> leader{arms[0], Real(0.0)};
      const auto take = [](const Mask<Real>& mask, Moments<Real>& own,
                           const Moments<Real>& other) PULLARM_INLINE_LAMBDA {
        own = {math::select(mask, other.count, own.count), math::select(mask, other.mean, own.mean),
               math::select(mask, other.variance, own.variance)};
      };
      Real here(1.0);
      for (std::size_t i = 1; i < arms.lowest.size(); ++i, here += 1.0) {
        const Mask<Real> better = arms.highest[i].mean > best;
        best = math::max(arms.highest[i].mean, best);
        take(better, leader.arm.low, arms.lowest[i]);
        take(better, leader.arm.high, arms.highest[i]);
        leader.place = math::select(better, here, leader.place);
      }
      return leader;
    }

    template <Number Real>
    PULLARM_HOST_INLINE Mask<Real> may_win(const Bounds<Real>& arms,
                                           const Leader<Real>& leader) const {
      const Mask<Real> may = beats_all<Test::quick>(arms, leader, arms.lowest.asked());
      return math::any<Real>(may) ? wins_by<Test::close>(arms, leader, may) : may;
    }

    template <Test How, Number Real>
    PULLARM_NOINLINE PULLARM_FLATTEN Mask<Real> wins_by(Bounds<Real> arms, Leader<Real> leader,
                                                        Mask<Real> may) const {
      return beats_all<How>(arms, leader, may);
    }

    template <Test How, Number Real>
    PULLARM_HOST_INLINE Mask<Real> beats_all(const Bounds<Real>& arms, const Leader<Real>& leader,
                                             Mask<Real> wins) const {
      Real here(0.0);
      for (std::size_t i = 0; i < arms.lowest.size(); ++i, here += 1.0) {
        if (i % 4 == 2 && !math::any<Real>(wins)) break;
        const Mask<Real> is_leader = here == leader.place;
        if (How != Test::quick && !math::any<Real>(wins && !is_leader)) continue;
        wins = wins && (is_leader || beats<How>(arms, leader.arm, arms[i]));
      }
      return wins;
    }

    template <Test How, Number Real>
    PULLARM_HOST_INLINE Mask<Real> beats(const Bounds<Real>& arms, const Between<Real>& a,
                                         const Between<Real>& b) const {
      const Moments<Real> first = as_known<Real>({a.high.count, a.low.mean, a.low.variance});
      const Moments<Real> second = as_known<Real>({b.high.count, b.high.mean, b.low.variance});
      const Real gap = a.high.mean - b.low.mean + tolerance_;
      if constexpr (How == Test::quick) {
        const double least =
            std::min(least_at(arms.lowest.pulls()), least_at(arms.highest.pulls()));
        const Real extra = heuristic_ ? Real(0.0)
                                      : math::min(extra_for_uneven(a.low.count, b.high.count),
                                                  extra_for_uneven(a.high.count, b.low.count));
        return may_be_evident(first, second, gap, scale_, least + extra);
      } else {
        const Real enough = heuristic_ ? Real(papers_threshold(arms.lowest.pulls()))
                                       : enough_evidence(first.count, second.count, surprise_);
        if (How == Test::exact) return evidence_of_gap(first, second, gap, scale_) > enough;
        // The threshold moves by less than twice as much as the counts' logarithms.
        const Real growth = a.high.count / a.low.count + b.high.count / b.low.count - 2.0;
        return may_be_evident(first, second, gap, scale_, enough - 2.0 * growth);
      }
    }

    /// Papers take normal noise to have just the stated variance.
    template <Number Real>
    PULLARM_HOST_INLINE Moments<Real> as_known(Moments<Real> arm) const {
      if (heuristic_ && scale_.sigma < infinity)
        arm.variance = scale_.sigma * scale_.sigma * (1.0 - 1.0 / arm.count);
      return arm;
    }

    double papers_threshold(double pulls) const {
      return surprise_ + std::log(1 + std::log(pulls));
    }

    PULLARM_HOST_INLINE double least_at(double pulls) const {
      const auto whole = static_cast<std::uint64_t>(static_cast<std::int64_t>(pulls));
      return least_[static_cast<std::size_t>(std::bit_width(whole / 2))];
    }

    Scale scale_;
    double tolerance_;
    bool heuristic_;
    double surprise_;  ///< Minus the logarithm of a claim's risk.
    std::array<double, std::bit_width(limits::horizon)>
        least_{};  ///< From 2^i pulls to twice that.
  };

  Rule bind(const Problem& problem) const {
    if (!problem.rewards.known()) {
      throw std::invalid_argument(
          "a confidence needs rewards with a range or a finite noise scale; these can only be "
          "given a `budget`");
    }
    return {goal(), problem};
  }
};

}  // namespace pullarm
