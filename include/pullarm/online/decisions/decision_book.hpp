// The bookkeeping of choices: which are outstanding, and what the learner counts for each.
// A choice presumed silent is learnt at once, and replaced if its reward comes.
#pragma once
#include <pullarm/online/decisions/decision_queue.hpp>
#include <pullarm/online/decisions/selection_book.hpp>
#include <pullarm/online/decisions/shared_changes.hpp>
#include <pullarm/online/decisions/silence.hpp>
#include <pullarm/online/model/rows.hpp>

namespace pullarm::detail {

class DecisionBook {
 public:
  DecisionBook(BookState state, std::deque<DecisionRecord> decisions,
               std::deque<SharedChange> changes, std::size_t arms, std::optional<double> unreported)
      : state_(std::move(state)),
        selections_(std::exchange(state_.selections, {})),
        queue_(std::move(decisions), arms),
        silence_(state_.silence, unreported),
        shared_(std::move(changes)) {
    resize(arms);
  }

  /// Tells a learner that has not followed this book which choices await a reward.
  void tell_awaited(Learner& learner) const {
    for (std::size_t arm = 0; arm < selections_.arms(); ++arm) {
      const std::uint64_t own = silence_.declared() ? 0 : selections_.count(arm);
      if (own != learner.awaited(arm))
        learner.await(arm, static_cast<std::int64_t>(own - learner.awaited(arm)));
    }
    for (const DecisionRecord& record : queue_.records()) {
      if (record.stage == Stage::waiting) learner.await(record.arm, 1);
    }
  }

  /// With nothing outstanding.
  DecisionBook for_fork() const {
    return {{.silence = silence_.for_fork(), .most_open = state_.most_open},
            {},
            shared_.list(),
            selections_.arms(),
            silence_.declared() ? silence_.state().reward : std::nullopt};
  }

  BookState state() const {
    BookState state = state_;
    state.selections = selections_.state();
    state.silence = silence_.state();
    return state;
  }
  const DecisionQueue& queue() const { return queue_; }
  const SharedChanges& shared() const { return shared_; }
  const Silence& silence() const { return silence_; }
  std::span<const double> recent() const { return state_.recent; }
  std::uint64_t round() const { return state_.round; }
  std::uint64_t ignored() const { return state_.ignored; }
  std::uint64_t expired_through() const { return state_.expired_through; }
  std::uint64_t outstanding() const { return selections_.count() + queue_.open(); }
  std::uint64_t outstanding(std::size_t arm) const {
    return selections_.count(arm) + queue_.open(arm);
  }

  /// Another agent may now hold the decisions that are open.
  void share() const { shared_.share_through(state_.round); }

  Pending pending(std::uint64_t identity) const {
    Pending found{queue_.open(), nonzero_rows(state_.recent, moments_an_arm), silence_.reward()};
    for (const DecisionRecord& record : queue_.records()) {
      if (record.stage != Stage::presumed || record.agent != identity ||
          record.reward != found.silence)
        continue;
      if (found.presumed.empty() || found.presumed.back() != record.round)
        found.presumed.insert(found.presumed.end(), 2, record.round);
      ++found.presumed.back();
    }
    if (!found.presumed.empty()) share();
    if (found.open == 0 && found.recent.arms.empty()) return found;
    // Several times the age of expiry, since the rewards of all the other workers count too.
    const double window =
        static_cast<double>(found.open) / std::max(silence_.state().progress, 0.125);
    found.patience = 65'536 + static_cast<std::uint64_t>(8 * window);
    return found;
  }

  std::uint64_t settled_through() const {
    return queue_.open() == 0 ? state_.round : queue_.records().front().round - 1;
  }

  void resize(std::size_t arms) {
    selections_.resize(arms);
    state_.recent.resize(arms * moments_an_arm);
    queue_.resize(arms);
  }

  /// What is presumed of its choices stays so, and stays in doubt.
  void drop_arm(std::size_t arm, Learner& learner) {
    selections_.drop_arm(arm);
    learner.await(arm, -static_cast<std::int64_t>(learner.awaited(arm)));
    while (DecisionRecord* const record = queue_.oldest_open(arm)) {
      queue_.close(*record, Stage::withdrawn);
      record->reward = no_reward;
      silence_.note_withdrawal();
    }
    tidy(learner);
  }

  bool ignore() {
    ++state_.ignored;
    return false;
  }

  template <class ALearner>
  PULLARM_HOST_INLINE void select(ALearner& learner, std::size_t arm, double probability) {
    ++state_.round;
    if (silence_.declared()) [[unlikely]] {
      return selections_.add_presumed(learn_silence(learner, arm, probability), learner);
    }
    selections_.add(arm, probability, learner.traits().weights_by_probability);
    learner.await(arm, 1);
  }

  /// Settles a selection of the arm, or else its oldest open decision. A reward of no_reward
  /// withdraws it. Returns false if there was neither. A probability of 0 is none given.
  template <class ALearner>
  PULLARM_HOST_INLINE bool settle_arm(const Telling<ALearner>& to, std::size_t arm, double reward,
                                      double probability = 0) {
    if (selections_.count(arm) == 0) return settle_oldest(to.erased(), arm, reward, probability);
    if (silence_.declared()) [[unlikely]] {
      selections_.correct(to.learner, arm, silence_.reward(), reward, probability, to.seed);
      return true;
    }
    const double own = selections_.take(arm, to.learner.traits().weights_by_probability);
    to.learner.await(arm, -1);
    if (reward != no_reward) learn(to, arm, reward, probability > 0 ? probability : own);
    return true;
  }

  template <class ALearner>
  PULLARM_HOST_INLINE void learn(const Telling<ALearner>& to, std::size_t arm, double reward,
                                 double probability) {
    to.learner.draw_and_learn(lesson_for(to.learner, arm, reward, probability), to.seed);
  }

  Decision open(const Telling<>& to, std::size_t arm, double probability, bool exact, double time) {
    DecisionRecord& record = queue_.push({.agent = to.author.identity,
                                          .round = ++state_.round,
                                          .probability = probability,
                                          .time = time,
                                          .arm = static_cast<std::uint32_t>(arm),
                                          .exact = exact});
    silence_.note_decision();
    allow_for(queue_.open());
    to.learner.await(arm, 1);
    review(to);
    if (state_.presuming) presume(to, record);
    return {arm, record.round, probability, exact, record.agent};
  }

  /// Counts as silent the open decisions that the evidence now says are.
  void review(const Telling<>& to) {
    const bool was_the_rule = std::exchange(state_.presuming, silence_.is_the_rule());
    if (queue_.open() + selections_.count() > to.learner.awaited() && silence_.is_a_guess() &&
        !state_.presuming && (was_the_rule || silence_.is_ruled_out()))
      stop_presuming(to);
    const std::uint64_t last = silence_.presumed_through(state_.round);
    if (last <= state_.reviewed) return;
    for (auto record = queue_.after(std::exchange(state_.reviewed, last));
         to.learner.awaited() > 0 && record != queue_.end() && record->round <= last; ++record) {
      if (record->stage == Stage::waiting) presume(to, *record);
    }
  }

  /// The decision's record, open or not, if it is still here.
  const DecisionRecord* find(const Decision& decision) const {
    const DecisionRecord* const record = queue_.find(decision.round);
    return record != nullptr && same_identity(record->agent, decision.agent) ? record : nullptr;
  }

  /// A reward of no_reward withdraws it.
  void settle(const Telling<>& to, std::uint64_t round, double reward) {
    note_outcome(reward, round, queue_.following(round));
    close(to, *queue_.find(round), reward == no_reward ? Stage::withdrawn : Stage::answered,
          reward);
  }

  bool may_settle_for_another(const Decision& decision) {
    const SharedChange* const change = shared_.standing(decision.agent, decision.round);
    return change == nullptr || change->stage == Stage::presumed;
  }

  /// Takes the reward of a decision that is open elsewhere, and counted here as `silence`.
  void settle_for_another(const Telling<>& to, const Decision& decision, double silence,
                          double reward) {
    DecisionRecord record{.agent = decision.agent,
                          .round = decision.round,
                          .probability = decision.probability,
                          .reward = silence,
                          .step = to.learner.steps(),
                          .arm = static_cast<std::uint32_t>(decision.arm)};
    list_change(to, record, Stage::answered, replace(to, record, reward));
  }

  /// Gives `reward` to the oldest open decisions while their age_of(record) is `limit` or more.
  /// `expired` may use the agent, and even save it, so each change has a telling() of its own.
  template <class Tell, class AgeOf, class Expired>
  std::size_t expire(Tell telling, double reward, AgeOf age_of, double limit, Expired expired) {
    const auto oldest_age = [&] {
      return queue_.open() == 0 ? -infinity : age_of(*queue_.oldest_open());
    };
    silence_.note_deadline(reward, oldest_age(), limit);
    std::size_t count = 0;
    for (; oldest_age() >= limit; ++count) {
      const DecisionRecord record = *queue_.oldest_open();
      silence_.note_expiry(state_.round, queue_.following(record.round));
      state_.expired_through = record.round;
      close(telling(), *queue_.oldest_open(), Stage::expired, reward);
      expired(record);
    }
    review(telling());
    return count;
  }

  /// Follows what other agents did with shared decisions. `open` is how many all of them hold, and
  /// settled_through(agent) is as in that agent's contribution.
  template <class SettledThrough>
  void reconcile(std::span<const SharedChange> arrived, Learner& learner, std::uint64_t open,
                 SettledThrough settled_through) {
    for (const SharedChange& change : arrived) {
      DecisionRecord* const record = queue_.find(change.round);
      if (shared_.reconcile(change, learner) && record != nullptr &&
          record->agent == change.agent && record->is_open())
        follow(*record, change, learner);
    }
    // Its maker may have settled a decision too long ago for the change to be listed still.
    for (DecisionRecord& record : queue_) {
      if (record.round > settled_through(record.agent)) break;
      if (record.stage == Stage::waiting) follow(record, {.stage = Stage::withdrawn}, learner);
    }
    tidy(learner);
    allow_for(open);
    shared_.trim(changes_to_keep());
  }

 private:
  std::size_t changes_to_keep() const { return 1024 + state_.most_open; }
  void allow_for(std::uint64_t open) { state_.most_open = std::max(state_.most_open, open); }

  template <class ALearner>
  PULLARM_HOST_INLINE Lesson lesson_for(const ALearner& learner, std::size_t arm, double reward,
                                        double probability) const {
    return {arm, reward, probability, 1 + learner.rewards() + learner.awaited(),
            learner.pulls(arm)};
  }

  PULLARM_NOINLINE Lesson learn_silence(Learner& learner, std::size_t arm, double probability,
                                        DecisionKey decision = {}) {
    const Lesson lesson{arm,
                        silence_.reward(),
                        probability,
                        learner.steps() + 1,
                        learner.pulls(arm),
                        Lesson::average,
                        decision};
    learner.learn(lesson);
    return lesson;
  }

  PULLARM_NOINLINE bool settle_oldest(const Telling<>& to, std::size_t arm, double reward,
                                      double probability) {
    DecisionRecord* const record = queue_.oldest_open(arm);
    if (record == nullptr) return false;
    if (probability > 0 && record->stage == Stage::waiting) record->probability = probability;
    // The reward may be for any of the arm's decisions, up to the newest.
    note_outcome(reward, record->round, 0);
    if (reward != no_reward) silence_.note_answer_by_arm();
    close(to, *record, reward == no_reward ? Stage::withdrawn : Stage::answered, reward, true);
    return true;
  }

  void note_outcome(double reward, std::uint64_t round, std::uint64_t later) {
    if (reward == no_reward) return silence_.note_withdrawal();
    silence_.note_answer(reward, round, state_.round, later);
  }

  void presume(const Telling<>& to, DecisionRecord& record) {
    to.learner.await(record.arm, -1);
    const Lesson lesson =
        learn_silence(to.learner, record.arm, record.probability, {record.agent, record.round});
    ++record.turns;
    list_change(to, record, record.stage = Stage::presumed, lesson);
    record.step = lesson.t;
    record.earlier_pulls = lesson.earlier_pulls;
    set_reward(record, lesson.reward, to.learner);
  }

  void stop_presuming(const Telling<>& to) {
    for (DecisionRecord& record : queue_) {
      if (record.stage != Stage::presumed) continue;
      ++record.turns;
      list_change(to, record, record.stage = Stage::waiting, replace(to, record, no_reward));
      set_reward(record, no_reward, to.learner);
      to.learner.await(record.arm, 1);
    }
    state_.reviewed = 0;
  }

  /// The sums already hold what another agent made of it.
  void follow(DecisionRecord& record, const SharedChange& change, Learner& learner) {
    if (record.stage == Stage::waiting) learner.await(record.arm, -1);
    record.step = change.t;
    record.turns = change.turns;
    set_reward(record, change.after, learner);
    if (change.stage == Stage::expired)
      state_.expired_through = std::max(state_.expired_through, record.round);
    if (change.stage > Stage::presumed) return queue_.close(record, change.stage);
    record.stage = change.stage;
    if (change.stage == Stage::waiting) learner.await(record.arm, 1);
  }

  static Lesson replace(const Telling<>& to, const DecisionRecord& record, double reward) {
    const Lesson presumed{
        record.arm,           record.reward,   record.probability,          record.step,
        record.earlier_pulls, Lesson::average, {record.agent, record.round}};
    Lesson actual = presumed;
    actual.reward = reward;
    if (reward == record.reward) return actual;
    actual.uniform = to.learner.draw(to.seed);
    to.learner.replace(presumed, actual, 1);
    return actual;
  }

  /// A reward that names only its arm may be for any of the arm's decisions. So to other agents the
  /// decision is withdrawn, and the reward is one more, which cannot be a repeat of theirs.
  void close(const Telling<>& to, DecisionRecord& record, Stage stage, double reward,
             bool by_arm = false) {
    const bool presumed = record.stage == Stage::presumed;
    Lesson lesson = presumed ? replace(to, record, reward)
                             : lesson_for(to.learner, record.arm, reward, record.probability);
    if (!presumed) to.learner.await(record.arm, -1);
    if (!presumed && reward != no_reward) {
      lesson.uniform = to.learner.draw(to.seed);
      lesson.decision = {record.agent, record.round};
      to.learner.learn(lesson);
    }
    if (by_arm) lesson.reward = no_reward;
    // An expiry that was presumed changes nothing, unless another agent may take the presumption
    // back.
    if (stage != Stage::expired || reward != record.reward || silence_.was_a_guess_in(record.round))
      list_change(to, record, by_arm ? Stage::withdrawn : stage, lesson);
    set_reward(record, reward, to.learner);
    queue_.close(record, stage);
    tidy(to.learner);
  }

  /// Before the record takes its new reward.
  void list_change(const Telling<>& to, const DecisionRecord& record, Stage stage,
                   const Lesson& lesson) {
    if (!shared_.is_shared(record, to.author) || !to.learner.traits().merges) return;
    shared_.add({record.agent, record.round, to.author.identity, to.author.version, record.arm,
                 stage, record.turns, record.reward, lesson.reward, record.probability,
                 lesson.uniform, lesson.t});
    shared_.trim(changes_to_keep());
  }

  void count_recent(const DecisionRecord& record, double times, const Learner& learner) {
    if (record.reward == no_reward) return;
    double* const row = &state_.recent[record.arm * moments_an_arm];
    const double above = record.reward - learner.shift();
    row[0] += times;
    row[1] = row[0] == 0 ? 0 : row[1] + times * above;
    row[2] = row[0] == 0 ? 0 : row[2] + times * above * above;
  }

  void set_reward(DecisionRecord& record, double reward, const Learner& learner) {
    count_recent(record, -1, learner);
    record.reward = reward;
    count_recent(record, 1, learner);
  }

  void tidy(const Learner& learner) {
    queue_.tidy([&](const DecisionRecord& record) { count_recent(record, -1, learner); });
  }

  BookState state_;  ///< But for its selections and silence.
  SelectionBook selections_;
  DecisionQueue queue_;
  Silence silence_;
  SharedChanges shared_;
};

}  // namespace pullarm::detail
