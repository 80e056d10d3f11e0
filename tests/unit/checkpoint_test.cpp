#include <pullarm/io/checkpoint.hpp>
#include <pullarm/simulation/schedule/coordinated_run.hpp>

#include "support/built_in.hpp"
#include "support/command.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

const std::string job =
    "sweep --arms bernoulli:0.3,0.6 --policy ucb1:scale=0.5|1 --horizon 50,80 --confirm 6 --format "
    "csv --runs 9";

Reply with_checkpoint(const std::string& line, const std::string& path) {
  return command_line(line, {"--checkpoint", path});
}

/// Counts the runs that are played rather than restored.
struct CountingJournal final : Journal {
  io::Checkpoint file;
  std::size_t played = 0, most;

  CountingJournal(const std::string& path, std::size_t most_runs)
      : file(path, "coins"), most(most_runs) {}
  void begin(const std::string& work, const BlockSink& restore) override {
    file.begin(work, restore);
  }
  void add(const Block& block) override {
    if (played >= most) throw std::runtime_error("stopped");
    file.add(block);
    played += block.runs.size();
  }
  void end() override { file.end(); }
};

}  // namespace

TEST_CASE("a resumed simulation plays only what is left, with any threads, to the same result") {
  const Scratch scratch;
  RunOptions options{
      .horizon = 20'000, .runs = 203, .threads = 3, .at = {7}, .sample_regret = true};
  const BernoulliArms arms{0.4, 0.5};
  const Result expected = run("ucb1", arms, options);
  std::size_t played = 0;
  {
    CountingJournal journal(scratch.path("file"), 50);
    options.checkpoint = &journal;
    CHECK_THROWS_WITH(run("ucb1", arms, options), "stopped");
    played = journal.played;
  }
  CountingJournal journal(scratch.path("file"), 203);
  options.checkpoint = &journal;
  options.threads = 2;
  CHECK(run("ucb1", arms, options) == expected);
  CHECK(played >= 50);
  CHECK(journal.played == 203 - played);
}

TEST_CASE("a simulation that is tried again after an exception leaves a checkpoint that opens") {
  const Scratch scratch;
  RunOptions options{.horizon = 20'000, .runs = 100, .threads = 1};
  const BernoulliArms arms{0.4, 0.5};
  const Result expected = run("ucb1", arms, options);
  {
    CountingJournal journal(scratch.path("file"), 1);
    options.checkpoint = &journal;
    CHECK_THROWS_WITH(run("ucb1", arms, options), "stopped");
    journal.most = 100;
    CHECK(run("ucb1", arms, options) == expected);
  }
  CountingJournal journal(scratch.path("file"), 0);
  options.checkpoint = &journal;
  CHECK(run("ucb1", arms, options) == expected);
}

TEST_CASE("a checkpoint cut at any byte, or with any byte changed, never changes the output") {
  const Scratch scratch;
  const std::string expected = command_line(job).out;
  REQUIRE(with_checkpoint(job, scratch.path("whole")).out == expected);
  const std::string whole = read_text(scratch.path("whole"));
  for (std::size_t place = 0; place < whole.size(); place += place < 40 ? 3 : 53) {
    INFO(place);
    CHECK(with_checkpoint(job, scratch.write("cut", whole.substr(0, place))).out == expected);
    std::string changed = whole;
    changed[place] ^= 0x40;
    const Reply reply = with_checkpoint(job, scratch.write("changed", changed));
    if (reply.status == 0) {
      CHECK(reply.out == expected);
      CHECK(contains(reply.err, "unfinished or damaged"));
    } else {
      CHECK(reply.status == 2);
      CHECK(read_text(scratch.path("changed")) == changed);
    }
  }
}

TEST_CASE("a checkpoint from other arguments or data is refused and left alone") {
  const Scratch scratch;
  const std::string table = scratch.write("arms.csv", "arm,0,1\na,3,4\nb,5,1\n");
  const std::string path = scratch.path("file");
  const std::string line = "simulate --policy ucb1 --arms " + table + " --horizon 50";
  const std::string expected = with_checkpoint(line, path).out;
  const std::string stored = read_text(path);
  const auto check_refused = [&](const std::string& other, std::string_view cause) {
    check_rejected(other + " --checkpoint " + path, cause);
    CHECK(read_text(path) == stored);
  };
  check_refused(line + " --runs 101", "'runs 100' where there is now 'runs 101'");
  check_refused(line + " --seed 2", "seed 2");
  check_refused(line + ",60", "horizons 50,60");
  check_refused(line + " --at 5", "reported round 5");
  check_refused(line + " --policy moss", "policy moss");
  check_refused(line + " --sample-regret", "metrics");
  check_refused(line + " --confirm 5", "confirm");
  check_refused(line + " --minimise", "minimise");
  check_refused(line + " --resample-arms", "resample");
  check_refused(line + " --range 0..2", "range");
  check_refused(line + " --per-run " + path, "another file than --checkpoint's");
  std::string damaged = stored;
  damaged[damaged.find("seed")] = 'S';
  check_rejected(line + " --seed 2 --checkpoint " + scratch.write("damaged", damaged),
                 "is damaged");
  scratch.write("arms.csv", "arm;0;1\r\na;3;4\r\nb;5;1\r\n");
  CHECK(with_checkpoint(line, path).out == expected);
  scratch.write("arms.csv", "arm,0,1\na,3,4\nb,5,2\n");
  check_refused(line, "arms with checksum");
}

TEST_CASE("a file that is not a checkpoint of this version, or is in use, is not touched") {
  const Scratch scratch;
  check_rejected(job + " --checkpoint " + scratch.write("notes", "my notes\n"),
                 "not a pullarm checkpoint");
  CHECK(read_text(scratch.path("notes")) == "my notes\n");
  check_rejected(job + " --checkpoint " + scratch.write("later", "pullarm-checkpoint 3\n"),
                 "a later pullarm");
  check_rejected(job + " --checkpoint /dev/null", "not a file");
  check_rejected(job + " --checkpoint " + scratch.path("no/folder"), "--checkpoint");
  const io::detail::RecordFile held(scratch.path("held"));
  CHECK(contains(with_checkpoint(job, scratch.path("held")).err, "in use"));
}

TEST_CASE("version 1 checkpoints open whole") {
  const std::string folder = PULLARM_TESTS_DIR "/checkpoints/v1/";
  const std::pair<std::string, std::string> stored[] = {
      {"sweep", job},
      {"table", "simulate --arms " + folder +
                    "table_arms.csv --policy thompson --policy auto --horizon 60 --at 10,60 --runs "
                    "5 --sample-regret --format csv"}};
  for (const auto& [name, line] : stored) {
    const Scratch scratch;
    const std::string bytes = read_text(folder + name + ".checkpoint");
    const auto rows = records_in(with_checkpoint(line, scratch.write("copy", bytes)).out);
    const auto expected = records_in(read_text(folder + name + ".csv"));
    REQUIRE(rows.size() == expected.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (const char* column : {"regret", "realised_regret", "best_arm_share"})
        CHECK(rows[row].number(column) ==
              doctest::Approx(expected[row].number(column)).epsilon(1e-12));
    }
    // Had any run been played again, it would have been added.
    CHECK(read_text(scratch.path("copy")) == bytes);
  }
}

TEST_CASE("a version 2 checkpoint, with its fingerprints, opens whole") {
  const Scratch scratch;
  const std::string bytes = read_text(PULLARM_TESTS_DIR "/checkpoints/v2/sweep.checkpoint");
  CHECK(records_in(with_checkpoint(job, scratch.write("copy", bytes)).out).size() == 8);
  CHECK(read_text(scratch.path("copy")) == bytes);
}

TEST_CASE("a result never mixes runs from two revisions of a rule") {
  const Scratch scratch;
  const std::string folder = PULLARM_TESTS_DIR "/checkpoints/";
  const std::string line = "simulate --arms " + folder +
                           "v1/table_arms.csv --policy thompson --policy auto --horizon 60 --at "
                           "10,60 --runs 5 --sample-regret --format csv";
  const std::string finished = read_text(folder + "v1/table.checkpoint");
  CHECK(contains(with_checkpoint(line, scratch.write("finished", finished)).err,
                 "runs of auto are from an older rule, and are shown as they are"));

  // Stopped by release 0.2.0 with some of auto's runs done, on arms where its choices have changed.
  const std::string unfinished =
      scratch.write("cut", read_text(folder + "v1/unfinished.checkpoint"));
  const std::string sparse =
      "simulate --arms pareto:1/1.5,1/1.8 --policy auto --horizon 300 --runs 64 --format csv";
  const Reply resumed = with_checkpoint(sparse, unfinished);
  CHECK(contains(resumed.err, "older rule, and unfinished, so they will be played again"));
  CHECK(resumed.out == command_line(sparse).out);
  CHECK(read_text(unfinished).starts_with("pullarm-checkpoint 2\n"));
  const Reply again = with_checkpoint(sparse, unfinished);
  CHECK(again.out == resumed.out);
  CHECK_FALSE(contains(again.err, "older rule"));

  const std::string both = read_text(folder + "v2/replayed.checkpoint");
  const auto rows = records_in(with_checkpoint(sparse, scratch.write("both", both)).out);
  CHECK(rows.at(0).number("regret") ==
        doctest::Approx(records_in(read_text(folder + "v2/replayed.csv")).at(0).number("regret")));
  CHECK(read_text(scratch.path("both")) == both);
}

TEST_CASE("runs resampled under a flat prior open whole, and are never mixed with new ones") {
  const Scratch scratch;
  const std::string folder = PULLARM_TESTS_DIR "/checkpoints/";
  const std::string line =
      "simulate --arms " + folder +
      "v1/table_arms.csv --resample-arms --policy ucb1 --horizon 60 --runs 64 --format csv";
  const std::string bytes = read_text(folder + "v2/resampled.checkpoint");
  const Reply whole = with_checkpoint(line, scratch.write("whole", bytes));
  CHECK(contains(whole.err, "an older way of drawing the arms, and are shown as they are"));
  CHECK(records_in(whole.out).at(0).number("regret") ==
        doctest::Approx(records_in(read_text(folder + "v2/resampled.csv")).at(0).number("regret")));
  CHECK(read_text(scratch.path("whole")) == bytes);

  const Reply resumed = with_checkpoint(line, scratch.write("cut", bytes.substr(0, 1500)));
  CHECK(contains(resumed.err, "drawing the arms, and unfinished, so they will be played again"));
  CHECK(resumed.out == command_line(line).out);
  CHECK(resumed.out != whole.out);
}

TEST_CASE("the ranks' jobs are the runs that are left, each once") {
  Engine engine(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<Plan> plans;
    std::vector<std::vector<bool>> done(1 + engine.below(40),
                                        std::vector<bool>(1 + engine.below(200)));
    const double density = engine.uniform() * engine.uniform();
    for (std::vector<bool>& runs : done) {
      Plan& plan = plans.emplace_back();
      plan.width = std::size_t{1} << engine.below(6);
      plan.rows = 1 + engine.below(5000);
      std::generate(runs.begin(), runs.end(), [&] { return engine.uniform() < density; });
    }
    const std::size_t own = 1 + engine.below(3);
    const std::size_t workers = own * (1 + engine.below(4));
    auto covered = done;
    bool sound = true;
    for (std::size_t first = 0; first < workers; first += own) {
      for (const detail::Job& part : detail::jobs_left(plans, done, {workers, first, own})) {
        sound = sound && part.runs > 0 && part.runs <= detail::most_runs_in_group;
        for (std::size_t run = part.first_run; run < part.first_run + part.runs; ++run) {
          sound = sound && !covered[part.plan].at(run);
          covered[part.plan][run] = true;
        }
      }
    }
    for (const std::vector<bool>& runs : covered)
      sound = sound && std::count(runs.begin(), runs.end(), false) == 0;
    CHECK(sound);
  }
}
