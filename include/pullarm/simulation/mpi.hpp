// Shares simulations between the processes that mpirun started. Link to MPI to use it.
#pragma once
#define OMPI_SKIP_MPICXX 1
#include <mpi.h>

#include <chrono>
#include <climits>
#include <cstdlib>
#include <deque>
#include <future>
#include <pullarm/simulation/schedule/ranks.hpp>
#include <thread>

#ifndef PULLARM_BUILTIN
#include <pullarm/simulation/schedule/coordinated_run.hpp>
#endif

namespace pullarm {

/// Give its address as RunOptions::ranks.
class MpiRanks final : public Ranks {
 public:
  /// Starts MPI unless the program has, and then ends it at exit. MPI aborts the job if it fails.
  /// If the program started it with MPI_THREAD_SINGLE, each rank plays on one thread.
  explicit MpiRanks(MPI_Comm communicator = MPI_COMM_WORLD) {
    require_running();
    int started = 0;
    MPI_Initialized(&started);
    if (started == 0) {
      MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &level_);
      // MPI cannot start twice, and another MpiRanks may follow this one.
      std::atexit([] {
        if (!has_ended()) MPI_Finalize();
      });
    }
    MPI_Query_thread(&level_);
    require_right_thread();
    MPI_Comm_dup(communicator, &communicator_);
    MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(communicator_, &rank_);
    MPI_Comm_size(communicator_, &size_);
  }
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;

  ~MpiRanks() override {
    if (has_ended()) return;
    if (!someone_left_) all_gather(State::left, {});
    MPI_Comm_free(&communicator_);
  }

  std::size_t rank() const override { return static_cast<std::size_t>(rank_); }

  bool allows_threads() const override { return level_ > MPI_THREAD_SINGLE; }

  std::vector<std::string> gather(const std::string& own) override {
    std::vector<std::string> texts;
    for (const Message& message : exchange(State::done, {own.begin(), own.end()}))
      texts.emplace_back(message.words.begin(), message.words.end());
    return texts;
  }

  // The work runs on other threads, so a rank never idles while this one waits for the rest.
  void share(const std::function<void(const BlockSink&)>& work, const BlockSink& keep,
             const std::function<void(std::exception_ptr)>& stop) override {
    std::mutex lock;
    std::deque<Words> outbox;
    const BlockSink post = [&](const Block& block) {
      const std::lock_guard guard(lock);
      if (outbox.empty() || outbox.back().size() > usual_words) outbox.emplace_back();
      block.append_to(outbox.back());
    };
    std::future<void> working =
        std::async(allows_threads() ? std::launch::async : std::launch::deferred, work, post);
    try {
      for (bool busy = true; busy;) {
        std::unique_lock guard(lock);
        const auto pause = std::chrono::milliseconds(outbox.size() > 1 ? 0 : 20);
        guard.unlock();
        if (working.valid() && working.wait_for(pause) != std::future_status::timeout)
          working.get();
        guard.lock();
        const Words sent = outbox.empty() ? Words{} : std::move(outbox.front());
        if (!outbox.empty()) outbox.pop_front();
        const State state = working.valid() || !outbox.empty() ? State::busy : State::done;
        guard.unlock();
        busy = false;
        for (const Message& message : exchange(state, sent)) {
          busy = busy || message.state == State::busy;
          for (std::span words(message.words); !words.empty();) keep(Block::take_from(words));
        }
      }
    } catch (...) {
      stop(std::current_exception());
      pass_on(std::current_exception());
      throw;
    }
  }

  void pass_on(std::exception_ptr error) override {
    if (someone_left_ || error == passed_on_ || has_ended() || !on_right_thread()) return;
    passed_on_ = error;
    State state = State::failed;
    std::string text = "an exception of unknown type";
    try {
      std::rethrow_exception(error);
    } catch (const std::invalid_argument& refusal) {
      state = State::refused;
      text = refusal.what();
    } catch (const std::exception& failure) {
      text = failure.what();
    } catch (...) {
    }
    all_gather(state, {text.begin(), text.end()});
  }

 private:
  using Words = std::vector<std::uint64_t>;
  enum class State : std::uint8_t { busy, done, refused, failed, left };
  struct Message {
    State state;
    Words words;
  };
  static constexpr std::size_t usual_words = 1 << 16;

  static bool has_ended() {
    int ended = 0;
    MPI_Finalized(&ended);
    return ended != 0;
  }
  static void require_running() {
    if (has_ended()) throw std::runtime_error("MpiRanks cannot be used after MPI_Finalize");
  }

  bool on_right_thread() const {
    int is_main = 0;
    MPI_Is_thread_main(&is_main);
    return is_main != 0 || level_ >= MPI_THREAD_SERIALIZED;
  }
  void require_right_thread() const {
    if (on_right_thread()) return;
    throw std::runtime_error(
        "below MPI_THREAD_SERIALIZED, only the thread that started MPI may use MpiRanks");
  }

  /// Throws the lowest rank's error, if any has one.
  std::vector<Message> exchange(State state, const Words& words) {
    require_running();
    require_right_thread();
    if (someone_left_) throw std::runtime_error("a rank has left the job");
    std::vector<Message> messages = all_gather(state, words);
    for (std::size_t from = 0; from < messages.size(); ++from) {
      const auto& [its_state, its_words] = messages[from];
      if (its_state <= State::done) continue;
      const std::string text =
          "rank " + std::to_string(from) +
          (its_state == State::left ? " has left the job"
                                    : ": " + std::string(its_words.begin(), its_words.end()));
      passed_on_ = its_state == State::refused
                       ? std::make_exception_ptr(std::invalid_argument(text))
                       : std::make_exception_ptr(std::runtime_error(text));
      std::rethrow_exception(passed_on_);
    }
    return messages;
  }

  // The only way in which ranks talk, so whatever one is doing matches whatever another is.
  std::vector<Message> all_gather(State state, const Words& words) {
    const auto ranks = static_cast<std::size_t>(size_);
    const std::uint64_t head[] = {static_cast<std::uint64_t>(state), words.size()};
    Words heads(2 * ranks);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallgather(head, 2, MPI_UINT64_T, heads.data(), 2, MPI_UINT64_T, communicator_, &request);
    // MPI's own waiting spins, on a core that the simulation needs.
    for (int arrived = 0; MPI_Test(&request, &arrived, MPI_STATUS_IGNORE), arrived == 0;)
      std::this_thread::sleep_for(std::chrono::microseconds(500));

    std::vector<int> counts, starts;
    std::uint64_t total = 0;
    for (std::size_t from = 0; from < ranks; ++from) {
      counts.push_back(static_cast<int>(heads[2 * from + 1]));
      starts.push_back(static_cast<int>(total));
      total += heads[2 * from + 1];
    }
    if (total > INT_MAX) throw std::length_error("too many arms for this many ranks to share");
    Words all(total);
    if (total > 0) {
      MPI_Iallgatherv(words.data(), counts[rank()], MPI_UINT64_T, all.data(), counts.data(),
                      starts.data(), MPI_UINT64_T, communicator_, &request);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    std::vector<Message> messages;
    for (std::size_t from = 0; from < ranks; ++from) {
      const auto first = all.begin() + starts[from];
      messages.push_back({static_cast<State>(heads[2 * from]), {first, first + counts[from]}});
      someone_left_ = someone_left_ || messages.back().state == State::left;
    }
    return messages;
  }

  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0, size_ = 1, level_ = MPI_THREAD_SINGLE;
  bool someone_left_ = false;
  std::exception_ptr passed_on_;
};

}  // namespace pullarm
