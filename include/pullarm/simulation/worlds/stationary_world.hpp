// The arms' side of a group of runs, where each arm's distribution stays the same.
#pragma once
#include <pullarm/numeric/batch.hpp>
#include <pullarm/simulation/worlds/pull_counts.hpp>
#include <pullarm/simulation/worlds/stationary_draws.hpp>

namespace pullarm::detail {

template <class A>
concept DrawsInLanes = TransformsUniform<A, Batch> || TransformsTwoUniforms<A, Batch>;

template <class A>
class StationaryWorld : public PullCounts {
  using Instance = typename InstanceOf<A>::type;

  // A reward depends only on (run, arm, pull number), so an arm's next rewards can be drawn
  // together, in full lanes and with no gather of its parameters.
  static constexpr bool draws_ahead = DrawsInLanes<Instance>;
  static constexpr std::size_t ahead = rewards_in_set;

 public:
  PULLARM_NOINLINE StationaryWorld(const A& arms, const RunGroup& group)
      : PullCounts(group, arms.rewards()),
        shared_(arms),
        drawn_(draws_ahead ? group.runs() * group.arms() : 0) {
    for (std::size_t run = 0; run < group.runs(); ++run) {
      if constexpr (RandomArms<A>)
        instances_.emplace_back(draw_instance(arms, group.seed(), group.number_of(run)));
      best_[run] = run > 0 && !RandomArms<A> ? best_[0] : best_mean(instance(run));
    }
  }

  void pull(std::uint64_t /*t*/, RoundPulls& round) {
    const std::size_t arms = group().arms();
    const std::size_t runs = group().runs();
    std::uint64_t* const pulls = all_pulls();
    [[maybe_unused]] const Drawn* const drawn = drawn_.data();
    for (std::size_t run = 0, first = 0; run < runs; ++run, first += arms) {
      const std::size_t slot = round.slots[run];
      const std::uint64_t earlier = pulls[first + slot]++;
      double reward = 0;
      if constexpr (draws_ahead) {
        if (earlier % ahead == 0) [[unlikely]] {
          draw_ahead(run, slot, earlier);
        }
        reward = drawn[first + slot].rewards[earlier % ahead];
      } else {
        reward = draw_one(run, slot, earlier);
      }
      round.rewards[run] = reward;
    }
    for (std::size_t run = 0; run < runs; run += lanes<Batch>) {
      using Ops = NumberOps<Batch>;
      const Batch missed = Ops::load(best_ + run) - Ops::load(round.rewards + run);
      Ops::store(shortfall_ + run, Ops::load(shortfall_ + run) + missed);
    }
  }

  /// From one to a set of the rewards that an arm would pay next. At least one must then be taken.
  std::span<const double> rewards_ahead(std::size_t run, std::size_t slot) requires draws_ahead {
    const std::uint64_t earlier = pulls(run, slot);
    if (earlier % ahead == 0) draw_ahead(run, slot, earlier);
    return std::span(drawn_[run * group().arms() + slot].rewards).subspan(earlier % ahead);
  }

  void take_rewards(std::size_t run, std::size_t slot, std::size_t count) requires draws_ahead {
    std::uint64_t& earlier = all_pulls()[run * group().arms() + slot];
    const double* const rewards = drawn_[run * group().arms() + slot].rewards + earlier % ahead;
    earlier += count;
    const double best = best_[run];
    double shortfall = shortfall_[run];
    PULLARM_UNROLL(4)
    for (std::size_t i = 0; i < count; ++i) shortfall += best - rewards[i];
    shortfall_[run] = shortfall;
  }

  RunTotals totals(std::size_t run) const {
    return stationary_totals(
        group().arms(), [&](std::size_t arm) { return pulls(run, group().slot_of(run, arm)); },
        [&](std::size_t arm) { return instance(run).mean(arm); }, best_[run], shortfall_[run]);
  }

  double mean(std::size_t run, std::size_t arm) const { return instance(run).mean(arm); }

  PULLARM_NOINLINE void take_run(std::size_t place, StationaryWorld& donor, std::size_t from) {
    const std::size_t arms = group().arms();
    std::copy_n(donor.all_pulls() + from * arms, arms, all_pulls() + place * arms);
    if constexpr (draws_ahead) std::copy_n(&donor.drawn_[from * arms], arms, &drawn_[place * arms]);
    if constexpr (RandomArms<A>) instances_[place].emplace(std::move(*donor.instances_[from]));
    best_[place] = donor.best_[from];
    shortfall_[place] = donor.shortfall_[from];
  }

 private:
  struct alignas(64) Drawn {
    double rewards[ahead];
  };

  const Instance& instance(std::size_t run) const {
    if constexpr (RandomArms<A>) {
      return *instances_[run];
    } else {
      return shared_;
    }
  }

  PULLARM_NOINLINE double draw_one(std::size_t run, std::size_t slot, std::uint64_t earlier) const {
    const std::size_t arm = group().arm_in(run, slot);
    Engine engine = group().engine(run, Purpose::reward, arm, earlier);
    return admitted(arm, pullarm::pull(instance(run), arm, engine));
  }

  // A whole set of rewards, from the uniforms that reward_uniform gives one at a time. Arms that
  // take two get a whole block for each reward.
  PULLARM_NOINLINE PULLARM_FLATTEN void draw_ahead(std::size_t run, std::size_t slot,
                                                   std::uint64_t earlier) {
    using Wide = Bits<Batch>;
    constexpr std::size_t half = ahead / 2;
    const std::size_t arm = group().arm_in(run, slot);
    double* drawn = drawn_[run * group().arms() + slot].rewards;
    const Wide lane = NumberOps<Batch>::generate_bits([](std::uint64_t index) { return index; });
    const auto owner = Stream<double>::at(0, group().number_of(run), Purpose::reward, arm, 0).owner;
    const auto uniforms_from = [&](std::uint64_t block) {
      return uniforms_of<Batch, half / lanes<Batch>>([&](std::size_t i) {
        return Stream<Batch>{group().seed(), Wide(owner), lane + Wide(block + i * lanes<Batch>)};
      });
    };
    // Stored only at the end, so that the arm's parameters can stay in registers.
    const Instance& arms = instance(run);
    constexpr std::size_t batches = ahead / lanes<Batch>;
    Batch rewards[batches];
    if constexpr (TransformsUniform<Instance, Batch>) {
      const auto uniforms = uniforms_from(earlier / 2);
      PULLARM_UNROLL(8)
      for (std::size_t i = 0; i < batches; ++i) {
        const TwoDraws<Batch>& pair = uniforms[i % uniforms.size()];
        rewards[i] = arms.reward(arm, i < uniforms.size() ? pair.first : pair.second);
      }
    } else {
      for (std::size_t done = 0; done < batches;) {
        for (const TwoDraws<Batch>& pair : uniforms_from(earlier + done * lanes<Batch>))
          rewards[done++] = arms.reward(arm, pair.first, pair.second);
      }
    }
    Mask<Batch> inside(true);
    PULLARM_UNROLL(8)
    for (std::size_t i = 0; i < batches; ++i) {
      inside = inside & (rewards[i] >= range().low()) & (rewards[i] <= range().high());
      NumberOps<Batch>::store(drawn + i * lanes<Batch>, rewards[i]);
    }
    for (std::size_t i = 0; i < ahead && math::any<Batch>(!inside); ++i) admitted(arm, drawn[i]);
  }

  const A& shared_;
  std::conditional_t<RandomArms<A>, std::vector<std::optional<Instance>>, Nothing> instances_;
  HeapArray<Drawn> drawn_;
  alignas(64) double best_[most_runs_in_group]{};
  alignas(64) double shortfall_[most_runs_in_group]{};
};

}  // namespace pullarm::detail
