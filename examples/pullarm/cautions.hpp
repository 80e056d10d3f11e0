// Notes on how far a simulation's results can be trusted.
#pragma once
#include "arms.hpp"
#include "delivery.hpp"

namespace pullarm::command {

void add_cautions(ChosenArms& chosen, std::uint64_t horizon, const std::vector<DeliveryCell>& ways);

}  // namespace pullarm::command
