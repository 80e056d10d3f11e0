// pullarm replay.
#include <pullarm/io/log_file.hpp>
#include <pullarm/online/make_agent.hpp>
#include <pullarm/replay/replay.hpp>

#include "flags.hpp"
#include "print.hpp"
#include "table_request.hpp"

namespace pullarm::command {
namespace {

io::Field count_or_blank(std::uint64_t count) {
  return count > 0 ? io::Field(count) : io::Field(io::blank);
}

}  // namespace

void replay_log(const ReplayRequest& request, const Output& output) {
  io::LogOptions reading{.rows = row_options(request.table),
                         .propensity_column = request.propensity_column,
                         .range = parse_range(request.table.range),
                         .order_column = request.order_column};
  if (!request.table.arm_column.empty()) reading.arm_column = request.table.arm_column;
  if (!request.table.reward_column.empty()) reading.reward_column = request.table.reward_column;
  const ReplayOptions options{
      parse_count("--seed", request.seed),
      require_count("--blocks", parse_count("--blocks", request.blocks), 0, 100'000),
      request.table.minimise};
  io::LoadedLog loaded;
  const CheckedLog log = for_option("--log", [&] {
    loaded = io::read_log(request.log, reading);
    return CheckedLog(loaded.log);
  });

  io::Table table{
      {"policy", "estimator", "value", "se", "matched", "ess", "low", "high", "horizon", "blocks"}};
  std::vector<std::string> reasons;
  bool all_refused = true;
  for (const std::string& policy : request.policies) {
    const auto estimates = for_option("--policy " + policy, [&] {
      return evaluate(log, any_policy(parse_policy(policy)), options);
    });
    for (const Estimate& e : estimates) {
      table.rows.push_back({policy, e.estimator, e.value, e.se, e.matched, e.ess, e.low, e.high,
                            count_or_blank(e.horizon), count_or_blank(e.blocks)});
    }
    all_refused = all_refused && estimates[0].status == Estimate::Status::no_overlap;
    if (!estimates[0].reason.empty())
      reasons.push_back(fmt::format("no estimate for {}: {}", policy, estimates[0].reason));
  }
  if (all_refused) throw std::invalid_argument(reasons[0]);
  print(output, table, with_flags(loaded.notes));
  for (const std::string& reason : reasons)
    output.err << "pullarm: " << io::printable(reason) << '\n';
}

}  // namespace pullarm::command
