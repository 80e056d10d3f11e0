// Regret against the independent figures in tests/reference.
#include <pullarm/io/arms_spec.hpp>

#include "support/built_in.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

void check_matches(const Summary& ours, const Record& row, const std::string& column,
                   double tolerance = 4) {
  const double sd = std::max(ours.sd, row.number(column + "_sd"));
  const double se =
      sd * std::sqrt(1 / row.number("runs") + 1 / static_cast<double>(ours.values.size()));
  INFO(column, ": ", ours.mean, " against ", row.at(column), " +- ", se);
  CHECK(std::abs(ours.mean - row.number(column)) <= tolerance * se);
}

void check_grids(std::size_t stride) {
  const std::vector<Record> rows = reference("grids.csv");
  REQUIRE(rows.size() == 286);
  for (std::size_t i = 0; i < rows.size(); i += stride) {
    const Record& row = rows[i];
    const std::string policy = row.at("policy") + ":alpha=" + row.at("alpha") + ",m=" + row.at("m");
    INFO(policy);
    const Result result = run(policy, movielens(), {.horizon = 50'000, .runs = row.count("runs")});
    check_matches(result.regret(), row, "regret", 4.5);
  }
}

}  // namespace

TEST_SUITE("slow") {
  TEST_CASE("the papers' presets match every reference row") {
    const std::vector<Record> rows = reference("papers.csv");
    REQUIRE(rows.size() == 38);
    for (const Record& row : rows) {
      INFO(row.at("policy"), " on ", row.at("arms"), " at ", row.at("round"));
      const bool sampled = !row.at("sample_regret").empty();
      const Result result =
          run(row.at("policy"), io::parse_arms(row.at("arms")),
              {.horizon = row.count("round"), .runs = row.count("runs"), .sample_regret = sampled});
      check_matches(result.regret(), row, "regret");
      check_matches(result.realised_regret(), row, "realised_regret");
      if (sampled) check_matches(result.sample_regret(), row, "sample_regret");
    }
  }

  TEST_CASE("the standard policies match every row from SMPyBandits") {
    const std::vector<Record> rows = reference("smpybandits.csv");
    REQUIRE(rows.size() == 36);
    std::map<std::string, Result> results;
    for (const Record& row : rows) {
      const std::string& policy = row.at("pullarm");
      if (!results.contains(policy)) {
        results.emplace(policy,
                        run(policy, BernoulliArms{0.3, 0.5, 0.7},
                            {.horizon = 2000, .runs = row.count("runs"), .at = {100, 500, 1000}}));
      }
      const Summary ours = results.at(policy).regret(row.count("t"));
      INFO(policy, " at ", row.at("t"), ": ", ours.mean, " against ", row.at("regret_mean"));
      CHECK(std::abs(ours.mean - row.number("regret_mean")) <=
            4 * std::hypot(ours.se, row.number("regret_se")));
    }
  }

  TEST_CASE("late and batched rewards match every reference row") {
    const std::vector<Record> rows = reference("late.csv");
    REQUIRE(rows.size() == 8);
    for (const Record& row : rows) {
      INFO(row.at("arms"), ", delay ", row.at("delay"), ", batch ", row.at("batch"));
      const Result result = run(row.at("policy"), io::parse_arms(row.at("arms")),
                                {.horizon = row.count("horizon"),
                                 .runs = row.count("runs"),
                                 .delay = row.count("delay"),
                                 .batch = row.count("batch")});
      check_matches(result.regret(), row, "regret");
    }
  }

  TEST_CASE("a sample of Qu's grids matches the reference") { check_grids(12); }

  // A minute's work: tests/run --no-skip --test-case='all of*'
  TEST_CASE("all of Qu's grids match the reference" * doctest::skip()) { check_grids(1); }
}
