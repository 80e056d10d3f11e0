#include "support/host_device.hpp"

namespace pullarm::test {

const command::CudaPlanner& host_planner() {
  static const auto planner = command::CudaPlanner::on<HostDevice>();
  return planner;
}

}  // namespace pullarm::test
