// A predictor as plain numbers. Its pack() lists them once, for writing and reading alike.
#pragma once
#include <pullarm/engine/heap_array.hpp>
#include <span>
#include <stdexcept>

namespace pullarm::detail {

struct NumberWriter {
  static constexpr bool reads = false;
  std::vector<double> numbers{};

  void operator()(const auto&... values) { (numbers.push_back(static_cast<double>(values)), ...); }
  void count(std::size_t value, std::size_t /*most*/) { (*this)(value); }
};

class NumberReader {
 public:
  static constexpr bool reads = true;

  explicit NumberReader(std::span<const double> numbers) : left_(numbers) {}

  template <std::floating_point... Values>
  void operator()(Values&... values) {
    ((values = static_cast<Values>(next(std::numeric_limits<Values>::max()))), ...);
  }
  void count(std::size_t& value, std::size_t most) {
    value = static_cast<std::size_t>(std::abs(next(static_cast<double>(most))));
  }
  void require_end() const { require(left_.empty()); }

  static void require(bool holds) {
    if (!holds)
      throw std::invalid_argument("the agent's state is damaged: its model is not this policy's");
  }

 private:
  double next(double largest) {
    require(!left_.empty() && std::abs(left_[0]) <= largest);
    const double value = left_[0];
    left_ = left_.subspan(1);
    return value;
  }

  std::span<const double> left_;
};

}  // namespace pullarm::detail
