#include "support/command.hpp"

#include <nlohmann/json.hpp>

#include "support/built_in.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {
const std::string small = "simulate --arms bernoulli:0.3,0.5,0.7 --horizon 500 --runs 50";
}

TEST_CASE("CSV has the documented columns and the library's figures at full precision") {
  const auto rows = csv_from(small + " --policy uniform --policy ucb1:scale=0.5,clock=horizon");
  REQUIRE(rows.size() == 2);
  const BernoulliArms arms{0.3, 0.5, 0.7};
  const Result uniform = run("uniform", arms, {.horizon = 500, .runs = 50});
  const Result leader = run("qu-ucb1", arms, {.horizon = 500, .runs = 50});
  const std::pair<const char*, double> expected[] = {
      {"horizon", 500},
      {"round", 500},
      {"runs", 50},
      {"regret", uniform.regret().mean},
      {"regret_sd", uniform.regret().sd},
      {"regret_se", uniform.regret().se},
      {"regret_p50", uniform.regret().median()},
      {"regret_p99", uniform.regret().quantile(0.99)},
      {"regret_max", uniform.regret().quantile(1)},
      {"realised_regret", uniform.realised_regret().mean},
      {"realised_regret_sd", uniform.realised_regret().sd},
      {"best_arm_share", uniform.best_arm_share().mean},
      {"difference", paired_difference(uniform, leader).mean},
      {"difference_se", paired_difference(uniform, leader).se},
  };
  for (const auto& column : expected) CHECK(rows[0].number(column.first) == column.second);
  CHECK(rows[1].at("policy") == "ucb1:scale=0.5,clock=horizon");
  CHECK(rows[1].number("difference") == 0);
}

TEST_CASE("output is byte-identical for 1, 2 and 7 threads") {
  const std::string line =
      "simulate --arms movielens --policy pi-ts --policy qu-wa-ucb-tuned --horizon 2000 --runs 100 "
      "--at 10,2000 --format csv --threads ";
  const std::string one = command_line(line + "1").out;
  CHECK(records_in(one).size() == 4);
  CHECK(command_line(line + "2").out == one);
  CHECK(command_line(line + "7").out == one);
}

TEST_CASE("--at reads one run part-way, and several horizons run afresh") {
  const std::string line = "simulate --arms movielens --policy etc --runs 20 --horizon ";
  const auto part_way = csv_from(line + "5000 --at 500");
  const auto afresh = csv_from(line + "500,5e3");
  REQUIRE(part_way.size() == 1);
  REQUIRE(afresh.size() == 2);
  CHECK(part_way[0].at("horizon") == "5000");
  CHECK(part_way[0].at("round") == afresh[0].at("round"));
  CHECK(part_way[0].at("regret") != afresh[0].at("regret"));
}

TEST_CASE("JSON records the version, the arguments and the pulls") {
  const auto json = nlohmann::json::parse(command_line(small + " --policy ucb1 --format json").out);
  CHECK(json["version"].is_string());
  CHECK(json["arguments"][2] == "bernoulli:0.3,0.5,0.7");
  CHECK(json["results"][0]["regret"] == csv_from(small + " --policy ucb1")[0].number("regret"));
  CHECK(json["pulls"].size() == 3);
}

TEST_CASE("--per-run writes the runs behind the mean") {
  const Scratch scratch;
  const auto rows = csv_from(small + " --policy ucb1 --per-run " + scratch.path("runs.csv"));
  std::vector<double> regrets;
  for (const Record& row : records_in(read_text(scratch.path("runs.csv")))) {
    regrets.push_back(row.number("regret"));
  }
  CHECK(regrets.size() == 50);
  CHECK(Summary(regrets).mean == rows[0].number("regret"));
}

TEST_CASE("policies lists every policy and expands the presets") {
  const std::string listing = command_line("policies").out;
  for (const CatalogueEntry& entry : catalogue()) CHECK(contains(listing, entry.name));
  CHECK(contains(listing, "wa-aoucb:alpha=0.4,m=2,origin=0"));
}

TEST_CASE("bad input exits with 2 and one message naming the option") {
  const std::string arms = "simulate --policy ucb1 --horizon 10 --arms ";
  check_rejected(arms + "bernoulli:0.3,1.5", "--arms: bernoulli: probability must be in [0, 1]");
  check_rejected(arms + "bernoulli:", "number of arms");
  check_rejected(arms + "bernoulli:0.3,,0.5", "probability");
  check_rejected(arms + "gaussian:1", "MEAN/SD");
  check_rejected(arms + "random-ratings:-2", "number of arms");
  check_rejected(arms + "netflix", "movielens");
  check_rejected(arms + "movielens --runs 0", "--runs");
  check_rejected(arms + "movielens --runs 1.5", "--runs");
  check_rejected(arms + "movielens --seed x", "--seed");
  check_rejected(arms + "movielens --at 11", "--at");
  check_rejected(arms + "movielens --format xml", "--format");
  check_rejected(arms + "movielens --per-run /no/such/folder.csv", "--per-run");
  check_rejected(small + " --policy wa-ucb1:alpha=2",
                 "--policy wa-ucb1:alpha=2: weighted average: alpha");
  check_rejected(small + " --policy ucb1:scale=1|2", "pullarm sweep");
  check_rejected("simulate --arms movielens --policy ucb1", "--horizon");
  check_rejected("simulat", "simulat");
}

TEST_CASE("an empty argument, as from a variable that was not set, is refused") {
  CHECK(command_line("simulate --arms movielens", {"", "--horizon", "5"}).status == 2);
}
