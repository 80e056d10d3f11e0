// Everything but contextual.hpp, io/, simulation/cuda.hpp and mpi.hpp, which need other tools, and
// policy strings (policies/catalogue.hpp and online/make_agent.hpp), which take seconds to compile.
#pragma once
#if __cplusplus < 202002L
#error "pullarm needs C++20: compile with -std=c++20"
#endif

#include <pullarm/arms/adaptive_adversary.hpp>
#include <pullarm/arms/bernoulli_arms.hpp>
#include <pullarm/arms/binomial_arms.hpp>
#include <pullarm/arms/categorical_arms.hpp>
#include <pullarm/arms/distribution_arms.hpp>
#include <pullarm/arms/fitted_binomial.hpp>
#include <pullarm/arms/frequency_arms.hpp>
#include <pullarm/arms/gaussian_arms.hpp>
#include <pullarm/arms/heavy_tailed_arms.hpp>
#include <pullarm/arms/movielens.hpp>
#include <pullarm/arms/one_of_arms.hpp>
#include <pullarm/arms/phased_arms.hpp>
#include <pullarm/arms/posterior_arms.hpp>
#include <pullarm/arms/posterior_gaussian_arms.hpp>
#include <pullarm/arms/random_arms.hpp>
#include <pullarm/arms/reward_matrix.hpp>
#include <pullarm/arms/scanning_arms.hpp>
#include <pullarm/online/agent.hpp>
#include <pullarm/online/any_agent.hpp>
#include <pullarm/online/shared_agent.hpp>
#include <pullarm/policies/auto.hpp>
#include <pullarm/policies/bayes_ucb.hpp>
#include <pullarm/policies/discounted.hpp>
#include <pullarm/policies/epsilon_greedy.hpp>
#include <pullarm/policies/exp3.hpp>
#include <pullarm/policies/exp3_ix.hpp>
#include <pullarm/policies/fixed.hpp>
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
#include <pullarm/policies/restarting.hpp>
#include <pullarm/policies/sliding_window.hpp>
#include <pullarm/policies/softmax.hpp>
#include <pullarm/policies/stopping/budget.hpp>
#include <pullarm/policies/stopping/confidence.hpp>
#include <pullarm/policies/thompson.hpp>
#include <pullarm/policies/tsallis_inf.hpp>
#include <pullarm/policies/ucb_v.hpp>
#include <pullarm/policies/uniform.hpp>
#include <pullarm/replay/replay.hpp>
#include <pullarm/simulation/least_samples.hpp>
#include <pullarm/simulation/simulator.hpp>
#include <pullarm/simulation/study.hpp>
#include <pullarm/version.hpp>
