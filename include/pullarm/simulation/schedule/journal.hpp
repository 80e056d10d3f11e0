// What a simulation needs of a checkpoint. io::Checkpoint keeps one in a file.
#pragma once
#include <pullarm/simulation/results/block.hpp>
#include <pullarm/simulation/schedule/coordinator.hpp>
#include <string>

namespace pullarm {

class Journal : public detail::Coordinator {
 public:
  /// Starts the last part of a simulation's description, which version 1 checkpoints lack.
  static constexpr std::string_view fingerprints_heading = "fingerprints\n";

  virtual ~Journal() = default;

  /// Starts the next simulation, which `work` describes, and passes on what it has of it already.
  virtual void begin(const std::string& work, const BlockSink& restore) = 0;

  /// Called by one thread at a time.
  virtual void add(const Block& block) = 0;

  virtual void end() = 0;

  /// Says what became of stored runs, for the user.
  virtual void note(const std::string& /*text*/) {}
};

}  // namespace pullarm
