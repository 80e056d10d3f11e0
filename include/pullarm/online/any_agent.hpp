// An agent whose policy is chosen at run time. make_agent.hpp builds one from a policy string.
#pragma once
#include <pullarm/online/agent.hpp>

namespace pullarm {

using AnyAgent = Agent<AnyPolicy>;

}  // namespace pullarm
