// Arms redrawn in each run from their posterior, under a prior that is learnt from the table. The
// differences between them are then as large as the table shows them to be, without its noise.
#pragma once
#include <pullarm/arms/categorical_arms.hpp>
#include <pullarm/arms/outline.hpp>
#include <pullarm/statistics/effective_counts.hpp>

namespace pullarm {

/// Only an arm's mean is drawn. Its rewards are those observed, with a couple borrowed from the
/// other arms, weighted to have that mean.
class PosteriorArms {
 public:
  PULLARM_ON_USE explicit PosteriorArms(const RewardCounts& counts, const Rewards& range = {})
      : PosteriorArms(std::move(of_groups({counts}, range)[0])) {}

  /// One for each group, all with the range of the whole table.
  PULLARM_ON_USE static std::vector<PosteriorArms> of_groups(std::vector<RewardCounts> groups,
                                                             const Rewards& range = {}) {
    for (const RewardCounts& group : groups) group.checked();
    const RewardCounts table = RewardCounts::joined(groups);
    require_arm_count(table.arms.size());
    const Rewards seen = table.rewards();
    const Rewards rewards = range.known() ? table.rewards_within(range) : seen;
    std::vector<PosteriorArms> all;
    std::vector<detail::GroupOfSamples> samples;
    for (RewardCounts& group : groups) {
      samples.push_back(samples_of(group, seen));
      all.push_back(PosteriorArms(std::move(group), seen, rewards));
    }
    std::vector<detail::RatePosterior> posteriors = detail::effective_counts(samples);
    detail::learn_posteriors(posteriors, true);
    for (std::size_t group = 0; group < all.size(); ++group)
      all[group].rates_ = std::move(posteriors[group]);
    return all;
  }

  std::size_t size() const { return shapes_.size(); }
  Rewards rewards() const { return rewards_; }
  const std::vector<std::string>& names() const { return counts_.names; }
  std::size_t values_a_run() const { return values_a_run_; }
  static std::uint32_t revision() { return 1; }

  PULLARM_ON_USE CategoricalArms draw(Engine& engine) const {
    const std::vector<detail::DrawnRate> drawn = rates_.draw(engine);
    CategoricalArms arms(rewards_, size());
    std::vector<Outcome> outcomes;
    for (std::size_t arm = 0; arm < size(); ++arm) {
      // Where arms differ widely, even a couple of the others' rewards would be too many.
      const double borrowed = std::min(drawn[arm].borrowed, 2 / (shapes_[arm].observations + 2));
      outcomes.clear();
      for (const auto& [value, own, groups] : shapes_[arm].values)
        outcomes.push_back({value, own + borrowed * (groups - own)});
      const double mean =
          std::min(seen_.low() + drawn[arm].rate * (seen_.high() - seen_.low()), seen_.high());
      detail::move_mean(outcomes, mean, seen_.low(), seen_.high());
      arms.add(outcomes, mean);
    }
    return arms;
  }

  /// Checkpoints know a table by this draw from it under a flat prior, so it must never change.
  PULLARM_ON_USE CategoricalArms likeness(Engine& engine) const {
    const CategoricalArms observed(counts_, rewards_);
    const std::vector<double> values = counts_.values();
    const std::uint64_t seed = engine();
    std::uint64_t index = 0;
    RewardCounts drawn = counts_;
    for (std::vector<Outcome>& outcomes : drawn.arms) {
      std::erase_if(outcomes, [](const Outcome& outcome) { return outcome.weight == 0; });
      if (values.size() > 24) outcomes.push_back({pull(observed, engine.below(size()), engine), 1});
      for (std::size_t i = 0; i < values.size() && values.size() <= 24; ++i)
        outcomes.push_back({values[i], 1});
      for (Outcome& outcome : outcomes) {
        const auto shape = LargeGammaShape<double>::of(std::max(outcome.weight, 1.0));
        const auto random = Stream<double>::at(seed, 0, Purpose::instance, 0, index++);
        outcome.weight = gamma_pair(shape, shape, Draws<double>::from(random)).first;
      }
    }
    return CategoricalArms(drawn, rewards_);
  }

 private:
  static constexpr std::size_t most_own_values = 64, most_borrowed_values = 16;

  struct Shape {
    struct Value {
      double value, own, groups;  ///< Its chance in the arm's outline, and in the group's.
    };
    double observations;
    std::vector<Value> values{};
  };

  PosteriorArms(RewardCounts counts, const Rewards& seen, const Rewards& rewards)
      : counts_(std::move(counts)), seen_(seen), rewards_(rewards) {
    std::vector<std::vector<Outcome>> outlines;
    std::vector<Outcome> of_group;
    for (const std::vector<Outcome>& arm : counts_.arms) {
      outlines.push_back(detail::outline_of(arm, most_own_values));
      of_group.insert(of_group.end(), outlines.back().begin(), outlines.back().end());
    }
    // Rewards on a scale stay on it.
    const bool few = detail::tidied(of_group).size() <= most_own_values;
    of_group = detail::outline_of(of_group, few ? most_own_values : most_borrowed_values);
    for (const std::vector<Outcome>& own : outlines) {
      shapes_.push_back(side_by_side(own, of_group));
      values_a_run_ += shapes_.back().values.size();
    }
  }

  static Shape side_by_side(const std::vector<Outcome>& own, const std::vector<Outcome>& groups) {
    Shape shape{total_weight(own)};
    const double all = total_weight(groups);
    for (std::size_t i = 0, j = 0; i < own.size() || j < groups.size();) {
      const double mine = i < own.size() ? own[i].value : double{infinity};
      const double theirs = j < groups.size() ? groups[j].value : double{infinity};
      shape.values.push_back({std::min(mine, theirs),
                              mine <= theirs ? own[i++].weight / shape.observations : 0,
                              theirs <= mine ? groups[j++].weight / all : 0});
    }
    return shape;
  }

  static detail::GroupOfSamples samples_of(const RewardCounts& counts, const Rewards& seen) {
    detail::GroupOfSamples group;
    double observations = 0;
    double squares = 0;
    double fourths = 0;
    for (std::size_t arm = 0; arm < counts.arms.size(); ++arm) {
      const double mean = counts.mean(arm);
      double own = 0;
      for (const auto& [value, count] : counts.arms[arm]) {
        const double gap = (value - mean) / seen.span();
        own += count * gap * gap;
        fourths += count * gap * gap * gap * gap;
      }
      const double count = counts.observations(arm);
      group.arms.push_back(
          {count, std::clamp((mean - seen.low()) / seen.span(), 0.0, 1.0), own / count});
      observations += count;
      squares += own;
    }
    if (squares * squares > 0)
      group.kurtosis = std::max(fourths * observations / (squares * squares), 3.0);
    return group;
  }

  RewardCounts counts_;
  Rewards seen_, rewards_;
  std::vector<Shape> shapes_;
  detail::RatePosterior rates_;
  std::size_t values_a_run_ = 0;
};

}  // namespace pullarm
