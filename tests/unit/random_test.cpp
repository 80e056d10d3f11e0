#include <boost/math/distributions/normal.hpp>
#include <pullarm/numeric/batch.hpp>
#include <pullarm/numeric/fields.hpp>
#include <pullarm/random/discrete.hpp>
#include <pullarm/random/engine.hpp>
#include <pullarm/random/normal.hpp>
#include <random>
#include <set>

#include "support/checks.hpp"

// After numeric/batch.hpp, which quiets GCC 12's warnings about the intrinsics that both include.
#include <Random123/philox.h>

using namespace pullarm;
using namespace pullarm::test;

namespace {

template <Number Real>
double last_lane(const Real& value) {
  return detail::lanes_of(value).back();
}

double normal_cdf(double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; }

}  // namespace

TEST_CASE_TEMPLATE("Philox gives Random123's answers", Real, double, Batch) {
  std::mt19937 source(1);
  const auto word = [&] { return static_cast<std::uint32_t>(source()); };
  for (int trial = 0; trial < 200; ++trial) {
    const philox4x32_ctr_t counter{{word(), word(), word(), word()}};
    const philox4x32_key_t key{{word(), word()}};
    const auto wide = [&](int i) { return Bits<Real>(std::uint64_t{counter.v[i]}); };
    PhiloxWords<Real> ours[] = {{wide(0), wide(1), wide(2), wide(3)}};
    philox(ours, std::uint64_t{key.v[1]} << 32 | key.v[0]);
    const philox4x32_ctr_t theirs = philox4x32(counter, key);
    const Bits<Real> words[] = {ours[0].w0, ours[0].w1, ours[0].w2, ours[0].w3};
    for (int i = 0; i < 4; ++i) {
      CHECK(last_lane(Stream<Real>::fraction(words[i] << 32, 0)) * 0x1p32 == theirs.v[i]);
    }
  }
}

TEST_CASE("each part of a draw's address changes the draw") {
  static_assert(std::uniform_random_bit_generator<Engine>);
  const std::set<std::uint64_t> draws{
      Engine(1)(),
      Engine(2)(),
      Engine(1 + (1ULL << 40))(),
      Engine(1, 1)(),
      Engine(1, 0, Purpose::score)(),
      Engine(1, 0, Purpose::reward, 1)(),
      Engine(1, 0, Purpose::reward, 0, 1)(),
      Engine(1, 0, Purpose::reward, 0, 1ULL << 32)(),
  };
  CHECK(draws.size() == 8);
}

TEST_CASE("a long stream is uniform and does not repeat when its block counter wraps") {
  Engine engine(3);
  std::vector<double> draws(300'000);
  for (double& draw : draws) draw = engine.uniform();
  check_distribution(draws, [](double u) { return u; });
  CHECK(std::set<double>(draws.begin(), draws.end()).size() == draws.size());
  CHECK(Stream<double>::fraction(0, 0x1p-53) > 0);
  CHECK(Stream<double>::fraction(~0ULL, 0x1p-53) < 1);
}

TEST_CASE("batch log, exp and pow agree with the C library") {
  Engine engine(4);
  double worst = 0;
  const auto compare = [&](const Batch& ours, double exact) {
    worst = std::max(worst, std::abs(last_lane(ours) / exact - 1));
  };
  for (int trial = 0; trial < 100'000; ++trial) {
    const double x = (engine.uniform() - 0.5) * (trial % 2 == 0 ? 1400 : 1e-3);
    compare(math::exp(Batch(x)), std::exp(x));
    compare(math::log(Batch(std::exp(x))), std::log(std::exp(x)));
  }
  CHECK(worst < 1e-15);
  compare(math::pow(Batch(3.5), 1.7), std::pow(3.5, 1.7));
  compare(math::log(Batch(1e-310)), std::log(1e-310));
  CHECK(worst < 2e-15);
  CHECK(last_lane(math::pow(Batch(0.0), 0.2)) == 0);
  CHECK(last_lane(math::log(Batch(0.0))) == -infinity);
  CHECK(last_lane(math::exp(Batch(-infinity))) == 0);
  CHECK(last_lane(math::exp(Batch(800.0))) == infinity);
  CHECK(std::isnan(last_lane(math::log(Batch(-1.0)))));
  CHECK(std::isnan(last_lane(math::exp(Batch(std::nan(""))))));
}

TEST_CASE_TEMPLATE("the normal quantile agrees with Boost.Math", Real, double, Batch) {
  for (const double p : {0x1p-53, 1e-12, 1e-6, 0.01, 0.074, 0.076, 0.3, 0.8, 0.99, 1 - 1e-13}) {
    const double exact = quantile(boost::math::normal(), p);
    CHECK(last_lane(normal_quantile(Real(p))) == doctest::Approx(exact).epsilon(1e-14));
  }
}

TEST_CASE_TEMPLATE("normal pairs are normal and independent", Real, double, Batch) {
  Engine engine(5);
  std::vector<double> firsts;
  std::vector<double> seconds;
  std::vector<double> sums;
  for (int trial = 0; trial < 100'000; ++trial) {
    const double radius = engine.uniform();
    const auto [first, second] = normal_pair(Real(radius), Real(engine.uniform()));
    firsts.push_back(last_lane(first));
    seconds.push_back(last_lane(second));
    sums.push_back(last_lane(first + second) / std::sqrt(2.0));
  }
  for (const auto& draws : {firsts, seconds, sums}) check_distribution(draws, normal_cdf);
}

TEST_CASE_TEMPLATE("discrete samplers give each value exactly its share of [0, 1]", Table,
                   CumulativeTable, AliasTable, DiscreteTable) {
  Engine engine(6);
  for (const std::size_t size : {1U, 2U, 5U, 7U, 40U}) {
    if (std::same_as<Table, CumulativeTable> && size > CumulativeTable::most_values) continue;
    std::vector<Outcome> outcomes;
    for (std::size_t i = 0; i < size; ++i) {
      outcomes.push_back({static_cast<double>(i), std::pow(engine.uniform(), 3)});
    }
    const Table table(outcomes);
    constexpr int points = 200'000;
    std::vector<double> shares(size);
    for (int point = 0; point < points; ++point) {
      const double u = (point + 0.5) / points;
      shares.at(static_cast<std::size_t>(point % 2 == 0 ? table(u) : last_lane(table(Batch(u))))) +=
          1.0 / points;
    }
    for (std::size_t i = 0; i < size; ++i) {
      CHECK(std::abs(shares[i] - outcomes[i].weight / total_weight(outcomes)) <
            static_cast<double>(size) / points);
    }
    CHECK(table(1 - 0x1p-53) < static_cast<double>(size));
  }
}
