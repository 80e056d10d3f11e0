#include <pullarm/io/output/interval_plot.hpp>
#include <pullarm/io/output_folder.hpp>

#include "support/command.hpp"

using namespace pullarm;
using namespace pullarm::test;

namespace {

io::LinePlot line_labelled(const std::string& label) {
  return {label, "x", "y", {{label, {{1, 2}, {2, 3}}}}};
}

}  // namespace

TEST_CASE("labels and file names stay literal text") {
  const Scratch scratch;
  const std::string marker = scratch.path("ran");
  for (const std::string& label :
       {std::string("a_b^2 'single' 50%d @x {y} \\n 007"), "`touch " + marker + "`",
        "\"; system('touch " + marker + "'); \""}) {
    const std::string path = scratch.path("it's `a` \"name\".svg");
    line_labelled(label).save(path);
    CHECK(contains(read_text(path), label));
    io::IntervalPlot{label, "x", {{"50%d", 1, 0, infinity}, {"none", io::blank, 0, 0}}}.save(path);
    CHECK(contains(read_text(path), label));
    CHECK(contains(read_text(path), ">50%d<"));
    io::HeatMap{label, "x", "y", "z", {"50%d"}, {"r"}, {{0, 0, 1}}}.save(path);
    CHECK(contains(read_text(path), label));
    CHECK(contains(read_text(path), ">50%d<"));
  }
  line_labelled("two\nsystem('touch " + marker + "')").save(scratch.path("lines.svg"));
  CHECK_FALSE(std::filesystem::exists(marker));
}

TEST_CASE("--plot draws each kind of figure in each format, and names the band") {
  const Scratch scratch;
  const auto plot = [&](const std::string& arguments, const std::string& file) {
    const Reply reply =
        command_line(arguments + " --horizon 200 --runs 10 --plot " + scratch.path(file));
    CHECK_MESSAGE(reply.status == 0, reply.err);
    return read_text(scratch.path(file));
  };
  const std::string simulate = "simulate --arms movielens --policy ucb1 --policy pi-ts";
  CHECK(contains(plot(simulate, "a.svg"), "standard error"));
  CHECK(contains(plot(simulate + " --band sd --log-x --log-y", "a.svg"), "standard deviation"));
  CHECK(contains(plot(simulate + " --band quantiles", "a.svg"), "5% to 95%"));
  CHECK(contains(plot(simulate + " --plot-kind distribution", "a.svg"), "share of runs"));
  CHECK(plot(simulate, "a.png").starts_with("\x89PNG"));
  CHECK(plot(simulate, "a.pdf").starts_with("%PDF"));
  CHECK(contains(plot("sweep --arms movielens --policy wa-ucb1:alpha=0..1/0.5,m=1|2", "a.svg"),
                 "log10"));
  CHECK(contains(plot("sweep --arms movielens --policy ucb1:scale=1|2 --policy etc", "a.svg"),
                 ">scale<"));
  CHECK(contains(plot("simulate --arms bernoulli:0.5 --policy ucb1", "a.svg"), "pseudo-regret"));
  check_rejected(simulate + " --horizon 5 --plot a.jpg", ".svg, .png or .pdf");
  check_rejected(simulate + " --horizon 5 --plot a.svg --plot-kind heatmap", "swept parameters");
}

TEST_CASE("without gnuplot a figure is refused before the work, with what to install") {
  const Scratch scratch;
  const char* found = std::getenv("PATH");
  const std::string path = found != nullptr ? found : "";
  setenv("PATH", scratch.path().c_str(), 1);
  const Reply reply =
      command_line("simulate --arms movielens --policy ucb1 --horizon 50 --format csv --plot " +
                   scratch.path("a.svg"));
  setenv("PATH", path.c_str(), 1);
  CHECK(reply.status == 1);
  CHECK(reply.out.empty());
  CHECK(contains(reply.err, "install gnuplot"));
  CHECK(std::filesystem::is_empty(scratch.path()));
}

TEST_CASE("text in tables cannot become a formula or steer a terminal") {
  const io::Table table{{"arm", "mean"},
                        {{"=1+1", 0.1}, {"a,\"b\"\n\x1b[2J", io::blank}, {"-5", 2.0}}};
  std::ostringstream csv;
  io::write_csv(csv, table);
  CHECK(csv.str() == "arm,mean\n'=1+1,0.1\n\"a,\"\"b\"\"\n\x1b[2J\",\n-5,2\n");
  std::ostringstream text;
  io::write_text(text, table);
  CHECK_FALSE(contains(text.str(), "\x1b"));
}

TEST_CASE("a failed write leaves the old file") {
  const Scratch scratch;
  const std::string path = scratch.write("kept.csv", "old");
  const auto fail_midway = [](std::ostream& out) {
    out << "new" << std::flush;
    throw std::runtime_error("stop");
  };
  CHECK_THROWS(io::write_file(path, fail_midway));
  CHECK(read_text(path) == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(scratch.path()), {}) == 1);
}
