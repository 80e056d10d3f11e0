// The contextual policies' engines, which take long to compile and so have a file to themselves.
#include "contextual.hpp"

#include <pullarm/simulation/contextual_built_in.hpp>

namespace pullarm::command {

Plan plan_with_contexts(const BuiltInPolicy& policy, const std::shared_ptr<const AnyArms>& arms,
                        const RunOptions& options) {
  return plan_contextual(policy, arms, options);
}

}  // namespace pullarm::command
