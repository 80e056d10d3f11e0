// Which arms a GPU can play, and their copy in its memory: a sampler and a mean for each arm.
#pragma once
#include <boost/core/demangle.hpp>
#include <boost/mp11/algorithm.hpp>
#include <pullarm/numeric/batch.hpp>
#include <pullarm/simulation/device/device_run.hpp>
#include <pullarm/simulation/device/staging.hpp>
#include <typeinfo>
#include <variant>

namespace pullarm::detail {

/// Without its namespace and template arguments.
template <class T>
std::string type_name() {
  const std::string full = boost::core::demangle(typeid(T).name());
  const std::string name = full.substr(0, full.find('<'));
  return name.substr(name.rfind(':') + 1);
}

template <class A>
concept GivesSamplers = requires(const A arms, std::size_t arm, Staging& copy) {
  arms.sampler(arm, copy);
};

template <class A>
concept DrawsOverNumbers = TransformsUniform<typename InstanceOf<A>::type, Batch>;

template <class A>
concept Portable = DrawsOverNumbers<A> &&
    (GivesSamplers<typename InstanceOf<A>::type> ||
     std::is_trivially_copyable_v<typename InstanceOf<A>::type>);

/// The sampler of arms that are copied whole.
template <class A>
struct ArmOf {
  const A* arms;
  std::size_t arm;
  PULLARM_INLINE double operator()(double uniform) const { return arms->reward(arm, uniform); }
};

struct NoSampler {
  PULLARM_INLINE double operator()(double /*uniform*/) const { return 0; }
};

/// Lets one kernel serve every alternative of OneOfArms.
template <class... Samplers>
struct AnySampler {
  std::variant<Samplers...> chosen;

  PULLARM_INLINE double operator()(double uniform) const { return (from<Samplers>(uniform) + ...); }

 private:
  template <class Sampler>
  PULLARM_INLINE double from(double uniform) const {
    const Sampler* const sampler = std::get_if<Sampler>(&chosen);
    return sampler == nullptr ? 0.0 : (*sampler)(uniform);
  }
};

template <class A>
auto sampler_type();

template <class A>
using SamplerOf = typename decltype(sampler_type<A>())::type;

template <class A>
auto sampler_type() {
  using Instance = typename InstanceOf<A>::type;
  if constexpr (AlternativeArms<A>) {
    using Variant = std::remove_cvref_t<decltype(std::declval<A>().alternatives())>;
    using Samplers = boost::mp11::mp_unique<boost::mp11::mp_transform<SamplerOf, Variant>>;
    return std::type_identity<boost::mp11::mp_rename<Samplers, AnySampler>>{};
  } else if constexpr (!Portable<A>) {
    return std::type_identity<NoSampler>{};
  } else if constexpr (GivesSamplers<Instance>) {
    return std::type_identity<decltype(std::declval<const Instance&>().sampler(
        0, std::declval<Staging&>()))>{};
  } else {
    return std::type_identity<ArmOf<Instance>>{};
  }
}

/// Throws, naming the arms, unless a GPU can play them. Says whether each run has its own.
template <Arms A>
bool check_device_arms([[maybe_unused]] const A& arms) {
  if constexpr (AlternativeArms<A>) {
    return std::visit([](const auto& chosen) { return detail::check_device_arms(chosen); },
                      arms.alternatives());
  } else if constexpr (!DrawsOverNumbers<A>) {
    throw std::invalid_argument(type_name<A>() +
                                " cannot run on a GPU, which needs stationary arms whose "
                                "reward(arm, uniform) is written over the number type");
  } else if constexpr (!Portable<A>) {
    throw std::invalid_argument(type_name<A>() +
                                " cannot run on a GPU: it is not trivially copyable and has no "
                                "sampler(arm, copy)");
  } else {
    return RandomArms<A>;
  }
}

template <class Sampler, StationaryArms A>
DeviceArms stage_instance(const A& arms, Staging& staging) {
  const auto samplers = staging.zeros<Sampler>(arms.size());
  const auto means = staging.zeros<double>(arms.size());
  [[maybe_unused]] const A* whole = nullptr;
  if constexpr (!GivesSamplers<A>) whole = staging(std::span(&arms, 1));
  for (std::size_t arm = 0; arm < arms.size(); ++arm) {
    means.host[arm] = arms.mean(arm);
    if constexpr (GivesSamplers<A>) {
      new (samplers.host + arm) Sampler{arms.sampler(arm, staging)};
    } else {
      new (samplers.host + arm) Sampler{ArmOf<A>{whole, arm}};
    }
  }
  return {samplers.device, means.device, best_mean(arms)};
}

/// The arms of one run.
template <class Sampler, Arms A>
DeviceArms stage_arms([[maybe_unused]] const A& arms, [[maybe_unused]] Staging& staging,
                      [[maybe_unused]] std::uint64_t seed, [[maybe_unused]] std::size_t run) {
  if constexpr (AlternativeArms<A>) {
    return std::visit(
        [&](const auto& chosen) { return detail::stage_arms<Sampler>(chosen, staging, seed, run); },
        arms.alternatives());
  } else if constexpr (!Portable<A>) {
    throw std::logic_error("check_device_arms refuses these arms");
  } else if constexpr (RandomArms<A>) {
    return stage_instance<Sampler>(draw_instance(arms, seed, run), staging);
  } else {
    return stage_instance<Sampler>(arms, staging);
  }
}

}  // namespace pullarm::detail
