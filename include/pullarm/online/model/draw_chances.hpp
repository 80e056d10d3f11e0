// Each slot's chance of having the largest draw: by quadrature where the rule declares the law of
// its draws, and otherwise by counting.
#pragma once
#include <pullarm/engine/rule_law.hpp>
#include <pullarm/statistics/chance_of_best.hpp>

namespace pullarm::detail {

/// To count fewer draws than this is quicker than to integrate, and is taken as a wish for speed.
inline constexpr std::size_t draws_worth_integrating = 30;

template <class Law>
class IntegratedChances {
 public:
  /// Fills in the slots on offer. Returns false if a law is one that it cannot integrate.
  template <class LawIn>
  bool work_out(const Offer& offer, LawIn law_in, std::vector<double>& by_slot) {
    laws_.clear();
    offer.for_each([&](std::uint32_t slot) { laws_.push_back(law_in(slot)); });
    return integrate(offer, by_slot);
  }

 private:
  /// The quadrature ignores chances far below this, and an estimate may divide by any.
  static constexpr double least_chance = 1e-12;

  PULLARM_NOINLINE bool integrate(const Offer& offer, std::vector<double>& by_slot) {
    for (const Law& law : laws_) {
      if (!law.is_integrable()) return false;
    }
    chances_.resize(laws_.size());
    quadrature_.work_out(laws_, chances_);
    const double* chance = chances_.data();
    offer.for_each([&](std::uint32_t slot) { by_slot[slot] = std::max(*chance++, least_chance); });
    return true;
  }

  std::vector<Law> laws_;
  std::vector<double> chances_;
  ChancesOfArms<Law> quadrature_;
};

/// another(draw) gives the winner of each further draw. The one that decided is counted too, so its
/// estimate is never 0 and the inverse is nearly unbiased.
template <class Another>
void count_chances(double favourite, std::size_t draws, Another another,
                   std::vector<double>& by_slot) {
  by_slot[static_cast<std::uint32_t>(favourite)] = 1;
  for (std::size_t draw = 1; draw <= draws; ++draw)
    by_slot[static_cast<std::uint32_t>(another(draw))] += 1;
  for (double& wins : by_slot) wins /= static_cast<double>(draws + 1);
}

}  // namespace pullarm::detail
