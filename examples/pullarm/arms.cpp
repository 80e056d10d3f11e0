// pullarm arms, and the arms of simulate and sweep.
#include "arms.hpp"

#include <pullarm/io/arms_fingerprint.hpp>

#include "flags.hpp"
#include "print.hpp"
#include "table_request.hpp"

namespace pullarm::command {
namespace {

io::LoadedArms load(const std::string& text, const io::TableOptions& options) {
  io::LoadedArms loaded = for_option("--arms", [&] { return io::load_arms(text, options); });
  loaded.notes = with_flags(std::move(loaded.notes));
  return loaded;
}

io::LoadedGroups load_groups(const std::string& text, const io::TableOptions& options) {
  io::LoadedGroups loaded = for_option("--arms", [&] { return io::load_groups(text, options); });
  loaded.notes = with_flags(std::move(loaded.notes));
  return loaded;
}

void show_groups(const std::string& text, io::TableOptions options, const Output& output) {
  // Only what was read is shown, so there is no prior to learn.
  options.as_observed = true;
  options.resample_arms = false;
  const io::LoadedGroups loaded = load_groups(text, options);
  io::Table table = io::empty_arms_table();
  table.columns.insert(table.columns.begin(), "group");
  for (std::size_t group = 0; group < loaded.arms.size(); ++group) {
    for (io::TableRow& row : io::arms_table(loaded.arms[group].summaries).rows) {
      row.insert(row.begin(), loaded.facts[group].name);
      table.rows.push_back(std::move(row));
    }
  }
  print(output, table, loaded.notes);
}

void show_labelled(io::LoadedArms& loaded, const Output& output) {
  io::Table arms{{"arm", "observations", "mean"}};
  for (const io::ArmSummary& arm : loaded.summaries)
    arms.rows.push_back({arm.name, io::as_count(arm.observations), arm.mean});
  const io::Table columns = io::columns_table(loaded.columns);
  loaded.notes.push_back(fmt::format("With a constant 1, a context has {}.",
                                     counted(loaded.arms.features(), "feature")));
  if (output.format != "table") return print(output, arms, loaded.notes, {{"columns", columns}});
  io::write_text(output.out, arms);
  output.out << '\n';
  print(output, columns, loaded.notes);
}

/// Arms that were not observed have no count, and random or changing ones no single mean.
template <Arms A>
io::Table model_table(const A& arms, std::vector<std::string>& notes) {
  if constexpr (std::same_as<A, RewardMatrix>) {
    RewardCounts counts{std::vector<std::vector<Outcome>>(arms.size()), arms.names()};
    for (std::uint64_t t = 1; t <= arms.last_round(); ++t) {
      for (std::size_t arm = 0; arm < arms.size(); ++arm)
        counts.arms[arm].push_back({arms.rewards_in(t)[arm], 1});
    }
    return io::arms_table(io::summaries_of(counts));
  } else {
    if (RandomArms<A>) notes.emplace_back("These arms are drawn again for each run.");
    if (ContextualArms<A>) {
      notes.push_back(fmt::format("The means depend on {} of each {}.",
                                  counted(features_of(arms) + arm_features_of(arms), "feature"),
                                  arm_features_of(arms) > 0 ? "arm" : "visitor"));
    }
    if (ChangingArms<A>) notes.emplace_back("These arms change; the means are those of round 1.");
    io::Table table = io::empty_arms_table();
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      io::TableRow& row = table.rows.emplace_back(5, io::blank);
      row[0] = fmt::format("#{}", arm + 1);
      if constexpr (StationaryArms<A>) row[2] = arms.mean(arm);
      if constexpr (ChangingArms<A>) row[2] = arms.mean(arm, 1);
      if constexpr (requires { arms.sd(arm); }) row[3] = arms.sd(arm);
    }
    return table;
  }
}

}  // namespace

ChosenArms choose_arms(const std::string& text, const TableRequest& table, bool fingerprinted) {
  const io::TableOptions options = table_options(table);
  if (!options.group_by.empty()) {
    const io::LoadedGroups loaded = load_groups(text, options);
    return {loaded.groups(), true, !options.as_observed, loaded.notes,
            fingerprinted ? io::arms_fingerprint(options, loaded) : ""};
  }
  io::LoadedArms loaded = load(text, options);
  std::string fingerprint = fingerprinted ? io::arms_fingerprint(text, options, loaded) : "";
  double observations = 0;
  for (const io::ArmSummary& arm : loaded.summaries) observations += arm.observations;
  ChosenArms chosen{{},
                    !loaded.summaries.empty(),
                    options.resample_arms,
                    std::move(loaded.notes),
                    std::move(fingerprint)};
  chosen.groups.push_back(
      {{"", static_cast<std::uint64_t>(std::min(observations, 0x1p62))}, std::move(loaded.arms)});
  return chosen;
}

std::uint64_t longest_run(const ChosenArms& chosen, std::uint64_t horizon) {
  if (horizon != observed_horizon) return horizon;
  if (!chosen.from_observations)
    refuse("--horizon", "a number of rounds, as these arms have no observations", "'observed'");
  std::uint64_t longest = 0;
  for (const auto& group : chosen.groups) longest = std::max(longest, group.facts.observations);
  return require_count("--horizon observed", longest, 1, limits::horizon);
}

void show_arms(const std::string& text, const TableRequest& table, const Output& output) {
  if (!table.group_by.empty()) return show_groups(text, table_options(table), output);
  io::LoadedArms loaded = load(text, table_options(table));
  // Costs are shown as they were given.
  if (table.minimise && loaded.summaries.empty()) {
    TableRequest as_given = table;
    as_given.minimise = false;
    return show_arms(text, as_given, output);
  }
  if (!loaded.columns.empty()) return show_labelled(loaded, output);
  const Rewards rewards = loaded.arms.rewards();
  if (rewards.bounded())
    loaded.notes.push_back(
        fmt::format("Rewards range from {} to {}.", rewards.low(), rewards.high()));
  const io::Table rows =
      !loaded.summaries.empty()
          ? io::arms_table(loaded.summaries)
          : std::visit([&](const auto& arms) { return model_table(arms, loaded.notes); },
                       loaded.arms.alternatives());
  print(output, rows, loaded.notes);
}

}  // namespace pullarm::command
