#include "stages.hpp"

#include <pullarm/io/files/write_file.hpp>
#include <pullarm/io/report.hpp>

#include "print.hpp"

namespace pullarm::command {
namespace {

io::Table pulls_table(const std::vector<Stage>& stages, const Setting& setting) {
  const bool grouped = !stages[0].ranking.groups.empty();
  io::Table table{{"policy", "horizon", "seed", "arm", "mean_pulls"}};
  if (grouped) table.columns.emplace_back("group");
  for (const Stage& stage : stages) {
    for (std::size_t group = 0; group < setting.names.size(); ++group) {
      const Ranking& own = grouped ? stage.ranking.groups[group] : stage.ranking;
      const std::vector<std::string>& names = setting.names[group];
      for (const auto& [label, parameters, result] : own.entries) {
        const std::vector<double> pulls = result.mean_pulls();
        for (std::size_t arm = 0; arm < pulls.size(); ++arm) {
          table.rows.push_back({label, result.horizon(), stage.ranking.entries[0].result.seed(),
                                names.empty() ? fmt::format("#{}", arm + 1) : names[arm],
                                pulls[arm]});
          if (grouped) table.rows.back().emplace_back(own.name);
        }
      }
    }
  }
  return table;
}

void print_for_programs(const std::vector<Stage>& stages, const Setting& setting,
                        const SimulateRequest& request, const Output& output) {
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
  if (output.format == "csv" || request.sweep) return print(output, all, setting.notes);
  print(output, all, setting.notes, {{"pulls", pulls_table(stages, setting)}});
}

void print_for_reading(const std::vector<Stage>& stages, const Setting& setting,
                       const Output& output) {
  const char* gap = "";
  for (const auto& [ranking, rounds, confirms] : stages) {
    const Result& first = ranking.entries[0].result;
    const bool grouped = !ranking.groups.empty();
    for (const std::uint64_t round : rounds) {
      std::string when = fmt::format("at round {} of {}", round, first.horizon());
      if (grouped) {
        when = fmt::format("over {}{}, {} in all", counted(ranking.groups.size(), "group"),
                           round < first.horizon() ? fmt::format(" up to round {}", round) : "",
                           counted(ranking.rounds_played(round), "round"));
      }
      output.out << fmt::format("{}{} {}: {}, {}, seed {}{}\n\n", std::exchange(gap, "\n"),
                                confirms  ? "The leaders on a fresh seed"
                                : grouped ? "Totals"
                                          : "Pseudo-regret",
                                when, counted(setting.arms, "arm"), counted(first.runs(), "run"),
                                first.seed(), setting.delivery);
      io::write_text(output.out, io::ranked_table(ranking, round));
    }
  }
}

}  // namespace

void print_stages(const std::vector<Stage>& stages, const Setting& setting,
                  const SimulateRequest& request, const Output& output) {
  if (output.format == "table") {
    print_for_reading(stages, setting, output);
    print_notes(output, setting.notes);
  } else {
    print_for_programs(stages, setting, request, output);
  }
  output.out.flush();
  if (request.per_run.empty()) return;
  io::write_file(request.per_run, [&](std::ostream& out) {
    io::write_per_run_header(out, stages[0].ranking);
    for (const Stage& stage : stages) io::write_per_run_rows(out, stage.ranking, stage.rounds);
  });
}

}  // namespace pullarm::command
