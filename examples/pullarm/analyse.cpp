// pullarm analyse.
#include <pullarm/io/analysis_report.hpp>

#include "flags.hpp"
#include "output_files.hpp"
#include "print.hpp"
#include "table_request.hpp"

namespace pullarm::command {
namespace {

constexpr std::size_t most_arms_shown = 40;

std::string sentence_on(const io::AnalysedTest& test, const io::AnalysisOptions& options) {
  return with_flags(io::conclusion(test, options));
}

io::Table conclusions(const io::Analysis& analysis, const io::AnalysisOptions& options) {
  io::Table table{
      {"group", "winner", "leader", "control", "more_needed", "first_stop", "conclusion"}};
  for (const io::AnalysedTest& test : analysis.tests) {
    const Verdict& verdict = test.verdict;
    const auto& stop = test.timeline.first_stop;
    table.rows.push_back(
        {test.group, verdict.winner ? io::Field(test.arms[*verdict.winner]) : io::blank,
         test.arms[verdict.leader], test.arms[verdict.control], verdict.more_needed,
         stop ? io::Field(stop->observations) : io::blank, sentence_on(test, options)});
  }
  return table;
}

std::string overall(const io::Analysis& analysis, const io::AnalysisOptions& options) {
  const std::vector<io::AnalysedTest>& tests = analysis.tests;
  if (tests.size() == 1) return sentence_on(tests[0], options);
  const auto count = [&](auto holds) { return std::count_if(tests.begin(), tests.end(), holds); };
  const auto withheld = count([](const io::AnalysedTest& test) { return !test.withheld.empty(); });
  return fmt::format(
      "{} of {} groups have a winner, each with {} confidence on its own{}.",
      count([](const io::AnalysedTest& test) { return test.verdict.winner.has_value(); }),
      tests.size(), io::percent(options.confidence),
      withheld == 0
          ? ""
          : fmt::format(
                "; in {} none is named without --period-column, as the split of traffic changed",
                withheld));
}

void print_for_reading(const io::Analysis& analysis, const io::AnalysisOptions& options,
                       const Output& output) {
  const char* gap = "";
  for (const io::AnalysedTest& test : analysis.tests) {
    const std::string heading =
        fmt::format("{}{}; differences are from {}{}{}",
                    test.group.empty() ? "" : "Group " + in_quotes(test.group) + ": ",
                    io::intervals_of(test, options), in_quotes(test.arms[test.verdict.control]),
                    options.period_column.empty() ? "" : ", within each period",
                    test.arms.size() <= most_arms_shown
                        ? ""
                        : fmt::format("; the best {} of {} arms, all of which --format csv gives",
                                      most_arms_shown, test.arms.size()));
    output.out << std::exchange(gap, "\n") << io::printable(heading) << "\n\n";
    io::write_text(output.out, io::verdict_table(test, options, most_arms_shown));
    if (analysis.tests.size() > 1) print_notes(output, {sentence_on(test, options)});
  }
  print_notes(output, analysis.notes);
  print_notes(output, {overall(analysis, options)});
}

void draw(const io::Analysis& analysis, const io::AnalysisOptions& options,
          const std::string& path) {
  if (analysis.tests.size() > 1)
    throw std::invalid_argument("--plot draws one test; choose a group with --where");
  const io::LinePlot narrowing = io::narrowing_intervals(analysis.tests[0], options);
  if (!narrowing.series.empty()) return narrowing.save(path);
  io::arm_intervals(analysis.tests[0], options).save(path);
}

}  // namespace

void analyse(const AnalyseRequest& request, const Output& output) {
  const io::AnalysisOptions options{table_options(request.table),
                                    request.control,
                                    request.period_column,
                                    request.order_column,
                                    parse_number("--confidence", request.confidence),
                                    parse_number("--tolerance", request.tolerance)};
  check_output_files(request.arms, {{"--plot", request.plot}});
  if (!request.plot.empty()) io::require_figure_path("--plot", request.plot);
  io::Analysis analysis = io::analyse(request.arms, options);
  analysis.notes = with_flags(std::move(analysis.notes));
  if (!request.plot.empty()) draw(analysis, options, request.plot);
  if (output.format == "table") return print_for_reading(analysis, options, output);
  analysis.notes.push_back(overall(analysis, options));
  print(output, io::verdict_table(analysis), analysis.notes,
        {{"verdicts", conclusions(analysis, options)}});
}

}  // namespace pullarm::command
