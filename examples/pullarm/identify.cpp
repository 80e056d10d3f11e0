// pullarm identify.
#include <pullarm/io/identification_report.hpp>
#include <pullarm/policies/stopping/budget.hpp>
#include <pullarm/policies/stopping/confidence.hpp>
#include <pullarm/simulation/least_samples.hpp>

#include "cautions.hpp"
#include "contenders.hpp"
#include "output_files.hpp"
#include "print.hpp"

namespace pullarm::command {
namespace {

Stop stop_of(const IdentifyRequest& request) {
  if (!request.budget.empty()) return Budget{parse_count("--budget", request.budget)};
  return Confidence{parse_number("--confidence", request.confidence),
                    parse_number("--tolerance", request.tolerance),
                    request.threshold == "heuristic" ? Threshold::heuristic : Threshold::safe};
}

/// The even split, and the best few.
std::vector<std::string> short_list(const Goal& goal) {
  if (goal.budget > 0)
    return {"round-robin", "successive-rejects", "sequential-halving", "top-two"};
  return {"round-robin", "top-two", "track-and-stop", "lucb"};
}

std::string heading_of(const RunOptions& options, std::size_t arms, const std::string& delivery) {
  const Goal& goal = options.stop.goal();
  const std::string aim =
      goal.budget > 0
          ? fmt::format("Errors on a budget of {}", goal.budget)
          : fmt::format("Samples to name {} with {} confidence{}",
                        goal.tolerance > 0
                            ? fmt::format("an arm within {} of the best", goal.tolerance)
                            : "the best arm",
                        io::percent(goal.confidence.value_or(0)),
                        goal.heuristic ? ", by the heuristic threshold" : "");
  return fmt::format("{}: {}, {}, seed {}{}", aim, counted(arms, "arm"),
                     counted(options.runs, "run"), options.seed, delivery);
}

void add_notes(std::vector<std::string>& notes, const Ranking& ranking, const RunOptions& options,
               double lower_bound) {
  if (options.stop.goal().heuristic)
    notes.emplace_back(
        "The heuristic threshold is for comparing with papers. Among equal or near-equal arms it "
        "names a winner more often than the confidence allows.");
  if (!std::isnan(lower_bound))
    notes.push_back(fmt::format(
        "No method that holds this confidence can average fewer than {} samples on these arms.",
        io::rounded(lower_bound)));
  for (const Entry& entry : ranking.entries) {
    if (entry.result.unfinished().mean == 0) continue;
    notes.push_back(
        fmt::format("Unfinished runs count as the cap of {} samples, and not as errors. --horizon "
                    "raises the cap, and --tolerance lets a test of near-equal arms end.",
                    options.last_round()));
    break;
  }
  note_older_runs(ranking, notes);
}

void draw(const Ranking& ranking, const Goal& goal, const std::string& title,
          const std::filesystem::path& path) {
  if (goal.budget > 0) return io::error_intervals(ranking, title).save(path);
  io::finishing_curves(ranking, title).save(path);
}

/// So that nothing is found wrong with the figure after the work.
void rehearse(const std::vector<Line>& lines, RunOptions options,
              const std::filesystem::path& path) {
  io::require_figure_path("the figure", path);
  options.runs = 1;
  Ranking ranking;
  for (const auto& [label, parameters] : lines)
    ranking.entries.push_back({label, parameters, Result(options, 1)});
  const io::PrivateFolder folder;
  draw(ranking, options.stop.goal(), "", folder.path() / path.filename());
}

}  // namespace

void identify(const IdentifyRequest& request, const Output& output, const BackEnds& back_ends) {
  const SimulateRequest& runs = request.runs;
  Ranks* const ranks = back_ends.ranks;
  const bool prints = is_first(ranks);
  if (runs.device != "cpu")
    throw std::invalid_argument("--device cuda: a stopping rule cannot run on a GPU");
  std::vector<DeliveryCell> ways = delivery_cells(runs);
  RunOptions options = options_of(runs);
  options.stop = stop_of(request);
  if (!runs.horizons.empty())
    options.horizon =
        require_count("--horizon", parse_count("--horizon", runs.horizons), 1, limits::horizon);
  if (prints) check_output_files(runs);

  ChosenArms loaded =
      choose_arms(runs.arms, runs.table, ranks != nullptr || !runs.checkpoint.empty());
  io::Checkpoint checkpoint =
      checkpoint_for(runs, loaded.fingerprint + "identify\n", output, ranks);
  connect(options, runs, checkpoint, ranks);
  note_source(loaded);
  if (runs.table.minimise) mirror_unreported(ways, loaded);
  Study<AnyArms> study(std::move(loaded.groups[0].arms));
  const Goal& goal = options.stop.goal();
  const std::vector<Line> lines =
      add_cells(study, cells_of(runs, short_list(goal)), ways, &plan_built_in<>);
  if (prints && !runs.plot.path.empty())
    for_option("--plot", [&] { rehearse(lines, options, runs.plot.path); });

  const Ranking ranking = study.run(options);
  if (!prints) return;
  const double lower_bound = goal.confidence && goal.tolerance == 0
                                 ? least_samples(study.arms(), *goal.confidence).value_or(io::blank)
                                 : io::blank;
  add_notes(loaded.notes, ranking, options, lower_bound);
  const std::string heading = heading_of(options, study.arms().size(), shared_delivery(ways));
  if (output.format == "table") {
    output.out << heading << "\n\n";
    print(output, io::ranked_identification(ranking, ranking_metric(options)), loaded.notes);
  } else {
    print(output, io::identification_table(ranking, ranking_metric(options), lower_bound),
          loaded.notes);
  }
  output.out.flush();
  if (!runs.per_run.empty()) {
    io::write_file(runs.per_run, [&](std::ostream& out) {
      io::write_per_run_header(out, ranking);
      io::write_per_run_rows(out, ranking, {options.last_round()});
    });
  }
  if (!runs.plot.path.empty()) draw(ranking, goal, heading, runs.plot.path);
}

}  // namespace pullarm::command
