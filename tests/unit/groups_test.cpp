// Many problems in one table, and late feedback through the command.
#include <fmt/format.h>

#include "support/built_in.hpp"
#include "support/table.hpp"

using namespace pullarm;
using namespace pullarm::test;
using doctest::Approx;

namespace {

const std::string by_test = " --successes clicks --trials views --group-by test";
const std::string heading = "test,arm,views,clicks\n";
const std::string rows = "t1,a,4,1\nt2,a,2,2\nt1,b,4,3\nt3,only,5,1\nt2,c,2,1\n";
const std::string understood = "t1/a:4:0.25 t1/b:4:0.75 t2/a:2:1 t2/c:2:0.5 t3/only:5:0.2 ";

std::string arms_in(const Table& table) {
  std::string text;
  for (const Record& row : csv_from("arms " + table.arms))
    text += fmt::format("{}/{}:{}:{} ", row.at("group"), row.at("arm"), row.at("observations"),
                        row.at("mean"));
  return text;
}

std::vector<Record> simulated(const Table& table, const std::string& more) {
  return csv_from("simulate " + table.arms + " " + more);
}

}  // namespace

TEST_CASE("every shape of table has the same groups, in any order of rows") {
  CHECK(arms_in({heading + rows, by_test}) == understood);
  CHECK(arms_in({heading + "t1,a,1,1\nt2,a,2,2\nt1,b,4,3\nt3,only,5,1\nt2,c,2,1\nt1,a,3,0\n",
                 by_test + " --arm-column arm"}) == understood);
  CHECK(arms_in({"test,arm,0,1\nt1,a,3,1\nt1,b,1,3\nt2,a,0,2\nt2,c,1,1\nt3,only,4,1\n",
                 " --group-by test"}) == understood);
  CHECK(arms_in({"arm,test,n,mean,sd\na,t1,4,0.25,1\nb,t1,4,0.75,1\na,t2,2,1,0\nc,t2,2,0.5,1\nonly,"
                 "t3,5,0.2,1\n",
                 " --group-by test --count-column n --mean-column mean --sd-column sd"}) ==
        understood);
  CHECK(arms_in({"test,arm,r,count\nt1,a,0,3\nt1,a,1,1\nt2,a,1,2\nt1,b,0,1\nt1,b,1,3\nt2,c,0,1\nt2,"
                 "c,1,1\nt3,only,0,4\nt3,only,1,1\n",
                 " --group-by test --arm-column arm --reward-column r --count-column count"}) ==
        understood);
  CHECK(arms_in({"a,b,test,c,only\n1,1,t1,,\n0,1,t1,,\n1,,t2,0,\n0,1,t1,,\n0,0,t1,,\n1,,t2,1,\n,,"
                 "t3,,1\n,,t3,,0\n,,t3,,0\n,,t3,,0\n,,t3,,0\n",
                 " --group-by test --wide"}) == understood);
}

TEST_CASE("totals of a group, of an arm across groups, or of everything are no arms") {
  for (const char* totals :
       {"Total,,17,8\n", "t2 Total,,4,3\nt1 Total,,8,4\n", ",,17,8\n",
        "t1,Total,8,4\nt2,Total,4,3\nt3,Total,5,1\n", "t1,,8,4\nt2,,4,3\nt3,,5,1\n,,17,8\n",
        "t1 Total,,8,4\nGrand Total,,17,8\n",
        "Total,a,6,3\nTotal,b,4,3\nTotal,c,2,1\nTotal,only,5,1\n"}) {
    INFO(totals);
    const std::string sorted =
        std::string_view(totals).starts_with("t1 T")
            ? "t1,a,4,1\nt1,b,4,3\nt1 Total,,8,4\nt2,a,2,2\nt2,c,2,1\nt3,only,5,1\nGrand "
              "Total,,17,8\n"
            : rows + totals;
    CHECK(arms_in({heading + sorted, by_test}) == understood);
    CHECK(arms_in({heading + sorted, by_test + " --arm-column arm"}) == understood);
  }
  const Table observations("g,arm,r\nx,a,1\ny,a,0\nAll,a,1\nAll,a,0\n",
                           " --group-by g --arm-column arm --reward-column r");
  CHECK(arms_in(observations) == "x/a:1:1 y/a:1:0 ");
  CHECK(contains(observations.notes(), "Totals, not groups: 'All'"));
}

TEST_CASE("one row that sums every group's observations is no group") {
  CHECK(arms_in({"g,arm,r\nx,a,2\nx,a,4\ny,a,7\nTotal,Total,13\n",
                 " --group-by g --arm-column arm --reward-column r"}) == "x/a:2:3 y/a:1:7 ");
}

TEST_CASE("a note says when the gains are the prior's") {
  const auto notes = [](const std::string& more) {
    const Table table(heading + more, by_test);
    return command_line("simulate --horizon 9 --format csv " + table.arms).err;
  };
  CHECK(contains(notes(rows), "too few observations"));
  CHECK(contains(notes("x,a,9000,0\nx,b,9000,0\n"), "too few observations"));
  CHECK_FALSE(contains(notes("x,a,9000,200\nx,b,9000,230\n"), "too few observations"));
}

TEST_CASE("groups that cannot be read are refused with the cause") {
  Table(heading + "t1,a,40,1\n,b,41,3\nt2,a,20,2\n,c,22,1\n", by_test)
      .check_error("names no group");
  Table(heading + rows + "t4,x,0,0\n", by_test).check_error("arm 'x' of 't4' has no observations");
  const Table thin(heading + rows, by_test + " --min-observations 3");
  CHECK(arms_in(thin) == "t1/a:4:0.25 t1/b:4:0.75 t3/only:5:0.2 ");
  CHECK(contains(thin.notes(), "Groups with no arm left, skipped: 1."));
  CHECK(contains(Table(heading + rows + "T1,c,4,1\n", by_test).notes(), "different groups"));
  const Table table(heading + rows, by_test);
  check_rejected("simulate --horizon 9 --resample-arms --as-observed " + table.arms, "only one of");
  check_rejected("simulate --horizon 9 --policy fixed:arm=b " + table.arms, "in group 't2'");
  check_rejected("simulate --horizon observed --at 9 " + table.arms, "--at must be");
  check_rejected("simulate --horizon 9 --arms movielens --group-by genre",
                 "--group-by takes a table");
  check_rejected("simulate --horizon observed --arms bernoulli:0.5", "no observations");
}

TEST_CASE("gains and totals are those worked out by hand") {
  const Table table(heading + rows, by_test + " --as-observed");
  // The first arms pay 0.25, 1 and 0.2 where the even split pays 0.5, 0.75 and 0.2.
  const auto found = simulated(table, "--policy fixed --horizon observed --runs 3");
  const struct {
    const char* group;
    double horizon, regret, extra, gain;
  } expected[] = {{"t1", 8, 4, -2, -0.5},
                  {"t2", 4, 0, 1, 1.0 / 3},
                  {"t3", 5, 0, 0, 0},
                  {"", 17, 4, -1, -1.0 / 8}};
  REQUIRE(found.size() == 4);
  for (std::size_t row = 0; row < 4; ++row) {
    CHECK(found[row].at("group") == expected[row].group);
    CHECK(found[row].number("horizon") == expected[row].horizon);
    CHECK(found[row].number("regret") == Approx(expected[row].regret));
    CHECK(found[row].number("extra") == Approx(expected[row].extra));
    CHECK(found[row].number("gain") == Approx(expected[row].gain));
  }
  CHECK(found[3].number("best_arm_share") == Approx(9.0 / 17));

  const Record early = simulated(table, "--policy fixed --horizon observed --at 6").back();
  CHECK(early.number("round") == 6 + 4 + 5);
  CHECK(early.number("regret") == Approx(3));

  // As costs, t1's first arm saves 2 of the even split's 4.
  CHECK(simulated(table, "--policy fixed --horizon observed --minimise")[0].number("gain") ==
        Approx(0.5));
  const Table times(
      "g,n,mean,sd\nx,5,10,1\nx,5,30,1\n",
      " --group-by g --count-column n --mean-column mean --sd-column sd --as-observed");
  CHECK(simulated(times, "--policy fixed --horizon 3 --minimise")[0].number("gain") == Approx(0.5));
}

TEST_CASE("the even split's reward is measured on changing and adversarial arms too") {
  const RunOptions options{.horizon = 3, .runs = 1, .expected_rewards = true};
  const PiecewiseArms<AnyStationaryArms> changing(
      {{1, BernoulliArms{0.2, 0.4}}, {3, BernoulliArms{0.9, 0.1}}});
  CHECK(gain_of(run("fixed", changing, options)).mean == Approx(1.3 / 1.1 - 1));
  CHECK(gain_of(run("fixed", RewardMatrix(2, {3, 5, 4, 4, 8, 2}), options)).mean ==
        Approx(15.0 / 13 - 1));
}

TEST_CASE("as observed, a group's result depends on no other, and twins are independent") {
  const std::string options = "--as-observed --policy thompson --horizon 200 --delay 5 --runs 300";
  const Table twins(heading + "x,a,9,4\nx,b,9,5\ny,a,9,4\ny,b,9,5\n", by_test);
  const auto both = simulated(twins, options);
  CHECK(both[1] == simulated({heading + "y,a,9,4\ny,b,9,5\n", by_test}, options)[0]);
  CHECK(both == simulated(twins, options + " --threads 1"));
  // With shared random numbers the total's sd would be their sum.
  CHECK(both[2].number("regret_sd") ==
        Approx(std::hypot(both[0].number("regret_sd"), both[1].number("regret_sd"))).epsilon(0.12));
}

TEST_CASE("the total's errors are those of its runs, which are the groups' added up") {
  const Table table(heading + "x,a,90,4\nx,b,90,15\ny,a,70,40\ny,b,60,5\n", by_test);
  const std::string path = table.scratch.path("runs.csv");
  const auto found = simulated(
      table, "--policy auto --policy uniform --horizon observed --runs 50 --per-run " + path);
  std::vector<double> differences(50);
  for (const Record& row : records_in(read_text(path))) {
    if (!row.at("group").empty())
      differences[row.count("run")] += row.number("regret") * (row.at("policy") == "auto" ? -1 : 1);
  }
  CHECK(found[5].number("difference") == Approx(Summary(differences).mean));
  CHECK(found[5].number("difference_se") == Approx(Summary(differences).se));
  CHECK(found[5].at("behind") == "1");
}

TEST_CASE("groups are resampled unless that is turned off, and only groups show a gain") {
  const Table table(heading + "x,a,1000,50\nx,b,1000,52\n", " --successes clicks --trials views");
  const std::string line = "simulate --policy fixed --horizon observed " + table.arms;
  CHECK(csv_from(line + " --group-by test")[0].number("regret_sd") > 0);
  CHECK(csv_from(line + " --group-by test") == csv_from(line + " --group-by test --resample-arms"));
  CHECK(csv_from(line + " --group-by test --as-observed")[0].number("regret_sd") == 0);
  CHECK(csv_from(line)[0].at("horizon") == "2000");
  CHECK_FALSE(contains(command_line(line).out, "gain"));
  CHECK_FALSE(csv_from(line)[0].contains("gain"));
  const Table means("g,n,mean,sd\nx,50,10,4\nx,50,10.5,4\n",
                    " --group-by g --count-column n --mean-column mean --sd-column sd");
  CHECK(simulated(means, "--policy fixed --horizon 10")[0].number("regret_sd") > 0);
}

TEST_CASE("groups work with sweeps, confirmation, JSON, figures and checkpoints") {
  const Table table(heading + rows + "=cmd,x,9,1\n", by_test);
  const std::string line =
      "sweep --policy ucb1:scale=0.5|1 --batch 2|3 --horizon 20,observed --confirm 4 --runs 9 " +
      table.arms;
  const auto found = csv_from(line);
  CHECK(found.size() == 2 * 2 * 4 * 5);
  CHECK(found[3].at("group") == "'=cmd");
  const std::string kept = line + " --checkpoint " + table.scratch.path("file");
  CHECK(csv_from(kept) == found);
  CHECK(contains(command_line(kept).err, "carrying on"));
  CHECK(csv_from(kept) == found);
  check_rejected(kept + " --as-observed", "as-observed");
  check_rejected(kept + " --delay 1", "delay 1");

  const std::string figure = table.scratch.path("gains.svg");
  const Reply reply =
      command_line("simulate --horizon observed --format json --plot " + figure + " " + table.arms);
  CHECK(contains(reply.out, R"("group": "t3")"));
  CHECK(contains(read_text(figure), "gain over the even split"));
  check_rejected("simulate --arms movielens --horizon 9 --plot-kind groups --plot " + figure,
                 "needs --group-by");
}

TEST_CASE("delays, batches and misses are swept as the library runs them") {
  const BernoulliArms arms{0.2, 0.5};
  const std::string line = "--arms bernoulli:0.2,0.5 --policy auto --horizon 300 --runs 20 ";
  const auto found =
      csv_from("sweep " + line + "--delay 0..20/10|geometric:5|2.5 --batch 4 --unreported none|0");
  REQUIRE(found.size() == 10);
  CHECK(found[9].at("policy") == "auto:delay=geometric:2.5,unreported=0");
  CHECK(found[2].at("delay") == "10");
  CHECK(found[2].number("regret") ==
        run("auto", arms, {.horizon = 300, .runs = 20, .delay = 10, .batch = 4}).regret().mean);
  CHECK(
      found[9].number("regret") ==
      run("auto", arms,
          {.horizon = 300, .runs = 20, .delay = Delay::geometric(2.5), .batch = 4, .unreported = 0})
          .regret()
          .mean);
  CHECK(csv_from("simulate " + line + "--delay 9 --ignore-outstanding")[0].number("regret") ==
        run("auto", arms, {.horizon = 300, .runs = 20, .delay = 9, .ignore_outstanding = true})
            .regret()
            .mean);
  // A cost of 0 that goes unreported is the reward 1.
  CHECK(csv_from("simulate " + line + "--delay 9 --minimise --unreported 0")[0].number("regret") ==
        run("auto", BernoulliArms{1 - 0.2, 0.5},
            {.horizon = 300, .runs = 20, .delay = 9, .unreported = 1})
            .regret()
            .mean);

  const Scratch scratch;
  command_line("sweep " + line + "--delay 0|9|geometric:3|9 --plot " + scratch.path("late.svg"));
  CHECK(contains(read_text(scratch.path("late.svg")), "auto:delay=geometric"));
  CHECK(command_line("sweep " + line + "--unreported none|0 --plot " + scratch.path("late.svg"))
            .status == 0);
  CHECK(contains(command_line("simulate " + line + "--delay 300").out, "no policy learns"));
  check_rejected("simulate " + line + "--delay 1|2", "use pullarm sweep");
  check_rejected("simulate " + line + "--delay poisson:3", "ROUNDS or geometric:MEAN");
  check_rejected("simulate " + line + "--delay 1.5", "--delay must be a whole number");
  check_rejected("simulate " + line + "--batch 0", "--batch must be");
  check_rejected("simulate " + line + "--unreported 2", "--unreported must be");
}
