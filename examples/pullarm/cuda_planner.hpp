// The command's way to the GPU, which is built only where there is nvcc.
#pragma once
#include <pullarm/io/arms_spec.hpp>
#include <pullarm/policies/catalogue.hpp>
#include <pullarm/simulation/device/on_device.hpp>

#include "commands.hpp"

namespace pullarm::command {

struct CudaPlanner {
  void (*check_arms)(const io::AnyArms&);
  Plan (*plan)(const BuiltInPolicy&, const std::shared_ptr<const io::AnyArms>&, const RunOptions&);

  /// `On` is Cuda, or the tests' stand-in for it.
  template <BackEnd On>
  static CudaPlanner on() {
    return {[](const io::AnyArms& arms) { detail::check_device_arms(arms); },
            [](const BuiltInPolicy& policy, const std::shared_ptr<const io::AnyArms>& arms,
               const RunOptions& options) {
              return std::visit([&](const auto& chosen) { return On::plan(chosen, arms, options); },
                                policy);
            }};
  }
};

}  // namespace pullarm::command
