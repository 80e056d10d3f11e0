// The built-in kinds of arms as one type, so that each built-in policy is compiled once for them
// all.
#pragma once
#include <pullarm/arms/categorical_arms.hpp>
#include <pullarm/arms/contextual/labelled_arms.hpp>
#include <pullarm/arms/contextual/linear_arms.hpp>
#include <pullarm/arms/gaussian_arms.hpp>
#include <pullarm/arms/heavy_tailed_arms.hpp>
#include <pullarm/arms/one_of_arms.hpp>
#include <pullarm/arms/phased_arms.hpp>
#include <pullarm/arms/posterior_arms.hpp>
#include <pullarm/arms/posterior_gaussian_arms.hpp>
#include <pullarm/arms/random_arms.hpp>
#include <pullarm/arms/reward_matrix.hpp>

namespace pullarm {

using AnyStationaryArms = OneOfArms<CategoricalArms, BernoulliArms, GaussianArms, HeavyTailedArms>;

using AnyArms =
    OneOfArms<CategoricalArms, BernoulliArms, GaussianArms, HeavyTailedArms, RandomBernoulliArms,
              RandomRatingArms, PosteriorArms, PosteriorGaussianArms,
              PiecewiseArms<AnyStationaryArms>, DriftingArms<AnyStationaryArms>, RewardMatrix,
              LinearArms, LogisticArms, CatalogueArms, LabelledArms>;

}  // namespace pullarm
