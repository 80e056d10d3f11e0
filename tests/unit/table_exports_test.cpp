// Files in the shapes that ad platforms, pandas, R and Excel write. tests/cases/ holds one of each.
#include <zlib.h>

#include "support/table.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

const std::string clicks = " --successes clicks --trials views";
const std::string by_variant = " --arm-column variant --reward-column ";

Table from_case(const std::string& name, const std::string& options = "") {
  return {read_text(PULLARM_TESTS_DIR "/cases/" + name), options};
}

std::string arm(const std::string& name, double successes, double trials) {
  return name + ":" + to_text(trials) + ":" + to_text(successes / trials) + " ";
}

std::string gzipped(const std::string& text) {
  const Scratch scratch;
  gzFile file = gzopen(scratch.path("file").c_str(), "wb");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  return read_text(scratch.path("file"));
}

}  // namespace

TEST_CASE("totals are not arms, wherever they and their labels stand") {
  const std::string ads = arm("Spring sale", 1200, 45'000) + arm("Free delivery", 1350, 44'800) +
                          arm("New range", 980, 39'000);
  CHECK(from_case("total_rows.csv", " --successes Clicks --trials Impr.").summary() == ads);
  CHECK(from_case("total_first.csv", " --trials Impressions")
            .summary({"--successes", "Link clicks"}) == ads);
  CHECK(from_case("grand_total.csv", " --trials Sessions").summary({"--successes", "Key events"}) ==
        arm("/a", 340, 12'000) + arm("/b", 290, 8000) + arm("/c", 9, 500));

  const std::string three = arm("a", 1, 10) + arm("b", 2, 20) + arm("c", 4, 50);
  for (const char* rows : {
           "a,x,1,10\nb,x,2,20\nc,y,4,50\nTotal: Search,,3,30\nTotal: Account,,90,700\n",
           "a,x,1,10\nb,x,2,20\n,x Total,3,30\nc,y,4,50\n,y Total,4,50\n,Grand Total,7,80\n",
           "All ads,,7,80\na,x,1,10\nb,x,2,20\nc,y,4,50\n",
           "a,x,1,10\nb,x,2,20\nc,y,4,50\n--,Gesamt,7,80\n(c) 2024 Example Corporation\n",
       }) {
    INFO(rows);
    CHECK(Table(std::string("ad,campaign,clicks,views\n") + rows, clicks).summary() == three);
  }
  CHECK(Table("variant,y\nA,2\nA,4\nA Total,6\nB,5\nTotal,11\n", by_variant + "y").summary() ==
        "A:2:3 B:1:5 ");
  Table("x,y\n5,4.5\n1,2\n3,2\n1,0.5\n", " --wide").check_error("first row adds up");
}

TEST_CASE("each arm's own subtotal is not pooled with its days") {
  for (const char* rows : {
           "A,1,10,100\nA,2,20,100\nA,,30,200\nB,1,5,100\nB,2,6,100\nB,,11,200\n,,41,400\n",
           "A,1,10,100\nA,2,20,100\nA,NULL,30,200\nB,1,5,100\nB,2,6,100\nB,NULL,11,200\nNULL,NULL,"
           "41,400\n",
           "A,1,10,100\nB,1,5,100\nA,2,20,100\nB,2,6,100\nA,All,30,200\nB,Total,11,200\n",
           "A,All,15,100\nA,All,15,100\nB,All,5,100\nB,All,6,100\n",
       }) {
    INFO(rows);
    CHECK(Table(std::string("v,day,clicks,views\n") + rows, clicks + " --arm-column v").summary() ==
          arm("A", 30, 200) + arm("B", 11, 200));
  }
  CHECK(
      Table("variant,y\nA,1\nA,3\nA Average,2\nA Ergebnis,4\nB,5\n", by_variant + "y").summary() ==
      "A:2:2 B:1:5 ");
  CHECK(Table("variant,y,n\nA,1,3\nB,2,4\nTotal,3,7\n", by_variant + "y --count-column n")
            .summary() == "A:3:1 B:4:2 ");
  Table("site,day,A,B\nx,1,1,2\nx,2,3,5\nx,Total,4,7\n", " --wide --ignore-columns site,day")
      .check_error("'day!=Total'");
  Table("A,B,Total\n1,2,3\n3,5,8\n", " --wide").check_error("--ignore-columns '#3'");
}

TEST_CASE("an arm is never dropped for its name alone, and a doubtful total is refused") {
  const std::string head = "ad,clicks,views\na,1,10\nb,2,40\n";
  const std::string two = arm("a", 1, 10) + arm("b", 2, 40);
  CHECK(Table(head + "Total Gym,9,900\nTotal,12,950\n", clicks).summary() ==
        two + arm("Total Gym", 9, 900));
  CHECK(Table(head + "Total,3,30\n", clicks).summary() == two + arm("Total", 3, 30));
  CHECK(Table(head + "b Total,2,40\n", clicks).summary() == two + arm("b Total", 2, 40));
  Table(head + "Total,3,48\n", clicks).check_error("--where 'ad!=Total'");
  CHECK(Table(head + "Total,3,48\n", clicks + " --where ad!=Total").summary() == two);
  CHECK(Table(head + "Total,3,48\n", clicks + " --as-is").summary() == two + arm("Total", 3, 48));
  Table(head + "c,1,1\nEverything,4,51\n", clicks).check_error("last row adds up the others");
}

TEST_CASE("rows for each day, counted rows and summaries") {
  CHECK(from_case("daily_rows.csv", clicks + " --arm-column variant").summary() ==
        arm("A", 320, 15'000) + arm("B", 400, 15'000));
  const Table blank_day = from_case("blank_day.csv", clicks);
  CHECK(blank_day.summary() == "mon:1000:0.01 wed:1000:0.03 ");
  CHECK(contains(blank_day.notes(), "skipped: 1"));
  Table("ad,clicks,views\na,,10\n", clicks).check_error("--blank-is-zero");
  CHECK(Table("ad,clicks,views\na,,10\n", clicks + " --blank-is-zero").summary() == "a:10:0 ");
  Table("v,clicks,views\nA,1,10\n,2,10\nB,1,10\n", clicks + " --arm-column v")
      .check_error("line 3 names no arm");

  const std::string stars = " --arm-column product --reward-column stars";
  from_case("counted_rows.csv", stars).check_error("--count-column 'count'");
  const auto counted =
      csv_from("arms " + from_case("counted_rows.csv", stars + " --count-column count").arms);
  REQUIRE(counted.size() == 3);
  const double means[] = {2.883, 3.037, 2.979};
  for (std::size_t i = 0; i < 3; ++i) CHECK(std::abs(counted[i].number("mean") - means[i]) < 5e-4);
  Table("variant,y,people\nA,0,90\nA,1,10\nB,0,80\nB,1,20\n", by_variant + "y")
      .check_error("--count-column");

  const std::string summarised = " --count-column users --mean-column mean --sd-column sd";
  const Table summaries = from_case("summaries.csv", summarised);
  CHECK(summaries.summary() == "control:4000:2.1 new:4100:2.45 ");
  const Record control = csv_from("simulate --policy fixed:arm=control --horizon 100 --runs 2000 " +
                                  summaries.arms)[0];
  CHECK(control.number("regret") == doctest::Approx(35));
  CHECK(std::abs(control.number("realised_regret_sd") - 60) < 4 * 60 / std::sqrt(4000));
  // The observations 1, 3 and then 4, 6, 8 have a mean of 4.4 and a variance of 7.3.
  const Table days("v,users,mean,sd\nA,2,2,1.4142135623730951\nA,3,6,2\n",
                   summarised + " --arm-column v");
  CHECK(csv_from("arms " + days.arms).at(0).number("mean") == doctest::Approx(4.4));
  CHECK(csv_from("arms " + days.arms).at(0).number("sd") == doctest::Approx(std::sqrt(7.3)));
}

TEST_CASE("ids, missing names and a missing header are not taken for data") {
  from_case("wide_with_ids.csv", " --wide").check_error("column 'user_id' holds ids");
  for (const char* rows : {"1,903,2\n2,417,2\n2,688,1\n1,251,3\n3,720,1\n1,599,1\n",
                           "1,4,2\n2,1,2\n2,6,1\n1,2,3\n3,5,1\n1,3,1\n"}) {
    const std::string file = std::string("A,who,B\n") + rows;
    Table(file, " --wide").check_error("--ignore-columns '#2'");
    CHECK(contains(Table(file, " --wide --as-is").summary(), "who:6:"));
  }
  CHECK(from_case("missing_arm.csv", by_variant + "y --missing NA").summary() == "A:2:0.5 B:1:1 ");
  CHECK(Table("variant,y\n99,1\n99,99\n7,[NA]\n7,2\n", by_variant + "y --missing 99 --missing [NA]")
            .summary() == "99:1:1 7:1:2 ");
  from_case("headerless_counts.csv").check_error("--no-header");
  Table("mug,12,30,120\nlamp,7,19,31\n", "").check_error("--no-header");
  CHECK(Table("mug,12,30\nlamp,1,1\n", " --header").summary() == "lamp:2:21 ");
  CHECK(from_case("r_row_names.tsv", clicks).summary() == "A:100:0.1 B:100:0.2 ");
  Table("variant,y\n1,2,5\n2,1,5\n", by_variant + "y").check_error("must be in quotes");
}

TEST_CASE("numbers and names as people write them") {
  from_case("thousands_points.tsv", by_variant + "revenue").check_error("--decimal");
  CHECK(from_case("versions.csv", by_variant + "y --where ver=1.10").summary() == "A:1:0 B:1:0 ");
  from_case("versions.csv", by_variant + "y --where ver=1.100").check_error("the file has 1.1,");
  CHECK(from_case("no_break_space.csv", by_variant + "y").summary() ==
        arm("New page", 2, 3) + "Old page:1:0 ");
  CHECK(from_case("money.csv", by_variant + "revenue").summary() == "A:2:6.25 B:3:350 ");
  CHECK(from_case("money.csv", by_variant + "converted").summary() ==
        arm("A", 1, 2) + arm("B", 2, 3));
  CHECK(Table("variant;y\na;1\u00A0234,50\u00A0€\nb;(2,00 €)\nc;-€3\nd;12,5%\n", by_variant + "y")
            .summary() == "a:1:1234.5 b:1:-2 c:1:-3 d:1:0.125 ");
  Table("variant,y\na,$1\nb,£1\n", by_variant + "y").check_error("another currency");
  CHECK(contains(Table("variant,y\na,n/a\n", by_variant + "y").notes(), "--missing"));
  CHECK_FALSE(contains(Table("variant,y\na,blue\n", by_variant + "y").notes(), "--missing"));
}

TEST_CASE("gzip and UTF-16 give what the plain file does") {
  const std::string cafe = "Café:100:0.1 Thé:100:0.2 ";
  std::string text = read_text(PULLARM_TESTS_DIR "/cases/unicode_text.txt");
  CHECK(Table(text, clicks).summary() == cafe);
  CHECK(Table(gzipped(text), clicks).summary() == cafe);
  for (std::size_t i = 0; i < text.size(); i += 2) std::swap(text[i], text[i + 1]);
  CHECK(Table(text, clicks).summary() == cafe);

  // Long enough for characters to fall across the reader's pieces.
  std::u16string wide = u"\uFEFFvariant,y\n";
  for (int row = 0; row < 150'000; ++row) wide += u"\U0001F600\u00A0a,1\n";
  const std::string bytes(reinterpret_cast<const char*>(wide.data()), 2 * wide.size());
  const std::string packed = gzipped(bytes);
  CHECK(Table(packed, by_variant + "y").summary() == "\U0001F600 a:150000:1 ");
  Table(packed.substr(0, packed.size() / 2), by_variant + "y").check_error("cut short");
}

TEST_CASE("an arm with a total's name is no subtotal for matching the one row above it") {
  const Scratch scratch;
  const std::string file = scratch.write(
      "gyms.csv", "gym,clicks,views\nIron Works,10,100\nTotal Gym,10,100\nFit Club,25,300\n");
  CHECK(csv_from("arms --successes clicks --trials views --arms " + file).size() == 3);
}
