// Assertions shared by the tests.
#pragma once
#include <doctest/doctest.h>

#include <boost/math/distributions/chi_squared.hpp>
#include <pullarm/statistics/summary.hpp>
#include <string>

namespace pullarm::test {

inline bool contains(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

template <class Error = std::invalid_argument, class Work>
std::string message_of(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

#define CHECK_REFUSED(expression, part)                                                   \
  do {                                                                                    \
    const std::string refusal = ::pullarm::test::message_of([&] { (void)(expression); }); \
    CHECK_MESSAGE(::pullarm::test::contains(refusal, part), refusal);                     \
  } while (false)

inline void check_mean(const Summary& sample, double exact) {
  INFO("mean ", sample.mean, " +- ", sample.se, " against ", exact);
  CHECK(std::abs(sample.mean - exact) <= 4 * sample.se + 1e-12 * std::abs(exact));
}

inline void check_same_mean(const Summary& a, const Summary& b) {
  INFO(a.mean, " +- ", a.se, " against ", b.mean, " +- ", b.se);
  CHECK(std::abs(a.mean - b.mean) <= 4 * std::hypot(a.se, b.se) + 1e-12 * std::abs(a.mean));
}

/// Pearson's test, at the level of four standard errors. The weights may be on any scale.
inline void check_fit(const std::vector<double>& counts, const std::vector<double>& weights) {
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

/// Sorts draws into equally likely bins through their exact distribution function.
template <class Cdf>
void check_distribution(const std::vector<double>& draws, Cdf cdf) {
  std::vector<double> counts(50);
  for (const double draw : draws)
    counts[std::min<std::size_t>(49, static_cast<std::size_t>(50 * cdf(draw)))] += 1;
  check_fit(counts, std::vector<double>(50, 1));
}

}  // namespace pullarm::test
