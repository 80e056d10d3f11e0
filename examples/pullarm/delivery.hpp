// --delay, --batch and --unreported, each of which may be swept.
#pragma once
#include <pullarm/policies/keys.hpp>
#include <pullarm/simulation/results/delivery.hpp>

#include "arms.hpp"

namespace pullarm::command {

struct DeliveryCell {
  Delivery delivery;
  std::vector<Key> parameters{};  ///< Those that were swept.
};

/// Every combination.
std::vector<DeliveryCell> delivery_cells(const SimulateRequest& request);

/// Under --minimise, --unreported is a cost.
void mirror_unreported(std::vector<DeliveryCell>& ways, const ChosenArms& chosen);

/// For a heading: what all the cells share, as ", delay 100", or nothing.
std::string shared_delivery(const std::vector<DeliveryCell>& cells);

}  // namespace pullarm::command
