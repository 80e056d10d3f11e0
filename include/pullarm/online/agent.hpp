// A policy in a live program: select(), then update(). For one thread at a time.
// It checks what it is given, and passes it to its parts: the roster of arms, the book of
// decisions, the model, and the history that merging goes by. Nothing changes before the checks.
#pragma once
#include <pullarm/core/explained.hpp>
#include <pullarm/online/checks/input_checks.hpp>
#include <pullarm/online/decisions/split.hpp>
#include <pullarm/online/history/agent_verdict.hpp>
#include <pullarm/online/history/merging.hpp>
#include <pullarm/online/model/any_model.hpp>
#include <pullarm/policies/auto.hpp>

namespace pullarm {

class ContextualAgent;

template <class P>
concept LivePolicy = std::same_as<P, AnyPolicy> || ExplainedFormulaPolicy<P>;

template <LivePolicy P = Auto>
class Agent {
  using Ids = std::span<const std::size_t>;
  using IdList = std::initializer_list<std::size_t>;
  using Model = typename detail::ModelFor<P>::type;

 public:
  Agent(const P& policy, const AgentOptions& options)
      : options_(options),
        roster_(detail::Roster::first_state(options)),
        problem_(detail::problem_of(options, roster_)),
        model_(policy, problem_),
        book_({}, {}, {}, roster_.ids(), unreported()),
        history_({}, *model_, options.seed) {
    options_.arms = 0;
    options_.names = {};
  }
  explicit Agent(const AgentOptions& options) : Agent(P{}, options) {}

  /// A copy makes the choices that the original would, under an identity of its own.
  Agent(const Agent& other)
      : Agent(other, other.book_, other.history_.continued(*other.model_, other.book_)) {}
  Agent& operator=(const Agent& other) { return *this = Agent(other); }
  Agent(Agent&&) noexcept = default;
  Agent& operator=(Agent&&) noexcept = default;
  ~Agent() = default;

  /// Carries on exactly where the agent that gave state() was.
  static Agent restore(const P& policy, AgentState state) {
    detail::StateCheck{state};
    return Agent(std::move(state), policy);
  }

  const P& policy() const requires FormulaPolicy<P> { return model_->policy(); }
  PolicyText policy_text() const { return model_->text(); }
  AgentState state() const { return state_as<AgentState>(); }
  AgentStateView state_view() const { return state_as<AgentStateView>(); }

  // Arms.

  /// The live arms.
  std::size_t size() const { return roster_.size(); }

  std::vector<std::size_t> arm_ids() const {
    std::vector<std::size_t> ids(roster_.state().order.begin(), roster_.state().order.end());
    std::sort(ids.begin(), ids.end());
    return ids;
  }

  /// The live arm with this name.
  std::size_t id_of(std::string_view name) const { return roster_.id_of(name); }

  ArmView arm(std::size_t id) const {
    roster_.require_issued(id);
    const auto [pulls, mean, limits] =
        detail::estimate_arm(id, *model_, book_, history_, options_.rewards);
    return {id,
            roster_.name(id),
            roster_.removed(id),
            pulls,
            book_.outstanding(id),
            facing(mean),
            facing(options_.minimise ? limits.high : limits.low),
            facing(options_.minimise ? limits.low : limits.high)};
  }

  /// Which arm wins, as `pullarm analyse` would say of the rewards so far. Arms go by id.
  Verdict verdict(const VerdictOptions& options = {}) const {
    return detail::verdict_on(arm_ids(), *model_, book_, history_, options_, options);
  }

  /// Returns the new arm's id. Ids count up from 0 and are never used again.
  std::size_t add_arm(const std::string& name = {}) {
    require_arm_count(roster_.ids() + 1);
    roster_.require_unused(name);
    detail::require_floor_fits(options_, size() + 1);
    problem_.names.push_back(name);
    rebind(size() + 1);
    const std::size_t id = roster_.add(name, options_.seed);
    book_.resize(roster_.ids());
    // Importance-weighted totals grow with the game unless they are forgotten, so a newcomer must
    // not start from zero.
    if (model_->traits().weights_by_probability && model_->traits().merges)
      history_.credit_to_nobody(model_->level_newcomer(roster_), *model_);
    return id;
  }

  /// Its outstanding choices are dropped. Removing it again does nothing.
  void remove_arm(std::size_t id) {
    roster_.require_issued(id);
    if (roster_.removed(id)) return;
    rebind(require_count("the number of arms left", size() - 1, 1, limits::arms));
    roster_.remove(id);
    book_.drop_arm(id, telling().learner);
  }

  // Choices.

  /// The arm to play. It is outstanding until update() or cancel() is given its id.
  std::size_t select() { return select_from(roster_.everyone()); }

  /// Among the arms available now. Removed ones among them are passed over.
  std::size_t select(Ids available) { return select_from(offer_of(available)); }
  std::size_t select(IdList available) { return select(Ids(available)); }
  std::size_t select(const Except& unavailable) { return select_from(offer_of(unavailable)); }

  /// `count` different arms, each the choice among those left. All are outstanding.
  std::vector<std::size_t> select_top(std::size_t count) { return select_top(count, Except{}); }
  std::vector<std::size_t> select_top(std::size_t count, const Except& unavailable) {
    return top_of(offer_of(unavailable), count);
  }
  std::vector<std::size_t> select_top(std::size_t count, Ids available) {
    return top_of(offer_of(available), count);
  }

  /// The same choice as select(), with a record that update(), cancel() and expire() go by.
  Decision decide() { return decide_from(roster_.everyone()); }
  Decision decide(Ids available) { return decide_from(offer_of(available)); }
  Decision decide(IdList available) { return decide(Ids(available)); }
  Decision decide(const Except& unavailable) { return decide_from(offer_of(unavailable)); }

  /// The same, at a time on the caller's own clock, for expire_until().
  Decision decide_at(double time) {
    return decide_from(roster_.everyone(), require_finite("the time", time));
  }
  Decision decide_at(double time, Ids available) {
    return decide_from(offer_of(available), require_finite("the time", time));
  }
  Decision decide_at(double time, IdList available) { return decide_at(time, Ids(available)); }
  Decision decide_at(double time, const Except& unavailable) {
    return decide_from(offer_of(unavailable), require_finite("the time", time));
  }

  /// Each arm's chance of being the very next choice. For a batch of traffic, use split().
  Probabilities probabilities() { return probabilities_in(roster_.everyone()); }
  Probabilities probabilities(Ids available) { return probabilities_in(offer_of(available)); }
  Probabilities probabilities(const Except& unavailable) {
    return probabilities_in(offer_of(unavailable));
  }

  /// By id, each arm's share of the next `decisions` if no reward came in between.
  std::vector<double> split(std::uint64_t decisions) const {
    return detail::split_of(*model_, book_, roster_, options_, decisions);
  }

  /// Choices that await a reward.
  std::uint64_t outstanding() const { return book_.outstanding(); }

  // Rewards.

  /// Settles one of the arm's outstanding choices, if it has any. Returns false, and only counts
  /// the reward as ignored, if the arm has been removed.
  bool update(std::size_t arm, double reward) {
    checks().require(arm, reward);
    return apply(arm, reward, 0, true);
  }

  /// Returns false, and only counts the reward as ignored, if the decision has already been
  /// updated, cancelled or expired, if its arm has been removed, or if it was lost in a restart.
  bool update(const Decision& decision, double reward) {
    checks().require(Outturn{decision, reward});
    return apply(decision, reward);
  }

  /// All or nothing.
  void update(std::span<const Feedback> batch) {
    checks().require_all(batch);
    for (const auto& [arm, reward, probability] : batch)
      apply(arm, reward, probability.value_or(0), true);
  }
  void update(std::span<const Outturn> batch) {
    checks().require_all(batch);
    for (const auto& [decision, reward] : batch) apply(decision, reward);
  }

  /// Rewards for choices that are not outstanding here, as in a log. They settle nothing.
  void observe(std::span<const Feedback> batch) {
    checks().require_all(batch);
    for (const auto& [arm, reward, probability] : batch)
      apply(arm, reward, probability.value_or(0), false);
  }
  void observe(std::size_t arm, double reward) {
    checks().require(arm, reward);
    apply(arm, reward, 0, false);
  }

  /// Withdraws a choice that was never acted on. Returns whether there was one.
  bool cancel(std::size_t arm) {
    roster_.require_issued(arm);
    model_->look_for_untried();
    return book_.settle_arm(telling(), arm, detail::no_reward);
  }
  bool cancel(const Decision& decision) {
    checks().require(decision);
    const detail::DecisionRecord* const record = book_.find(decision);
    if (record == nullptr || !record->is_open()) return false;
    model_->look_for_untried();
    book_.settle(telling().erased(), decision.round, detail::no_reward);
    return true;
  }

  /// Gives `reward` to every open decision that `age` or more choices have followed, since a
  /// non-click never arrives. Calls expired(decision) for each, and returns how many there were.
  template <std::invocable<const Decision&> Expired = void (*)(const Decision&)>
  std::size_t expire(std::uint64_t age, double reward, Expired expired = pass) {
    const std::uint64_t now = book_.round();
    const auto age_of = [&](const detail::DecisionRecord& record) {
      return record.round > now ? -infinity : static_cast<double>(now - record.round);
    };
    return expire_by(age_of, static_cast<double>(age), reward, expired);
  }

  /// The same for the decisions made at `time` or earlier on the clock given to decide_at().
  template <std::invocable<const Decision&> Expired = void (*)(const Decision&)>
  std::size_t expire_until(double time, double reward, Expired expired = pass) {
    require_finite("the time", time);
    const auto& records = book_.queue().records();
    const double now = records.empty() || records.back().time == detail::no_time
                           ? time
                           : std::max(time, records.back().time);
    const auto age_of = [&](const detail::DecisionRecord& record) { return now - record.time; };
    return expire_by(age_of, now - time, reward, expired);
  }

  /// Past rewards as {value, count} pairs, in a list for each arm by id: {{1, clicks}, {0,
  /// misses}}.
  void warm_start(std::vector<std::vector<Outcome>> counts) {
    const double total = checks().require_counts(counts);
    if (total == 0) return;
    for (std::vector<Outcome>& outcomes : counts) {
      for (Outcome& outcome : outcomes) outcome.value = facing(outcome.value);
    }
    telling().learner.learn_counts(counts, total);
  }

  /// Rewards that came for a removed arm, or for a decision that was settled or lost.
  std::uint64_t ignored_rewards() const { return book_.ignored(); }

  // Workers.

  /// A new agent that knows what this one knows, with its own random stream and nothing
  /// outstanding. Processes that fork from one saved file get different streams by `worker`.
  Agent fork(std::uint32_t worker = 0) {
    require_merges();
    Agent worker_agent(*this, book_.for_fork(), history_.forked(*model_, book_, worker));
    if (model_->awaited() > 0) worker_agent.book_.tell_awaited(*worker_agent.model_);
    worker_agent.model_->look_for_untried();
    return worker_agent;
  }

  /// Learns what `other` has learnt. Any order and any number of merges give the same statistics.
  void merge(const Agent& other) {
    require_merges();
    detail::merge_into({options_, roster_, problem_, *model_, book_, history_},
                       {other.options_, other.roster_, other.problem_, *other.model_, other.book_,
                        other.history_});
  }

 private:
  friend class ContextualAgent;

  Agent(AgentState state, const P& policy)
      : options_(state.options),
        roster_(std::move(state.roster)),
        problem_(detail::problem_of(options_, roster_)),
        model_(restored_model(policy, state)),
        book_(std::move(state.book), std::move(state.decisions), std::move(state.shared_changes),
              roster_.ids(), unreported()),
        history_(std::move(state.history), *model_, options_.seed) {
    book_.tell_awaited(*model_);
  }

  Agent(const Agent& other, detail::DecisionBook book, detail::History history)
      : options_(other.options_),
        roster_(other.roster_),
        problem_(other.problem_),
        model_(other.model_),
        book_(std::move(book)),
        history_(std::move(history)) {
    options_.seed = history_.seed();
  }

  Model restored_model(const P& policy, const AgentState& state) const {
    Model model(policy, problem_);
    model->restore(state.model);
    model->restore_contexts(state.contexts);
    return model;
  }

  template <class State>
  State state_as() const {
    return {options_,
            roster_.state(),
            model_->state(),
            book_.state(),
            history_.state(*model_, book_),
            book_.queue().records(),
            book_.shared().list(),
            model_->context_state()};
  }

  static void pass(const Decision& /*decision*/) {}

  /// A cost as the reward that the policy sees, or the reverse.
  double facing(double value) const {
    return options_.minimise ? options_.rewards.mirror(value) : value;
  }

  std::optional<double> unreported() const {
    return options_.unreported ? std::optional(facing(*options_.unreported)) : std::nullopt;
  }

  /// Every change to the sums or the open decisions starts here.
  PULLARM_HOST_INLINE auto telling() {
    history_.advance(*model_, book_);
    return detail::Telling<std::remove_reference_t<decltype(*model_)>>{*model_, history_.author(),
                                                                       options_.seed};
  }

  void rebind(std::size_t arms) {
    problem_.arms = arms;
    try {
      model_->rebind(problem_);
    } catch (...) {
      problem_.arms = size();
      problem_.names.resize(roster_.ids());
      throw;
    }
  }

  PULLARM_HOST_INLINE detail::ChoiceRequest request_for(const detail::Offer& offer) const {
    return {roster_, offer, options_, book_.round()};
  }

  detail::Offer& offer_of(const auto& listed) {
    roster_.fill(offer_, listed);
    return offer_;
  }

  PULLARM_HOST_INLINE std::size_t select_from(const detail::Offer& offer) {
    const detail::ChoiceRequest request = request_for(offer);
    const detail::Choice choice = model_->choose(request);
    const std::size_t id = roster_.id_in(choice.slot);
    if (options_.unreported) history_.advance(*model_, book_);
    book_.select(*model_, id,
                 model_->traits().weights_by_probability
                     ? model_->chance_of(choice.slot, choice.mixture, request)
                     : 1);
    return id;
  }

  std::vector<std::size_t> top_of(detail::Offer& offer, std::size_t count) {
    std::vector<std::size_t> chosen(
        require_count("the number of arms to select", count, 0, offer.size()));
    for (std::size_t& id : chosen) {
      id = select_from(offer);
      offer.withdraw(roster_.slot_of(id));
    }
    return chosen;
  }

  Decision decide_from(const detail::Offer& offer, double time = detail::no_time) {
    const detail::ChoiceRequest request = request_for(offer);
    const auto [slot, mixture] = model_->choose(request);
    const bool exact = !mixture.is_a_draw || model_->find_chances(mixture, request);
    return book_.open(telling().erased(), roster_.id_in(slot),
                      model_->chance_of(slot, mixture, request), exact, time);
  }

  Probabilities probabilities_in(const detail::Offer& offer) {
    detail::ChoiceRequest request = request_for(offer);
    request.is_trial = true;
    const detail::Mixture<double> mixture = model_->choose(request).mixture;
    Probabilities all{std::vector<double>(roster_.ids()),
                      !mixture.is_a_draw || model_->find_chances(mixture, request)};
    offer.for_each([&](std::uint32_t slot) {
      all.by_arm[roster_.id_in(slot)] = model_->chance_of(slot, mixture, request);
    });
    return all;
  }

  template <class AgeOf, class Expired>
  std::size_t expire_by(AgeOf age_of, double limit, double reward, Expired& expired) {
    options_.rewards.require("the reward", reward);
    return book_.expire([this] { return telling().erased(); }, facing(reward), age_of, limit,
                        [&](const detail::DecisionRecord& record) {
                          expired(Decision{record.arm, record.round, record.probability,
                                           record.exact || !model_->traits().draws, record.agent});
                        });
  }

  PULLARM_HOST_INLINE detail::InputChecks checks() const {
    return {options_, roster_, book_, history_};
  }

  /// A probability of 0 is none given.
  PULLARM_HOST_INLINE bool apply(std::size_t arm, double reward, double probability, bool settles) {
    if (roster_.removed(arm)) return book_.ignore();
    const auto to = telling();
    if (!settles || !book_.settle_arm(to, arm, facing(reward), probability))
      book_.learn(to, arm, facing(reward), probability > 0 ? probability : chance_elsewhere(arm));
    return true;
  }

  /// The arm's share of the pulls is the best guess at the chance with which another chose it.
  double chance_elsewhere(std::size_t arm) const {
    if (!model_->traits().weights_by_probability) return 1;
    double all = 0;
    for (const std::uint32_t id : roster_.state().order) all += model_->pulls(id) + 1;
    return (model_->pulls(arm) + 1) / all;
  }

  bool apply(const Decision& decision, double reward) {
    if (const detail::DecisionRecord* const record = book_.find(decision)) {
      if (!record->is_open()) return book_.ignore();
      book_.settle(telling().erased(), decision.round, facing(reward));
      return true;
    }
    const std::optional<double> silence = history_.presumed_elsewhere(decision, book_);
    if (!silence || decision.arm >= roster_.ids() || roster_.removed(decision.arm) ||
        model_->pulls(decision.arm) == 0 || !book_.may_settle_for_another(decision))
      return book_.ignore();
    book_.settle_for_another(telling().erased(), decision, *silence, facing(reward));
    return true;
  }

  void require_merges() const {
    static_assert(Model::may_merge,
                  "pullarm: this policy cannot fork or merge, because the order of its rewards "
                  "matters (explore-then-commit, a window, a discount or a restart)");
    detail::require_mergeable(*model_);
  }

  AgentOptions options_;
  detail::Roster roster_;
  Problem problem_;
  Model model_;
  detail::DecisionBook book_;
  detail::History history_;
  detail::Offer offer_;  ///< Kept, so that a choice among some of the arms allocates nothing.
};

}  // namespace pullarm
