#include "cautions.hpp"

#include <fmt/format.h>

namespace pullarm::command {

void add_cautions(ChosenArms& chosen, std::uint64_t horizon,
                  const std::vector<DeliveryCell>& ways) {
  const std::size_t arms = chosen.groups[0].arms.size();
  const std::uint64_t longest = longest_run(chosen, horizon);
  if (!chosen.grouped() && longest < 2 * arms) {
    chosen.notes.push_back(
        fmt::format("A horizon of {} is under two pulls for each of {} arms, so no policy can "
                    "look closely at them all.",
                    longest, arms));
  }
  if (std::all_of(ways.begin(), ways.end(), [&](const DeliveryCell& way) {
        return way.delivery.is_late() && way.delivery.in_flight(longest) == 0;
      }))
    chosen.notes.emplace_back(
        "No reward is handed over before the last round, so no policy learns.");
  note_source(chosen);
}

void note_source(ChosenArms& chosen) {
  if (!chosen.from_observations) return;
  if (chosen.groups[0].arms.features() > 0) {
    chosen.notes.emplace_back(
        "Regret counts mistakes. Each run meets the table's rows in a random order.");
  } else if (chosen.resampled) {
    chosen.notes.emplace_back(
        "The arms are redrawn in each run, under a prior learnt from the table, so the spread "
        "includes the table's own uncertainty.");
  } else if (chosen.grouped()) {
    chosen.notes.emplace_back(
        "The table is taken as the truth, so the gains include what a policy earns from its "
        "noise.");
  } else {
    chosen.notes.emplace_back(
        "The table is taken as the whole population, so the errors cover simulation "
        "noise only; --resample-arms adds the table's own uncertainty.");
  }
}

void note_older_runs(const Ranking& ranking, std::vector<std::string>& notes) {
  if (std::any_of(ranking.entries.begin(), ranking.entries.end(),
                  [](const Entry& own) { return own.result.from_older_rule(); }))
    notes.emplace_back(
        "The checkpoint's runs are shown as another release played them, by its methods.");
}

}  // namespace pullarm::command
