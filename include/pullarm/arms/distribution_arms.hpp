// Any Boost.Random distribution or callable as an arm.
#pragma once
#include <algorithm>
#include <functional>
#include <pullarm/core/arms.hpp>

namespace pullarm {

template <class Source>
concept RewardSource = std::copy_constructible<Source> && requires(Source source, Engine& engine) {
  { source(engine) } -> std::convertible_to<double>;
};

/// It can also make a reward from two uniforms, over the number type.
template <class Source>
concept LaneSource = requires(const Source source) {
  source.from_uniforms(0.5, 0.5);
};

/// The source type for arms of different types, at the cost of an indirect call a pull.
using AnySource = std::function<double(Engine&)>;

template <RewardSource Source>
class DistributionArms {
 public:
  /// One source and one true mean for each arm; `rewards` is their range or noise scale.
  DistributionArms(std::vector<Source> sources, std::vector<double> means, const Rewards& rewards)
      : sources_(std::move(sources)), means_(std::move(means)), rewards_(rewards) {
    require_arm_count(sources_.size());
    if (means_.size() != sources_.size()) {
      refuse("means", "one for each of the " + std::to_string(sources_.size()) + " sources",
             std::to_string(means_.size()));
    }
    for (const double mean : means_) rewards_.require("each arm's mean", mean);
  }

  std::size_t size() const { return means_.size(); }
  Rewards rewards() const { return rewards_; }
  double mean(std::size_t arm) const { return means_[arm]; }

  double pull(std::size_t arm, Engine& engine) const {
    // A source that changes as it draws is copied, or a cached draw would pass between runs.
    if constexpr (std::invocable<const Source&, Engine&> && !std::same_as<Source, AnySource>) {
      return static_cast<double>(sources_[arm](engine));
    } else {
      Source source = sources_[arm];
      return static_cast<double>(source(engine));
    }
  }

  template <Number Real>
  requires LaneSource<Source> PULLARM_HOST_INLINE Real reward(std::size_t arm, const Real& first,
                                                              const Real& second)
  const { return sources_[arm].from_uniforms(first, second); }

 private:
  std::vector<Source> sources_;
  std::vector<double> means_;
  Rewards rewards_;
};

}  // namespace pullarm
