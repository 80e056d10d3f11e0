// Logs as people really have them. tests/cases/ holds one of each kind.
#include "support/command.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

const std::string cases = "replay --log " PULLARM_TESTS_DIR "/cases/";

}  // namespace

TEST_CASE("a column of probabilities is not passed over") {
  const std::string line =
      cases + "unused_probability.csv --policy fixed:arm=A --policy fixed:arm=B";
  check_rejected(line, "--propensity-column");
  const auto rows = csv_from(line + " --propensity-column prob");
  CHECK(std::abs(rows.at(0).number("value") - 0.2870) < 5e-5);
  CHECK(std::abs(rows.at(3).number("value") - 0.4556) < 5e-5);
  CHECK(command_line(line + " --as-is").status == 0);
}

TEST_CASE("a sorted log is put back in order, or refused") {
  const std::string text = read_text(PULLARM_TESTS_DIR "/cases/sorted_log.csv");
  std::vector<Record> events = records_in(text);
  std::string timed = "when,arm,reward\n";
  for (const Record& event : events) {
    const std::size_t round = event.count("round");
    const auto two_digits = [](std::size_t value) { return std::to_string(100 + value).substr(1); };
    timed += "2024-03-01T09:" + two_digits(round / 60) + ":" + two_digits(round % 60) + "Z," +
             event.at("arm") + "," + event.at("reward") + "\n";
  }
  std::sort(events.begin(), events.end(),
            [](const Record& a, const Record& b) { return a.count("round") < b.count("round"); });
  std::string in_order = "arm,reward\n";
  for (const Record& event : events) in_order += event.at("arm") + "," + event.at("reward") + "\n";

  const Scratch scratch;
  const auto replay_of = [&](const std::string& log) {
    return "replay --policy auto --log " + scratch.write("log.csv", log);
  };
  const auto expected = csv_from(replay_of(in_order));
  CHECK(std::abs(expected.at(0).number("value") - 0.485) < 0.03);
  CHECK(csv_from(replay_of(text)) == expected);
  check_rejected(replay_of(timed), "sorted by reward");
  CHECK(csv_from(replay_of(timed) + " --order-column when") == expected);

  std::string by_arm = "arm,reward\n";
  for (int i = 0; i < 400; ++i)
    by_arm += std::string(i < 200 ? "A," : "B,") + (i % 3 == 0 ? "1\n" : "0\n");
  check_rejected(replay_of(by_arm), "sorted by arm");
}

TEST_CASE("rounded propensities, and many arms taken in turn") {
  const auto rounded = csv_from(cases + "rounded_propensity.csv --policy uniform");
  CHECK(rounded.at(0).number("value") == doctest::Approx(0.3));
  CHECK(rounded.at(1).number("value") == doctest::Approx(0.3));

  const Scratch scratch;
  std::string in_turn = "arm,reward\n";
  for (int i = 0; i < 4000; ++i)
    in_turn += std::to_string(i % 400) + (i % 16 == 0 ? ",1\n" : ",0\n");
  CHECK(csv_from("replay --policy uniform --log " + scratch.write("log.csv", in_turn))
            .at(0)
            .number("value") == doctest::Approx(1.0 / 16));
}
