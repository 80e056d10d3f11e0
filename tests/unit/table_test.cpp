// Tables as arms, through the command, from small files in each shape.
#include <nlohmann/json.hpp>

#include <pullarm/io/load_arms.hpp>

#include "support/table.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

const std::string observations = " --arm-column arm --reward-column mean_reward";
const std::string clicks = " --successes clicks --trials views";

}  // namespace

TEST_CASE("a row per arm with counts") {
  const Table plain("film,1,2,3,note\nA,1,0,3,x\n\"B, \"\"the\"\"\nsequel\",2,2,,y\n", "");
  CHECK(plain.summary() == "A:4:2.5 B, the\nsequel:4:1.5 ");
  CHECK(contains(plain.notes(), "skipped: 1"));
  const Record first = csv_from("arms " + plain.arms)[0];
  CHECK(first.number("sd") == doctest::Approx(std::sqrt(0.75)));
  CHECK(first.number("mean_se") == doctest::Approx(0.5));

  const Table named("rank,good,bad,text\n1,3,1,a\n1,0,4,a\n", " --counts bad=-1,good=1.5");
  CHECK(named.summary() == "1:4:0.875 2:4:-1 ");
  CHECK(contains(Table("a;0,5;1,5\nx;1;0\n", "").notes(), "from 0.5 to 1.5"));
  CHECK(Table("a,1,2\nx,1,1\ny,0,2\nTotal,1,3\n", "").summary() == "x:2:1.5 y:2:2 ");
}

TEST_CASE("successes and trials") {
  const char* const file =
      "test,headline,views,clicks\nt1,Same,100,25\nt2,Other,10,1\nt1,Same,\"2,000\",500\n";
  CHECK(Table(file, clicks + " --where test=t1").summary() == "1:100:0.25 3:2000:0.25 ");
  CHECK(Table(file, clicks + " --where test=t1 --arm-column headline").summary() ==
        "Same:2100:0.25 ");
  Table(file, clicks + " --where test=t9").check_error("no row matches --where test=t9");
}

TEST_CASE("observations give the same arms however the file was saved") {
  for (const char* file : {
           "arm,mean_reward\na,1.5\nb,-2\na,TRUE\nb,\n",
           "\xEF\xBB\xBF\"arm\",\"mean_reward\"\r\n\"a\",\"1.5\"\r\nb,-2\r\n\r\na,true\r\nb,",
           "arm;mean_reward\na;1,5\nb;-2\n;\na;1\nb;\n",
           "Arm\tMean Reward\na\t1,50\nb\t-2,00\na\t1\n\t\n",
           "Results, March\n\narm,mean_reward\na , 1.5\nb,-2e0\na,+1\n",
           "Results;;\nid;ARM;mean-reward;\n1;a;1,5;\n2;b;-2;\n3;a;1;\n",
           "arm,mean_reward\ra,1.5\rb,-2\ra,1\r",
           "arm,size,mean_reward\na,5\" disk,1.5\nb,\"two\nlines\",-2\na,,1\n",
       }) {
    INFO(file);
    CHECK(Table(file, observations).summary() == "a:2:1.25 b:1:-2 ");
  }
}

TEST_CASE("what may not be meant is kept, with a note") {
  CHECK(contains(Table("arm,mean_reward\napple,1\nApple,2\n", observations).notes(),
                 "'apple' and 'Apple'"));
  CHECK(contains(Table("arm,mean_reward\napple,1\nTotal,1\n", observations).notes(),
                 "'Total' is read as an arm"));
  CHECK(contains(Table("film,1,2,3 stars\nx,1,1,1\n", "").notes(), "not counted: '3 stars'"));
}

TEST_CASE("rows and columns that are not data are refused rather than misread") {
  Table("day,A,B\nMon,1,2\nTotal,1,2\n", " --wide --ignore-columns day").check_error("line 3");
  Table("day,A\n1,0.5\n2,0.5\n", " --wide").check_error("counts the rows");
  Table("A\n1,5\n2,5\n", " --wide").check_error("--delimiter");
  Table("1,NA\n2,3\n", " --wide --missing NA").check_error("--no-header");
  Table("A,1\nA,0\n", " --arm-column #1 --reward-column #2").check_error("--no-header");
  Table("v\tclicks\tviews\nA\t1\t2.000\n", clicks).check_error("--decimal");
  const Table table("a,views,clicks\nx,2,1\ny,4,1\nBoth,6,2\n", clicks);
  CHECK(contains(table.notes(), "adds up the others, but is read as an arm"));
  check_rejected(
      "simulate --horizon 5 " + table.arms + " --per-run " + table.scratch.path("table.csv"),
      "another file");
}

TEST_CASE("a number that can be read two ways is not guessed") {
  Table("arm;mean_reward\na;1.234\n", observations).check_error("--decimal");
  Table("arm,mean_reward\na,\"1,234\"\n", observations).check_error("could be 1234 or 1.234");
  Table("arm;mean_reward\na;1.5\na;2,5\n", observations).check_error("line 3");
  CHECK(Table("arm;mean_reward\na;1.234\n", observations + " --decimal comma").summary() ==
        "a:1:1234 ");
  CHECK(Table("arm;mean_reward\na;1.234\nb;0,5\n", observations).summary() == "a:1:1234 b:1:0.5 ");
  CHECK(Table("arm,mean_reward\na,1.234\n", observations).summary() == "a:1:1.234 ");
}

TEST_CASE("a column per arm") {
  const char* const file = "user,x,y\nu1,1,\nu2,0,4\n";
  CHECK(Table(file, " --wide --ignore-columns user").summary() == "x:2:0.5 y:1:4 ");
  Table(file, " --wide").check_error("--ignore-columns");
  const char* const bare = "2,1.5,99\n1,99.00,3\n";
  CHECK(Table(bare, " --wide --no-header --missing 99 --ignore-columns 1").summary() ==
        "2:1:1.5 3:1:3 ");
  Table(bare, " --wide").check_error("header is all numbers");
  CHECK(Table("10,20\n1,2\n", " --wide --header").summary() == "10:1:1 20:1:2 ");
  Table("t,x\n1,0\n2,0\n3,0\n4,0\n5,0\n6,0\n", " --wide").check_error("counts the rows");
  Table("x,y\n1,2\n3,2\n1,0.5\n5,4.5\n", " --wide").check_error("last row adds up");
  Table("x,y\n1,\n", " --wide").check_error("arm 'y' has no observations");
  const Table thin("x,y\n1,\n", " --wide --min-observations 1");
  CHECK(thin.summary() == "x:1:1 ");
  CHECK(contains(thin.notes(), "dropped 1 of 2 arms: 'y'"));
}

TEST_CASE("errors name the file, line and column") {
  Table("arm,mean_reward\n\"a\nb\",1\n\nc,n/a\n", observations)
      .check_error("table.csv, line 5, column 'mean_reward': expected a number; got 'n/a'");
  Table("arm,mean_reward\na,nan\n", observations).check_error("expected a number");
  Table("a,views,clicks\nx,5,6\n", clicks)
      .check_error("line 2, column 'clicks': 6 is more than the 5");
  Table("a,1,2\nx,-1,3\n", "").check_error("line 2, column '1': expected a count");
  Table("a,1,2\nx,0,0\n", "").check_error("no observations");
  Table("arm,score\na,1\n", observations)
      .check_error("no column 'mean_reward'; it has 'arm', 'score'");
  Table("arm,score\na,1\n", "").check_error("--reward-column");
  Table("arm,mean_reward\na,1\nb,1,5\nc,2\n", observations).check_error("line 3: 3 fields");
  Table("arm,mean_reward\n\"a,1\nb,2\n", observations)
      .check_error("line 2: a quoted field is not closed");
  Table("\x1F\x8B\x08\x08some file", "").check_error("gzip data is cut short");
  Table("BZh91AY", "").check_error("bunzip2");
  Table("", "").check_error("empty");
  Table("arm,mean_reward\na,7\n", observations + " --range 0..5").check_error("--range");
  Table("x\n1\n", " --wide" + clicks).check_error("only one of");
  check_rejected("arms --arms bernoulli:0.5 --wide", "do not apply");
}

TEST_CASE("simulating a table: the short list, costs, cautions and names as text") {
  const Table table("arm,mean_reward\n=cmd(),10\n=cmd(),12\nslow,8\nslow,50\n", observations);
  const std::string simulate = "simulate " + table.arms + " --runs 50 --horizon ";
  const Reply reply = command_line(simulate + "3");
  for (const char* part : {"auto", "uniform", "leader", "simulation noise only",
                           "cannot be told from '=cmd()'", "under two pulls"}) {
    CHECK_MESSAGE(contains(reply.out, part), std::string(part));
  }
  CHECK(csv_from(simulate + "10 --policy fixed:arm=slow")[0].number("regret") == 0);
  CHECK(csv_from(simulate + "10 --policy fixed:arm=slow --minimise")[0].number("regret") == 180);
  CHECK(csv_from("arms " + table.arms)[0].at("arm") == "'=cmd()");
  CHECK(nlohmann::json::parse(
            command_line("arms --format json " + table.arms).out)["results"][0]["arm"] == "=cmd()");
  CHECK_FALSE(
      contains(Table("a,views,clicks\nx,1000,10\ny,1000,90\n", clicks).notes(), "cannot be told"));
}

TEST_CASE("--resample-arms redraws the arms, nearer each other than the table has them") {
  const Table table("a,views,clicks\nx,10,3\ny,10,5\n", clicks);
  const Record row = csv_from("simulate " + table.arms +
                              " --resample-arms --policy fixed --horizon 1 --runs 4000")[0];
  CHECK(row.number("regret_sd") > 0);
  CHECK(row.number("regret") < 0.2 - 4 * row.number("regret_se"));
}

TEST_CASE("a reward matrix from a file") {
  const Scratch scratch;
  const std::string arms = "simulate --runs 1 --policy fixed:arm=x --arms matrix:" +
                           scratch.write("m.csv", "x,y\n1,0\n0,2\n0,2\n");
  CHECK(csv_from(arms + " --horizon 3")[0].number("regret") == 3);
  CHECK(csv_from(arms + " --horizon 1 --minimise")[0].number("regret") == 1);
  check_rejected(arms + " --horizon 4", "from 1 to 3");
}

TEST_CASE("the library's messages name its options, and the command's name its flags") {
  const Scratch scratch;
  const std::string file = scratch.write("costs.csv", "arm,cost\na,1\n");
  CHECK_REFUSED(io::load_arms(file, {.reward_column = "cost"}),
                "`reward_column` needs `arm_column`");
  check_rejected("arms --reward-column cost --arms " + file, "--reward-column needs --arm-column");
}
