// A rule with its own select() and update(), playing one run.
#pragma once
#include <pullarm/simulation/worlds/run_group.hpp>

namespace pullarm::detail {

template <StatefulRule Rule>
class StatefulPlayer {
 public:
  using Now = std::uint64_t;
  using Lanes = double;
  static constexpr std::size_t width = 1;

  StatefulPlayer(const Rule& rule, const RunGroup& group, std::size_t run, double /*shift*/,
                 std::uint64_t /*horizon*/)
      : rule_(rule), group_(group), run_(run) {}

  static Now clock(std::uint64_t t) { return t; }

  void select(std::uint64_t t, std::uint32_t* slot) {
    Engine engine = group_.engine(run_, Purpose::choice, 0, t);
    const std::size_t arm = selection_of(rule_, t, engine, group_.order(run_));
    require_count("the arm that select() returns", arm, 0, group_.arms() - 1);
    *slot = static_cast<std::uint32_t>(group_.slot_of(run_, arm));
  }

  void update(std::uint64_t /*t*/, const std::uint32_t* slot, const double* reward) {
    rule_.update(group_.arm_in(run_, *slot), *reward);
  }

  static bool met_nan(std::uint64_t /*horizon*/) { return false; }

 private:
  Rule rule_;
  const RunGroup& group_;
  std::size_t run_;
};

}  // namespace pullarm::detail
