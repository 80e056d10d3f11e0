// A list of contexts of one length. Only values other than 0 take room.
#pragma once
#include <algorithm>
#include <pullarm/core/limits.hpp>
#include <span>
#include <vector>

namespace pullarm {

/// Throws std::invalid_argument unless there are so many values, and all are finite.
inline void require_context(std::span<const double> context, std::size_t length) {
  if (context.size() != length)
    refuse("the length of a context", std::to_string(length), std::to_string(context.size()));
  bool usable = true;
  for (const double value : context) usable &= std::abs(value) <= limits::feature;
  for (std::size_t i = 0; !usable && i < length; ++i) {
    if (!(std::abs(context[i]) <= limits::feature)) {
      refuse(std::string("the feature at index ").append(std::to_string(i)),
             "a finite number, at most 1e30 in magnitude", to_text(context[i]));
    }
  }
}

class Contexts {
 public:
  Contexts() = default;
  explicit Contexts(std::size_t length) : length_(length) {}

  std::size_t length() const { return length_; }
  std::size_t size() const { return starts_.size() - 1; }

  void add(std::span<const double> context) {
    require_context(context, length_);
    for (std::uint32_t place = 0; place < length_; ++place) {
      if (context[place] == 0) continue;
      places_.push_back(place);
      values_.push_back(context[place]);
    }
    starts_.push_back(places_.size());
  }

  /// `to` has room for length() values.
  PULLARM_HOST_INLINE void copy(std::size_t row, double* to) const {
    const std::size_t first = starts_[row];
    const std::size_t end = starts_[row + 1];
    if (end - first == length_) return static_cast<void>(std::copy_n(&values_[first], length_, to));
    std::fill_n(to, length_, 0.0);
    for (std::size_t i = first; i < end; ++i) to[places_[i]] = values_[i];
  }

  std::vector<double> operator[](std::size_t row) const {
    std::vector<double> context(length_);
    copy(require_count("a context's number", row, 0, size() - 1), context.data());
    return context;
  }

  /// Asks for a row from memory some time before it is needed.
  PULLARM_HOST_INLINE void prefetch(std::size_t row) const {
    for (std::size_t i = starts_[row]; i < starts_[row + 1]; i += 8) {
      __builtin_prefetch(&values_[i]);
      __builtin_prefetch(&places_[i]);
    }
  }

 private:
  std::size_t length_ = 0;
  std::vector<std::size_t> starts_{0};
  std::vector<std::uint32_t> places_;
  std::vector<double> values_;
};

}  // namespace pullarm
