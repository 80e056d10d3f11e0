// Student's t, for intervals and paired tests.
#pragma once
#include <boost/math/distributions/students_t.hpp>

namespace pullarm {

/// Boost.Math's default is to work in long double, which is several times slower.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

/// The value that t exceeds with probability `tail`.
inline double student_quantile(double freedom, double tail) {
  return quantile(
      complement(boost::math::students_t_distribution<double, InDouble>(freedom), tail));
}

}  // namespace pullarm
