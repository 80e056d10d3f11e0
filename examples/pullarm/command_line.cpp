// The options of each subcommand, and the exit status.
#include <CLI/CLI.hpp>
#include <pullarm/io/arms_spec.hpp>
#include <pullarm/io/table.hpp>
#include <pullarm/version.hpp>

#include "commands.hpp"
#include "flags.hpp"

namespace pullarm::command {
namespace {

/// While it lives, new options are listed under that heading. CLI11's own option groups take an
/// empty argument for their name, and then never finish parsing.
class UnderHeading {
 public:
  UnderHeading(CLI::App& app, const std::string& heading) : app_(app) {
    app.option_defaults()->group(heading);
  }
  UnderHeading(const UnderHeading&) = delete;
  ~UnderHeading() { app_.option_defaults()->group("Options"); }

 private:
  CLI::App& app_;
};

void add_format(CLI::App& app, Output& output) {
  app.add_option("--format", output.format, "How to print the results (default: table)")
      ->check(CLI::IsMember({"table", "csv", "json"}));
}

void add_plot_options(CLI::App& app, PlotRequest& plot) {
  auto* path = app.add_option("--plot", plot.path, "Draw a figure: FILE.svg, .png or .pdf");
  app.add_option("--plot-kind", plot.kind, "By default it follows from what is swept")
      ->check(CLI::IsMember({"curves", "distribution", "parameter", "heatmap", "groups"}))
      ->needs(path);
  app.add_option("--band", plot.band, "The band around each line (default: se)")
      ->check(CLI::IsMember({"se", "sd", "quantiles"}))
      ->needs(path);
  app.add_flag("--log-x", plot.log_x, "A logarithmic horizontal axis")->needs(path);
  app.add_flag("--log-y", plot.log_y, "A logarithmic vertical axis")->needs(path);
}

void add_row_options(CLI::App& app, TableRequest& table) {
  app.add_option("--arm-column", table.arm_column, "The column that names the arm");
  app.add_option("--reward-column", table.reward_column, "A row per observation: its reward");
  // One value each, or CLI11 would take [NA] for a list.
  app.add_option("--where", table.where,
                 "COLUMN=VALUE or COLUMN!=VALUE: keep only these rows; repeatable")
      ->allow_extra_args(false);
  app.add_option("--missing", table.missing,
                 "A value that means blank, such as 99 or NA; repeatable")
      ->allow_extra_args(false);
  app.add_flag("--as-is", table.as_is,
               "What looks like a total, an id, a count or a time is plain data");
  app.add_flag("--no-header", table.no_header, "The columns are then 1, 2, ...");
  app.add_option("--delimiter", table.delimiter,
                 "One character, or tab; found from the file by default");
  app.add_option("--decimal", table.decimal, "The decimal mark; found from the file by default")
      ->check(CLI::IsMember({"point", "comma"}));
  app.add_option("--range", table.range, "LOW..HIGH, where wider than the data's");
  app.add_flag("--minimise,--minimize", table.minimise, "The rewards are costs");
}

void add_table_options(CLI::App& app, TableRequest& table) {
  const UnderHeading tables(app, "Tables");
  app.add_option("--counts", table.counts,
                 "A row per arm: COLUMN=REWARD,... for the columns of counts");
  app.add_option("--successes", table.successes, "A row per arm: its successes");
  app.add_option("--trials", table.trials, "A row per arm: its trials");
  app.add_flag("--blank-is-zero", table.blank_is_zero, "A row with blank successes had none");
  app.add_option("--count-column", table.count_column, "How many observations a row stands for");
  app.add_option("--mean-column", table.mean_column, "A row per arm: its mean");
  app.add_option("--sd-column", table.sd_column, "A row per arm: its standard deviation");
  app.add_flag("--wide", table.wide, "A column per arm, with blanks for missing");
  add_row_options(app, table);
  app.add_flag("--header", table.header, "A first row of numbers is the header")
      ->excludes("--no-header");
  app.add_option("--ignore-columns", table.ignore_columns, "COLUMN,COLUMN,...")
      ->allow_extra_args(false);
  app.add_option("--min-observations", table.min_observations, "Drop arms with fewer");
}

void add_arms_options(CLI::App& app, std::string& arms, TableRequest& table) {
  app.add_option("--arms", arms,
                 "A table file, - for standard input, a MovieLens folder, " + io::arms_syntax())
      ->required();
  add_table_options(app, table);
  const UnderHeading tables(app, "Tables");
  app.add_flag("--resample-arms", table.resample_arms,
               "Redraw the arms in every run, under a prior learnt from the table");
  app.add_option("--label-column", table.label_column,
                 "A row per visitor: the arm that pays. The other columns are the context");
  app.add_flag("--reuse-rows", table.reuse_rows, "A run may be longer than a labelled table");
}

void add_group_options(CLI::App& app, TableRequest& table) {
  const UnderHeading tables(app, "Tables");
  app.add_option("--group-by", table.group_by, "Each value of this column is a problem of its own");
  app.add_flag("--as-observed", table.as_observed,
               "Take the groups as the truth, noise and all, instead of resampling");
}

void add_replay_options(CLI::App& app, ReplayRequest& request, Output& output) {
  app.add_option("--log", request.log, "A row per event, in order; - for standard input")
      ->required();
  app.add_option("--policy", request.policies, "NAME or NAME:KEY=VALUE,...; repeatable");
  app.add_option("--agent", request.agent, "Evaluate this saved contextual agent as it stands");
  app.add_option("--target-column", request.target_column,
                 "Evaluate the policy whose chance of the logged arm is in this column");
  app.add_option("--context-columns", request.context_columns, "COLUMN,COLUMN,... or START*")
      ->allow_extra_args(false);
  app.add_option("--available-column", request.available_column,
                 "The arms on offer at each event, as a|b|c");
  app.add_option("--clip", request.clip, "The most that an importance weight counts for");
  app.add_option("--propensity-column", request.propensity_column,
                 "The logger's chance of the arm it chose");
  app.add_option("--order-column", request.order_column, "The round or time of each event");
  app.add_option("--blocks", request.blocks,
                 "Parts of the log that a learning policy replays afresh");
  app.add_option("--seed", request.seed, "Default: 1");
  add_row_options(app, request.table);
  add_format(app, output);
}

void add_analyse_options(CLI::App& app, AnalyseRequest& request, Output& output) {
  app.add_option("--arms", request.arms,
                 "A table file, - for standard input, or a MovieLens folder")
      ->required();
  app.add_option("--control", request.control,
                 "The arm that differences are from (default: the leader)");
  app.add_option("--confidence", request.confidence, "Default: 0.95");
  app.add_option("--tolerance", request.tolerance,
                 "An arm within this much of the best mean may win");
  app.add_option("--period-column", request.period_column,
                 "Compare arms only within each of its values, such as a day; or COLUMN,COLUMN");
  app.add_option("--order-column", request.order_column,
                 "A row per observation: its round or time");
  add_table_options(app, request.table);
  app.add_option("--group-by", request.table.group_by,
                 "Each value of this column is a test of its own");
  add_format(app, output);
  app.add_option("--plot", request.plot, "Draw the intervals: FILE.svg, .png or .pdf");
}

void add_late_options(CLI::App& app, SimulateRequest& request) {
  const UnderHeading late(app, "Late feedback");
  app.add_option("--delay", request.delay, "Rounds until a reward is due, or geometric:MEAN");
  app.add_option("--batch", request.batch, "Hand over what is due after every so many rounds");
  app.add_option("--unreported", request.unreported,
                 "A reward that never comes; each choice counts as that until corrected");
  app.add_flag("--ignore-outstanding", request.ignore_outstanding,
               "The policy is blind to choices that await a reward, as in most papers");
}

void add_run_options(CLI::App& app, SimulateRequest& request, Output& output) {
  app.add_option("--policy", request.policies,
                 "NAME or NAME:KEY=VALUE,...; repeat it to compare (default: a short list)");
  app.add_option("--runs", request.runs, "Independent runs (default: 100)");
  app.add_option("--seed", request.seed, "Default: 1");
  add_late_options(app, request);
  app.add_option("--threads", request.threads, "Default: every core. Results do not depend on it");
  app.add_option("--device", request.device, "Where to simulate (default: cpu)")
      ->check(CLI::IsMember({"cpu", "cuda"}));
  app.add_option("--checkpoint", request.checkpoint,
                 "Record finished runs in this file, and carry on from it")
      ->check([](const std::string& path) { return path.empty() ? "a file is needed" : ""; });
  app.add_option("--per-run", request.per_run, "Write each run's figures to this CSV file");
  add_format(app, output);
}

void add_simulate_options(CLI::App& app, SimulateRequest& request, Output& output) {
  add_arms_options(app, request.arms, request.table);
  add_group_options(app, request.table);
  app.add_option("--horizon", request.horizons,
                 "Rounds in a run, or observed for a table's own; with N,N,... each is run afresh")
      ->required();
  add_run_options(app, request, output);
  app.add_option("--at", request.at, "Report these rounds, N,N,..., instead of the last");
  app.add_option("--confirm", request.confirm, "Rerun the ten leaders on a fresh seed, RUNS times");
  app.add_flag("--sample-regret", request.sample_regret,
               "Add regret against the best sample mean to CSV and JSON");
  add_plot_options(app, request.plot);
}

void add_identify_options(CLI::App& app, IdentifyRequest& request, Output& output) {
  request.runs.sweep = true;
  add_arms_options(app, request.runs.arms, request.runs.table);
  auto* budget = app.add_option("--budget", request.budget, "Name an arm after so many samples")
                     ->check([](const std::string& count) {
                       return count.empty() ? "a number is needed" : "";
                     });
  app.add_option("--confidence", request.confidence, "Or stop once this sure (default: 0.95)")
      ->excludes(budget);
  app.add_option("--tolerance", request.tolerance,
                 "An arm within this much of the best mean will do")
      ->excludes(budget);
  app.add_option("--threshold", request.threshold,
                 "safe, or heuristic as in papers (default: safe)")
      ->check(CLI::IsMember({"safe", "heuristic"}))
      ->excludes(budget);
  app.add_option("--horizon", request.runs.horizons,
                 "The most samples in a run (default: 10000000)")
      ->excludes(budget);
  add_run_options(app, request.runs, output);
  app.add_option("--plot", request.runs.plot.path, "Draw a figure: FILE.svg, .png or .pdf");
}

int parse_and_run(Output output, const BackEnds& back_ends) {
  CLI::App app("Multi-armed bandits: simulate policies, analyse tests and replay logs.", "pullarm");
  app.set_version_flag("--version", std::string("pullarm ") + version);
  SimulateRequest request;
  auto* simulating = app.add_subcommand("simulate", "Rank policies on the same arms");
  auto* sweeping = app.add_subcommand("sweep", "The same, where values are FROM..TO/STEP or A|B|C");
  AnalyseRequest analysis;
  auto* analysing =
      app.add_subcommand("analyse", "Which arm of a table wins, and how to split the next traffic")
          ->alias("analyze");
  IdentifyRequest identification;
  auto* identifying = app.add_subcommand("identify", "How long policies take to name the best arm");
  ReplayRequest replay;
  auto* showing = app.add_subcommand("arms", "How the arms were understood");
  auto* replaying =
      app.add_subcommand("replay", "Estimate what policies would have earned, from a log");
  auto* listing = app.add_subcommand("policies", "Every policy, its parameters and defaults");
  add_simulate_options(*simulating, request, output);
  add_simulate_options(*sweeping, request, output);
  add_arms_options(*showing, request.arms, request.table);
  add_group_options(*showing, request.table);
  add_analyse_options(*analysing, analysis, output);
  add_identify_options(*identifying, identification, output);
  add_format(*showing, output);
  add_replay_options(*replaying, replay, output);
  add_format(*listing, output);
  app.require_subcommand(0, 1);
  try {
    app.parse(std::vector<std::string>(output.arguments.rbegin(), output.arguments.rend()));
  } catch (const CLI::Success& help) {
    return app.exit(help, output.out, output.err);
  } catch (const CLI::ParseError& error) {
    throw std::invalid_argument(std::string(error.what()) + " (see --help)");
  }
  request.sweep = sweeping->parsed();
  if (simulating->parsed() || sweeping->parsed()) {
    simulate(request, output, back_ends);
  } else if (identifying->parsed()) {
    identify(identification, output, back_ends);
  } else if (!is_first(back_ends.ranks)) {
    return 0;
  } else if (analysing->parsed()) {
    analyse(analysis, output);
  } else if (showing->parsed()) {
    show_arms(request.arms, request.table, output);
  } else if (replaying->parsed()) {
    replay_log(replay, output);
  } else if (listing->parsed()) {
    list_policies(output);
  } else {
    output.err << app.help();
    return 2;
  }

  return 0;
}

}  // namespace

int run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err,
        const BackEnds& back_ends) {
  const auto fail = [&](std::string_view message, int status) {
    err << "pullarm: " << io::printable(message) << '\n';
    return status;
  };
  try {
    return together(back_ends.ranks, [&] {
      const int status = parse_and_run({out, err, arguments}, back_ends);
      if (!out.flush()) throw std::runtime_error("cannot write to standard output");
      // So that the rank that prints hears of another's last error.
      if (back_ends.ranks != nullptr) back_ends.ranks->gather("");
      return status;
    });
  } catch (const std::invalid_argument& error) {
    return fail(with_flags(error.what()), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory; try fewer arms, runs, reported rounds or threads", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}

}  // namespace pullarm::command
