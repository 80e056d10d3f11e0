// What an interval for a mean is worked out from, and what it is.
#pragma once

namespace pullarm {

struct Interval {
  double low, high;
};

struct SampleMoments {
  double count = 0, mean = 0;
  double variance = 0;  ///< Divided by the count.
};

}  // namespace pullarm
