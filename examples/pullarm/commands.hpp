// The subcommands. Numbers stay text here so that the library's parser checks them all alike.
#pragma once
#include <iosfwd>
#include <pullarm/simulation/schedule/ranks.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace pullarm {
struct BuiltInPlanner;
}

namespace pullarm::command {

/// Defined only in a build with CUDA.
const BuiltInPlanner* cuda_planner();

/// What this process has besides its threads.
struct BackEnds {
  Ranks* ranks = nullptr;
  const BuiltInPlanner* cuda = nullptr;
};

struct Output {
  std::ostream& out;
  std::ostream& err;
  std::vector<std::string> arguments;
  std::string format = "table";
};

struct PlotRequest {
  std::string path, kind, band = "se";
  bool log_x = false, log_y = false;
};

struct TableRequest {
  std::string counts, successes, trials, arm_column, reward_column, delimiter, decimal, range;
  std::string count_column, mean_column, sd_column, group_by, label_column;
  std::string min_observations = "0";
  std::vector<std::string> where, missing, ignore_columns;
  bool wide = false, header = false, no_header = false, minimise = false, resample_arms = false;
  bool as_is = false, blank_is_zero = false, as_observed = false, reuse_rows = false;
};

struct ReplayRequest {
  std::string log, propensity_column, order_column, seed = "1", blocks = "0";
  std::string available_column, target_column, agent, clip;
  std::vector<std::string> policies, context_columns;
  TableRequest table;
};

struct SimulateRequest {
  bool sweep = false;
  std::string arms;
  std::vector<std::string> policies;
  std::string horizons, runs = "100", seed = "1", threads = "0", at, confirm, per_run;
  std::string device = "cpu", checkpoint;
  std::string delay = "0", batch = "1", unreported = "none";
  bool sample_regret = false, ignore_outstanding = false;
  PlotRequest plot;
  TableRequest table;
};

struct IdentifyRequest {
  SimulateRequest runs;
  std::string confidence = "0.95", tolerance = "0", threshold = "safe", budget;
};

struct AnalyseRequest {
  std::string arms, control, period_column, order_column, plot;
  std::string confidence = "0.95", tolerance = "0";
  TableRequest table;
};

void analyse(const AnalyseRequest& request, const Output& output);
void identify(const IdentifyRequest& request, const Output& output, const BackEnds& back_ends);
void simulate(const SimulateRequest& request, const Output& output, const BackEnds& back_ends);
void show_arms(const std::string& text, const TableRequest& table, const Output& output);
void replay_log(const ReplayRequest& request, const Output& output);
void list_policies(const Output& output);

/// The whole command, given its arguments without the program's name. Returns the exit status.
int run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err,
        const BackEnds& back_ends = {});

/// Runs `work`, and puts the option's name before any complaint about its value.
template <class Work>
auto for_option(const std::string& option, Work work) {
  try {
    return work();
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(option + ": " + error.what());
  }
}

}  // namespace pullarm::command
