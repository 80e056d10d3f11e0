// What a simulation needs of the processes that share it. MpiRanks provides it over MPI.
#pragma once
#include <exception>
#include <pullarm/simulation/results/block.hpp>
#include <pullarm/simulation/schedule/coordinator.hpp>
#include <string>

namespace pullarm {

/// Every rank makes the same calls in the same order. Each call throws on all ranks if one failed.
class Ranks : public detail::Coordinator {
 public:
  virtual ~Ranks() = default;

  /// From 0.
  virtual std::size_t rank() const = 0;

  /// Whether this is the rank that prints and writes files.
  bool first() const { return rank() == 0; }

  /// Whether the process may start threads.
  virtual bool allows_threads() const { return true; }

  /// Each rank's text, in the order of the ranks.
  virtual std::vector<std::string> gather(const std::string& own) = 0;

  /// Runs `work` on every rank, and gives every rank's blocks to every rank's `keep`.
  /// `stop` is called to cut this rank's work short after a failure.
  virtual void share(const std::function<void(const BlockSink&)>& work, const BlockSink& keep,
                     const std::function<void(std::exception_ptr)>& stop) = 0;

  /// Makes the others' next call throw this error, unless it came from such a call.
  virtual void pass_on(std::exception_ptr error) = 0;

  /// Throws unless every rank gives the same text.
  void require_same(const std::string& work) {
    const std::vector<std::string> all = gather(work);
    for (std::size_t other = 1; other < all.size(); ++other) {
      if (all[other] == all[0]) continue;
      throw std::invalid_argument(
          "rank " + std::to_string(other) +
          " was given other arguments or data than rank 0, or is another build");
    }
  }
};

/// Whether this process prints and writes files: it is alone, or the first rank.
inline bool is_first(const Ranks* ranks) { return ranks == nullptr || ranks->first(); }

/// Calls work(). If it throws, so do the other ranks, which would otherwise wait for this one.
template <std::invocable Work>
auto together(Ranks* ranks, const Work& work) {
  try {
    return work();
  } catch (...) {
    if (ranks != nullptr) ranks->pass_on(std::current_exception());
    throw;
  }
}

}  // namespace pullarm
