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
#include <pullarm/numeric/fields.hpp>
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
    template <Number Real>
    struct Leader {
      Moments<Real> moments;
      Real place;
    };

   public:
    Rule(const Goal& goal, const Problem& problem)
        : scale_(problem.rewards.scale()),
          tolerance_(goal.tolerance),
          heuristic_(goal.heuristic),
          surprise_(std::log((heuristic_ ? 1 : static_cast<double>(problem.arms)) /
                             (1 - goal.confidence.value_or(0)))) {
      for (std::size_t bits = 0; bits < least_.size(); ++bits) {
        const double pulls = std::ldexp(1, static_cast<int>(bits));
        least_[bits] = heuristic_ ? enough<double>({}, {}, pulls)
                                  : least_enough_evidence(2 * pulls, surprise_);
      }
    }

    template <Number Real>
    PULLARM_HOST_INLINE Mask<Real> stops(const Standings<Real>& arms) const {
      const Leader<Real> leader = leader_of(arms);
      const Mask<Real> may = may_beat_all(arms, arms, leader, leader.moments);
      return math::any<Real>(may) ? beats_all(arms, leader, may) : may;
    }

    /// False only if no figures between these would stop the run.
    template <Number Real>
    PULLARM_HOST_INLINE Mask<Real> may_stop(const Standings<Real>& lowest,
                                            const Standings<Real>& highest) const {
      const Leader<Real> top = leader_of(highest);
      Moments<Real> at_least = lowest[0];
      Real here(0.0);
      for (std::size_t i = 0; i < lowest.size(); ++i, here += 1.0)
        at_least = detail::select_record<Real>(here == top.place, lowest[i], at_least);
      Mask<Real> may = may_beat_all(lowest, highest, top, at_least);
      // Another arm may lead on the way, and would have to beat this one.
      here = Real(0.0);
      for (std::size_t i = 0; i < lowest.size(); ++i, here += 1.0) {
        const Mask<Real> leads = (highest[i].mean >= at_least.mean) && (here != top.place);
        if (!math::any<Real>(leads)) continue;
        may = may || (leads && may_beat(lowest[i], highest[i], at_least, top.moments,
                                        least_between(lowest, highest)));
      }
      return may;
    }

   private:
    template <Number Real>
    PULLARM_HOST_INLINE Real gap(const Moments<Real>& leader, const Moments<Real>& other) const {
      return leader.mean - other.mean + tolerance_;
    }

    /// Papers take normal noise to have just the stated variance.
    template <Number Real>
    PULLARM_HOST_INLINE Moments<Real> as_known(Moments<Real> arm) const {
      if (heuristic_ && scale_.sigma < infinity)
        arm.variance = scale_.sigma * scale_.sigma * (1.0 - 1.0 / arm.count);
      return arm;
    }

    template <Number Real>
    PULLARM_HOST_INLINE Leader<Real> leader_of(const Standings<Real>& arms) const {
      Moments<Real> leader = arms[0];
      Real place(0.0);
      Real here(1.0);
      for (std::size_t i = 1; i < arms.size(); ++i, here += 1.0) {
        const Mask<Real> better = arms[i].mean > leader.mean;
        leader = detail::select_record<Real>(better, arms[i], leader);
        place = math::select(better, here, place);
      }
      return {leader, place};
    }

    template <Number Real>
    PULLARM_HOST_INLINE double least_between(const Standings<Real>& lowest,
                                             const Standings<Real>& highest) const {
      const auto at = [&](double pulls) {
        const auto whole = static_cast<std::uint64_t>(static_cast<std::int64_t>(pulls));
        return least_[static_cast<std::size_t>(std::bit_width(whole / 2))];
      };
      return std::min(at(lowest.pulls()), at(highest.pulls()));
    }

    /// Given bounds on the figures of each. It takes no logarithm.
    template <Number Real>
    PULLARM_HOST_INLINE Mask<Real> may_beat(const Moments<Real>& a_low, const Moments<Real>& a_high,
                                            const Moments<Real>& b_low, const Moments<Real>& b_high,
                                            double least) const {
      const Real level = heuristic_
                             ? Real(least)
                             : least + math::min(extra_for_uneven(a_low.count, b_high.count),
                                                 extra_for_uneven(a_high.count, b_low.count));
      return may_be_evident(as_known<Real>({a_high.count, a_low.mean, a_low.variance}),
                            as_known<Real>({b_high.count, b_high.mean, b_low.variance}),
                            gap(a_high, b_low), scale_, level);
    }

    template <Number Real>
    PULLARM_HOST_INLINE Mask<Real> may_beat_all(const Standings<Real>& lowest,
                                                const Standings<Real>& highest,
                                                const Leader<Real>& top,
                                                const Moments<Real>& at_least) const {
      const double least = least_between(lowest, highest);
      Mask<Real> may = lowest.asked();
      Real here(0.0);
      for (std::size_t i = 0; i < lowest.size() && (i % 8 != 7 || math::any<Real>(may));
           ++i, here += 1.0)
        may = may && ((here == top.place) ||
                      may_beat(at_least, top.moments, lowest[i], highest[i], least));
      return may;
    }

    template <Number Real>
    PULLARM_HOST_INLINE Real enough(const Moments<Real>& leader, const Moments<Real>& other,
                                    double pulls) const {
      return heuristic_ ? Real(surprise_ + std::log(1 + std::log(pulls)))
                        : enough_evidence(leader.count, other.count, surprise_);
    }

    /// Of the runs in `wins`.
    template <Number Real>
    PULLARM_NOINLINE PULLARM_FLATTEN Mask<Real> beats_all(const Standings<Real>& arms,
                                                          Leader<Real> top, Mask<Real> wins) const {
      const Moments<Real> leader = as_known(top.moments);
      for (const bool exactly : {false, true}) {
        for (std::size_t i = 0; i < arms.size() && math::any<Real>(wins); ++i) {
          const Mask<Real> is_leader = top.place == static_cast<double>(i);
          if (!math::any<Real>(wins && !is_leader)) continue;
          const Moments<Real> other = as_known(arms[i]);
          const Real level = enough(leader, other, arms.pulls());
          const Real apart = gap(leader, other);
          wins = wins &&
                 (is_leader || (exactly ? evidence_of_gap(leader, other, apart, scale_) > level
                                        : may_be_evident(leader, other, apart, scale_, level)));
        }
      }
      return wins;
    }

    Scale scale_;
    double tolerance_;
    bool heuristic_;
    double surprise_;  ///< Minus the logarithm of a claim's risk.
    std::array<double, std::bit_width(limits::horizon)>
        least_{};  ///< Threshold, from 2^i pulls to twice that.
  };

  Rule bind(const Problem& problem) const { return {goal(), problem}; }
};

}  // namespace pullarm
