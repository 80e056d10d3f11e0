// Which arms are shown to be better than which. Each of the K (K - 1) claims that one arm is some
// way above another has an equal part of the risk, so all hold together whichever arm leads.
#pragma once
#include <pullarm/statistics/difference.hpp>
#include <pullarm/statistics/verdict/observations.hpp>
#include <pullarm/statistics/verdict/verdict.hpp>

namespace pullarm::detail {

class Judge {
 public:
  Judge(const Observations& seen, const VerdictOptions& options, Better better)
      : seen_(seen),
        scale_(seen.scale()),
        sign_(better == Better::higher ? 1 : -1),
        tolerance_(require_non_negative("`tolerance`", options.tolerance)),
        risk_(1 - require_confidence("`confidence`", options.confidence)),
        arms_(static_cast<double>(seen.size())),
        surprise_(std::log(arms_ * std::max(arms_ - 1, 1.0) / risk_)) {}

  double tolerance() const { return tolerance_; }
  double sign() const { return sign_; }

  /// By period there may be no arm that is ahead of all the others. If there is, this is it.
  std::size_t leader() const {
    std::size_t leader = 0;
    for (std::size_t arm = 1; arm < seen_.size(); ++arm) {
      const Comparison pair = seen_.compare(arm, leader);
      if (pair.is_empty() ? seen_.total(arm).count > seen_.total(leader).count
                          : sign_ * pair.difference() > 0)
        leader = arm;
    }
    return leader;
  }

  /// The arm whose mean is most surely good. Unlike the leader, it has not had just a few pulls.
  std::size_t surest(std::size_t leader) const {
    const auto merit = [&](std::size_t arm) {
      const Comparison pair = seen_.compare(arm, leader);
      const double count = pair.first.count;
      const double variance = (pair.first.variance + seen_.all().variance / count) / count;
      return pair.is_empty() ? -infinity
                             : sign_ * pair.difference() - std::sqrt(2 * surprise_ * variance);
    };
    std::size_t best = 0;
    double most = merit(0);
    for (std::size_t arm = 1; arm < seen_.size(); ++arm) {
      if (const double own = merit(arm); own > most) most = own, best = arm;
    }
    return best;
  }

  /// For the first's mean less the second's.
  Interval difference(const Comparison& pair) const {
    return {least_lead(pair.first, pair.second), -least_lead(pair.second, pair.first)};
  }

  /// Whether the first is shown to be better than the second, or short of it by under `allowed`.
  bool beats(const Comparison& pair, double allowed = 0) const {
    const SampleMoments& high = sign_ > 0 ? pair.first : pair.second;
    const SampleMoments& low = sign_ > 0 ? pair.second : pair.first;
    const double gap = high.mean - low.mean + allowed;
    if (!scale_ || pair.is_empty() || gap <= 0) return false;
    const double level = enough_evidence(high.count, low.count, surprise_);
    return may_be_evident(high, low, gap, *scale_, level) && least_lead(high, low) > -allowed;
  }

  std::optional<std::size_t> winner() const {
    const auto wins = [&](std::size_t own) {
      for (std::size_t arm = 0; arm < seen_.size(); ++arm) {
        if (arm != own && !beats(seen_.compare(own, arm), tolerance_)) return false;
      }
      return true;
    };
    if (seen_.size() == 1) return {};
    const std::size_t first = leader();
    if (wins(first)) return first;
    if (tolerance_ == 0) return {};
    const std::size_t second = surest(first);
    return wins(second) ? std::optional(second) : std::nullopt;
  }

  /// For one arm's mean. Those of all the arms hold together.
  Interval mean(const SampleMoments& own) const {
    const double risk = risk_ / arms_;
    if (!scale_) return {-infinity, infinity};
    if (scale_->bounded()) return bounded_sequence(own, scale_->range, risk);
    if (scale_->sigma < infinity) return normal_sequence(own, scale_->sigma, risk);
    if (own.count < least_unscaled_count) return {-infinity, infinity};
    // Student's t with the same likelihood ratio as the normal bound has.
    const double normal = normal_sequence({own.count}, 1, risk).high;
    const double reach =
        std::sqrt(own.variance * std::expm1(normal * normal * own.count / (own.count - 1)));
    return {own.mean - reach, own.mean + reach};
  }

 private:
  double least_lead(const SampleMoments& a, const SampleMoments& b) const {
    if (!scale_) return -infinity;
    if (a.count == 0 || b.count == 0) return scale_->range.low - scale_->range.high;
    return a.mean - b.mean -
           gap_for_evidence(a, b, enough_evidence(a.count, b.count, surprise_), *scale_);
  }

  const Observations& seen_;
  std::optional<Scale> scale_;
  double sign_, tolerance_, risk_, arms_, surprise_;
};

}  // namespace pullarm::detail
