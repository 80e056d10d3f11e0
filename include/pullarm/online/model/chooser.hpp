// How an agent chooses a slot, and with what probability.
#pragma once
#include <pullarm/online/model/model_interface.hpp>

namespace pullarm::detail {

/// With chance `uniform` any offered slot; otherwise by the rule.
struct Mixture {
  static constexpr std::size_t none = ~std::size_t{0};

  double uniform;
  std::size_t favourite = none;     ///< The rule's choice, or one draw of it.
  const double* chances = nullptr;  ///< By slot, for a rule with weights.
  bool drawn = false;

  double chance_of(std::size_t slot, const Offer& offer) const {
    const double by_rule = chances != nullptr ? chances[slot] : slot == favourite ? 1 : 0;
    return std::min(1.0, uniform / offer.count() + (1 - uniform) * by_rule);
  }
};

/// What is kept from one choice to the next, to save work.
struct ChooserScratch {
  std::size_t tried_slots = 0;  ///< Every slot below this has a pull or an outstanding choice.
  Offer offer{};
  std::vector<double> wins{};
};

/// One choice among an offer.
template <std::derived_from<ModelInterface> AModel>
struct Chooser {
  AModel& model;
  const Roster& roster;
  const Waiting& waiting;
  const AgentOptions& options;
  ChooserScratch& scratch;
  const Offer& offer;
  std::uint64_t round;

  PULLARM_HOST_INLINE Mixture mixture() const {
    const double floor = std::min(1.0, options.min_probability * offer.count());
    const std::size_t owed = owed_slot();
    if (owed != Mixture::none) return {floor, owed};
    const std::uint64_t t = time();
    Mixture found{floor + (1 - floor) * model.exploration(t)};
    if (found.uniform >= 1) return {1};
    model.prepare(roster, waiting, t);
    if (model.traits().weighs) {
      found.chances = model.chances(offer, t);
    } else {
      found.favourite = model.best(offer, t, stream(Purpose::score));
      found.drawn = model.traits().draws;
    }
    return found;
  }

  PULLARM_HOST_INLINE std::size_t draw_from(const Mixture& mixture) const {
    if (mixture.uniform == 0 && mixture.chances == nullptr) return mixture.favourite;
    auto [explores, place] = stream(Purpose::choice).uniforms();
    if (explores < mixture.uniform)
      return offer.slots[static_cast<std::size_t>(place * offer.count())];
    if (mixture.chances == nullptr) return mixture.favourite;
    std::size_t chosen = Mixture::none;
    for (const std::size_t slot : offer.slots) {
      if (mixture.chances[slot] > 0) chosen = slot;
      if ((place -= mixture.chances[slot]) < 0) break;
    }
    return chosen;
  }

  /// Fills in the chances of a rule that draws its scores. The draw that decides is among those
  /// counted, so the chosen arm's estimate is never 0 and its inverse is nearly unbiased.
  void estimate(Mixture& mixture) const {
    if (!mixture.drawn) return;
    const std::size_t draws = options.probability_draws;
    scratch.wins.assign(roster.size(), 0);
    scratch.wins[mixture.favourite] = 1;
    for (std::size_t draw = 1; draw <= draws; ++draw)
      scratch.wins[model.best(offer, time(), stream(Purpose::score, draw))] += 1;
    for (double& wins : scratch.wins) wins /= static_cast<double>(draws + 1);
    mixture.chances = scratch.wins.data();
  }

 private:
  /// The round that the policy is to think it is deciding.
  std::uint64_t time() const { return 1 + model.rewards() + waiting.all; }

  Stream<double> stream(Purpose purpose, std::uint64_t draw = 0) const {
    return Stream<double>::at(options.seed, draw, purpose, 0, round);
  }

  /// A slot that comes before any score: an untried arm, or while the rewards give nothing to
  /// expect of a waiting choice, the least chosen. Full marks give nothing: no bonus shrinks there.
  PULLARM_HOST_INLINE std::size_t owed_slot() const {
    const Traits traits = model.traits();
    if (traits.from_prior && !traits.spreads) return Mixture::none;
    if (model.take_untried_warning()) scratch.tried_slots = 0;
    const bool blind =
        model.rewards() == 0 || (waiting.all > 0 && traits.spreads && model.has_only_full_marks());
    if (scratch.tried_slots == roster.size() && !blind) [[likely]] {
      return Mixture::none;
    }
    return search_for_owed(model, roster, waiting, offer, scratch.tried_slots, blind);
  }

  // Static, so that the usual path need not put a Chooser in memory.
  PULLARM_NOINLINE static std::size_t search_for_owed(const AModel& model, const Roster& roster,
                                                      const Waiting& waiting, const Offer& offer,
                                                      std::size_t& tried_slots, bool blind) {
    const auto awaited = [&](std::size_t slot) { return waiting.by_arm[roster.id_in(slot)]; };
    const auto untried = [&](std::size_t slot) {
      return !model.traits().from_prior && awaited(slot) == 0 &&
             model.pulls(roster.id_in(slot)) == 0;
    };
    while (tried_slots < roster.size() && !untried(tried_slots)) ++tried_slots;
    const auto end = offer.slots.end();
    const auto found =
        std::find_if(std::lower_bound(offer.slots.begin(), end, tried_slots), end, untried);
    if (found != end) return *found;
    if (!blind) return Mixture::none;
    return *std::min_element(offer.slots.begin(), end,
                             [&](std::size_t a, std::size_t b) { return awaited(a) < awaited(b); });
  }
};

}  // namespace pullarm::detail
