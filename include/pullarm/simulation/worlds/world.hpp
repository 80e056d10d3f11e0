// Picks the arms' side of a group of runs from the concept that the arms meet.
#pragma once
#include <pullarm/simulation/worlds/adversarial_world.hpp>
#include <pullarm/simulation/worlds/changing_world.hpp>
#include <pullarm/simulation/worlds/contextual_world.hpp>
#include <pullarm/simulation/worlds/stationary_world.hpp>
#include <variant>

namespace pullarm::detail {

/// At most: an arm's slot, pulls and rewards drawn ahead in one run.
inline constexpr std::size_t world_bytes_an_arm = 16 + 8 * rewards_in_set;

template <class A>
struct WorldFor {
  using type = StationaryWorld<A>;
};

template <ChangingArms A>
struct WorldFor<A> {
  using type = ChangingWorld<A>;
};
template <ContextualArms A>
struct WorldFor<A> {
  using type = ContextualWorld<A>;
};
template <class A>
requires ObliviousArms<A> || AdaptiveArms<A>
struct WorldFor<A> {
  using type = AdversarialWorld<A>;
};

template <class A>
using World = typename WorldFor<A>::type;

template <Arms A>
bool means_are_fixed(const A& arms) {
  if constexpr (AlternativeArms<A>) {
    return std::visit([](const auto& chosen) { return detail::means_are_fixed(chosen); },
                      arms.alternatives());
  } else {
    return std::same_as<World<A>, StationaryWorld<A>>;
  }
}

/// These two are for runs with a stopping rule, which only a world of fixed means is given.
template <class AWorld>
double mean_in(const AWorld& world, [[maybe_unused]] std::size_t run,
               [[maybe_unused]] std::size_t arm) {
  if constexpr (requires { world.mean(run, arm); }) {
    return world.mean(run, arm);
  } else {
    throw std::logic_error("these arms have no fixed means");
  }
}

template <class AWorld>
void take_run_in(AWorld& world, std::size_t place, AWorld& donor, std::size_t from) {
  if constexpr (requires { world.take_run(place, donor, from); })
    world.take_run(place, donor, from);
}

template <class AWorld>
concept MayShowAhead = requires(AWorld world) {
  world.rewards_ahead(0, 0);
};

template <Arms A>
bool rewards_are_known_ahead(const A& arms) {
  if constexpr (AlternativeArms<A>) {
    return std::visit([](const auto& chosen) { return detail::rewards_are_known_ahead(chosen); },
                      arms.alternatives());
  } else {
    return MayShowAhead<World<A>>;
  }
}

/// These two are for streaks, which are played only where the rewards are known ahead.
template <class AWorld>
std::span<const double> rewards_ahead_in(AWorld& world, [[maybe_unused]] std::size_t run,
                                         [[maybe_unused]] std::size_t slot) {
  if constexpr (MayShowAhead<AWorld>) {
    return world.rewards_ahead(run, slot);
  } else {
    throw std::logic_error("these arms' rewards are not known ahead");
  }
}

template <class AWorld>
void take_rewards_in(AWorld& world, std::size_t run, std::size_t slot, std::size_t count) {
  if constexpr (MayShowAhead<AWorld>) world.take_rewards(run, slot, count);
}

/// For a contextual policy, which is only given a world with contexts.
template <class AWorld>
const double* const* show_in(AWorld& world, [[maybe_unused]] std::uint64_t t) {
  if constexpr (requires { world.show(t); }) {
    return world.show(t);
  } else {
    throw std::logic_error("these arms have no contexts");
  }
}

template <class A, class Variant>
class AlternativeWorld;

/// One predictable switch a round serves the whole group.
template <class A, class... Alternatives>
class AlternativeWorld<A, std::variant<Alternatives...>> {
  using Worlds = std::variant<World<Alternatives>...>;

 public:
  AlternativeWorld(const A& arms, const RunGroup& group);
  AlternativeWorld(const AlternativeWorld&) = delete;
  ~AlternativeWorld();

  const double* const* show(std::uint64_t t);
  void pull(std::uint64_t t, RoundPulls& round);
  std::span<const double> rewards_ahead(std::size_t run, std::size_t slot);
  void take_rewards(std::size_t run, std::size_t slot, std::size_t count);
  std::uint64_t pulls(std::size_t run, std::size_t slot) const;
  RunTotals totals(std::size_t run) const;
  double mean(std::size_t run, std::size_t arm) const;
  void take_run(std::size_t place, AlternativeWorld& donor, std::size_t from);

 private:
  Worlds world_;
};

// Outside the class, so that pullarm::builtin can compile them once for AnyArms.
template <class A, class... Alternatives>
PULLARM_NOINLINE AlternativeWorld<A, std::variant<Alternatives...>>::AlternativeWorld(
    const A& arms, const RunGroup& group)
    : world_(std::visit(
          [&]<class Chosen>(const Chosen& chosen) {
            return Worlds(std::in_place_type<World<Chosen>>, chosen, group);
          },
          arms.alternatives())) {}

template <class A, class... Alternatives>
PULLARM_NOINLINE AlternativeWorld<A, std::variant<Alternatives...>>::~AlternativeWorld() = default;

template <class A, class... Alternatives>
PULLARM_NOINLINE void AlternativeWorld<A, std::variant<Alternatives...>>::pull(std::uint64_t t,
                                                                               RoundPulls& round) {
  std::visit([&](auto& world) { world.pull(t, round); }, world_);
}

template <class A, class... Alternatives>
PULLARM_NOINLINE std::span<const double>
AlternativeWorld<A, std::variant<Alternatives...>>::rewards_ahead(std::size_t run,
                                                                  std::size_t slot) {
  return std::visit([&](auto& world) { return rewards_ahead_in(world, run, slot); }, world_);
}

template <class A, class... Alternatives>
PULLARM_NOINLINE void AlternativeWorld<A, std::variant<Alternatives...>>::take_rewards(
    std::size_t run, std::size_t slot, std::size_t count) {
  std::visit([&](auto& world) { take_rewards_in(world, run, slot, count); }, world_);
}

template <class A, class... Alternatives>
const double* const* AlternativeWorld<A, std::variant<Alternatives...>>::show(std::uint64_t t) {
  return std::visit([&](auto& world) { return show_in(world, t); }, world_);
}

template <class A, class... Alternatives>
std::uint64_t AlternativeWorld<A, std::variant<Alternatives...>>::pulls(std::size_t run,
                                                                        std::size_t slot) const {
  return std::visit([&](const auto& world) { return world.pulls(run, slot); }, world_);
}

template <class A, class... Alternatives>
RunTotals AlternativeWorld<A, std::variant<Alternatives...>>::totals(std::size_t run) const {
  return std::visit([&](const auto& world) { return world.totals(run); }, world_);
}

template <class A, class... Alternatives>
double AlternativeWorld<A, std::variant<Alternatives...>>::mean(std::size_t run,
                                                                std::size_t arm) const {
  return std::visit([&](const auto& world) { return mean_in(world, run, arm); }, world_);
}

template <class A, class... Alternatives>
PULLARM_NOINLINE void AlternativeWorld<A, std::variant<Alternatives...>>::take_run(
    std::size_t place, AlternativeWorld& donor, std::size_t from) {
  std::visit(
      [&]<class Own>(Own& world) { take_run_in(world, place, std::get<Own>(donor.world_), from); },
      world_);
}

template <AlternativeArms A>
struct WorldFor<A> {
  using type = AlternativeWorld<A, std::remove_cvref_t<decltype(std::declval<A>().alternatives())>>;
};

}  // namespace pullarm::detail
