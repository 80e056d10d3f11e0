#include <pullarm/policies/ucb1.hpp>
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

TEST_CASE("among equally good entries, at most 5% of rankings call any of them behind") {
  constexpr double rankings = 600;
  constexpr std::size_t runs = 20;
  Engine engine(1);
  for (const int entries : {2, 8, 20, 100}) {
    double wrong = 0;
    for (int trial = 0; trial < rankings; ++trial) {
      Ranking ranking;
      for (int cell = 0; cell < entries; ++cell) {
        Block block{.pulls = {1}};
        double* const figures = block.add_runs(0, runs, 3);
        for (std::size_t run = 0; run < runs; ++run)
          figures[3 * run] = normal_quantile(engine.uniform());
        ranking.entries.push_back({"", {}, Result({.horizon = 1, .runs = runs}, 1)});
        ranking.entries.back().result.add(block);
      }
      const std::vector<Placing> placings = ranking.placings();
      wrong +=
          std::any_of(placings.begin(), placings.end(), [](const Placing& x) { return x.behind; });
    }
    INFO(entries, " entries: ", wrong);
    CHECK(wrong > 0);
    CHECK(wrong / rankings < 0.05 + 2 * std::sqrt(0.05 * 0.95 / rankings));
  }
}

TEST_CASE("a list that reads as one number with thousands separators is refused") {
  const std::string line = "simulate --arms bernoulli:0.5 --policy ucb1 --runs 1 --horizon ";
  for (const char* list : {"2,500", "50,100", "500,100", "1,000", "100,500,200", "900 --at 2,500"})
    check_rejected(line + list, "thousands separators");
  for (const char* list : {"100,500", "2,50", "20,1500", "1500,200"})
    CHECK(csv_from(line + list).size() == 2);
  CHECK(csv_from("simulate --arms bernoulli:0.5 --policy ucb1", {"--horizon", "2, 500"}).size() ==
        2);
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

TEST_CASE("one study holds several problems, and each gives what it would alone") {
  const RunOptions options{.horizon = 300, .runs = 20};
  const Ranking ranking = [&] {
    Study study = study_of(BernoulliArms{0.2, 0.7}, {"ucb1"});
    add_built_in(study.use_arms(movielens()), {"ucb1:scale=0.5|2"});
    return study.run(options);
  }();
  CHECK(ranking["ucb1"] == run("ucb1", BernoulliArms{0.2, 0.7}, options));
  CHECK(ranking["ucb1:scale=2"] == run("ucb1:scale=2", movielens(), options));
}

TEST_CASE("a ranking goes by any metric, in the direction that is better") {
  // The first never pulls the best arm but loses little. The second finds it one time in three.
  const Ranking ranking =
      study_of(BernoulliArms{0.89, 0.9, 0}, {"fixed", "uniform"}).run({.horizon = 300});
  CHECK(ranking.placings()[0].entry->label == "fixed");
  const std::vector<Placing> by_share = ranking.placings({}, Metric::best_arm_share);
  CHECK(by_share[0].entry->label == "uniform");
  CHECK(by_share[1].behind);
  check_mean(by_share[1].difference, -1.0 / 3);
  CHECK_REFUSED(ranking.placings({}, Metric::sample_regret), "RunOptions::sample_regret");
}
