// pullarm replay.
#include <pullarm/io/contextual_agent_file.hpp>
#include <pullarm/io/contextual_log_file.hpp>
#include <pullarm/online/make_agent.hpp>
#include <pullarm/replay/contextual_replay.hpp>

#include "flags.hpp"
#include "print.hpp"
#include "table_request.hpp"

namespace pullarm::command {
namespace {

io::Field count_or_blank(std::uint64_t count) {
  return count > 0 ? io::Field(count) : io::Field(io::blank);
}

io::LogOptions log_options(const ReplayRequest& request) {
  io::LogOptions reading{.rows = row_options(request.table),
                         .propensity_column = request.propensity_column,
                         .range = parse_range(request.table.range),
                         .order_column = request.order_column,
                         .context_columns = columns_in(request.context_columns),
                         .available_column = request.available_column,
                         .target_column = request.target_column};
  if (!request.table.arm_column.empty()) reading.arm_column = request.table.arm_column;
  if (!request.table.reward_column.empty()) reading.reward_column = request.table.reward_column;
  return reading;
}

std::vector<Estimate> estimates_of(const BuiltInPolicy& policy, CheckedLog log,
                                   const ReplayOptions& options) {
  if (policy.is_contextual()) return {replay(log, any_contextual_policy(policy), options)};
  return evaluate_with_contexts(log, any_policy(policy), options);
}

}  // namespace

void replay_log(const ReplayRequest& request, const Output& output) {
  if (request.policies.empty() && request.agent.empty() && request.target_column.empty())
    throw std::invalid_argument("--policy is required, or --agent or --target-column (see --help)");
  const io::LogOptions reading = log_options(request);
  const ReplayOptions options{
      parse_count("--seed", request.seed),
      require_count("--blocks", parse_count("--blocks", request.blocks), 0, 100'000),
      request.table.minimise,
      request.clip.empty()
          ? infinity
          : require_within("--clip", parse_number("--clip", request.clip), 1, limits::reward)};
  std::vector<BuiltInPolicy> policies;
  for (const std::string& text : request.policies)
    policies.push_back(for_option("--policy " + text, [&] { return parse_any_policy(text); }));
  std::optional<ContextualAgent> agent;
  if (!request.agent.empty())
    agent = for_option("--agent", [&] { return io::load_contextual_agent(request.agent); });
  io::LoadedLog loaded;
  const CheckedLog log = for_option("--log", [&] {
    loaded =
        agent ? io::read_log_for(*agent, request.log, reading) : io::read_log(request.log, reading);
    return CheckedLog(loaded.log);
  });

  io::Table table{
      {"policy", "estimator", "value", "se", "matched", "ess", "low", "high", "horizon", "blocks"}};
  std::vector<std::string> reasons;
  bool all_refused = true;
  const auto add = [&](const std::string& option, const std::string& label, auto estimate) {
    const std::vector<Estimate> estimates = for_option(option + ' ' + label, estimate);
    for (const Estimate& e : estimates) {
      table.rows.push_back({label, e.estimator, e.value, e.se, e.matched, e.ess, e.low, e.high,
                            count_or_blank(e.horizon), count_or_blank(e.blocks)});
    }
    all_refused = all_refused && estimates[0].status == Estimate::Status::no_overlap;
    if (!estimates[0].reason.empty())
      reasons.push_back(
          fmt::format("no estimate for {}: {}", label, with_flags(estimates[0].reason)));
  };
  if (agent) add("--agent", request.agent, [&] { return evaluate_frozen(log, *agent, options); });
  if (!request.target_column.empty())
    add("--target-column", request.target_column, [&] { return evaluate_targets(log, options); });
  for (std::size_t i = 0; i < policies.size(); ++i)
    add("--policy", request.policies[i], [&] { return estimates_of(policies[i], log, options); });
  if (std::any_of(table.rows.begin(), table.rows.end(),
                  [](const io::TableRow& row) { return row[1] == io::Field("direct"); }))
    loaded.notes.emplace_back("The direct estimate's interval leaves out its model's own error.");
  if (!request.clip.empty())
    loaded.notes.emplace_back("The intervals leave out the bias that clipping brings.");
  if (all_refused) throw std::invalid_argument(reasons[0]);
  print(output, table, with_flags(loaded.notes));
  for (const std::string& reason : reasons)
    output.err << "pullarm: " << io::printable(reason) << '\n';
}

}  // namespace pullarm::command
