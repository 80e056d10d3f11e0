// The decisions from the oldest open one on, in order, linked by arm. A settled one keeps its place
// for a while, so settling moves nothing.
#pragma once
#include <algorithm>
#include <pullarm/online/data/agent_state.hpp>
#include <utility>

namespace pullarm::detail {

class DecisionQueue {
 public:
  DecisionQueue(std::deque<DecisionRecord> records, std::size_t arms)
      : records_(std::move(records)), chains_(arms) {
    link_all();
  }

  const std::deque<DecisionRecord>& records() const { return records_; }
  std::uint64_t open() const { return open_; }
  std::uint64_t open(std::size_t arm) const { return chains_[arm].open; }

  void resize(std::size_t arms) { chains_.resize(arms); }

  /// No decision is later than one made after it. So one with no time takes the next one's, and a
  /// clock that is set back does not hold up expiry.
  DecisionRecord& push(const DecisionRecord& record) {
    for (auto earlier = records_.rbegin();
         earlier != records_.rend() && earlier->time > record.time; ++earlier) {
      earlier->time = record.time;
    }
    records_.push_back(record);
    link(records_.back(), records_.size() - 1);
    return records_.back();
  }

  /// The first record after that round.
  auto after(std::uint64_t round) {
    return std::partition_point(records_.begin(), records_.end(),
                                [&](const DecisionRecord& each) { return each.round <= round; });
  }
  auto begin() { return records_.begin(); }
  auto end() { return records_.end(); }

  const DecisionRecord* find(std::uint64_t round) const {
    if (is_newest(round)) return &records_.back();
    const std::size_t index = index_of(round);
    return index < records_.size() ? &records_[index] : nullptr;
  }
  DecisionRecord* find(std::uint64_t round) {
    return const_cast<DecisionRecord*>(std::as_const(*this).find(round));
  }

  /// How many records follow one that is here.
  std::size_t following(std::uint64_t round) const {
    return is_newest(round) ? 0 : records_.size() - 1 - index_of(round);
  }

  DecisionRecord* oldest_open() { return records_.empty() ? nullptr : &records_.front(); }

  DecisionRecord* oldest_open(std::size_t arm) {
    Chain& chain = chains_[arm];
    if (chain.open == 0) return nullptr;
    while (!at(chain.first).is_open()) chain.first += at(chain.first).next_of_arm;
    return &at(chain.first);
  }

  void close(DecisionRecord& record, Stage stage) {
    record.stage = stage;
    --chains_[record.arm].open;
    --open_;
  }

  /// Drops the settled records that no open one precedes, calling leave(record) for each. If a few
  /// decisions that will never be settled hold back many times their number, it drops them all.
  template <class Leave>
  void tidy(Leave leave) {
    for (; !records_.empty() && !records_.front().is_open(); records_.pop_front(), ++dropped_) {
      const DecisionRecord& front = records_.front();
      leave(front);
      Chain& chain = chains_[front.arm];
      if (chain.first == dropped_)
        chain.first = front.next_of_arm == 0 ? none : dropped_ + front.next_of_arm;
    }
    if (records_.size() <= 9 * open_) return;
    std::erase_if(records_, [&](const DecisionRecord& record) {
      chains_[record.arm] = {};
      if (!record.is_open()) leave(record);
      return !record.is_open();
    });
    link_all();
  }

 private:
  static constexpr std::uint64_t none = ~std::uint64_t{0};

  /// Places count from the first record ever held. No open record of the arm is before `first`.
  struct Chain {
    std::uint64_t first = none, last = 0, open = 0;
  };

  DecisionRecord& at(std::uint64_t place) { return records_[place - dropped_]; }

  bool is_newest(std::uint64_t round) const {
    return !records_.empty() && records_.back().round == round;
  }

  /// The size if there is none.
  std::size_t index_of(std::uint64_t round) const {
    if (records_.empty()) return 0;
    // Right unless select() has taken some rounds, or records have been dropped from the middle.
    const std::uint64_t guess = round - records_.front().round;
    if (guess < records_.size() && records_[guess].round == round) return guess;
    const auto found =
        std::partition_point(records_.begin(), records_.end(),
                             [&](const DecisionRecord& each) { return each.round < round; });
    if (found == records_.end() || found->round != round) return records_.size();
    return static_cast<std::size_t>(found - records_.begin());
  }

  void link(DecisionRecord& record, std::size_t index) {
    Chain& chain = chains_[record.arm];
    const std::uint64_t place = dropped_ + index;
    record.next_of_arm = 0;
    if (chain.first == none) {
      chain.first = place;
    } else {
      at(chain.last).next_of_arm = static_cast<std::uint32_t>(place - chain.last);
    }
    chain.last = place;
    chain.open += record.is_open() ? 1U : 0U;
    open_ += record.is_open() ? 1U : 0U;
  }

  void link_all() {
    open_ = 0;
    for (std::size_t index = 0; index < records_.size(); ++index) link(records_[index], index);
  }

  std::deque<DecisionRecord> records_;
  std::vector<Chain> chains_;
  std::uint64_t dropped_ = 0, open_ = 0;
};

}  // namespace pullarm::detail
