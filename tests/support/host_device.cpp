#include "support/host_device.hpp"

#include <pullarm/simulation/built_in_engines.hpp>

namespace pullarm::test {

const BuiltInPlanner& host_planner() { return planner_on<HostDevice>; }

}  // namespace pullarm::test
