// Replays an engine's pulls through a formula written out plainly, on raw rewards in long double.
#pragma once
#include "support/built_in.hpp"
#include "support/checks.hpp"

namespace pullarm::test {

using Wide = long double;

struct History {
  Wide pulls = 0, sum = 0, squares = 0;

  void add(Wide reward) {
    pulls += 1;
    sum += reward;
    squares += reward * reward;
  }
  Wide mean() const { return sum / pulls; }
  Wide variance() const { return squares / pulls - mean() * mean(); }
};

/// The score of arm `arm` in round t, given every arm's history.
using Formula = std::function<Wide(const std::vector<History>& arms, std::size_t arm, Wide t)>;

/// How far the chosen arm's score is below the largest, relative to it.
Wide shortfall(const Formula& formula, const std::vector<History>& arms, std::size_t chosen,
               Wide t);

void check_follows(const std::string& policy, const AnyArms& arms, std::uint64_t horizon,
                   const Formula& formula, Wide tolerance = 1e-12L);

}  // namespace pullarm::test
