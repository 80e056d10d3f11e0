// The tables and figures that the experiments write. tests/examples.cmake runs each at a small size
// and then its test here, which is otherwise skipped.
#include <pullarm/arms/movielens.hpp>

#include "support/built_in.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"

using namespace pullarm;
using namespace pullarm::test;
using doctest::Approx;

namespace {

std::vector<Record> table(const std::string& name) {
  return records_in(read_text("output/" + name + ".csv"));
}

std::vector<Record> table(const std::string& name, std::size_t rows) {
  std::vector<Record> records = table(name);
  REQUIRE_MESSAGE(records.size() == rows, name);
  return records;
}

Record row_of(const std::vector<Record>& rows, const std::map<std::string, std::string>& wanted) {
  const auto found = std::find_if(rows.begin(), rows.end(), [&](const Record& row) {
    return std::includes(row.begin(), row.end(), wanted.begin(), wanted.end());
  });
  REQUIRE(found != rows.end());
  return *found;
}

Record papers(const std::string& policy, const std::string& round = "50000",
              const std::string& arms = "movielens") {
  return row_of(reference("papers.csv"), {{"policy", policy}, {"arms", arms}, {"round", round}});
}

/// As in tests/reference/README.md.
void check_matches(double mean, double se, double runs, const Record& known,
                   const std::string& column = "regret") {
  const double sd = std::max(se * std::sqrt(runs), known.number(column + "_sd"));
  INFO(known.at("policy"), ": ", mean, " against ", known.at(column));
  CHECK(std::abs(mean - known.number(column)) <=
        4.5 * sd * std::sqrt(1 / runs + 1 / known.number("runs")));
}

/// Its rows of the papers' policies, of which there must be `known`.
void check_ranking(const std::vector<Record>& rows, std::size_t known, double runs,
                   const std::string& round = "50000", const std::string& arms = "movielens") {
  double before = 0;
  for (const Record& row : rows) {
    CHECK(row.number("regret") >= std::exchange(before, row.number("regret")));
    if (!row.at("policy").starts_with("qu-") && !row.at("policy").starts_with("pi-")) continue;
    check_matches(row.number("regret"), row.number("se"), runs,
                  papers(row.at("policy"), round, arms));
    --known;
  }
  CHECK(known == 0);
}

void check_figure(const std::string& name, std::initializer_list<std::string_view> words) {
  const std::string svg = read_text("output/" + name + ".svg");
  CHECK_MESSAGE(contains(svg, "</svg>"), name);
  for (const std::string_view word : words) CHECK_MESSAGE(contains(svg, word), name, ": ", word);
}

void check_grid(const std::string& experiment, const std::string& policy,
                const std::string& plain) {
  const std::vector<Record> cells = table(experiment + "/grid", 144);
  std::size_t matched = 0;
  for (const Record& known : reference("grids.csv")) {
    if (known.at("policy") != policy) continue;
    const Record cell = row_of(
        cells, {{"alpha", to_text(known.number("alpha"))}, {"m", to_text(known.number("m"))}});
    check_matches(cell.number("regret"), cell.number("regret_se"), 4, known);
    ++matched;
  }
  CHECK(matched == 143);
  const Record unweighted = row_of(table(experiment + "/confirmed"), {{"policy", "unweighted"}});
  check_matches(unweighted.number("regret"), unweighted.number("se"), 8, papers(plain));
  check_figure(experiment + "/grid", {policy, "alpha", "3.8"});
}

}  // namespace

#define EXPERIMENT(name) TEST_CASE((name)*doctest::test_suite("experiments") * doctest::skip())

EXPERIMENT("headline_test") {
  const std::vector<Record> rows = table("headline_test/headlines", 4);
  double readers = 0;
  for (std::size_t arm = 0; const double rate : {0.020, 0.026, 0.012, 0.034}) {
    CHECK(rows[arm].number("low") < rate);
    CHECK(rows[arm].number("high") > rate);
    readers += rows[arm++].number("readers");
  }
  CHECK(readers == 200'000);
  CHECK(rows[3].number("readers") > 100'000);
}

EXPERIMENT("own_policy") {
  const std::vector<Record> rows = table("own_policy/ranking", 4);
  check_ranking(rows, 2, 1000);
  CHECK(row_of(rows, {{"policy", table("own_policy/cells", 5)[0].at("policy")}}).number("regret") <
        row_of(rows, {{"policy", "loglog"}}).number("regret"));
  check_figure("own_policy/curves", {"wa-loglog", "qu-wa-aoucb"});
}

EXPERIMENT("pi_pull_arm") {
  const std::map<std::string, std::string> presets{
      {"UCB", "pi-ucb"}, {"ETC", "pi-etc"}, {"Thompson sampling", "pi-ts"}};
  for (int number = 1; const char* horizon : {"500", "5000", "50000"}) {
    const std::vector<Record> rows = table("pi_pull_arm/table_" + std::to_string(number));
    // Longer games may have no scan.
    CHECK(rows.size() >= (number++ == 1 ? 6 : 3));
    for (const Record& row : rows) {
      const Record known = papers(presets.at(row.at("policy")), horizon);
      check_matches(row.number("pseudo-regret"), row.number("sd") / std::sqrt(2), 2, known);
      check_matches(row.number("sample regret"), row.number("its sd") / std::sqrt(2), 2, known,
                    "sample_regret");
    }
  }
  check_figure("pi_pull_arm/figure_7", {"Thompson sampling, N = 500", "initial", "optimised"});
}

EXPERIMENT("pi_regret") {
  for (const Record& row : table("pi_regret/regret", 9)) {
    const Record known = papers(row.at("policy"), row.at("N"));
    check_matches(row.number("pseudo-regret"), row.number("se"), 32, known);
    check_matches(row.number("sample regret"), row.number("its se"), 32, known, "sample_regret");
  }
  for (const Record& row : table("pi_regret/pull_effect", 9))
    CHECK(std::abs(row.number("frequencies")) <= 4.5 * row.number("its se"));
  for (const Record& row : table("pi_regret/binomial_fit", 18)) {
    const double p = (row.number("mean") - 1) / 4;
    CHECK(row.number("fitted sd") == Approx(std::sqrt(4 * p * (1 - p))));
  }
}

EXPERIMENT("qu_adversarial") {
  const std::vector<Record> rows = table("qu_adversarial/regret", 9);
  // It never goes back to the late bloomer, which pays 248,000 to its 200,000.
  CHECK(row_of(rows, {{"policy", "qu-wa-ucb-tuned"}}).number("late_bloomer") ==
        Approx(48'000).epsilon(0.001));
  // Taking turns earns 5 a round, and any one arm 4.
  CHECK(row_of(rows, {{"policy", "qu-wa-aoucb"}}).number("punish_repeats") ==
        Approx(-50'000).epsilon(0.001));
  // Auer and others' bound, for rewards with a span of 4.
  const double bound = 4 * 2.63 * std::sqrt(50'000 * 4 * std::log(4));
  for (const char* policy : {"exp3", "exp3-ix", "tsallis-inf"}) {
    for (const char* adversary : {"late_bloomer", "punish_repeats", "punish_favourite"})
      CHECK(row_of(rows, {{"policy", policy}}).number(adversary) < bound);
  }
  check_figure("qu_adversarial/late_bloomer", {"best fixed arm", "tsallis-inf"});
}

EXPERIMENT("qu_arm_counts") {
  for (const std::string arms : {"2", "8", "32", "128"}) {
    check_ranking(table("qu_arm_counts/arms_" + arms, 5), 5, 16, "50000", "random-ratings:" + arms);
    check_figure("qu_arm_counts/arms_" + arms, {"random-ratings:" + arms, "qu-wa-aoucb"});
  }
  for (const Record& row : table("qu_arm_counts/gains", 8))
    CHECK(row.number("difference") == Approx(row.number("its regret") - row.number("its regret ")));
}

EXPERIMENT("qu_grid_aoucb") { check_grid("qu_grid_aoucb", "qu-wa-aoucb", "qu-aoucb"); }

EXPERIMENT("qu_grid_ucb_tuned") {
  check_grid("qu_grid_ucb_tuned", "qu-wa-ucb-tuned", "qu-ucb-tuned");
}

EXPERIMENT("qu_lock_ins") {
  check_ranking(table("qu_lock_ins/ranking", 5), 5, 16);
  const Record row = row_of(table("qu_lock_ins/lock_ins", 5), {{"policy", "qu-aoucb"}});
  // Its regret is near normal, and a median's error is then 1.25 times a mean's.
  check_matches(row.number("median regret"), 0, 16 / 1.25 / 1.25, papers("qu-aoucb"));
  CHECK(row.count("runs that mostly miss the best arm") == 0);
  check_figure("qu_lock_ins/distribution", {"qu-wa-ucb-tuned"});
}

EXPERIMENT("qu_preliminary") {
  check_ranking(table("qu_preliminary/ranking", 4), 4, 100, "10000");
  check_figure("qu_preliminary/figure_2", {"qu-ucb1", "qu-aoucb", "qu-ucb-tuned", "pi-ts"});
}

EXPERIMENT("qu_nonstationary") {
  const std::vector<Record> curves = table("qu_nonstationary/switching_curves", 20 * 200);
  for (const Record& row : table("qu_nonstationary/switching", 20)) {
    const std::string& policy = row.at("policy");
    INFO(policy);
    // Until the first switch the arms are MovieLens'.
    const Summary still =
        run(policy, movielens(), {.horizon = 50'000, .runs = 16, .at = {10'000}}).regret(10'000);
    const Record early = row_of(curves, {{"policy", policy}, {"round", "10000"}});
    const double sd = std::max(still.sd, early.number("regret_sd"));
    CHECK(std::abs(early.number("regret") - still.mean) <=
          4.5 * sd * std::sqrt(1.0 / 4 + 1.0 / 16));
    CHECK(row.number("regret") > 2 * early.number("regret"));
  }
  // The even split loses 0.45 a round.
  for (const Record& row : table("qu_nonstationary/drifting", 20))
    CHECK(row.number("regret") < 0.45 * 50'000);
  check_figure("qu_nonstationary/drifting", {"drifting genres", "auto:window=4000"});
}

EXPERIMENT("qu_span") {
  const std::vector<Record> spans = table("qu_span/ratings_span", 24);
  for (const auto& [cell, policy] :
       {std::pair{"aoucb:span=4", "qu-aoucb"}, {"qu-wa-aoucb:span=4", "qu-wa-aoucb"}}) {
    const Record row = row_of(spans, {{"policy", cell}});
    check_matches(row.number("regret"), row.number("regret_se"), 8, papers(policy));
  }
  const Record origin = row_of(table("qu_span/ratings_origin", 6), {{"origin", "0"}});
  check_matches(origin.number("regret"), origin.number("se"), 8, papers("qu-wa-aoucb"));
  check_figure("qu_span/clicks_span", {"B, the span assumed", "qu-wa-aoucb"});
}

EXPERIMENT("late_feedback") {
  CHECK(table("late_feedback/clicks", 10).size() == 10);
  const auto coins = table("late_feedback/coins", 10);
  // 5,000 blind rounds cost 0.055 each, and so does a tenth of the horizon spent exploring.
  CHECK(coins[3].number("auto") >= Approx(275));
  CHECK(coins[0].number("etc") >= Approx(110));
  CHECK(coins[8].number("auto") > 2 * coins[6].number("auto"));
}

EXPERIMENT("which_policy") {
  check_ranking(table("which_policy/movielens", 5), 2, 39);
  for (const Record& row : table("which_policy/lock_ins", 7))
    CHECK((row.number("worst") > row.number("limit")) == (row.number("% of runs above it") > 0));
  double logs = 0;
  for (const Record& row : table("which_policy/standard", 39)) {
    CHECK(row.number("ratio") == Approx(row.number("auto") / row.number("its regret")));
    logs += std::log(row.number("ratio"));
  }
  CHECK(table("which_policy/standard_ratios", 1)[0].number("geometric mean") ==
        Approx(std::exp(logs / 39)));
  CHECK(logs < 0);
}
