#include "support/checks.hpp"

#include <boost/math/distributions/chi_squared.hpp>

namespace pullarm::test {

bool contains(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

void check_mean(const Summary& sample, double exact) {
  INFO("mean ", sample.mean, " +- ", sample.se, " against ", exact);
  CHECK(std::abs(sample.mean - exact) <= 4 * sample.se + 1e-12 * std::abs(exact));
}

void check_same_mean(const Summary& a, const Summary& b) {
  INFO(a.mean, " +- ", a.se, " against ", b.mean, " +- ", b.se);
  CHECK(std::abs(a.mean - b.mean) <= 4 * std::hypot(a.se, b.se) + 1e-12 * std::abs(a.mean));
}

void check_fit(const std::vector<double>& counts, const std::vector<double>& weights) {
  REQUIRE(counts.size() == weights.size());
  double draws = 0;
  double total = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    draws += counts[i];
    total += weights[i];
  }
  double statistic = 0;
  double freedom = -1;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const double expected = draws * weights[i] / total;
    if (expected == 0) {
      CHECK(counts[i] == 0);
      continue;
    }
    statistic += (counts[i] - expected) * (counts[i] - expected) / expected;
    freedom += 1;
  }
  if (freedom > 0) CHECK(statistic < quantile(complement(boost::math::chi_squared(freedom), 6e-5)));
}

}  // namespace pullarm::test
