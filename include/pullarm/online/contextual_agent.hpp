// An Agent that chooses by the visitor's features. It is one, with a model that is shown each
// context first, so all the bookkeeping is shared. For one thread at a time.
#pragma once
#include <pullarm/online/any_agent.hpp>
#include <pullarm/online/contextual/context.hpp>
#include <pullarm/online/contextual/contextual_model.hpp>
#include <pullarm/policies/contextual/contextual_auto.hpp>

namespace pullarm {

struct Log;

/// Any policy that a ContextualAgent can run, with its type erased.
class AnyContextualPolicy {
 public:
  template <ContextualFormulaPolicy P>
  // NOLINTNEXTLINE(google-explicit-constructor): converts as std::function does
  AnyContextualPolicy(const P& policy) : policy_(detail::erased(policy), make<P>) {}

  const AnyPolicy& erased() const { return policy_; }

 private:
  template <class P>
  PULLARM_COLD static detail::ModelInterface* make(const void* held, const Problem& problem) {
    const P& policy = *static_cast<const P*>(held);
    PolicyText text;
    if constexpr (NamedPolicy<P>) text = full_text(policy);
    return new detail::ContextualModelOf<RuleOf<P>>(policy.bind(problem), std::move(text), problem);
  }

  AnyPolicy policy_;
};

class ContextualAgent : private AnyAgent {
 public:
  using Visitor = Context;

  /// The ids of the arms available now, or all of them.
  class Available {
   public:
    // NOLINTBEGIN(google-explicit-constructor): each form converts
    Available() = default;
    Available(const ContiguousRangeOf<std::size_t> auto& some) : ids(some) {}
    Available(std::initializer_list<std::size_t> some) : Available(std::span(some)) {}
    // NOLINTEND(google-explicit-constructor)
    std::optional<std::span<const std::size_t>> ids;
  };

  ContextualAgent(const AnyContextualPolicy& policy, const AgentOptions& options)
      : ContextualAgent(AnyAgent(policy.erased(), options)) {}
  explicit ContextualAgent(const AgentOptions& options)
      : ContextualAgent(ContextualAuto{}, options) {}

  static ContextualAgent restore(const AnyContextualPolicy& policy, AgentState state) {
    return ContextualAgent(AnyAgent::restore(policy.erased(), std::move(state)));
  }

  using AnyAgent::add_arm, AnyAgent::arm, AnyAgent::arm_ids, AnyAgent::id_of, AnyAgent::remove_arm,
      AnyAgent::size;
  using AnyAgent::expire, AnyAgent::expire_until, AnyAgent::ignored_rewards, AnyAgent::outstanding;
  using AnyAgent::policy_text, AnyAgent::state, AnyAgent::state_view;

  /// The length of a visitor's context as numbers, and of an arm's.
  std::size_t features() const { return problem_.features; }
  std::size_t arm_features() const { return problem_.arm_features; }
  const NamedFeatures& named_features() const { return names_; }
  /// Those of removed arms included.
  std::size_t ids() const { return roster_.ids(); }
  const std::string& name_of(std::size_t id) const {
    roster_.require_issued(id);
    return roster_.name(id);
  }

  // Choices. With `arm_features`, an arm's id is its place among those that came with the context.

  /// The agent keeps the context until the decision is settled.
  Decision decide(const Context& context, const Available& available = Available{}) {
    return decide_at_any_time(context, available, detail::no_time);
  }
  Decision decide_at(double time, const Context& context,
                     const Available& available = Available{}) {
    return decide_at_any_time(context, available, require_finite("the time", time));
  }

  /// `count` decisions for different arms, each the choice among those left.
  std::vector<Decision> decide_top(std::size_t count, const Context& context,
                                   const Available& available = Available{}) {
    const Showing showing(*this, context);
    detail::Offer& offer = offer_for(available);
    std::vector<Decision> chosen(
        require_count("the number of arms to select", count, 0, offer.size()));
    sweep();
    for (Decision& decision : chosen) {
      decision = decide_and_keep(offer, detail::no_time);
      offer.withdraw(roster_.slot_of(decision.arm));
    }
    return chosen;
  }

  /// These keep nothing, so update() and cancel() need the context again.
  std::size_t select(const Context& context, const Available& available = Available{}) {
    const Showing showing(*this, context);
    return select_from(offer_for(available));
  }
  std::vector<std::size_t> select_top(std::size_t count, const Context& context,
                                      const Available& available = Available{}) {
    const Showing showing(*this, context);
    return top_of(offer_for(available), count);
  }

  Probabilities probabilities(const Context& context, const Available& available = Available{}) {
    const Showing showing(*this, context);
    return probabilities_in(offer_for(available));
  }

  /// What a decision was made on, as numbers, and the arms available unless all were. It is here
  /// while the decision is open, and then until the next is made.
  const KeptContext& context_of(const Decision& decision) const {
    const KeptContext* const kept = model().kept().find({decision.agent, decision.round});
    if (kept == nullptr) {
      throw std::invalid_argument(
          "the decision's context is no longer kept: it was settled before the last decision was "
          "made, or was lost in a restart");
    }
    return *kept;
  }

  // Rewards.

  bool update(const Decision& decision, double reward) {
    return AnyAgent::update(decision, reward);
  }
  void update(std::span<const Outturn> batch) { AnyAgent::update(batch); }
  bool cancel(const Decision& decision) { return AnyAgent::cancel(decision); }

  /// Settles one of the arm's choices from select(), if it has any.
  bool update(const Context& context, std::size_t arm, double reward) {
    const Showing showing(*this, context, arm);
    checks().require(arm, reward);
    return apply(arm, reward, 0, has_selection(arm));
  }
  bool cancel(const Context& context, std::size_t arm) {
    const Showing showing(*this, context, arm);
    roster_.require_issued(arm);
    return has_selection(arm) && AnyAgent::cancel(arm);
  }

  /// A reward for a choice that was made elsewhere.
  void observe(const Context& context, std::size_t arm, double reward) {
    const Showing showing(*this, context, arm);
    AnyAgent::observe(arm, reward);
  }

  /// Observes every event of a log, or none. io::read_log_for reads one in this agent's terms.
  template <std::same_as<Log> ALog>
  void warm_start(const ALog& log) {
    const std::vector<std::size_t> own = ids_of_arms_in(log);
    for (const auto& event : log.events) {
      if (own[require_count("each event's arm", event.arm, 0, own.size() - 1)] == ids()) {
        refuse("each arm in the log", "one that the agent has",
               log.names.empty() ? std::to_string(event.arm) : in_quotes(log.names[event.arm]));
      }
      checks().require(own[event.arm], event.reward);
    }
    std::vector<double> context(log.contexts.length());
    for (std::size_t i = 0; i < log.events.size(); ++i) {
      log.contexts.copy(i, context.data());
      observe(context, own[log.events[i].arm], log.events[i].reward);
    }
  }

  /// For each of a log's arms, by its name or else its number; ids() for one that is not here.
  /// Throws unless the log's contexts suit this agent.
  template <std::same_as<Log> ALog>
  std::vector<std::size_t> ids_of_arms_in(const ALog& log) const {
    require_count("the number of contexts in the log", log.contexts.size(), log.events.size(),
                  log.events.size());
    require_count("the log's `arm_features`", log.arm_features, arm_features(), arm_features());
    if (arm_features() > 0) require_count("the log's arms", log.arms, 1, ids());
    const std::size_t length = features() + log.arms * arm_features();
    if (log.contexts.length() != length) {
      refuse("the length of the log's contexts",
             std::to_string(length).append(", as for this agent"),
             std::to_string(log.contexts.length()));
    }
    std::map<std::string, std::size_t, std::less<>> by_name;
    for (std::size_t id = 0; id < ids(); ++id) by_name[std::to_string(id)] = id;
    for (std::size_t id = 0; id < ids(); ++id) {
      const auto earlier = by_name.find(roster_.name(id));
      if (earlier == by_name.end() || !roster_.removed(id)) by_name[roster_.name(id)] = id;
    }
    std::vector<std::size_t> own;
    for (std::size_t each = 0; each < log.arms; ++each) {
      const bool by_number = log.names.empty() || arm_features() > 0;
      const auto found = by_number ? by_name.end() : by_name.find(log.names.at(each));
      own.push_back(by_number                ? std::min(each, ids())
                    : found == by_name.end() ? ids()
                                             : found->second);
    }
    return own;
  }

  // Workers.

  ContextualAgent fork(std::uint32_t worker = 0) {
    sweep();
    return ContextualAgent(AnyAgent::fork(worker));
  }
  void merge(const ContextualAgent& other) {
    AnyAgent::merge(other);
    sweep();
  }

 private:
  /// Checks a context, and shows it to the model for the length of one call.
  class Showing {
   public:
    Showing(ContextualAgent& agent, const Context& context, std::size_t arm = 0)
        : model_(agent.model()) {
      context.write(agent.flat_, agent.names_, agent.features(), agent.arm_features(), agent.ids());
      require_count("the arm's id", arm, 0, agent.arms_shown() - 1);
      model_.show(agent.flat_.data());
    }
    Showing(const Showing&) = delete;
    ~Showing() { model_.show(nullptr); }

   private:
    detail::ContextualModel& model_;
  };

  explicit ContextualAgent(AnyAgent agent)
      : AnyAgent(std::move(agent)), names_(options_.numbers, options_.categories, options_.slots) {}

  detail::ContextualModel& model() { return static_cast<detail::ContextualModel&>(*model_); }
  const detail::ContextualModel& model() const {
    return static_cast<const detail::ContextualModel&>(*model_);
  }

  std::size_t arms_shown() const {
    return arm_features() == 0 ? ids() : (flat_.size() - features()) / arm_features();
  }

  bool has_selection(std::size_t arm) const {
    return book_.outstanding(arm) > book_.queue().open(arm);
  }

  detail::Offer& offer_for(const Available& available) {
    if (available.ids) {
      for (const std::size_t id : *available.ids)
        require_count("the arm's id", id, 0, arms_shown() - 1);
      return offer_of(*available.ids);
    }
    if (arms_shown() == ids()) return offer_of(Except{});
    listed_.resize(arms_shown());
    std::iota(listed_.begin(), listed_.end(), 0);
    return offer_of(listed_);
  }

  Decision decide_at_any_time(const Context& context, const Available& available, double time) {
    const Showing showing(*this, context);
    const detail::Offer& offer = offer_for(available);
    sweep();
    return decide_and_keep(offer, time);
  }

  Decision decide_and_keep(const detail::Offer& offer, double time) {
    const Decision decision = decide_from(offer, time);
    listed_.clear();
    if (offer.size() < ids())
      offer.for_each([this](std::uint32_t slot) { listed_.push_back(roster_.id_in(slot)); });
    std::sort(listed_.begin(), listed_.end());
    model().kept().keep({decision.agent, decision.round}, flat_, ids(), listed_);
    return decision;
  }

  /// A context is needed while its decision is open in any agent that has been heard from, and
  /// while a merge may find that two agents both settled it.
  void sweep() {
    if (!model().kept().is_due_a_sweep()) return;
    changed_.clear();
    for (const detail::SharedChange& change : book_.shared().list())
      changed_.push_back({change.agent, change.round});
    std::sort(changed_.begin(), changed_.end());
    const auto is_needed = [&](const detail::DecisionKey& key) {
      const Decision decision{.round = key.round, .agent = key.agent};
      const detail::DecisionRecord* const record = book_.find(decision);
      return (record != nullptr && record->is_open()) ||
             std::binary_search(changed_.begin(), changed_.end(), key) ||
             history_.presumed_elsewhere(decision, book_);
    };
    model().kept().sweep(is_needed, changed_.size());
  }

  NamedFeatures names_;
  std::vector<double> flat_;
  std::vector<std::size_t> listed_;
  std::vector<detail::DecisionKey> changed_;
};

}  // namespace pullarm
