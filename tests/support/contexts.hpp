// Made-up visitors, and a ridge regression written out plainly.
#pragma once
#include <pullarm/contextual.hpp>

#include "support/checks.hpp"

namespace pullarm::test {

/// Uniform on (-1, 1).
inline std::vector<double> visitor(Engine& engine, std::size_t features) {
  std::vector<double> context(features);
  for (double& value : context) value = 2 * engine.uniform() - 1;
  return context;
}

/// The arm whose feature is the largest.
inline std::size_t suited_to(const std::vector<double>& context, std::size_t arms) {
  const auto end = context.begin() + static_cast<std::ptrdiff_t>(arms);
  return static_cast<std::size_t>(std::max_element(context.begin(), end) - context.begin());
}

/// Solved by Gauss-Jordan elimination in long double each time that it is asked.
class PlainRidge {
 public:
  explicit PlainRidge(std::size_t features, double ridge = 1)
      : rows_(features, std::vector<long double>(features + 2)) {
    for (std::size_t i = 0; i < features; ++i) rows_[i][i] = ridge;
  }

  void add(std::span<const double> x, double reward, long double weight = 1) {
    for (std::size_t i = 0; i < x.size(); ++i) {
      for (std::size_t j = 0; j < x.size(); ++j) rows_[i][j] += weight * x[i] * x[j];
      rows_[i][x.size()] += weight * x[i] * reward;
    }
  }

  /// The mean and the width.
  std::pair<double, double> at(std::span<const double> x) const {
    auto rows = rows_;
    const std::size_t size = x.size();
    for (std::size_t i = 0; i < size; ++i) rows[i][size + 1] = x[i];
    for (std::size_t pivot = 0; pivot < size; ++pivot) {
      for (std::size_t i = 0; i < size; ++i) {
        const long double factor = i == pivot ? 0 : rows[i][pivot] / rows[pivot][pivot];
        for (std::size_t j = pivot; j < size + 2; ++j) rows[i][j] -= factor * rows[pivot][j];
      }
    }
    long double mean = 0;
    long double variance = 0;
    for (std::size_t i = 0; i < size; ++i) {
      mean += x[i] * rows[i][size] / rows[i][i];
      variance += x[i] * rows[i][size + 1] / rows[i][i];
    }
    return {static_cast<double>(mean), static_cast<double>(std::sqrt(variance))};
  }

 private:
  std::vector<std::vector<long double>> rows_;
};

/// LinUCB, which leaves the last prediction that it was shown where a test can read it.
struct Spy {
  static inline thread_local Prediction<double> last{};
  double discount = 1;

  static std::string name() { return "spy"; }
  void keys(auto&& key) { key("discount", discount); }

  struct Rule {
    LinearModel model;
    static double score(const Prediction<double>& arm) { return (last = arm).mean + arm.width; }
  };
  Rule bind(const Problem& /*problem*/) const { return {{1, discount}}; }
};

inline Prediction<double> prediction_of(ContextualAgent& spy, const Context& context,
                                        std::size_t arm) {
  spy.probabilities(context, {arm});
  return Spy::last;
}

inline void check_agrees(ContextualAgent& spy, std::size_t arm, const PlainRidge& plain,
                         const std::vector<double>& context, double tolerance = 1e-8) {
  const Prediction<double> own = prediction_of(spy, context, arm);
  const auto [mean, width] = plain.at(context);
  CHECK(own.mean == doctest::Approx(mean).epsilon(tolerance));
  CHECK(own.width / width == doctest::Approx(1).epsilon(tolerance));
}

}  // namespace pullarm::test
