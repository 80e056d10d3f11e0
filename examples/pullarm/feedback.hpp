// --delay, --batch and --unreported, each of which may be swept.
#pragma once
#include <pullarm/policies/keys.hpp>
#include <pullarm/simulation/results/feedback.hpp>

#include "commands.hpp"

namespace pullarm::command {

struct FeedbackCell {
  Feedback feedback;
  std::vector<Key> parameters{};  ///< Those that were swept.
};

/// Every combination.
std::vector<FeedbackCell> feedback_cells(const SimulateRequest& request);

/// For a heading: what all the cells share, as ", delay 100", or nothing.
std::string shared_feedback(const std::vector<FeedbackCell>& cells);

}  // namespace pullarm::command
