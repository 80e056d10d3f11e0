// Every built-in policy: its type in BuiltInTypes, and its names in the entries. Listing one here
// puts it in the command, make_agent, the GPU's kernels, the benchmarks and the tests that all
// policies share.
#pragma once
#include <pullarm/policies/auto.hpp>
#include <pullarm/policies/bayes_ucb.hpp>
#include <pullarm/policies/built_in_types.hpp>
#include <pullarm/policies/epsilon_greedy.hpp>
#include <pullarm/policies/exp3.hpp>
#include <pullarm/policies/exp3_ix.hpp>
#include <pullarm/policies/fixed.hpp>
#include <pullarm/policies/forgetful.hpp>
#include <pullarm/policies/identification/lucb.hpp>
#include <pullarm/policies/identification/round_robin.hpp>
#include <pullarm/policies/identification/sequential_halving.hpp>
#include <pullarm/policies/identification/successive_rejects.hpp>
#include <pullarm/policies/identification/top_two.hpp>
#include <pullarm/policies/identification/track_and_stop.hpp>
#include <pullarm/policies/imed.hpp>
#include <pullarm/policies/kl_ucb.hpp>
#include <pullarm/policies/moss.hpp>
#include <pullarm/policies/multinomial_thompson.hpp>
#include <pullarm/policies/presets.hpp>
#include <pullarm/policies/softmax.hpp>
#include <pullarm/policies/thompson.hpp>
#include <pullarm/policies/tsallis_inf.hpp>
#include <pullarm/policies/ucb_v.hpp>
#include <pullarm/policies/uniform.hpp>

namespace pullarm::detail {

using BuiltInTypes =
    std::tuple<ExploreThenCommit, Uniform, Fixed, Auto, Ucb1, UcbTuned, Aoucb,
               WeightedAverage<Ucb1>, WeightedAverage<UcbTuned>, WeightedAverage<Aoucb>, UcbV, Moss,
               KlUcb, BayesUcb, Imed, Thompson, GaussianThompson, MultinomialThompson,
               EpsilonGreedy, Softmax, Exp3, Exp3Ix, TsallisInf, RoundRobin, TopTwo, TrackAndStop,
               Lucb, SuccessiveRejects, SequentialHalving>;

template <class Entry>
std::vector<Entry> built_in_entries() {
  const auto textbook = [](const auto& policy, const char* summary) {
    return Entry{policy.name(), built_in<BuiltInTypes>(policy), summary};
  };
  return {
      textbook(Auto{}, "the default: MOSS with an estimated variance; needs no tuning"),
      textbook(Ucb1{}, "mean + B sqrt(2 ln t / T)"),
      textbook(UcbTuned{}, "UCB1 with a bound on each arm's variance"),
      textbook(Aoucb{}, "asymptotically optimal UCB"),
      textbook(WeightedAverage<Ucb1>{}, "power mean of ucb1's mean and bonus"),
      textbook(WeightedAverage<UcbTuned>{}, "power mean of ucb-tuned's mean and bonus"),
      textbook(WeightedAverage<Aoucb>{}, "power mean of aoucb's mean and bonus"),
      textbook(UcbV{}, "empirical Bernstein bound"),
      textbook(Moss{}, "mean + B sqrt(max(0, ln(n / (K T))) / T)"),
      textbook(KlUcb{}, "largest q with T kl(mean, q) <= ln t"),
      textbook(BayesUcb{}, "quantile 1 - 1/t of a Beta posterior"),
      textbook(Imed{}, "smallest T kl(mean, best mean) + ln T"),
      textbook(Thompson{}, "largest draw from a Beta posterior"),
      textbook(GaussianThompson{}, "largest draw from N(mean, variance / T)"),
      textbook(MultinomialThompson{}, "largest mean of a Dirichlet draw, for rating scales"),
      textbook(EpsilonGreedy{}, "the best mean, or with chance epsilon an arm at random"),
      textbook(Softmax{}, "in proportion to exp(mean / (B temperature))"),
      textbook(ExploreThenCommit{}, "explore in turn, then commit to the best mean"),
      textbook(Exp3{}, "exponential weights, for adversaries"),
      textbook(Exp3Ix{}, "exponential weights with implicit exploration"),
      textbook(TsallisInf{}, "for adversaries and stationary arms alike"),
      textbook(Uniform{}, "an arm at random"),
      textbook(Fixed{}, "always one arm"),
      textbook(RoundRobin{}, "to identify: the arms in turn"),
      textbook(TopTwo{}, "to identify: the leader and its nearest rival in turn"),
      textbook(TrackAndStop{}, "to identify: follows the optimal split for the means so far"),
      textbook(Lucb{}, "to identify: the leader and the highest other upper bound in turn"),
      textbook(SuccessiveRejects{}, "to identify within a budget: drops one arm at a time"),
      textbook(SequentialHalving{}, "to identify within a budget: drops half the arms at a time"),
      {"qu-ucb1", built_in<BuiltInTypes>(presets::qu_ucb1), ""},
      {"qu-ucb-tuned", built_in<BuiltInTypes>(presets::qu_ucb_tuned), ""},
      {"qu-aoucb", built_in<BuiltInTypes>(presets::qu_aoucb), ""},
      {"qu-wa-ucb-tuned", built_in<BuiltInTypes>(presets::qu_wa_ucb_tuned), ""},
      {"qu-wa-aoucb", built_in<BuiltInTypes>(presets::qu_wa_aoucb), ""},
      {"pi-ucb", built_in<BuiltInTypes>(presets::pi_ucb), ""},
      {"pi-etc", built_in<BuiltInTypes>(presets::pi_etc), ""},
      {"pi-ts", built_in<BuiltInTypes>(presets::pi_ts), ""},
  };
}

}  // namespace pullarm::detail
