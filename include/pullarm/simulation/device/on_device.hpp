// A back end that plays a run on each thread of a device. `Runtime` gives its memory and launches
// its kernels: CUDA's in cuda.hpp, or a stand-in on the host in the tests.
#pragma once
#include <pullarm/simulation/device/device_arms.hpp>
#include <pullarm/simulation/device/launches.hpp>

namespace pullarm::detail {

template <class Runtime>
struct OnDevice {
  static constexpr bool is_back_end = true;

  /// Throws, naming the policy or the arms, if they cannot run there.
  template <Policy P, Arms A>
  static Plan plan(const P& policy, const A& arms, const RunOptions& options) {
    using Rule = RuleOf<P>;
    if constexpr (RuleOver<Rule, Batch> && std::is_trivially_copyable_v<Rule>) {
      return plan_for_rule(bind_to_arms(policy, arms, options), arms, options);
    } else {
      std::string name = type_name<P>();
      if constexpr (NamedPolicy<P>) name = policy.name();
      throw std::invalid_argument(name +
                                  " cannot run on a GPU, which needs a trivially copyable rule "
                                  "written over the number type");
    }
  }

 private:
  template <class Rule, Arms A>
  static Plan plan_for_rule(const BoundRule<Rule>& bound, const A& arms,
                            const RunOptions& options) {
    using Sampler = SamplerOf<A>;
    const Rewards& range = bound.problem.rewards;
    DeviceLaunch shape{options.seed,
                       options.horizon,
                       bound.problem.arms,
                       options.reported_rounds().size(),
                       metric_count(options),
                       bound.shift,
                       range.low(),
                       range.high(),
                       check_device_arms(arms)};
    // The state's size is found by building one, so it cannot disagree with what a thread builds.
    PULLARM_ON_HOST(DeviceRun<Rule, Heap>(bound.rule, shape, 0, {&shape.bytes_a_warp}));
    shape.bytes_a_warp *= warp_size;
    const auto* const rule = reinterpret_cast<const std::byte*>(&bound.rule);
    DeviceCell cell{Runtime::memory(),
                    &Runtime::template launch<Rule, Sampler>,
                    shape,
                    {rule, rule + sizeof(Rule)},
                    range,
                    stager<Sampler>(arms, options.seed)};
    const std::size_t drawn = shape.redrawn ? 128 * shape.arms + 48 * values_a_run_of(arms) : 0;
    return {shape.arms,
            warp_size,
            shape.arms,
            drawn,
            {},
            bound.identity,
            {},
            std::make_shared<DeviceCell>(std::move(cell)),
            play_in_launches};
  }

  template <class Sampler, Arms A>
  static auto stager(const A& arms, std::uint64_t seed) {
    return [&arms, seed](Staging& staging, std::size_t run) {
      return stage_arms<Sampler>(arms, staging, seed, run);
    };
  }
};

}  // namespace pullarm::detail
