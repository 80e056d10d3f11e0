// Pi's Tables 1 to 3 and Figures 1 to 9: UCB, ETC and Thompson sampling with the initial
// pull-arm function, which scans the ratings, and the optimised one.
#include <chrono>
#include <pullarm/io/movielens_reader.hpp>
#include <pullarm/pullarm.hpp>

#include "support/experiment.hpp"

using namespace pullarm;

namespace {

struct Settings {
  std::string folder;
  bool full = false;
  std::size_t runs = 10, longest_scan = 5000;
};

struct Experiment {
  io::OutputFolder& output;
  const Settings& settings;
  ScanningArms initial;
  CategoricalArms optimised;

  /// Adds a row to the table and a curve to the ranking.
  template <Policy P, Arms A>
  void measure(const std::string& name, const P& policy, const std::string& pull, const A& arms,
               std::uint64_t horizon, io::Table& table, Ranking& curves) const {
    const Simulator simulator{policy, arms};
    const auto start = std::chrono::steady_clock::now();
    Result result = simulator.run({.horizon = horizon,
                                   .runs = settings.runs,
                                   .at = curve_rounds(horizon),
                                   .sample_regret = true,
                                   .progress = io::terminal_progress(name)});
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    table.rows.push_back({name, pull, time.count(), result.sample_regret().mean,
                          result.sample_regret().sd, result.regret().mean, result.regret().sd});
    curves.entries.push_back({pull, {}, std::move(result)});
  }

  template <Policy P>
  void compare(const std::string& name, const P& policy, std::uint64_t horizon, int figure,
               io::Table& table) const {
    Ranking curves;
    if (settings.full || horizon <= settings.longest_scan) {
      measure(name, policy, "initial", initial, horizon, table, curves);
    }
    measure(name, policy, "optimised", optimised, horizon, table, curves);
    const std::string file = fmt::format("figure_{}", figure);
    output.save(file, io::results_table(curves));
    output.draw(file, io::regret_curves(curves, fmt::format("{}, N = {}", name, horizon),
                                        io::Band::sd, Metric::sample_regret));
  }

  void run() const {
    int number = 1;
    for (const std::uint64_t horizon : {500U, 5000U, 50'000U}) {
      io::Table table{
          {"policy", "pull", "seconds", "sample regret", "its sd", "pseudo-regret", "sd"}};
      compare("UCB", presets::pi_ucb, horizon, number, table);
      compare("ETC", presets::pi_etc, horizon, number + 3, table);
      compare("Thompson sampling", presets::pi_ts, horizon, number + 6, table);
      output.show(fmt::format("table_{}", number),
                  fmt::format("Table {}: N = {}, {} runs", number, horizon, settings.runs), table);
      ++number;
    }
    if (!settings.full) std::cout << "Scanning at N = 50000 takes minutes; --full measures it.\n";
  }
};

}  // namespace

int main(int argc, char** argv) {
  Settings settings;
  const auto experiment = [&](io::OutputFolder& output) {
    const io::MovieLens data =
        settings.folder.empty()
            ? io::MovieLens{movielens_counts(),
                            RatingsTable::from_counts(movielens_counts(), 1'000'209)}
            : io::read_movielens(settings.folder, io::KeepRows::yes);
    Experiment{output, settings, ScanningArms(data.table), CategoricalArms(data.counts)}.run();
  };
  return example::run(
      argc, argv, "Pi's tables and figures",
      {{"--movielens", "A downloaded folder, instead of the built-in counts", &settings.folder},
       {"--full", "Scan at N = 50000 too", &settings.full},
       {"--longest-scan", "Otherwise, the largest N to scan at", &settings.longest_scan},
       {"--runs", "Runs", &settings.runs}},
      experiment);
}
