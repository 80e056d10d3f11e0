// Copies one lane of some batches into a lane of others, which may be the same ones.
#pragma once
#include <pullarm/numeric/number.hpp>
#include <type_traits>

namespace pullarm::detail {

struct LaneMove {
  std::size_t lanes, to, from;

  /// `count` values, of which every `lanes` make a batch.
  template <class Value>
  PULLARM_NOINLINE void operator()(Value* own, const Value* donors, std::size_t count) const {
    for (std::size_t first = 0; first < count; first += lanes)
      memmove(own + first + to, donors + first + from, sizeof(Value));
  }

  /// A record of numbers or Bits.
  template <class Record>
  void operator()(Record& own, const Record& donors) const {
    if constexpr (!std::is_empty_v<Record>) {
      (*this)(reinterpret_cast<Word*>(&own), reinterpret_cast<const Word*>(&donors),
              sizeof(Record) / sizeof(Word));
    }
  }

 private:
  struct Word {
    std::byte bytes[8];
  };
};

}  // namespace pullarm::detail
