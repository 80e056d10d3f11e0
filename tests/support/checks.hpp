// Assertions shared by the tests.
#pragma once
#include <doctest/doctest.h>

#include <pullarm/statistics/summary.hpp>
#include <string>

namespace pullarm::test {

bool contains(const std::string& text, std::string_view part);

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

void check_mean(const Summary& sample, double exact);

void check_same_mean(const Summary& a, const Summary& b);

/// Pearson's test, at the level of four standard errors. The weights may be on any scale.
void check_fit(const std::vector<double>& counts, const std::vector<double>& weights);

/// Sorts draws into equally likely bins through their exact distribution function.
template <class Cdf>
void check_distribution(const std::vector<double>& draws, Cdf cdf) {
  std::vector<double> counts(50);
  for (const double draw : draws)
    counts[std::min<std::size_t>(49, static_cast<std::size_t>(50 * cdf(draw)))] += 1;
  check_fit(counts, std::vector<double>(50, 1));
}

}  // namespace pullarm::test
