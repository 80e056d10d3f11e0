// Who learnt what. A model's sums are the total of every agent's contribution, and a merge adds the
// difference that later versions make. So it can be repeated in any order, and counts a common past
// once. An agent's own contribution is whatever else has moved the sums.
#pragma once
#include <pullarm/online/decisions/decision_book.hpp>
#include <pullarm/online/history/news.hpp>

namespace pullarm::detail {

class History {
 public:
  /// Under a new identity, for a model that holds all of `state`'s contributions.
  History(HistoryState state, const ModelInterface& model, std::uint64_t seed)
      : seed_(seed),
        forks_(state.forks),
        others_open_(state.others_open),
        others_recent_(std::move(state.others_recent)),
        holder_(state.holder),
        has_peers_(state.has_peers) {
    for (Contribution& each : state.contributions) known_.put(std::move(each));
    begin(model);
  }

  std::uint64_t seed() const { return seed_; }
  Author author() const { return {identity_, version_}; }
  const Contribution* find(std::uint64_t agent) const { return known_.find(agent); }
  std::span<const double> others_recent() const { return others_recent_; }

  /// Call it before each change to the sums or the open decisions.
  PULLARM_HOST_INLINE void advance(const ModelInterface& model, const DecisionBook& book) {
    if (generation_ != process_generation.load(std::memory_order_relaxed)) [[unlikely]] {
      start_again(model, book);
    }
    version_ += 4;
  }

  /// A merge may change the open decisions. Without any it adds no contribution to the history.
  void prepare_to_merge(const ModelInterface& model, const DecisionBook& book) {
    const auto recent = book.recent();
    if (version_ > 0 || book.queue().open() > 0 ||
        std::any_of(recent.begin(), recent.end(), [](double value) { return value != 0; }))
      advance(model, book);
  }

  /// What the model counts for a decision that is open in another agent.
  std::optional<double> presumed_elsewhere(const Decision& decision,
                                           const DecisionBook& book) const {
    const Contribution* const maker = known_.find(decision.agent);
    if (maker == nullptr || maker->agent == identity_) return {};
    // It may have been open here too, and an expiry that changes nothing is not listed.
    if (maker->seed == seed_ && decision.round <= book.expired_through()) return {};
    const std::vector<std::uint64_t>& runs = maker->pending.presumed;
    const auto bounds_passed =
        std::upper_bound(runs.begin(), runs.end(), decision.round) - runs.begin();
    if (bounds_passed % 2 == 0) return {};
    return maker->pending.silence;
  }

  HistoryState state(const ModelInterface& model, const DecisionBook& book) const {
    book.share();
    HistoryState state{has_peers_, forks_, holder(), {}, others_open_, others_recent_};
    published(model, book).for_each([&](const Contribution& each) {
      state.contributions.push_back(each);
    });
    return state;
  }

  /// For a copy, which takes over the open decisions.
  History continued(const ModelInterface& model, const DecisionBook& book) const {
    book.share();
    History next = *this;
    next.known_ = published(model, book);
    next.holder_ = holder();
    next.begin(model);
    return next;
  }

  /// For a fork, which does not.
  History forked(const ModelInterface& model, const DecisionBook& book, std::uint32_t worker) {
    advance(model, book);
    const std::uint64_t seed = Engine(seed_, worker, Purpose::instance, 0, forks_++)();
    has_peers_ = true;
    History next = *this;
    next.known_ = published(model, book);
    next.holder_.reset();
    next.seed_ = seed;
    next.forks_ = 0;
    next.others_open_ += book.queue().open();
    next.others_recent_.resize(book.recent().size());
    add_rows(next.others_recent_, nonzero_rows(book.recent(), moments_an_arm));
    next.begin(model);
    return next;
  }

  /// With this agent's own contribution as it now stands.
  ContributionMap published(const ModelInterface& model, const DecisionBook& book) const {
    ContributionMap all = known_;
    if (version_ == 0 || !model.traits().merges) return all;
    if (const Contribution* const earlier = holder_ ? known_.find(*holder_) : nullptr) {
      Contribution relieved = *earlier;
      relieved.version |= 1;
      // Peers still need to know which of its decisions they may take rewards for.
      relieved.pending.open = 0;
      relieved.pending.recent = {};
      if (!has_peers_) relieved.pending = {};
      all.put(std::move(relieved));
    }
    Pending pending = book.pending(identity_);
    if (pending.patience > 0) pending.lapses = model.rewards() + pending.patience;
    ContextSums context = own_context(model);
    const bool has_context = !context.pulls.empty();
    all.put({identity_,
             version_,
             seed_,
             forks_,
             book.settled_through(),
             model.shift(),
             nonzero_rows(own_sums(model), model.traits().sums_an_arm),
             std::move(pending),
             {},
             std::move(context),
             has_context ? model.rewards() : 0});
    if (has_context) let_old_sums_go(all);
    return all;
  }

  /// Changes nothing, and throws if the two cannot be merged. `shift` is the one to be used after.
  News news_from(const ContributionMap& theirs, const SharedChanges& their_changes,
                 const ModelInterface& their_model, const ModelInterface& model,
                 const DecisionBook& book, std::size_t arms, double shift) const {
    const ContributionMap before = published(model, book);
    News news{before, others_recent_, others_open_, forks_};
    news.others_recent.resize(arms * moments_an_arm);
    news.context = ContextNews(model.context_sums().basis);
    news.gather(theirs, their_changes,
                {seed_, model.rewards(), shift, arms, model.traits().sums_an_arm});
    news.context.complete(before, theirs, [&] { return their_model.context_sums(); });
    return news;
  }

  /// Calls apply(), whose changes to the model's sums are not this agent's own.
  template <class Apply>
  void credit_to_others(const ModelInterface& model, Apply apply) {
    std::vector<double> own = own_sums(model);
    ContextSums context = own_context(model);
    apply();
    own_ = std::move(own);
    // What a model has learnt in a basis that it has just given up is nobody's now.
    others_context_ = model.context_sums();
    others_context_.add(context, -1);
    baseline_.assign(model.sums().begin(), model.sums().end());
  }

  /// The same for rows that have been added already.
  void credit_to_nobody(const SparseRows& rows, const ModelInterface& model) {
    baseline_.resize(model.sums().size());
    add_rows(baseline_, rows);
  }

  void accept(News news) {
    known_ = std::move(news.known);
    if (!others_context_.pulls.empty()) let_old_sums_go(known_);
    others_recent_ = std::move(news.others_recent);
    others_open_ = news.others_open;
    forks_ = news.forks;
    holder_.reset();
    has_peers_ = true;
    if (version_ > 0) version_ += 4;
  }

 private:
  std::optional<std::uint64_t> holder() const { return version_ == 0 ? holder_ : identity_; }

  void begin(const ModelInterface& model) {
    generation_ = process_generation;
    do {
      identity_ = new_identity(seed_);
    } while (known_.find(identity_) != nullptr);
    version_ = 0;
    own_.clear();
    if (!model.traits().merges) return;
    baseline_.assign(model.sums().begin(), model.sums().end());
    others_context_ = model.context_sums();
  }

  PULLARM_NOINLINE void start_again(const ModelInterface& model, const DecisionBook& book) {
    *this = continued(model, book);
  }

  std::vector<double> own_sums(const ModelInterface& model) const {
    const std::span<const double> total = model.sums();
    std::vector<double> own = own_;
    own.resize(total.size());
    for (std::size_t i = 0; i < total.size(); ++i)
      own[i] += total[i] - (i < baseline_.size() ? baseline_[i] : 0);
    return own;
  }

  ContextSums own_context(const ModelInterface& model) const {
    ContextSums own = model.context_sums();
    own.add(others_context_, -1);
    return own;
  }

  std::uint64_t identity_ = 0, version_ = 0;
  std::uint32_t generation_ = 0;
  std::uint64_t seed_, forks_, others_open_;
  std::vector<double> others_recent_;
  ContributionMap known_;
  /// The agent that this one took its open decisions from, until `known_` says so.
  std::optional<std::uint64_t> holder_;
  bool has_peers_;
  /// The own contribution is `own_`, plus the model's sums less `baseline_`.
  std::vector<double> own_, baseline_;
  ContextSums others_context_;
};

}  // namespace pullarm::detail
