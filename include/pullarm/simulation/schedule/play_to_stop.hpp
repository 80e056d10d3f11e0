// Plays runs until a stopping rule ends each. The players go a short stretch ahead, in the loop
// that any simulation uses, and the rule then goes over their pulls a round at a time. So a run
// ends in just the round that the rule says, and no policy is compiled again for a stopping rule.
#pragma once
#include <pullarm/simulation/schedule/field.hpp>

namespace pullarm::detail {

/// Writes down a run that has ended.
inline void report_run(const Assignment& work, const Field& field, std::size_t seat,
                       const Standings<double>& earned, std::size_t answer, bool finished) {
  double best = -infinity;
  for (std::size_t slot = 0; slot < earned.size(); ++slot)
    best = std::max(best, field.mean_in(seat, slot));
  RunTotals totals{.rounds = earned.pulls()};
  for (std::size_t slot = 0; slot < earned.size(); ++slot) {
    const SampleMoments seen = earned[slot];
    const double mean = field.mean_in(seat, slot);
    totals.count(seen.count, mean, best);
    totals.realised_regret += (best - seen.mean) * seen.count;
    totals.expected_reward += mean * seen.count;
    totals.even_split_reward += mean * earned.pulls() / static_cast<double>(earned.size());
    work.recorder.add_pulls(field.arm_in(seat, slot), static_cast<std::uint64_t>(seen.count));
  }
  const double chosen = field.mean_in(seat, answer);
  totals.simple_regret = best - chosen;
  totals.error = finished && !RunTotals::tied(chosen + work.plan.stop.goal.tolerance, best) ? 1 : 0;
  totals.unfinished = finished ? 0 : 1;
  work.recorder.report(field.run_in(seat) - work.group.first_run(), 0, totals);
}

template <class Rule>
class Umpire {
 public:
  explicit Umpire(const Assignment& work)
      : work_(work),
        rule_(*static_cast<const Rule*>(work.plan.stop.rule.get())),
        field_(work.plan, work.group),
        has_budget_(work.plan.stop.goal.budget > 0),
        eliminates_(has_budget_ && work.plan.pulls_planned > 0),
        end_(eliminates_ ? std::min(work.plan.pulls_planned, work.plan.horizon())
                         : work.plan.horizon()),
        between_looks_(1 + (work.group.arms() - 1) / MomentTable::most_arms_to_foresee) {}

  void play() {
    const Reporting watching = work_.plan.reporting(MetricSet(RunOptions{}));
    for (std::uint64_t played = 0; field_.live() > 0;) {
      const std::uint64_t rounds = std::min(
          std::clamp<std::uint64_t>(played / 64 * 16, 16, PullLog::most_rounds), end_ - played);
      const std::size_t playing = field_.live();
      const std::uint64_t first = played + 1;
      played += rounds;
      field_.play(
          watching, first, played,
          [&](std::size_t seat, Scorecard& card, const RoundPulls* log, std::size_t column) {
            follow(seat, card, {log, rounds}, column, first);
          });
      // From the back, so that no run that has ended is moved.
      std::sort(ended_.rbegin(), ended_.rend());
      for (const std::size_t seat : ended_) {
        if (field_.met_nan(seat, played)) refuse_nan_score();
        field_.vacate(seat);
      }
      const std::uint64_t spared = ended_.size() * (work_.plan.horizon() - played);
      ended_.clear();
      if (!work_.monitor.advance(static_cast<double>(rounds * playing + spared))) return;
    }
  }

 private:
  using Real = std::conditional_t<StopsOver<Rule, Batch>, Batch, double>;

  /// One batch of runs, in one stretch.
  struct Heat {
    std::size_t seat;
    Scorecard& card;
    std::size_t column;
    Batch open;  ///< 1 where the run has not ended.
  };

  PULLARM_NOINLINE PULLARM_NO_IF_CONVERSION void follow(std::size_t seat, Scorecard& card,
                                                        std::span<const RoundPulls> log,
                                                        std::size_t column, std::uint64_t first) {
    Heat heat{seat, card, column, NumberOps<Batch>::generate([&](std::size_t lane) {
                return seat + lane < field_.live() ? 1.0 : 0.0;
              })};
    const std::size_t at_once = has_budget_ ? log.size() : 16;
    for (std::size_t done = 0; done < log.size(); done += at_once) {
      const auto some = log.subspan(done, std::min(at_once, log.size() - done));
      if (!skip(heat, some, first + done)) go_through(heat, some, first + done);
    }
    if (first + log.size() - 1 == end_) close(heat, Mask<Batch>(true), end_, has_budget_);
  }

  /// Adds the rounds at once if no run can end in them, and says whether it did.
  PULLARM_HOST_INLINE bool skip(Heat& heat, std::span<const RoundPulls> rounds,
                                std::uint64_t first) {
    MomentTable& known = heat.card.known();
    if (heat.card.is_late() || between_looks_ > 1 || !(has_budget_ || has_may_stop<Rule>))
      return false;
    const Mask<Batch> open = heat.open > 0.0;
    if (!has_budget_ && math::any<Batch>(open && !known.has_every_arm())) return false;
    known.foresee(rounds, heat.column);
    if constexpr (has_may_stop<Rule>) {
      const auto [lowest, highest] = known.bounds(first, first + rounds.size() - 1, open);
      if (!has_budget_ && math::any<Batch>(open && rule_.may_stop(lowest, highest))) return false;
    }
    known.add_foreseen();
    return true;
  }

  PULLARM_HOST_INLINE void go_through(Heat& heat, std::span<const RoundPulls> rounds,
                                      std::uint64_t first) {
    const bool looks_always = between_looks_ == 1 || work_.plan.delivery.batch > 1;
    std::uint64_t t = first - 1;
    for (const RoundPulls& round : rounds) {
      if (!heat.card.note(++t, round.slots + heat.column, round.rewards + heat.column)) continue;
      if (has_budget_ || (!looks_always && t % between_looks_ != 0)) continue;
      const Mask<Batch> asked = heat.card.known().has_every_arm() && (heat.open > 0.0);
      if (!math::any<Batch>(asked)) continue;
      const Mask<Batch> over = asked && stops(heat.card.known(), asked, t);
      if (math::any<Batch>(over)) [[unlikely]] {
        close(heat, over, t, true);
      }
    }
  }

  PULLARM_HOST_INLINE Mask<Batch> stops(const MomentTable& known, const Mask<Batch>& asked,
                                        std::uint64_t t) const {
    if constexpr (lanes<Real> != 1) {
      return rule_.stops(known.standings(t, asked));
    } else {
      const auto each = lanes_of(math::indicator<Batch>(asked));
      return NumberOps<Batch>::generate([&](std::size_t lane) {
               return each[lane] > 0 && rule_.stops(known.standings_in(lane, t)) ? 1.0 : 0.0;
             }) > 0.0;
    }
  }

  PULLARM_NOINLINE void close(Heat& heat, Mask<Batch> runs, std::uint64_t t, bool finished) {
    const auto ends = lanes_of(math::select(runs, heat.open, 0.0));
    heat.open = math::select(runs, 0.0, heat.open);
    for (std::size_t lane = 0; lane < ends.size(); ++lane) {
      if (ends[lane] == 0) continue;
      report_run(work_, field_, heat.seat + lane, heat.card.earned().standings_in(lane, t),
                 answer_from(heat.card.known().standings_in(lane, t)), finished);
      ended_.push_back(heat.seat + lane);
    }
  }

  std::size_t answer_from(const Standings<double>& arms) const {
    double least_pulls = 0;
    if (eliminates_) {
      least_pulls = arms[best_by(arms, [](const SampleMoments& arm) { return arm.count; })].count;
    } else if constexpr (has_recommend<Rule>) {
      return require_count("the place that recommend() returns", std::size_t{rule_.recommend(arms)},
                           0, arms.size() - 1);
    }
    return best_by(arms, [&](const SampleMoments& arm) {
      return arm.count < least_pulls ? -infinity : arm.mean;
    });
  }

  const Assignment& work_;
  const Rule& rule_;
  Field field_;
  bool has_budget_, eliminates_;
  std::uint64_t end_;
  std::uint64_t
      between_looks_;  ///< A look goes through every arm, so among many not every round has one.
  std::vector<std::size_t> ended_;  ///< Seats, in this stretch.
};

template <class Rule>
void play_to_stop(const Assignment& work) {
  Umpire<Rule>(work).play();
}

}  // namespace pullarm::detail
