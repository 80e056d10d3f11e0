// Finished runs on their way from a thread, a GPU, another rank or a checkpoint into a result.
#pragma once
#include <algorithm>
#include <cstdint>
#include <functional>
#include <pullarm/numeric/number.hpp>
#include <span>
#include <stdexcept>
#include <vector>

namespace pullarm {

/// A revision is the rule's, plus that of the way the arms are drawn shifted by this much.
inline constexpr int arms_revision_shift = 24;

struct Block {
  std::uint64_t plan = 0;  ///< The policy's or cell's position in its study.
  std::vector<std::uint64_t> runs{};
  std::vector<double> figures{};       ///< By run, then reported round, then metric.
  std::vector<std::uint64_t> pulls{};  ///< By arm, over these runs.
  std::uint32_t revision = 0;          ///< Of the code that played the runs.

  /// Adds zeroed rows for some runs, and gives the first of them.
  PULLARM_NOINLINE double* add_runs(std::size_t first, std::size_t count,
                                    std::size_t figures_a_run) {
    for (std::size_t run = first; run < first + count; ++run) runs.push_back(run);
    figures.resize(runs.size() * figures_a_run);
    return &figures[(runs.size() - count) * figures_a_run];
  }

  /// The plan with the revision above it, the three lengths, then the three lists. Checkpoints
  /// store this layout.
  PULLARM_ON_USE void append_to(std::vector<std::uint64_t>& words) const {
    words.insert(words.end(),
                 {plan | std::uint64_t{revision} << 32, runs.size(), figures.size(), pulls.size()});
    words.insert(words.end(), runs.begin(), runs.end());
    for (const double figure : figures) words.push_back(__builtin_bit_cast(std::uint64_t, figure));
    words.insert(words.end(), pulls.begin(), pulls.end());
  }

  /// Takes a block off the front of what append_to wrote.
  PULLARM_ON_USE static Block take_from(std::span<const std::uint64_t>& words) {
    const auto take = [&](std::uint64_t count) {
      if (count > words.size()) throw std::invalid_argument("a block of runs is cut short");
      const auto taken = words.first(count);
      words = words.subspan(count);
      return std::vector(taken.begin(), taken.end());
    };
    const std::vector<std::uint64_t> head = take(4);
    Block block{head[0] & 0xffffffff, take(head[1])};
    for (const std::uint64_t bits : take(head[2]))
      block.figures.push_back(__builtin_bit_cast(double, bits));
    block.pulls = take(head[3]);
    block.revision = static_cast<std::uint32_t>(head[0] >> 32);
    return block;
  }
};

using BlockSink = std::function<void(const Block&)>;

}  // namespace pullarm
