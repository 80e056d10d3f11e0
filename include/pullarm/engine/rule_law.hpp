// The law of an arm's draw, for a rule that declares it.
#pragma once
#include <pullarm/engine/tail_sampler.hpp>

namespace pullarm::detail {

template <HasLaw Rule, Number Real, class Tally>
PULLARM_HOST_INLINE auto law_of(const Rule& rule, const ArmStats<Real, Tally>& arm) {
  if constexpr (DrawsBetas<Rule>) {
    const TwoDraws<Real> shapes = rule.beta_shapes(arm);
    return BetaLaw<Real>{shapes.first, shapes.second};
  } else {
    const TwoDraws<Real> moments = rule.mean_and_sd(arm);
    return NormalLaw<Real>{moments.first, moments.second};
  }
}

/// Tool over the rule's kind of law, or Nothing if it has none.
template <template <class> class Tool, class Rule>
using OverLawOf =
    std::conditional_t<DrawsBetas<Rule>, Tool<BetaLaw<double>>,
                       std::conditional_t<DrawsNormals<Rule>, Tool<NormalLaw<double>>, Nothing>>;

}  // namespace pullarm::detail
