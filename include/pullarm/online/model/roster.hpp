// An agent's arms: their ids, their names, and their slots in the order that breaks ties. It is the
// Order of the agent's RuleState, whose sums are kept by id.
#pragma once
#include <algorithm>
#include <map>
#include <pullarm/core/text.hpp>
#include <pullarm/engine/offer.hpp>
#include <pullarm/engine/record_table.hpp>
#include <pullarm/online/data/agent_state.hpp>
#include <pullarm/random/engine.hpp>
#include <span>

namespace pullarm::detail {

class Roster {
 public:
  explicit Roster(RosterState state)
      : state_(std::move(state)), slot_of_(state_.arms.size(), no_slot), everyone_(size()) {
    for (std::uint32_t slot = 0; slot < size(); ++slot) {
      slot_of_[id_in(slot)] = slot;
      require_unused(name(id_in(slot)));
      if (!name(id_in(slot)).empty()) id_by_name_[name(id_in(slot))] = id_in(slot);
    }
  }

  static RosterState first_state(const AgentOptions& options) {
    const std::vector<std::string>& names = options.names;
    const std::size_t arms = require_arm_count(options.arms == 0 ? names.size() : options.arms);
    if (!names.empty()) require_count("the number of names", names.size(), arms, arms);
    RosterState state{std::vector<ArmState>(arms), std::vector<std::uint32_t>(arms)};
    for (std::size_t id = 0; id < names.size(); ++id) state.arms[id].name = names[id];
    Engine(options.seed, 0, Purpose::arm_order).permute(state.order.data(), arms);
    return state;
  }

  const RosterState& state() const { return state_; }
  const Offer& everyone() const { return everyone_; }
  std::size_t size() const { return state_.order.size(); }
  /// Those of removed arms included.
  std::size_t ids() const { return slot_of_.size(); }
  std::size_t id_in(std::size_t slot) const { return state_.order[slot]; }
  Row row_in(std::size_t slot) const { return {id_in(slot)}; }
  static double id_at(Row row) { return static_cast<double>(static_cast<std::int64_t>(row.index)); }
  std::size_t slot_of(std::size_t id) const { return slot_of_[id]; }
  bool removed(std::size_t id) const { return slot_of_[id] == no_slot; }
  const std::string& name(std::size_t id) const { return state_.arms[id].name; }

  std::size_t id_of(std::string_view name) const {
    const auto found = id_by_name_.find(name);
    if (found == id_by_name_.end()) refuse("the name", "that of a live arm", in_quotes(name));
    return found->second;
  }

  void require_issued(std::size_t id) const {
    if (id >= ids()) [[unlikely]] {
      require_count("the arm's id", id, 0, ids() - 1);
    }
  }

  void require_issued(std::span<const std::size_t> listed) const {
    for (const std::size_t id : listed) require_issued(id);
  }

  void require_unused(const std::string& name) const {
    if (id_by_name_.contains(name))
      refuse("each arm's name", "different", in_quotes(name) + " twice");
  }

  /// Removed arms among those available are passed over.
  void fill(Offer& offer, std::span<const std::size_t> available) const {
    require_issued(available);
    offer.include_only(size(), available.size(), [&](auto add) { for_each_live(available, add); });
    require_some(offer);
  }
  void fill(Offer& offer, const Except& unavailable) const {
    require_issued(unavailable.ids);
    offer.include_all_but(size(), unavailable.ids.size(),
                          [&](auto add) { for_each_live(unavailable.ids, add); });
    require_some(offer);
  }

  /// Gives the arm a random slot, and returns its id.
  std::size_t add(const std::string& name, std::uint64_t seed) {
    const auto id = static_cast<std::uint32_t>(ids());
    state_.arms.push_back({name});
    state_.order.push_back(id);
    if (!name.empty()) id_by_name_[name] = id;
    slot_of_.push_back(0);
    everyone_.include_all(size());
    swap_with_last(Engine(seed, 0, Purpose::arm_order, id, 1).below(size()));
    return id;
  }

  void remove(std::size_t id) {
    swap_with_last(slot_of_[id]);
    state_.order.pop_back();
    everyone_.include_all(size());
    id_by_name_.erase(name(id));
    state_.arms[id].removed = true;
    slot_of_[id] = no_slot;
  }

  /// With the arms that either has added, less those that either has removed.
  Roster merged_with(const Roster& other) const {
    RosterState both = state_;
    for (std::uint32_t id = 0; id < other.ids(); ++id) {
      if (id == both.arms.size()) {
        both.arms.push_back({other.name(id)});
        both.order.push_back(id);
      }
      if (both.arms[id].name != other.name(id)) {
        throw std::invalid_argument("cannot merge: arm " + std::to_string(id) + " is " +
                                    in_quotes(both.arms[id].name) + " in one agent and " +
                                    in_quotes(other.name(id)) + " in the other");
      }
      if (other.removed(id)) both.arms[id].removed = true;
    }
    std::erase_if(both.order, [&](std::uint32_t id) { return both.arms[id].removed; });
    return Roster(std::move(both));
  }

 private:
  static constexpr std::uint32_t no_slot = ~std::uint32_t{0};

  template <class Visit>
  void for_each_live(std::span<const std::size_t> listed, Visit visit) const {
    const std::span<const std::uint32_t> slots(slot_of_);
    for (const std::size_t id : listed) {
      if (slots[id] != no_slot) visit(slots[id]);
    }
  }

  static void require_some(const Offer& offer) {
    if (offer.size() == 0) refuse("the available arms", "at least one live arm", "none");
  }

  void swap_with_last(std::size_t slot) {
    std::swap(state_.order[slot], state_.order.back());
    for (const std::size_t moved : {slot, size() - 1})
      slot_of_[id_in(moved)] = static_cast<std::uint32_t>(moved);
  }

  RosterState state_;
  std::vector<std::uint32_t> slot_of_;
  std::map<std::string, std::size_t, std::less<>> id_by_name_;  ///< Of the live arms.
  Offer everyone_;
};

}  // namespace pullarm::detail
