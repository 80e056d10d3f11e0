#include <pullarm/simulation/study.hpp>

#include "support/built_in.hpp"
#include "support/command.hpp"

using namespace pullarm;
using namespace pullarm::test;

TEST_CASE("steps are exact in decimal and include both ends") {
  CHECK(steps(0, 0.5, 0.1) == std::vector<double>{0, 0.1, 0.2, 0.3, 0.4, 0.5});
  CHECK(steps(0.2, 3.8, 0.3).size() == 13);
  CHECK(steps(0.2, 3.8, 0.3)[5] == 1.7);
  CHECK(steps(-1, 0.9, 1) == std::vector<double>{-1, 0});
  CHECK_REFUSED(steps(0, 1, 0), "step");
  CHECK_REFUSED(steps(1, 0, 0.1), "end");
  CHECK_REFUSED(steps(0, 1, 1e-9), "number of values");
}

TEST_CASE("a library sweep's cell is the policy with those parameters") {
  Study study{movielens()};
  const auto make = [](double scale, Clock clock) { return Ucb1{scale, clock}; };
  study.sweep("ucb1", make, Axis{"scale", {0.5, 1.0}},
              Axis<Clock>{"clock", {Clock::round, Clock::horizon}});
  const RunOptions options{.horizon = 500, .runs = 30};
  const Ranking ranking = study.run(options);
  REQUIRE(ranking.entries.size() == 4);
  for (const Entry& entry : ranking.entries)
    CHECK(entry.result == run(entry.label, movielens(), options));

  const Ranking again = study.confirm(ranking, options, 1, {"ucb1:scale=1,clock=horizon"});
  REQUIRE(again.entries.size() == 2);
  CHECK(again.entries[0].label == ranking.placings()[0].entry->label);
  CHECK(again.entries[0].result ==
        run(again.entries[0].label, movielens(), {.horizon = 500, .runs = 30, .seed = 2}));
}

TEST_CASE("among equally good cells, few rankings call any one behind") {
  int wrongly_behind = 0;
  constexpr int rankings = 1000;
  Engine engine(1);
  for (int trial = 0; trial < rankings; ++trial) {
    Ranking ranking;
    for (int cell = 0; cell < 20; ++cell) {
      Result result({.horizon = 1, .runs = 10}, 1);
      for (std::uint64_t run = 0; run < 10; ++run)
        result.add({0, {run}, {normal_quantile(engine.uniform()), 0, 0}, {1}});
      ranking.entries.push_back({std::to_string(cell), {}, result});
    }
    for (const Placing& placing : ranking.placings()) {
      if (placing.entry->label == "0" && placing.behind) ++wrongly_behind;
    }
  }
  CHECK(wrongly_behind > 0);
  CHECK(wrongly_behind < 0.05 * rankings);
}

TEST_CASE("pullarm sweep adds a column for each swept parameter, and confirms") {
  const std::string line = "sweep --arms movielens --horizon 300 --runs 8 --policy ";
  const auto rows =
      csv_from(line + "qu-wa-aoucb:alpha=0..1/0.1,m=1|2,scale=2 --policy uniform --confirm 12");
  REQUIRE(rows.size() == 23 + 10);
  CHECK(rows[7].at("policy") == "qu-wa-aoucb:alpha=0.3,m=2,scale=2");
  CHECK(rows[7].at("alpha") == "0.3");
  CHECK(rows[7].at("m") == "2");
  CHECK_FALSE(rows[7].contains("scale"));
  CHECK(rows[7].number("regret") ==
        run(rows[7].at("policy"), movielens(), {.horizon = 300, .runs = 8}).regret().mean);
  CHECK(rows[22].at("alpha").empty());
  CHECK(rows[23].at("stage") == "confirm");
  CHECK(rows[23].at("runs") == "12");
  check_rejected(line + "ucb1:scale=1..2", "FROM..TO/STEP");
  check_rejected(line + "wa-ucb1:alpha=0..2/1", "alpha=2");
  check_rejected(line + "wa-ucb1:alpha=0..1/0.001,m=1..2/0.001", "number of cells");
}
