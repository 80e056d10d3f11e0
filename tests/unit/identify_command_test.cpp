// pullarm identify.
#include "support/command.hpp"

using namespace pullarm;
using namespace pullarm::test;

TEST_CASE("identify compares the even split with the best few, and ranks them") {
  const std::string line = "identify --arms bernoulli:0.5,0.3,0.1,0.1,0.1 --runs 200";
  const std::vector<Record> rows = csv_from(line);
  REQUIRE(rows.size() == 4);
  CHECK(rows[0].at("policy") == "round-robin");
  CHECK(rows[0].at("rank") == "4");
  for (const Record& row : rows) {
    CHECK(row.number("samples") > row.number("lower_bound"));
    CHECK(row.number("samples_p5") < row.number("samples_p95"));
    // With no error in 200 runs, the exact upper limit is 1 - 0.025^(1/200).
    if (row.number("error_rate") == 0)
      CHECK(row.number("error_high") == doctest::Approx(0.0182753));
  }
  const std::vector<Record> late = csv_from(line + " --policy top-two --delay 0|500");
  CHECK(late.at(1).number("samples") > late.at(0).number("samples") + 500);
  const std::vector<Record> budget =
      csv_from(line + " --budget 60 --policy fixed:arm=#2 --policy successive-rejects");
  CHECK(budget.at(1).at("rank") == "1");
  CHECK(contains(command_line("identify --arms bernoulli:0.5,0.5 --horizon 100").out,
                 "Unfinished runs count"));
  check_rejected(line + " --budget 60 --confidence 0.9", "excludes");
  check_rejected(line + " --budget 4", "--budget");
  check_rejected(line + " --device cuda", "cannot run on a GPU");
}

TEST_CASE("identify draws, writes each run, and carries on from a checkpoint of the same rule") {
  const Scratch scratch;
  const std::string line =
      "identify --arms gaussian:1/1,0/1 --runs 30 --checkpoint " + scratch.path("kept");
  const Reply first = command_line(line + " --plot " + scratch.path("a.svg") + " --per-run " +
                                   scratch.path("runs.csv"));
  REQUIRE(first.status == 0);
  CHECK(contains(read_text(scratch.path("a.svg")), "share of runs finished"));
  const std::vector<Record> runs = records_in(read_text(scratch.path("runs.csv")));
  CHECK(runs.size() == 120);
  CHECK(runs.at(0).number("samples") > 2);
  CHECK(command_line(line).out == first.out);
  for (const char* other : {" --confidence 0.9", " --tolerance 0.1", " --threshold heuristic"})
    CHECK(command_line(line + other).status == 2);
  CHECK(command_line("identify --arms gaussian:1/1,0/1 --budget 9 --plot " + scratch.path("b.svg"))
            .status == 0);
  CHECK(contains(read_text(scratch.path("b.svg")), "error rate"));
}

TEST_CASE("lucb finishes where a tolerance reaches past the top of the range") {
  const Record row = csv_from(
      "identify --arms random-bernoulli:100 --policy lucb --tolerance 0.05 --runs 32 --horizon "
      "100000")[0];
  CHECK(row.number("unfinished") == 0);
  CHECK(row.number("error_rate") == 0);
}
