// pullarm simulate and pullarm sweep.
#include <pullarm/io/table.hpp>
#include <set>

#include "cautions.hpp"
#include "contenders.hpp"
#include "output_files.hpp"
#include "plot.hpp"
#include "rounds.hpp"
#include "stages.hpp"

namespace pullarm::command {
namespace {

/// auto, the even split of an A/B test, and the usual alternatives that suit these arms.
std::vector<std::string> short_list(const AnyArms& arms) {
  if (arms.features() + arms.arm_features() > 0) {
    std::vector<std::string> policies{"contextual-auto", "linucb", "linucb:alpha=0.25", "squarecb",
                                      "auto"};
    if (arms.rewards().bounded()) policies.emplace_back("logistic-ucb");
    return policies;
  }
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

constexpr std::size_t confirmed_leaders = 10;

/// A stage that is still to be run.
struct Pass {
  RunOptions options;
  std::vector<std::uint64_t> rounds;
  bool confirms;
};

std::vector<Pass> passes_for(const std::vector<std::uint64_t>& horizons,
                             const std::vector<std::uint64_t>& longest,
                             const std::vector<std::uint64_t>& at, const PlotRequest& plot,
                             RunOptions options, std::size_t confirm_runs) {
  std::vector<Pass> passes;
  for (std::size_t i = 0; i < horizons.size(); ++i) {
    const std::uint64_t horizon = longest[i];
    std::vector<std::uint64_t> rounds = at;
    std::erase_if(rounds, [&](std::uint64_t round) { return round > horizon; });
    if (rounds.empty()) rounds.push_back(horizon);
    options.horizon = horizons[i];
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
  const auto horizons = parse_horizons(request.horizons);
  const auto at = parse_counts("--at", request.at, std::min(horizons.back(), limits::horizon));
  require_count("the number of rounds in --at", at.size(), 0, limits::reported_rounds);
  std::vector<DeliveryCell> ways = delivery_cells(request);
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
  io::Checkpoint checkpoint = checkpoint_for(request, about, output, ranks);
  connect(options, request, checkpoint, ranks);

  add_cautions(loaded, horizons.front(), ways);
  Setting setting{{}, 0, shared_delivery(ways), loaded.notes};
  if (request.table.minimise) mirror_unreported(ways, loaded);
  const AnyArms* largest = &loaded.groups[0].arms;
  for (const auto& group : loaded.groups) {
    setting.names.push_back(group.arms.names());
    setting.arms += group.arms.size();
    if (group.arms.size() > largest->size()) largest = &group.arms;
  }
  const std::vector<Cell> cells = cells_of(request, short_list(*largest));
  const auto plan = planner_for(request, *largest, back_ends);
  const bool grouped = loaded.grouped();
  std::vector<std::uint64_t> longest;
  for (const std::uint64_t horizon : horizons) longest.push_back(longest_run(loaded, horizon));
  if (!at.empty())
    require_count("--at", at.back(), 1, *std::max_element(longest.begin(), longest.end()));
  Study<AnyArms> study =
      grouped ? Study<AnyArms>(std::move(loaded.groups)) : Study(std::move(loaded.groups[0].arms));
  const std::vector<Line> lines = add_cells(study, cells, ways, plan);
  std::set<std::string> swept;
  bool has_axis = true;
  for (const auto& [label, parameters] : lines) {
    for (const auto& [name, value] : parameters) {
      swept.insert(name);
      has_axis = has_axis && to_number(value.substr(value.find(':') + 1));
    }
  }
  if (swept.size() == 1 && !has_axis && request.plot.kind.empty()) swept.clear();
  const PlotRequest plot =
      settle_plot(request.plot, lines.size(), swept.size(), horizons.size(), grouped);

  const std::vector<Pass> passes =
      passes_for(grouped ? horizons : longest, longest, at, plot, options, confirm_runs);
  for (const Pass& pass : std::span(passes).subspan(1)) {
    if (pass.confirms) {
      for_option("--confirm", [&] { study.check(pass.options, confirmed_leaders); });
    } else {
      study.check(pass.options);
    }
  }
  if (prints && !plot.path.empty())
    for_option("--plot", [&] { rehearse_plot(plot, lines, longest); });

  std::vector<Stage> stages;
  for (const auto& [chosen, rounds, confirms] : passes) {
    stages.push_back({confirms ? study.confirm(stages.back().ranking, chosen, confirmed_leaders)
                               : study.run(chosen),
                      rounds, confirms});
  }

  if (!prints) return;
  note_older_runs(stages[0].ranking, setting.notes);
  print_stages(stages, setting, request, output);
  if (plot.path.empty()) return;
  std::vector<Ranking> first_passes;
  for (Stage& stage : stages) {
    if (!stage.confirms) first_passes.push_back(std::move(stage.ranking));
  }
  const bool fits = request.arms.size() <= 40;
  draw(plot, first_passes, fits ? request.arms : fmt::format("{} arms", setting.arms));
}

}  // namespace pullarm::command
