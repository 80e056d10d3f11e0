// A back end that plays a run on each thread of a device. `Runtime` gives its memory and launches
// its kernels: CUDA's in cuda.hpp, or a stand-in on the host in the tests.
#pragma once
#include <pullarm/core/contextual_policy.hpp>
#include <pullarm/simulation/device/device_arms.hpp>
#include <pullarm/simulation/device/waves.hpp>
#include <pullarm/simulation/schedule/binding.hpp>

namespace pullarm::detail {

template <class Runtime>
struct OnDevice {
  static constexpr bool is_back_end = true;

  template <Arms A>
  static void check_arms(const A& arms) {
    check_device_arms(arms);
  }

  /// Throws, naming the policy or the arms, if they cannot run there.
  template <Bindable P, Arms A>
  PULLARM_COLD static Plan plan(const P& policy, const std::shared_ptr<const A>& arms,
                                const RunOptions& options) {
    using Rule = RuleOf<P>;
    if constexpr (RuleOver<Rule, Batch> && std::is_trivially_copyable_v<Rule>) {
      using Sampler = SamplerOf<A>;
      Plan plan;
      const Problem problem = bind_arms(plan, arms, options);
      const Rule& rule = bind_policy(plan, policy, problem, options);
      KernelPlan& kernel = add_kernel<A>(plan, problem.rewards);
      kernel.launch = &Runtime::template launch<Rule, Sampler>;
      kernel.rule_bytes = sizeof(Rule);
      // The state's size is found by building one, so it cannot disagree with what a thread builds.
      const DeviceLaunch shape{
          options.seed, plan.horizon(), kernel.problem, {nullptr, 0, MetricSet(options)}};
      PULLARM_ON_HOST(with_device_run<Sampler>(
          rule, shape, 0, {}, {}, Heap{&kernel.bytes_a_warp, &kernel.scanned_bytes_a_warp},
          [](const auto&...) {}));
      kernel.bytes_a_warp *= warp_size;
      kernel.scanned_bytes_a_warp *= warp_size;
      Runtime::template load<Rule, Sampler>();
      return plan;
    } else {
      std::string name = type_name<P>();
      if constexpr (NamedPolicy<P>) name = policy.name();
      if (ContextualPolicy<P>)
        throw std::invalid_argument(name.append(" cannot run on a GPU, which takes no contexts"));
      throw std::invalid_argument(name +
                                  " cannot run on a GPU, which needs a trivially copyable rule "
                                  "written over the number type");
    }
  }

 private:
  /// All that does not depend on the rule.
  template <Arms A>
  PULLARM_NOINLINE static KernelPlan& add_kernel(Plan& plan, const Rewards& range) {
    if (plan.delivery.is_late() || plan.delivery.unreported)
      throw std::invalid_argument("`delay`, `batch` and `unreported` cannot run on a GPU");
    if (plan.stop.rule) throw std::invalid_argument("a stopping rule cannot run on a GPU");
    const PlannedArms& arms = plan.arms;
    const auto kernel = std::make_shared<KernelPlan>();
    kernel->play_all = play_in_waves;
    kernel->problem = {arms.count, arms.shift, range.low(), range.high(),
                       check_device_arms(arms.as<A>())};
    kernel->memory = Runtime::memory();
    kernel->stage_arms = stage<A>;
    plan.width = warp_size;
    plan.rows = arms.count;
    plan.bytes_a_run = kernel->problem.redrawn ? 128 * arms.count + arms.own_bytes_a_run() : 0;
    plan.on_device = kernel;
    return *kernel;
  }

  template <Arms A>
  static DeviceArms stage(const PlannedArms& arms, Staging& staging, std::uint64_t seed,
                          std::size_t run) {
    return stage_arms<SamplerOf<A>>(arms.as<A>(), staging, seed, run);
  }
};

}  // namespace pullarm::detail
