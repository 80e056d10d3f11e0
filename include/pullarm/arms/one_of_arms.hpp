// Arms whose type is chosen at run time, so that a program compiles each policy only once.
#pragma once
#include <pullarm/core/arms.hpp>
#include <variant>

namespace pullarm {

template <Arms... Alternatives>
class OneOfArms {
 public:
  using Variant = std::variant<Alternatives...>;

  template <class A>
  requires(std::same_as<A, Alternatives> || ...)
      // NOLINTNEXTLINE(google-explicit-constructor): converts as a variant does
      OneOfArms(A arms)
      : arms_(std::move(arms)) {}

  std::size_t size() const {
    return std::visit([](const auto& arms) -> std::size_t { return arms.size(); }, arms_);
  }
  Rewards rewards() const {
    return std::visit([](const auto& arms) -> Rewards { return arms.rewards(); }, arms_);
  }
  std::vector<std::string> names() const {
    return std::visit([](const auto& arms) { return names_of(arms); }, arms_);
  }
  std::size_t values_a_run() const {
    return std::visit([](const auto& arms) { return values_a_run_of(arms); }, arms_);
  }
  std::uint32_t revision() const {
    return std::visit([](const auto& arms) { return revision_of_arms(arms); }, arms_);
  }
  std::uint64_t last_round() const {
    return std::visit([](const auto& arms) { return last_round_of(arms); }, arms_);
  }
  void check_horizon(std::uint64_t horizon) const {
    std::visit([&](const auto& arms) { check_horizon_of(arms, horizon); }, arms_);
  }
  std::size_t features() const {
    return std::visit([](const auto& arms) { return features_of(arms); }, arms_);
  }
  std::size_t arm_features() const {
    return std::visit([](const auto& arms) { return arm_features_of(arms); }, arms_);
  }

  /// Stationary alternatives make stationary arms, which can be a phase of changing ones.
  double mean(std::size_t arm) const requires(StationaryArms<Alternatives>&&...) {
    return std::visit([&](const auto& arms) -> double { return arms.mean(arm); }, arms_);
  }
  double pull(std::size_t arm, Engine& engine) const requires(StationaryArms<Alternatives>&&...) {
    return std::visit([&](const auto& arms) { return pullarm::pull(arms, arm, engine); }, arms_);
  }

  const Variant& alternatives() const { return arms_; }

 private:
  Variant arms_;
};

}  // namespace pullarm
