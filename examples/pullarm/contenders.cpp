#include "contenders.hpp"

#include <pullarm/io/progress.hpp>
#include <pullarm/io/table.hpp>
#include <pullarm/policies/contextual/contextual_list.hpp>

#include "contextual.hpp"

namespace pullarm::command {

std::vector<Cell> cells_of(const SimulateRequest& request,
                           const std::vector<std::string>& defaults) {
  std::vector<Cell> cells;
  for (const std::string& text : request.policies.empty() ? defaults : request.policies) {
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

io::Checkpoint checkpoint_for(const SimulateRequest& request, const std::string& about,
                              const Output& output, Ranks* ranks) {
  if (ranks != nullptr) ranks->require_same(about);
  return io::Checkpoint(request.checkpoint, about, [&output](const std::string& note) {
    output.err << "pullarm: " << io::printable(note) << '\n';
  });
}

void connect(RunOptions& options, const SimulateRequest& request, io::Checkpoint& checkpoint,
             Ranks* ranks) {
  if (!request.checkpoint.empty()) options.checkpoint = &checkpoint;
  options.ranks = ranks;
  if (is_first(ranks)) options.progress = io::terminal_progress();
}

std::vector<Line> add_cells(Study<AnyArms>& study, const std::vector<Cell>& cells,
                            const std::vector<DeliveryCell>& ways,
                            decltype(BuiltInPlanner::plan) plan) {
  require_count("the number of cells", cells.size() * ways.size(), 1, limits::cells);
  std::vector<Line> lines;
  for (const Cell& cell : cells) {
    const std::string name = cell.policy.joined();
    const auto policy = for_option("--policy", [&] { return parse_any_policy(name); });
    const auto planner = [policy, name, plan = policy.is_contextual() ? plan_with_contexts : plan](
                             const std::shared_ptr<const AnyArms>& arms, const RunOptions& chosen) {
      // First, so that the policy is not blamed for these.
      chosen.reported_rounds();
      if (chosen.unreported) arms->rewards().require("--unreported", *chosen.unreported);
      if (chosen.stop) require_identifiable(*arms, chosen.stop.goal());
      check_horizon_of(*arms, chosen.last_round());
      return for_option("--policy " + name, [&] { return plan(policy, arms, chosen); });
    };
    for (const auto& [delivery, swept] : ways) {
      Cell whole = cell;
      whole.policy.keys.insert(whole.policy.keys.end(), swept.begin(), swept.end());
      whole.parameters.insert(whole.parameters.end(), swept.begin(), swept.end());
      lines.emplace_back(whole.policy.joined(), whole.parameters);
      study.use_delivery(delivery).add_planner(lines.back().first, planner, whole.parameters);
    }
  }
  return lines;
}

}  // namespace pullarm::command
