// A contextual rule playing one run. A late reward waits in the calendar, and its context on a
// shelf.
#pragma once
#include <pullarm/engine/contextual/contextual_choice.hpp>
#include <pullarm/simulation/play/calendar.hpp>
#include <pullarm/simulation/play/recorder.hpp>
#include <pullarm/simulation/play/timetable.hpp>

namespace pullarm::detail {

template <class Rule>
struct BoundContextual {
  Rule rule;
  Problem problem;
};

/// The two kinds of rule, as a player asks of them.
template <class Rule>
class Deciding {
 public:
  Deciding(const Rule& rule, const Problem& problem, bool counts_outstanding)
      : choice_(rule, problem, static_cast<double>(problem.horizon.value_or(0))),
        arms_(problem.arms),
        awaited_(counts_outstanding ? problem.arms : 0) {
    choice_.grow(problem.arms);
    for (std::uint32_t arm = 0; arm < problem.arms; ++arm) arms_[arm] = arm;
  }

  PULLARM_HOST_INLINE void look(ContextSpan context) {
    choice_.predict(context.data(), {arms_.data(), arms_.size()});
  }

  PULLARM_HOST_INLINE std::size_t choose(ContextSpan /*context*/, const Occasion& occasion) {
    return awaited_.size() == 0 ? choice_.choose(occasion) : choose_while_waiting(occasion);
  }

  PULLARM_HOST_INLINE void learn_at_once(ContextSpan context, std::size_t arm, double reward) {
    choice_.learn_at_once(context.data(), arm, reward);
  }

  void learn(ContextSpan context, std::size_t arm, double reward) {
    if (awaited_.size() > 0) awaited_[arm] -= 1;
    choice_.model().learn(context.data(), arm, Evidence::of(reward));
    choice_.model().age();
  }

  /// The miss was counted so many rewards ago.
  void correct(ContextSpan context, std::size_t arm, double miss, double reward, double age) {
    choice_.model().learn(
        context.data(), arm,
        Evidence::of(reward) + Evidence::of(miss, -choice_.model().remembered(age)));
  }

 private:
  PULLARM_NOINLINE std::size_t choose_while_waiting(Occasion occasion) {
    choice_.allow_for([this](std::size_t each) { return awaited_[each]; });
    const std::size_t arm = choice_.choose(occasion);
    awaited_[arm] += 1;
    return arm;
  }

  ContextualChoice<Rule> choice_;
  HeapArray<std::uint32_t> arms_;
  HeapArray<double> awaited_;
};

template <StatefulContextualRule Rule>
class Deciding<Rule> {
 public:
  Deciding(const Rule& rule, const Problem& problem, bool /*counts_outstanding*/)
      : rule_(rule), arms_(problem.arms) {}

  void look(ContextSpan /*context*/) {}
  std::size_t choose(ContextSpan context, const Occasion& occasion) {
    Engine engine(occasion.seed, occasion.run, Purpose::choice, 0, occasion.round);
    const auto arm = static_cast<std::size_t>(rule_.select(occasion.round, context, engine));
    return require_count("the arm that select() returns", arm, 0, arms_ - 1);
  }
  void learn(ContextSpan context, std::size_t arm, double reward) {
    rule_.update(context, arm, reward);
  }
  void learn_at_once(ContextSpan context, std::size_t arm, double reward) {
    learn(context, arm, reward);
  }

 private:
  Rule rule_;
  std::size_t arms_;
};

template <class Rule>
class ContextualPlayer {
 public:
  using Now = std::uint64_t;
  using Lanes = double;
  static constexpr std::size_t width = 1;
  static constexpr bool may_wait = true, prepares = false, sees_contexts = true;

  ContextualPlayer(const BoundContextual<Rule>& bound, const RunGroup& group, std::size_t run,
                   double /*shift*/, std::uint64_t horizon, const Delivery& delivery,
                   double /*top*/)
      : deciding_(bound.rule, bound.problem,
                  delivery.is_late() && !delivery.ignore_outstanding && !delivery.unreported),
        group_(group),
        run_(run),
        length_(bound.problem.context_length()),
        late_(delivery.is_late()),
        unreported_(delivery.unreported),
        timetable_(delivery, horizon, group.seed(), group.number_of(run)),
        calendar_(timetable_.reach(), 0) {}

  static Now clock(std::uint64_t t) { return t; }

  PULLARM_HOST_INLINE void look(const double* context) {
    deciding_.look(context_ = {context, length_});
  }

  PULLARM_HOST_INLINE void select(std::uint64_t t, std::uint32_t* slot) {
    arm_ = deciding_.choose(context_, {group_.seed(), group_.number_of(run_), t});
    *slot = static_cast<std::uint32_t>(group_.slot_of(run_, arm_));
  }

  PULLARM_HOST_INLINE void update(std::uint64_t t, const std::uint32_t* /*slot*/,
                                  const double* reward) {
    if (late_) return update_late(t, *reward);
    deciding_.learn_at_once(context_, arm_, *reward);
  }

  static bool met_nan(std::uint64_t /*horizon*/) { return false; }

 private:
  struct Letter {
    std::size_t arm, place;
    std::uint64_t round;
    double reward;
  };

  PULLARM_NOINLINE void update_late(std::uint64_t t, double reward) {
    if (unreported_) deciding_.learn(context_, arm_, *unreported_);
    const double due = timetable_.handover_for(t);
    if (due <= timetable_.last() && reward != unreported_)
      calendar_.post(static_cast<std::uint64_t>(due), {arm_, shelve(), t, reward});
    const std::uint64_t handover = timetable_.handover_after(t);
    if (handover == 0) return;
    calendar_.hand_over(handover, [&](const Letter& come) {
      const ContextSpan context(&shelf_[come.place], length_);
      free_.push_back(come.place);
      if (!unreported_) return deciding_.learn(context, come.arm, come.reward);
      if constexpr (!StatefulContextualRule<Rule>) {
        deciding_.correct(context, come.arm, *unreported_, come.reward,
                          static_cast<double>(t - come.round));
      }
    });
  }

  std::size_t shelve() {
    if (free_.empty()) {
      free_.push_back(shelf_.size());
      shelf_.resize(shelf_.size() + length_);
    }
    const std::size_t place = free_.back();
    free_.pop_back();
    std::copy(context_.begin(), context_.end(), &shelf_[place]);
    return place;
  }

  Deciding<Rule> deciding_;
  const RunGroup& group_;
  std::size_t run_, length_, arm_ = 0;
  ContextSpan context_;
  bool late_;
  std::optional<double> unreported_;
  Timetable<double> timetable_;
  Calendar<Letter> calendar_;
  std::vector<double> shelf_;
  std::vector<std::size_t> free_;
};

}  // namespace pullarm::detail
