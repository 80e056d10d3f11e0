// Invented films and ratings, in the layout of each MovieLens release.
#include <pullarm/io/movielens_reader.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

std::vector<double> counts_of(const io::MovieLens& data, std::size_t arm) {
  std::vector<double> counts;
  for (const Outcome& outcome : data.counts.arms.at(arm)) counts.push_back(outcome.weight);
  return counts;
}

/// Film 1 is Western and Comedy, rated 5 and 3. Film 7 is Comedy, rated 1. Film 9 has no genre.
void check_whole_stars(const Scratch& folder) {
  const io::MovieLens data = io::read_movielens(folder.path(), io::KeepRows::yes);
  CHECK(data.counts.names == std::vector<std::string>{"Comedy", "Western"});
  CHECK(counts_of(data, 0) == std::vector<double>{1, 0, 1, 0, 1});
  CHECK(counts_of(data, 1) == std::vector<double>{0, 0, 1, 0, 1});
  CHECK(data.ratings == 4);
  CHECK(data.without_genre == 1);
  CHECK(data.table.arm_bits == std::vector<std::uint32_t>{3, 3, 1, 0});
  CHECK(ScanningArms(data.table).mean(1) == 4);
}

const char* const films_csv =
    "movieId,title,genres\n1,\"Dust, The \"\"Sequel\"\"\",Western|Comedy\n7,Laughs,Comedy\n"
    "8,Unseen,War\n9,Blank,(no genres listed)\n";

}  // namespace

TEST_CASE("MovieLens 1M and 10M") {
  const Scratch folder;
  folder.write("movies.dat",
               "1::Dust: Caf\xE9 (1990)::Western|Comedy\r\n7::Laughs::Comedy\r\n\r\n9::B::(no "
               "genres listed)");
  folder.write("ratings.dat", "1::1::5::0\n2::1::3::0\n2::7::1::0\n2::9::2::0\n");
  check_whole_stars(folder);

  folder.write("ratings.dat", "1::1::5::0\n1::2::5::0\n");
  CHECK_REFUSED(io::read_movielens(folder.path()), "ratings.dat, line 2: a rated film");
  folder.write("ratings.dat", "1::1::7::0\n");
  CHECK_REFUSED(io::read_movielens(folder.path()), "line 1: a rating must be 0.5 to 5");
  folder.write("ratings.dat", "1::1::5::0\n1::1");
  CHECK_REFUSED(io::read_movielens(folder.path()), "line 2: expected 4 fields");
}

TEST_CASE("MovieLens 100K") {
  const Scratch folder;
  folder.write("u.item",
               "1|Dust|01-Jan-1995||url|0|0|0|0|0|1|0|0|0|0|0|0|0|0|0|0|0|0|1\n"
               "7|Laughs|01-Jan-1995||url|0|0|0|0|0|1|0|0|0|0|0|0|0|0|0|0|0|0|0\n"
               "9|unknown||||1|0|0|0|0|0|0|0|0|0|0|0|0|0|0|0|0|0|0\n");
  folder.write("u.data", "1\t1\t5\t0\n2\t1\t3\t0\n2\t7\t1\t0\n2\t9\t2\t0\n");
  check_whole_stars(folder);
}

TEST_CASE("the CSV releases, with half stars and as a spreadsheet saves them") {
  const Scratch folder;
  folder.write("movies.csv", films_csv);
  folder.write("ratings.csv",
               "userId,movieId,rating,timestamp\n1,1,5.0,0\n2,1,3.0,0\n2,7,1.0,0\n2,9,2.0,0\n");
  check_whole_stars(folder);

  for (const char* ratings :
       {"userId,movieId,rating\n1,1,0.5\n1,7,4.0\n",
        "\xEF\xBB\xBFRatings;;\r\n;;\r\nUser ID;Movie ID;Rating\r\n1;1;0,5\r\n1;7;4\r\n"}) {
    folder.write("ratings.csv", ratings);
    const io::MovieLens data = io::read_movielens(folder.path());
    CHECK(counts_of(data, 0) == std::vector<double>{1, 0, 0, 0, 0, 0, 0, 1, 0, 0});
    CHECK(data.counts.rewards() == Rewards(0.5, 5, 10));
  }
}

TEST_CASE("a folder that is not MovieLens, or lacks its films, says so") {
  const Scratch folder;
  CHECK_REFUSED(io::read_movielens(folder.path()), "expected a MovieLens folder");
  folder.write("ratings.dat.gz", "");
  CHECK_REFUSED(io::read_movielens(folder.path()), "movies.dat: No such file");
}
