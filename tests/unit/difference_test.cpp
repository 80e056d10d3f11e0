// The evidence for a difference, and its threshold.
#include <pullarm/statistics/difference.hpp>
#include <pullarm/statistics/optimal_split.hpp>

#include "support/property.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

SampleMoments coin(double count, double rate) { return {count, rate, rate * (1 - rate)}; }

/// The gambler's wealth on unit normal values, at the true means that make it least.
double least_wealth(double first, double second, double evidence) {
  const double both = first + second;
  const double harmonic = first * second / both;
  const double gap = std::sqrt(2 * evidence / harmonic);
  const auto wealth = [&](double nuisance) {
    const double up = gap * second / both + nuisance / std::sqrt(both);
    const double down = gap * first / both - nuisance / std::sqrt(both);
    double sum = 0;
    for (int i = -120; i < 120; ++i) {
      const auto edge = [](double at) { return std::sinh(std::abs(at) < 120 ? at / 28 : at); };
      const double mass =
          (std::atan(edge(i + 1) / 0.6) - std::atan(edge(i) / 0.6)) / std::numbers::pi;
      const double odds = std::exp(edge(i + 0.5));
      for (int step = -40; step < 24; ++step) {
        const double v = std::log(harmonic) + step / 4.0;
        const double a = std::exp(-v / 2) / (1 + odds);
        const double b = a * odds;
        const double density =
            std::sqrt(2.0) / (4.2 * std::numbers::pi * (1 + std::pow((v - 6.6) / 4.2, 4)));
        sum +=
            mass * density / 4 * std::exp(first * a * (up - a / 2) + second * b * (down - b / 2));
      }
    }
    return sum;
  };
  double low = -12;
  double high = 12;
  while (high - low > 0.05) {
    const double middle = (low + high) / 2;
    (wealth(middle + 0.01) < wealth(middle) ? low : high) = middle;
  }
  return wealth(low);
}

}  // namespace

TEST_CASE("at the threshold the mixture's wealth has passed one over the risk") {
  const std::pair<double, double> counts[] = {{1, 1},     {100, 100},   {1e3, 1e3}, {3e4, 3e4},
                                              {1e6, 1e6}, {1e12, 1e12}, {2e4, 3e4}, {2e4, 4e4},
                                              {8e4, 2e4}, {1e3, 1e4},   {2e4, 2e6}, {1, 1e7}};
  for (const double risk : {0.25, 0.025, 1e-4, 1e-9}) {
    for (const auto& pair : counts) {
      INFO(pair.first, " and ", pair.second, " at ", risk);
      const auto [first, second] = pair;
      const double surprise = -std::log(risk);
      const double enough = enough_evidence(first, second, surprise);
      CHECK(least_wealth(first, second, enough) * risk >= 1);
      CHECK(least_enough_evidence(first + second, surprise) + extra_for_uneven(first, second) <=
            enough + 1e-12);
    }
  }
}

TEST_CASE("for coins the evidence is the likelihood ratio against their pooled rate") {
  const Scale unit{{0, 1}};
  for (const auto& [a, b] : {std::pair{coin(1000, 0.05), coin(300, 0.02)},
                             {coin(7, 1), coin(3, 0)},
                             {coin(1e9, 0.5), coin(1e9, 0.4999)},
                             {coin(50, 0.1), coin(5000, 0)}}) {
    const double common = pooled(a, b).mean;
    const double exact =
        a.count * coin_divergence(a.mean, common) + b.count * coin_divergence(b.mean, common);
    CHECK(evidence_of_gap(a, b, a.mean - b.mean, unit) == doctest::Approx(exact));
  }
}

TEST_CASE("property: the quick bound never hides evidence, and the interval inverts it") {
  check_property(3000, [] {
    const auto sample = [] {
      const double mean = std::pow(*rc::gen::inRange(0, 101) / 100.0, 3);
      return SampleMoments{std::round(std::pow(10, *rc::gen::inRange(0, 60) / 10.0)), 1 + 4 * mean,
                           16 * mean * (1 - mean) * *rc::gen::element(0.0, 0.01, 0.3, 1.0)};
    };
    const SampleMoments a = sample();
    const SampleMoments b = sample();
    const Scale scale = *rc::gen::element(Scale{{1, 5}}, Scale{{1, 5}}, Scale{.sigma = 2}, Scale{});
    const double level = *rc::gen::inRange(3, 30);
    const double gap = gap_for_evidence(a, b, level, scale);
    RC_PRE(gap > 0 && gap < 0.999 * (a.mean - b.mean + 4));
    RC_ASSERT(evidence_of_gap(a, b, gap, scale) <= 1.002 * level);
    RC_ASSERT(evidence_of_gap(a, b, gap, scale) >= 0.99 * level);
    RC_ASSERT(may_be_evident(a, b, gap, scale, 0.999 * level));
  });
}
