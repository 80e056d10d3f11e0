// Named numbers and categories as a context: 1, the numbers in order, and then some slots that the
// categories are hashed into. So a new category needs no new room, and workers agree on its place.
// Weinberger, Dasgupta, Langford, Smola and Attenberg (2009), "Feature Hashing for Large Scale
// Multitask Learning".
#pragma once
#include <map>
#include <pullarm/core/limits.hpp>
#include <pullarm/core/text.hpp>
#include <span>

namespace pullarm {

/// {"age", 31} or {"country", "NZ"}. It does not own its text.
struct Feature {
  std::string_view name;
  std::optional<double> number{};
  std::string_view category{};

  template <class Value>
  requires std::is_arithmetic_v<Value> Feature(std::string_view own, Value value)
      : name(own), number(static_cast<double>(value)) {}
  Feature(std::string_view own, std::string_view value) : name(own), category(value) {}
};

namespace detail {

/// A category takes two of the slots, so that it is seldom the same as another. Saved agents depend
/// on this hash: FNV-1a, and then SplitMix64's last steps.
inline void add_hashed(std::string_view name, std::string_view category, std::span<double> slots) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const std::string_view text : {name, category}) {
    for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
    hash = (hash ^ 0x100) * 0x100000001B3;
  }
  hash = (hash ^ hash >> 30) * 0xBF58476D1CE4E5B9;
  hash = (hash ^ hash >> 27) * 0x94D049BB133111EB;
  hash ^= hash >> 31;
  const std::size_t first = (hash >> 2 & 0x7FFFFFFF) % slots.size();
  const std::size_t second = (first + 1 + (hash >> 33) % (slots.size() - 1)) % slots.size();
  constexpr double root_half = 0.7071067811865476;
  slots[first] += (hash & 1) != 0 ? root_half : -root_half;
  slots[second] += (hash & 2) != 0 ? root_half : -root_half;
}

}  // namespace detail

class NamedFeatures {
 public:
  NamedFeatures(std::vector<std::string> numbers, std::vector<std::string> categories,
                std::size_t slots = 0)
      : numbers_(std::move(numbers)),
        categories_(std::move(categories)),
        slots_(length_for(0, categories_.size(), slots) - 1) {
    for (const auto* const names : {&numbers_, &categories_}) {
      for (const std::string& name : *names) {
        if (!places_.emplace(name, places_.size()).second)
          refuse("each feature's name", "different", in_quotes(name).append(" twice"));
      }
    }
  }

  /// With `slots` 0 there are 32 for each category, from 8 to 256 in all.
  static std::size_t length_for(std::size_t numbers, std::size_t categories, std::size_t slots) {
    return 1 + numbers +
           (slots > 0 ? require_count("`slots`", slots, 2, limits::features)
                      : std::clamp<std::size_t>(32 * categories, 8, 256));
  }

  bool empty() const { return places_.empty(); }
  std::size_t length() const { return empty() ? 0 : 1 + numbers_.size() + slots_; }
  const std::vector<std::string>& numbers() const { return numbers_; }
  const std::vector<std::string>& categories() const { return categories_; }

  /// `context` has length() places. A number that is left out is 0, and a category says so.
  void encode(std::span<const Feature> features, std::span<double> context) const {
    if (empty()) {
      throw std::invalid_argument(
          "named features need an agent that was given `numbers` or `categories`");
    }
    const std::span values = context.subspan(1, numbers_.size());
    const std::span slots = context.last(slots_);
    context[0] = 1;
    std::fill(values.begin(), values.end(), unset);
    std::fill(slots.begin(), slots.end(), 0.0);
    for (const auto& [name, number, category] : features) {
      const std::size_t place = place_of(name);
      if (place >= values.size()) {
        if (std::abs(number.value_or(0)) >= 0x1p53)
          refuse(in_quotes(name), "given as text, since so long a number is rounded",
                 to_text(*number));
        detail::add_hashed(name, number ? to_text(checked(name, *number)) : category, slots);
      } else if (!number || values[place] != unset) {
        refuse(in_quotes(name), "one number", number ? "two" : in_quotes(category));
      } else {
        values[place] = checked(name, *number);
      }
    }
    for (std::size_t place = 0; place < values.size(); ++place) {
      if (values[place] != unset) continue;
      values[place] = 0;
      detail::add_hashed(numbers_[place], "", slots);
    }
  }

 private:
  static constexpr double unset = infinity;

  static double checked(std::string_view name, double value) {
    if (std::abs(value) <= limits::feature) return value;
    refuse(in_quotes(name), "a finite number, at most 1e30 in magnitude, or left out",
           to_text(value));
  }

  std::size_t place_of(std::string_view name) const {
    const auto found = places_.find(name);
    if (found != places_.end()) return found->second;
    std::vector<std::string> known = numbers_;
    known.insert(known.end(), categories_.begin(), categories_.end());
    refuse("a feature's name", std::string("one of ").append(shortened(join(known, ", "), 400)),
           in_quotes(name));
  }

  std::vector<std::string> numbers_, categories_;
  std::size_t slots_;
  std::map<std::string, std::size_t, std::less<>> places_;
};

}  // namespace pullarm
