// pullarm simulate and pullarm sweep.
#include <pullarm/io/checkpoint.hpp>
#include <pullarm/io/progress.hpp>
#include <pullarm/io/table.hpp>
#include <pullarm/simulation/built_in.hpp>
#include <set>

#include "arms.hpp"
#include "output_files.hpp"
#include "plot.hpp"
#include "stages.hpp"

namespace pullarm::command {
namespace {

/// 2,500 is one number to most people. 100,500 rises from 100 or more, as a list would.
bool has_thousands_separators(std::string_view list) {
  const std::vector<std::string_view> parts = split(list, ',');
  const auto is_group = [](std::string_view part) {
    return part.size() == 3 && part.find_first_not_of("0123456789") == std::string_view::npos;
  };
  const auto is_padded = [&](std::string_view part) { return is_group(part) && part[0] == '0'; };
  if (std::any_of(parts.begin(), parts.end(), is_padded)) return true;
  const bool one_number = parts.size() > 1 && parts[0].size() <= 3 &&
                          list.find(", ") == std::string_view::npos &&
                          std::all_of(parts.begin() + 1, parts.end(), is_group);
  const bool rises =
      std::adjacent_find(parts.begin(), parts.end(), std::greater_equal<>()) == parts.end();
  return one_number && !(is_group(parts[0]) && rises);
}

std::vector<std::uint64_t> parse_counts(const std::string& option, std::string_view list,
                                        std::uint64_t most) {
  if (has_thousands_separators(list)) {
    refuse(option, "numbers without thousands separators; for a list, put a space after each comma",
           in_quotes(list));
  }
  std::set<std::uint64_t> counts;
  for (const std::string_view count : split(list, ',')) {
    counts.insert(require_count(option, parse_count(option, count), 1, most));
  }
  return {counts.begin(), counts.end()};
}

/// auto, the even split of an A/B test, and the usual alternatives that suit these arms.
std::vector<std::string> short_list(const AnyArms& arms) {
  std::vector<std::string> policies{"auto", "uniform", "etc", "epsilon-greedy"};
  const Rewards rewards = arms.rewards();
  if (!rewards.known()) return policies;
  policies.emplace_back("moss");
  // Thompson sampling draws for every arm in every round, which with many arms would be the wait.
  if (arms.size() <= 64)
    policies.emplace_back(rewards.levels() == 2 ? "thompson" : "gaussian-thompson");
  const auto add_specialist = [&]<class A>(const A& /*chosen*/) {
    if (ChangingArms<A>) policies.emplace_back("auto:restart=0.2");
    if (ObliviousArms<A>) policies.emplace_back("tsallis-inf");
  };
  std::visit(add_specialist, arms.alternatives());
  return policies;
}

void add_cautions(ChosenArms& chosen, std::uint64_t horizon, bool resampled) {
  if (horizon < 2 * chosen.arms.size()) {
    chosen.notes.push_back(
        fmt::format("A horizon of {} is under two pulls for each of {} arms, so no policy has time "
                    "to learn much.",
                    horizon, chosen.arms.size()));
  }
  if (!chosen.from_observations) return;
  chosen.notes.emplace_back(
      resampled ? "The arms are redrawn from their posterior in each run, so the spread includes "
                  "the table's own uncertainty."
                : "The table is taken as the whole population, so the errors cover simulation "
                  "noise only; --resample-arms adds the table's own uncertainty.");
}

std::vector<Cell> cells_of(const SimulateRequest& request, const AnyArms& arms) {
  std::vector<Cell> cells;
  for (const std::string& text : request.policies.empty() ? short_list(arms) : request.policies) {
    for (Cell& cell : for_option("--policy", [&] { return expand_sweep(text); })) {
      if (!request.sweep && !cell.parameters.empty()) {
        refuse("--policy", "one value for each key; for several, use pullarm sweep",
               in_quotes(text));
      }
      cells.push_back(std::move(cell));
    }
  }
  return cells;
}

RunOptions options_of(const SimulateRequest& request) {
  return {.runs = require_count("--runs", parse_count("--runs", request.runs), 1, limits::runs),
          .seed = parse_count("--seed", request.seed),
          .threads = require_count("--threads", parse_count("--threads", request.threads), 0,
                                   limits::threads),
          .sample_regret = request.sample_regret};
}

constexpr std::size_t confirmed_leaders = 10;

/// A stage that is still to be run.
struct Pass {
  RunOptions options;
  std::vector<std::uint64_t> rounds;
  bool confirms;
};

std::vector<Pass> passes_for(const std::vector<std::uint64_t>& horizons,
                             const std::vector<std::uint64_t>& at, const PlotRequest& plot,
                             RunOptions options, std::size_t confirm_runs) {
  std::vector<Pass> passes;
  for (const std::uint64_t horizon : horizons) {
    std::vector<std::uint64_t> rounds = at;
    std::erase_if(rounds, [&](std::uint64_t round) { return round > horizon; });
    if (rounds.empty()) rounds.push_back(horizon);
    options.horizon = horizon;
    options.at = plot.kind != "curves"
                     ? std::vector<std::uint64_t>{}
                     : curve_rounds(horizon, plot.log_x ? Spacing::logarithmic : Spacing::linear,
                                    limits::reported_rounds - rounds.size());
    options.at.insert(options.at.end(), rounds.begin(), rounds.end());
    passes.push_back({options, rounds, false});
    if (confirm_runs == 0) continue;
    passes.push_back({options, rounds, true});
    passes.back().options.runs = confirm_runs;
    passes.back().options.at = rounds;
  }
  return passes;
}

auto planner_for(const SimulateRequest& request, const AnyArms& arms, const BackEnds& back_ends) {
  if (request.device == "cpu") return &plan_built_in<>;
  if (back_ends.cuda == nullptr) {
    throw std::runtime_error(
        "--device cuda: this build has no CUDA back end, and so no device; build it where there "
        "are a GPU and nvcc, or with PULLARM_CUDA=ON");
  }
  for_option("--arms " + std::string(cut(request.arms, ":").first),
             [&] { back_ends.cuda->check_arms(arms); });
  return back_ends.cuda->plan;
}

}  // namespace

void simulate(const SimulateRequest& request, const Output& output, const BackEnds& back_ends) {
  Ranks* const ranks = back_ends.ranks;
  const bool prints = is_first(ranks);
  const auto horizons = parse_counts("--horizon", request.horizons, limits::horizon);
  if (horizons.empty()) refuse("--horizon", "a number of rounds", "none");
  const auto at = parse_counts("--at", request.at, horizons.back());
  require_count("the number of rounds in --at", at.size(), 0, limits::reported_rounds);
  RunOptions options = options_of(request);
  const std::size_t confirm_runs =
      request.confirm.empty()
          ? 0
          : require_count("--confirm", parse_count("--confirm", request.confirm), 1, limits::runs);
  if (prints) check_output_files(request);

  ChosenArms loaded =
      choose_arms(request.arms, request.table, ranks != nullptr || !request.checkpoint.empty());
  const std::string about = fmt::format("{}horizons {}\nconfirm {}\n", loaded.fingerprint,
                                        fmt::join(horizons, ","), confirm_runs);
  if (ranks != nullptr) ranks->require_same(about);
  io::Checkpoint checkpoint(request.checkpoint, about, [&](const std::string& note) {
    output.err << "pullarm: " << io::printable(note) << '\n';
  });
  if (!request.checkpoint.empty()) options.checkpoint = &checkpoint;
  options.ranks = ranks;
  if (prints) options.progress = io::terminal_progress();

  add_cautions(loaded, horizons.front(), request.table.resample_arms);
  Study study{std::move(loaded.arms)};
  const std::vector<Cell> cells = cells_of(request, study.arms());
  const auto plan = planner_for(request, study.arms(), back_ends);
  std::set<std::string> swept;
  for (const Cell& cell : cells) {
    const std::string label = cell.policy.joined();
    const auto policy = for_option("--policy", [&] { return parse_policy(label); });
    const auto planner = [policy, label, plan](const std::shared_ptr<const AnyArms>& arms,
                                               const RunOptions& chosen) {
      chosen.reported_rounds();
      return for_option("--policy " + label, [&] { return plan(policy, arms, chosen); });
    };
    study.add_planner(label, planner, cell.parameters);
    for (const Key& key : cell.parameters) swept.insert(key.name);
  }
  const PlotRequest plot = settle_plot(request.plot, cells.size(), swept.size(), horizons.size());

  const std::vector<Pass> passes = passes_for(horizons, at, plot, options, confirm_runs);
  for (const Pass& pass : std::span(passes).subspan(1)) {
    if (pass.confirms) {
      for_option("--confirm", [&] { study.check(pass.options, confirmed_leaders); });
    } else {
      study.check(pass.options);
    }
  }
  if (prints && !plot.path.empty()) {
    std::vector<std::pair<std::string, std::vector<Key>>> lines;
    for (const Cell& cell : cells) lines.emplace_back(cell.policy.joined(), cell.parameters);
    for_option("--plot", [&] { rehearse_plot(plot, lines, horizons); });
  }

  std::vector<Stage> stages;
  for (const auto& [chosen, rounds, confirms] : passes) {
    stages.push_back({confirms ? study.confirm(stages.back().ranking, chosen, confirmed_leaders)
                               : study.run(chosen),
                      rounds, confirms});
  }

  if (!prints) return;
  print_stages(stages, study.arms(), request, loaded.notes, output);
  if (plot.path.empty()) return;
  std::vector<Ranking> first_passes;
  for (Stage& stage : stages) {
    if (!stage.confirms) first_passes.push_back(std::move(stage.ranking));
  }
  const bool fits = request.arms.size() <= 40;
  draw(plot, first_passes, fits ? request.arms : fmt::format("{} arms", study.arms().size()));
}

}  // namespace pullarm::command
