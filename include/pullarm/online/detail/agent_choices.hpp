// How an agent chooses, and with what probability.
#pragma once
#include <pullarm/online/detail/agent_core.hpp>

namespace pullarm::detail {

template <class Learner>
class AgentChoices : public AgentCore<Learner> {
  using Core = AgentCore<Learner>;
  using Ids = std::span<const std::size_t>;
  using IdList = std::initializer_list<std::size_t>;

 public:
  /// The arm to play. It is outstanding until update() or cancel() is given its id.
  std::size_t select() { return select_from(roster_.everyone); }

  /// Among the arms available now. Removed ones among them are passed over.
  std::size_t select(Ids available) { return select_from(offer_of(available)); }
  std::size_t select(IdList available) { return select(Ids(available)); }

  /// `count` different arms, each the choice among those left. All are outstanding.
  std::vector<std::size_t> select_top(std::size_t count) {
    return top_of(offer_ = roster_.everyone, count);
  }
  std::vector<std::size_t> select_top(std::size_t count, Ids available) {
    return top_of(offer_of(available), count);
  }

  /// The same choice as select(), with a record that update(), cancel() and expire() go by.
  Decision decide() { return decide_from(roster_.everyone); }
  Decision decide(Ids available) { return decide_from(offer_of(available)); }
  Decision decide(IdList available) { return decide(Ids(available)); }

  /// Each arm's chance of being the next choice.
  Probabilities probabilities() { return probabilities_in(roster_.everyone); }
  Probabilities probabilities(Ids available) { return probabilities_in(offer_of(available)); }

 protected:
  using Core::Core;
  using Core::learner_;
  using Core::roster_;
  using Core::state_;
  using Core::tried_slots_;

 private:
  static constexpr std::size_t none = ~std::size_t{0};

  /// With chance `uniform` any offered slot; otherwise by the rule.
  struct Mixture {
    double uniform;
    std::size_t favourite = none;     ///< The rule's choice, or one draw of it.
    const double* chances = nullptr;  ///< By slot, for a rule with weights.
    bool drawn = false;
  };

  Offer& offer_of(Ids available) {
    offer_.clear(this->size());
    for (const std::size_t id : available) {
      this->require_issued(id);
      if (!state_.arms[id].removed) offer_.add(roster_.slot_of[id]);
    }
    if (offer_.slots.empty()) refuse("the available arms", "at least one live arm", "none");
    std::sort(offer_.slots.begin(), offer_.slots.end());
    return offer_;
  }

  Stream<double> stream(Purpose purpose, std::uint64_t draw = 0) const {
    return Stream<double>::at(this->identity(), draw, purpose, 0, state_.round);
  }

  /// A slot that comes before any score: an untried arm, or with no rewards yet, the least chosen.
  PULLARM_HOST_INLINE std::size_t owed_slot(const Offer& offer) {
    const Traits traits = learner_->traits();
    if (traits.from_prior && !traits.spreads) return none;
    if (learner_->take_untried_warning()) tried_slots_ = 0;
    const bool blind = this->time() == 1 + roster_.all_outstanding;
    if (tried_slots_ == this->size() && !blind) [[likely]] {
      return none;
    }
    return search_for_owed(offer, blind);
  }

  PULLARM_NOINLINE std::size_t search_for_owed(const Offer& offer, bool blind) {
    const auto waiting = [&](std::size_t slot) { return roster_.outstanding[state_.order[slot]]; };
    const auto untried = [&](std::size_t slot) {
      return !learner_->traits().from_prior && waiting(slot) == 0 &&
             learner_->moments(state_.order[slot])[0] == 0;
    };
    while (tried_slots_ < this->size() && !untried(tried_slots_)) ++tried_slots_;
    const auto end = offer.slots.end();
    const auto found =
        std::find_if(std::lower_bound(offer.slots.begin(), end, tried_slots_), end, untried);
    if (found != end) return *found;
    if (!blind) return none;
    return *std::min_element(offer.slots.begin(), end,
                             [&](std::size_t a, std::size_t b) { return waiting(a) < waiting(b); });
  }

  PULLARM_HOST_INLINE Mixture mixture_for(const Offer& offer) {
    const double floor = std::min(1.0, state_.options.min_probability * count_of(offer));
    const std::size_t owed = owed_slot(offer);
    if (owed != none) return {floor, owed};
    const std::uint64_t t = this->time();
    Mixture mixture{floor + (1 - floor) * learner_->exploration(t)};
    if (mixture.uniform >= 1) return {1};
    learner_->prepare(state_, roster_, t);
    if (learner_->traits().weighs) {
      mixture.chances = learner_->chances(offer, t);
    } else {
      mixture.favourite = learner_->best(offer, t, stream(Purpose::score));
      mixture.drawn = learner_->traits().draws;
    }
    return mixture;
  }

  PULLARM_HOST_INLINE std::size_t draw_from(const Mixture& mixture, const Offer& offer) const {
    if (mixture.uniform == 0 && mixture.chances == nullptr) return mixture.favourite;
    auto [explores, place] = stream(Purpose::choice).uniforms();
    if (explores < mixture.uniform)
      return offer.slots[static_cast<std::size_t>(place * count_of(offer))];
    if (mixture.chances == nullptr) return mixture.favourite;
    std::size_t chosen = none;
    for (const std::size_t slot : offer.slots) {
      if (mixture.chances[slot] > 0) chosen = slot;
      if ((place -= mixture.chances[slot]) < 0) break;
    }
    return chosen;
  }

  static double count_of(const Offer& offer) {
    return static_cast<double>(std::ssize(offer.slots));
  }

  static double chance_of(const Mixture& mixture, const Offer& offer, std::size_t slot) {
    const double by_rule = mixture.chances != nullptr  ? mixture.chances[slot]
                           : slot == mixture.favourite ? 1
                                                       : 0;
    return std::min(1.0, mixture.uniform / count_of(offer) + (1 - mixture.uniform) * by_rule);
  }

  /// Fills in the chances of a rule that draws its scores. The draw that decides is among those
  /// counted, so the chosen arm's estimate is never 0 and its inverse is nearly unbiased.
  void estimate(Mixture& mixture, const Offer& offer) {
    if (!mixture.drawn) return;
    const std::size_t draws = state_.options.probability_draws;
    wins_.assign(this->size(), 0);
    wins_[mixture.favourite] = 1;
    for (std::size_t draw = 1; draw <= draws; ++draw) {
      wins_[learner_->best(offer, this->time(), stream(Purpose::score, draw))] += 1;
    }
    for (double& wins : wins_) wins /= static_cast<double>(draws + 1);
    mixture.chances = wins_.data();
  }

  PULLARM_HOST_INLINE std::size_t commit(std::size_t slot) {
    const std::size_t id = state_.order[slot];
    ++state_.round;
    ++roster_.outstanding[id];
    ++roster_.all_outstanding;
    learner_->touch(id);
    return id;
  }

  PULLARM_HOST_INLINE std::size_t select_from(const Offer& offer) {
    const Mixture mixture = mixture_for(offer);
    const std::size_t slot = draw_from(mixture, offer);
    ArmState& arm = state_.arms[state_.order[slot]];
    ++arm.selections;
    if (learner_->traits().weights_by_probability)
      arm.inverse_probabilities += 1 / chance_of(mixture, offer, slot);
    return commit(slot);
  }

  std::vector<std::size_t> top_of(Offer& offer, std::size_t count) {
    std::vector<std::size_t> chosen(
        require_count("the number of arms to select", count, 0, offer.slots.size()));
    for (std::size_t& id : chosen) {
      id = select_from(offer);
      offer.withdraw(roster_.slot_of[id]);
    }
    return chosen;
  }

  Decision decide_from(const Offer& offer) {
    Mixture mixture = mixture_for(offer);
    const std::size_t slot = draw_from(mixture, offer);
    estimate(mixture, offer);
    const Decision decision{state_.order[slot], state_.round + 1, chance_of(mixture, offer, slot),
                            !mixture.drawn, this->identity()};
    state_.open.emplace_hint(state_.open.end(), decision.round,
                             OpenDecision{decision.arm, decision.probability});
    roster_.open_by_arm.emplace(decision.arm, decision.round);
    commit(slot);
    return decision;
  }

  Probabilities probabilities_in(const Offer& offer) {
    Mixture mixture = mixture_for(offer);
    estimate(mixture, offer);
    Probabilities all{std::vector<double>(state_.arms.size()), !mixture.drawn};
    for (const std::size_t slot : offer.slots)
      all.by_arm[state_.order[slot]] = chance_of(mixture, offer, slot);
    return all;
  }

  Offer offer_;
  std::vector<double> wins_;
};

}  // namespace pullarm::detail
