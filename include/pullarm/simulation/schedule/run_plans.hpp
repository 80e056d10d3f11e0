// Carries out a list of plans, which share their back end. pullarm::builtin compiles this once.
#pragma once
#include <pullarm/simulation/results/result.hpp>
#include <pullarm/simulation/schedule/plan.hpp>
#include <pullarm/simulation/schedule/ranks.hpp>

namespace pullarm {

/// One result for each plan, on every rank. An exception on any thread or rank stops the rest and
/// reaches the caller.
PULLARM_ON_USE PULLARM_COLD std::vector<Result> run_plans(std::span<const Plan> plans,
                                                          const RunOptions& options);

/// Throws what run_plans would before its first round.
PULLARM_ON_USE void check_plans(std::span<const Plan> plans, const RunOptions& options);

/// Every pull of one run, exactly as run_plans plays it.
PULLARM_ON_USE std::vector<Pull> trace_plan(const Plan& plan, const RunOptions& options,
                                            std::size_t run);

}  // namespace pullarm

#ifndef PULLARM_BUILTIN
#include <pullarm/simulation/schedule/scheduler.hpp>
#endif
