// What the threads of one simulation share: its progress, and the first error.
#pragma once
#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <pullarm/numeric/number.hpp>

namespace pullarm::detail {

class Monitor {
 public:
  explicit Monitor(std::function<void(double)> progress) : progress_(std::move(progress)) {}

  /// Adds to the rounds that there are to play, before any is.
  void expect(double rounds) { total_rounds_ += rounds; }

  /// Counts rounds played, and says whether to go on.
  PULLARM_NOINLINE bool advance(double rounds) {
    if (progress_) {
      const std::lock_guard lock(lock_);
      done_ += rounds;
      progress_(done_ / total_rounds_);
    }
    return !failed();
  }

  bool failed() const { return failed_.load(std::memory_order_relaxed); }

  void fail(std::exception_ptr error) {
    const std::lock_guard lock(lock_);
    if (!error_) error_ = std::move(error);
    failed_ = true;
  }

  void rethrow() {
    const std::lock_guard lock(lock_);
    if (error_) std::rethrow_exception(error_);
  }

 private:
  double total_rounds_ = 0;
  double done_ = 0;
  std::function<void(double)> progress_;
  std::mutex lock_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;
};

}  // namespace pullarm::detail
