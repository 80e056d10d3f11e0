// Defines what distributions.hpp declares.
#pragma once
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <concepts>

namespace pullarm {

namespace detail {
/// Boost.Math's default is to work in long double, which is several times slower.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
}  // namespace detail

template <std::same_as<double> Real>
Real student_quantile(Real freedom, Real tail) {
  return quantile(
      complement(boost::math::students_t_distribution<Real, detail::InDouble>(freedom), tail));
}

template <std::same_as<double> Real>
Real student_tail(Real freedom, Real value) {
  return cdf(
      complement(boost::math::students_t_distribution<Real, detail::InDouble>(freedom), value));
}

template <std::same_as<double> Real>
Real beta_quantile(Real a, Real b, Real tail) {
  return boost::math::ibetac_inv(a, b, tail, detail::InDouble());
}

template <std::same_as<double> Real>
Real chi_squared_tail(Real freedom, Real statistic) {
  return boost::math::gamma_q(freedom / 2, statistic / 2, detail::InDouble());
}

}  // namespace pullarm
