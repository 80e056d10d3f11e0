// The distribution functions that pullarm takes from Boost.Math. They are templates so that only
// programs that call them compile them, and pullarm::builtin compiles them once.
#pragma once
#include <concepts>

namespace pullarm {

/// The value that Student's t exceeds with probability `tail`.
template <std::same_as<double> Real>
Real student_quantile(Real freedom, Real tail);

/// The probability that Student's t exceeds the value.
template <std::same_as<double> Real>
Real student_tail(Real freedom, Real value);

/// The value that a Beta(a, b) draw exceeds with probability `tail`.
template <std::same_as<double> Real>
Real beta_quantile(Real a, Real b, Real tail);

/// The probability that a chi-squared draw exceeds the statistic.
template <std::same_as<double> Real>
Real chi_squared_tail(Real freedom, Real statistic);

}  // namespace pullarm

#ifndef PULLARM_BUILTIN
#include <pullarm/statistics/distributions_from_boost.hpp>
#endif
