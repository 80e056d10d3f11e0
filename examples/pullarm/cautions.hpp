// Notes on how far a simulation's results can be trusted.
#pragma once
#include <pullarm/simulation/results/ranking.hpp>

#include "arms.hpp"
#include "delivery.hpp"

namespace pullarm::command {

void add_cautions(ChosenArms& chosen, std::uint64_t horizon, const std::vector<DeliveryCell>& ways);

/// How a table was made into arms. It is among add_cautions.
void note_source(ChosenArms& chosen);

void note_older_runs(const Ranking& ranking, std::vector<std::string>& notes);

}  // namespace pullarm::command
