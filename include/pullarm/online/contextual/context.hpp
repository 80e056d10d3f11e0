// A context in any of the forms that a ContextualAgent takes.
#pragma once
#include <pullarm/core/contexts.hpp>
#include <pullarm/core/named_features.hpp>

namespace pullarm {

template <class Range, class Value>
concept ContiguousRangeOf = std::constructible_from < std::span<const Value>,
const Range& > ;

/// It only refers to what it is made from, so make it in the call that it is for.
class Context {
 public:
  // NOLINTBEGIN(google-explicit-constructor): each form converts
  Context() = default;
  Context(const ContiguousRangeOf<double> auto& numbers) : numbers_(numbers) {}
  /// An Eigen vector does not say in its type that it is contiguous.
  template <class Vector>
  requires(Vector::IsVectorAtCompileTime == 1 && Vector::InnerStrideAtCompileTime == 1 &&
           !ContiguousRangeOf<Vector, double>) Context(const Vector& numbers)
      : numbers_(numbers.data(), static_cast<std::size_t>(numbers.size())) {}
  Context(std::initializer_list<double> numbers) : Context(std::span(numbers)) {}
  Context(const ContiguousRangeOf<Feature> auto& named) : named_(named) {}
  Context(std::initializer_list<Feature> named) : Context(std::span(named)) {}
  // NOLINTEND(google-explicit-constructor)

  /// For an agent with `arm_features`: the visitor, and a range of numbers for each arm on offer.
  template <class Arms>
  requires ContiguousRangeOf<decltype(*std::begin(std::declval<const Arms&>())), double> Context(
      const Context& visitor, const Arms& arms)
      : numbers_(visitor.numbers_), named_(visitor.named_), arms_(&arms), append_(append<Arms>) {}

  /// As one list of numbers, which is checked. `most_arms` may have features.
  void write(std::vector<double>& flat, const NamedFeatures& names, std::size_t features,
             std::size_t arm_features, std::size_t most_arms) const {
    if (named_ || (numbers_.empty() && !names.empty())) {
      flat.resize(features);
      names.encode(named_.value_or(std::span<const Feature>()), flat);
    } else {
      flat.assign(numbers_.begin(), numbers_.end());
    }
    if (append_ != nullptr) {
      require_context(flat, features);
      append_(arms_, arm_features, flat);
    }
    if (arm_features == 0) return require_context(flat, features);
    const std::size_t arms = (flat.size() - std::min(flat.size(), features)) / arm_features;
    require_count("the number of arms with features", arms, 1, most_arms);
    require_context(flat, features + arms * arm_features);
  }

 private:
  template <class Arms>
  static void append(const void* arms, std::size_t length, std::vector<double>& flat) {
    for (const auto& arm : *static_cast<const Arms*>(arms)) {
      const std::span<const double> own(arm);
      require_count("the number of an arm's features, by `arm_features`,", own.size(), length,
                    length);
      flat.insert(flat.end(), own.begin(), own.end());
    }
  }

  std::span<const double> numbers_;
  std::optional<std::span<const Feature>> named_;
  const void* arms_ = nullptr;
  void (*append_)(const void*, std::size_t, std::vector<double>&) = nullptr;
};

}  // namespace pullarm
