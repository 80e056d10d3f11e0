// Bandits that choose by the visitor's features: policies, arms, the agent and replay. It needs
// Eigen, which no other entry header but those named contextual does.
#pragma once
#include <pullarm/arms/contextual/labelled_arms.hpp>
#include <pullarm/arms/contextual/linear_arms.hpp>
#include <pullarm/online/contextual_agent.hpp>
#include <pullarm/online/shared_agent.hpp>
#include <pullarm/policies/contextual/contextual_auto.hpp>
#include <pullarm/policies/contextual/logistic_thompson.hpp>
#include <pullarm/policies/contextual/logistic_ucb.hpp>
#include <pullarm/policies/contextual/squarecb.hpp>
#include <pullarm/policies/discounted.hpp>
#include <pullarm/replay/contextual_replay.hpp>
#include <pullarm/simulation/contextual_plan.hpp>
#include <pullarm/simulation/study.hpp>
