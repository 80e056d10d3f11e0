// pullarm analyse and pullarm identify, as people call them.
#include <pullarm/io/analyse.hpp>

#include "support/command.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

struct Analysed {
  Scratch scratch;
  std::string line;

  Analysed(std::string_view content, const std::string& options)
      : line("analyse --arms " + scratch.write("table.csv", content) +
             (options.empty() ? "" : " ") + options) {}

  std::vector<Record> rows(const std::string& more = "") const { return csv_from(line + more); }
  std::string statuses(const std::string& more = "") const {
    std::string text;
    for (const Record& row : rows(more)) text += row.at("status")[0];
    return text;
  }
  std::string sentence(const std::string& more = "") const {
    const std::string text = command_line(line + more).out;
    return text.substr(text.rfind('\n', text.size() - 2) + 1);
  }
};

constexpr const char* by_clicks = "--arm-column variant --successes clicks --trials views";
constexpr const char* by_row = "--arm-column variant --reward-column click";

/// Each day has that share of its rows on B, and those rates.
struct Day {
  double share, a, b;
};

std::string log_of(const std::vector<Day>& days, int rows_a_day, bool names_days,
                   std::uint64_t seed = 1) {
  std::string text = names_days ? "variant,click,day\n" : "variant,click\n";
  Engine engine(seed);
  for (std::size_t day = 0; day < days.size(); ++day) {
    for (int row = 0; row < rows_a_day; ++row) {
      const bool second = engine.uniform() < days[day].share;
      text += second ? "B," : "A,";
      text += engine.uniform() < (second ? days[day].b : days[day].a) ? "1" : "0";
      text += names_days ? fmt::format(",{}\n", day) : "\n";
    }
  }
  return text;
}

}  // namespace

TEST_CASE("every shape of table gives the same verdict") {
  std::string each = "variant,click\n";
  std::string wide = "A,B\n";
  for (int row = 0; row < 400; ++row) {
    each += fmt::format("A,{:d}\nB,{:d}\n", row % 10 == 0, row % 4 == 0);
    wide += fmt::format("{:d},{:d}\n", row % 10 == 0, row % 4 == 0);
  }
  const std::vector<Record> expected =
      Analysed("variant,clicks,views\nA,40,400\nB,100,400\n", by_clicks).rows();
  CHECK(expected[1].at("status") == "best");
  CHECK(expected[0].number("difference") == doctest::Approx(-0.15));
  const std::pair<std::string, std::string> shapes[] = {
      {each, by_row},
      {wide, "--wide"},
      {"variant,0,1\nA,360,40\nB,300,100\n", ""},
      {"day,variant,clicks,views\n1,A,30,300\n1,B,80,300\n2,A,10,100\n2,B,20,100\nTotal,,140,800\n",
       by_clicks},
      {"variant,click,n\nA,0,360\nA,1,40\nB,0,300\nB,1,100\n",
       by_row + std::string(" --count-column n")}};
  for (const auto& shape : shapes) {
    INFO(shape.second);
    const auto& [content, options] = shape;
    const std::vector<Record> rows = Analysed(content, options).rows();
    for (const auto& [column, value] : expected[0]) {
      if (to_number(value)) CHECK(rows.at(0).number(column) == doctest::Approx(std::stod(value)));
    }
  }
  const Analysed summaries("variant,n,mean,sd\nA,400,10,2\nB,400,11,2\n",
                           "--count-column n --mean-column mean --sd-column sd");
  CHECK(summaries.statuses() == "ob");
  CHECK(summaries.statuses(" --minimise") == "bo");
  CHECK(contains(command_line(summaries.line).out, "taken to be normal"));
}

TEST_CASE("the text ends with who wins, or how much more it would take") {
  const Analysed test("variant,clicks,views\nA,500,10000\nB,540,10000\n", by_clicks);
  CHECK(contains(test.sentence(), "too early"));
  CHECK(contains(test.sentence(),
                 "'B' leads, and if the means hold it would take roughly 140,000 more"));
  CHECK(test.sentence(" --tolerance 0.01") ==
        "'B' wins: with 95% confidence no arm is better by more than 0.01.\n");
  CHECK(test.rows(" --control a")[1].number("difference") == doctest::Approx(0.004));
  CHECK(command_line("analyze --arms movielens")
            .out.ends_with("'Film-Noir' wins: with 95% confidence it is the best arm.\n"));
  check_rejected(test.line + " --control Z", "--control");
  check_rejected(test.line + " --confidence 95", "such as 0.95");
  check_rejected(test.line + " --period-column week", "week");
  check_rejected(test.line + " --plot " + test.scratch.path("table.csv"), "another file");
  check_rejected("analyse --arms bernoulli:0.1,0.2", "a table");
}

TEST_CASE("pooling over a split that changed names no winner, and periods compare like with like") {
  const std::pair<std::string, std::string> tables[] = {
      {"day,variant,clicks,views\n1,A,1500,50000\n1,B,1500,50000\n2,A,1800,90000\n2,B,200,10000\n",
       by_clicks},
      {"variant,day,clicks,views\nB,2,200,10000\nB,1,1500,50000\nA,1,1500,50000\nA,2,1800,90000\n,,"
       "5000,200000\n",
       by_clicks},
      {"day,variant,0,1\n1,A,48500,1500\n1,B,48500,1500\n2,A,88200,1800\n2,B,9800,200\n",
       "--arm-column variant"},
      {"day,variant,click,n\n1,A,0,48500\n1,A,1,1500\n1,B,0,48500\n1,B,1,1500\n2,A,0,88200\n2,A,1,"
       "1800\n2,B,0,9800\n2,B,1,200\n",
       by_row + std::string(" --count-column n")},
      {"day,variant,n,mean,sd\n1,A,5000,3,1\n1,B,5000,3,1\n2,A,9000,2,1\n2,B,1000,2,1\n",
       "--arm-column variant --count-column n --mean-column mean --sd-column sd"}};
  for (const auto& table : tables) {
    INFO(table.first);
    const Analysed test(table.first, table.second);
    CHECK(test.statuses() == "uu");
    CHECK(contains(test.sentence(), "--period-column 'day'"));
    for (const Record& row : test.rows(" --period-column day")) {
      CHECK(std::abs(row.number("difference")) < 1e-12);
      CHECK(row.number("probability_best") == doctest::Approx(0.5));
    }
  }
  // With no column for the day, and shares that only swap.
  CHECK(contains(
      Analysed("variant,clicks,views\nA,2700,90000\nB,300,10000\nA,200,10000\nB,1800,90000\n",
               by_clicks)
          .sentence(),
      "No winner"));
  // The same split every day, in any order, may be pooled.
  CHECK(Analysed("day,variant,clicks,views\n1,A,30,1000\n2,A,180,9000\n2,B,360,9000\n1,B,60,1000\n",
                 by_clicks)
            .statuses() == "ob");
  // By period, the arm that is better every day wins, though it pools worse.
  const Analysed reversed(
      "day,variant,clicks,views\n1,A,4500,50000\n1,B,4000,50000\n2,A,27000,900000\n2,B,2000,"
      "100000\n",
      by_clicks);
  CHECK(reversed.statuses(" --period-column day") == "bo");
  check_rejected(
      Analysed("day,variant,clicks,views\n1,A,3,10\n,B,4,10\n2,A,5,10\n,B,1,11\n", by_clicks).line +
          " --period-column day",
      "line 3 names no period");
}

TEST_CASE("a log is guarded too, with or without a column of days") {
  const std::vector<Day> ramp{{0.5, 0.3, 0.3}, {0.1, 0.2, 0.2}};
  CHECK(contains(Analysed(log_of(ramp, 10'000, true), by_row).sentence(), "--period-column 'day'"));
  CHECK(Analysed(log_of(ramp, 10'000, true), by_row).statuses(" --period-column day") == "uu");
  CHECK(
      contains(Analysed(log_of(ramp, 10'000, false), by_row).sentence(), "changed along the file"));
  // A bandit's log changes its split, but its winner holds within each stretch.
  CHECK(Analysed(log_of({{0.5, 0.2, 0.3}, {0.9, 0.2, 0.3}}, 10'000, false), by_row)
            .statuses()
            .find('b') != std::string::npos);
}

TEST_CASE("the guard goes by the columns that line rows up, and by no others") {
  const std::string head = "day,device,variant,clicks,views,note\n";
  // Before and after.
  const Analysed apart(
      head + "1,x,A,3000,100000,\n2,x,A,3000,100000,\n3,x,B,2000,100000,\n4,x,B,2000,100000,\n",
      by_clicks);
  CHECK(apart.statuses() == "uu");
  CHECK(contains(apart.sentence(" --period-column day"), "share no period"));
  CHECK(apart.statuses(" --as-is") == "bo");
  CHECK(
      Analysed(head + "1,x,A,200,10000,\n1,x,B,300,10000,\n2,x,A,200,10000,\n2,x,B,300,10000,new\n",
               by_clicks)
          .statuses() == "ob");
  // Even on each day and on each device, but not on each of both.
  const Analysed crossed(
      head +
          "1,x,A,4500,90000,\n1,x,B,500,10000,\n1,y,A,100,10000,\n1,y,B,900,90000,\n"
          "2,x,A,100,10000,\n2,x,B,900,90000,\n2,y,A,4500,90000,\n2,y,B,500,10000,\n",
      by_clicks);
  for (const char* given : {"", " --period-column day"})
    CHECK(contains(crossed.sentence(given), "--period-column 'day,device'"));
  CHECK(crossed.rows(" --period-column day,device")[1].number("difference") == doctest::Approx(0));
  // An arm that came late is not blamed for the worse day, in its mean either.
  const std::vector<Record> late =
      Analysed(head + "1,x,A,6000,100000,\n2,x,A,1000,50000,\n2,x,B,1500,50000,\n", by_clicks)
          .rows(" --period-column day");
  CHECK(late[1].at("status") == "best");
  CHECK(late[0].number("mean") == doctest::Approx(0.02));
}

TEST_CASE("timestamps count by their dates, and other dates do not hide a change") {
  const std::string log = log_of({{0.5, 0.3, 0.3}, {0.1, 0.2, 0.2}}, 10'000, false);
  std::string stamped = "variant,click,timestamp\n";
  std::string signed_up = "variant,click,signup_date\n";
  std::string wide = "day,A,B\n";
  for (std::size_t row = 0; row < 20'000; ++row) {
    const std::string cells = log.substr(14 + 4 * row, 3);
    stamped +=
        fmt::format("{},2024-03-0{} 09:00:00.{:04}\n", cells, 1 + row / 10'000, row % 10'000);
    signed_up += fmt::format("{},2023-01-0{}\n", cells, 1 + row % 7);
    wide += fmt::format(fmt::runtime(cells[0] == 'A' ? "d{},{},\n" : "d{},,{}\n"), row / 10'000,
                        cells[2]);
  }
  CHECK(contains(Analysed(stamped, by_row).sentence(), "--period-column 'timestamp'"));
  CHECK(contains(Analysed(stamped, by_row).sentence(" --period-column timestamp"), "too early"));
  CHECK(contains(Analysed(signed_up, by_row).sentence(), "along the file"));
  CHECK(
      contains(Analysed(wide, "--wide --ignore-columns day").sentence(), "--period-column 'day'"));
  CHECK(contains(Analysed(wide, "--wide --period-column day").sentence(), "too early"));
}

TEST_CASE("a log in time order says when it could first have stopped") {
  const std::string log = log_of({{0.5, 0.1, 0.2}}, 4000, false);
  const Scratch scratch;
  const io::AnalysisOptions options{{.arm_column = "variant", .reward_column = "click"}};
  const auto first_rows = [&](std::uint64_t rows) {
    return io::analyse(scratch.write("log.csv", log.substr(0, 14 + 4 * rows)), options).tests.at(0);
  };
  const io::FirstStop stop = first_rows(4000).timeline.first_stop.value_or(io::FirstStop{});
  REQUIRE(stop.observations > 100);
  CHECK(first_rows(stop.observations).verdict.winner == stop.winner);
  CHECK_FALSE(first_rows(stop.observations - 1).verdict.winner);
  CHECK_FALSE(first_rows(stop.observations - 1).timeline.first_stop);

  // Sorted by arm it cannot say, unless a column restores the order.
  std::string sorted = "variant,click,visit\n";
  for (const char arm : {'A', 'B'}) {
    for (std::size_t row = 0; row < 4000; ++row) {
      if (log[14 + 4 * row] == arm)
        sorted += fmt::format("{},{}\n", log.substr(14 + 4 * row, 3), row);
    }
  }
  const Analysed test(sorted, by_row);
  CHECK_FALSE(contains(test.sentence(), "first have stopped"));
  CHECK(test.sentence(" --order-column visit") == Analysed(log, by_row).sentence());
  CHECK(contains(Analysed(log, by_row).sentence(), "first have stopped"));

  REQUIRE(
      command_line(test.line + " --order-column visit --plot " + scratch.path("a.svg")).status ==
      0);
  CHECK(contains(read_text(scratch.path("a.svg")), "a winner after"));
  const Analysed names("variant,clicks,views\n50% `date`,5,100\n\"@x\"\"\",9,100\n", by_clicks);
  REQUIRE(command_line(names.line + " --plot " + scratch.path("b.svg")).status == 0);
  CHECK(contains(read_text(scratch.path("b.svg")), "50% `date`"));
}

TEST_CASE("each group is a test of its own, with its own periods") {
  const Analysed tests(
      "test,day,variant,clicks,views\nx,1,A,10,1000\nx,1,B,90,1000\ny,1,A,1500,50000\ny,1,B,1500,"
      "50000\ny,2,A,1800,90000\ny,2,B,200,10000\nz,3,C,1,10\n",
      by_clicks + std::string(" --group-by test"));
  CHECK(tests.statuses() == "obuuu");
  CHECK(tests.rows()[2].at("group") == "y");
  CHECK(contains(tests.sentence(), "1 of 3 groups have a winner"));
  CHECK(tests.rows(" --period-column day --control A")[3].number("difference") ==
        doctest::Approx(0));
  check_rejected(tests.line + " --plot " + tests.scratch.path("a.svg"), "one test");
}
