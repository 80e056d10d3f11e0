#include "stages.hpp"

#include <pullarm/io/files/write_file.hpp>
#include <pullarm/io/report.hpp>

#include "print.hpp"

namespace pullarm::command {
namespace {

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

io::Table pulls_table(const std::vector<Stage>& stages, const std::vector<std::string>& names) {
  io::Table table{{"policy", "horizon", "seed", "arm", "mean_pulls"}};
  for (const Stage& stage : stages) {
    for (const auto& [label, parameters, result] : stage.ranking.entries) {
      const std::vector<double> pulls = result.mean_pulls();
      for (std::size_t arm = 0; arm < pulls.size(); ++arm) {
        table.rows.push_back({label, result.horizon(), result.seed(),
                              names.empty() ? fmt::format("#{}", arm + 1) : names[arm],
                              pulls[arm]});
      }
    }
  }
  return table;
}

void print_for_programs(const std::vector<Stage>& stages, const AnyArms& arms,
                        const SimulateRequest& request, const std::vector<std::string>& notes,
                        const Output& output) {
  io::Table all;
  for (const Stage& stage : stages) {
    io::Table table =
        io::results_table(stage.ranking, stage.rounds, io::swept_names(stages[0].ranking));
    all.columns = table.columns;
    if (!request.confirm.empty()) all.columns.emplace_back("stage");
    for (io::TableRow& row : table.rows) {
      if (!request.confirm.empty()) row.emplace_back(stage.confirms ? "confirm" : "first");
      all.rows.push_back(std::move(row));
    }
  }
  if (output.format == "csv" || request.sweep) return print(output, all, notes);
  print(output, all, notes, {{"pulls", pulls_table(stages, arms.names())}});
}

void print_for_reading(const std::vector<Stage>& stages, const AnyArms& arms,
                       const Output& output) {
  const char* gap = "";
  for (const Stage& stage : stages) {
    const Result& first = stage.ranking.entries[0].result;
    for (const std::uint64_t round : stage.rounds) {
      output.out << fmt::format(
          "{}{} at round {} of {}: {}, {}, seed {}\n\n", std::exchange(gap, "\n"),
          stage.confirms ? "The leaders on a fresh seed" : "Pseudo-regret", round, first.horizon(),
          counted(arms.size(), "arm"), counted(first.runs(), "run"), first.seed());
      io::write_text(output.out, io::ranked_table(stage.ranking, round));
    }
  }
}

}  // namespace

void print_stages(const std::vector<Stage>& stages, const AnyArms& arms,
                  const SimulateRequest& request, const std::vector<std::string>& notes,
                  const Output& output) {
  if (output.format == "table") {
    print_for_reading(stages, arms, output);
    print_notes(output, notes);
  } else {
    print_for_programs(stages, arms, request, notes, output);
  }
  output.out.flush();
  if (request.per_run.empty()) return;
  io::write_file(request.per_run, [&](std::ostream& out) {
    io::write_per_run_header(out);
    for (const Stage& stage : stages) io::write_per_run_rows(out, stage.ranking, stage.rounds);
  });
}

}  // namespace pullarm::command
