// The model of an agent with contexts. The bookkeeping of decisions tells it of rewards as it would
// any other, and it finds the context of each.
#pragma once
#include <pullarm/engine/contextual/contextual_choice.hpp>
#include <pullarm/engine/free_memory.hpp>
#include <pullarm/online/contextual/kept_contexts.hpp>
#include <pullarm/online/model/model.hpp>
#include <pullarm/policies/uniform.hpp>

namespace pullarm::detail {

/// The half that no rule changes. Each arm's plain counts are those of a uniform policy's model.
class ContextualModel : public ModelInterface {
 public:
  KeptContexts& kept() { return kept_; }
  const KeptContexts& kept() const { return kept_; }

  /// For choices, and for rewards that name no decision. It must stand until the next call.
  void show(const double* context) { shown_ = context; }

  std::uint64_t rewards() const final { return counts_.rewards(); }
  std::uint64_t steps() const final { return counts_.steps(); }
  double shift() const final { return counts_.shift(); }
  double pulls(std::size_t arm) const final { return counts_.pulls(arm); }
  std::uint64_t awaited() const final { return counts_.awaited(); }
  std::uint64_t awaited(std::size_t arm) const final { return counts_.awaited(arm); }
  void await(std::size_t arm, std::int64_t count) final { counts_.await(arm, count); }
  double draw(std::uint64_t /*seed*/) final { return 0; }
  double remembered(std::uint64_t /*step*/) const final { return 1; }
  bool order_matters() const final { return !traits().merges; }
  SparseRows level_newcomer(const Roster& /*roster*/) final { return {}; }
  std::span<const double> sums() const final { return counts_.sums(); }
  std::span<const double> extremes() const final { return counts_.extremes(); }
  void look_for_untried() final {}
  ModelState state() const final { return counts_.state(); }
  void restore(const ModelState& state) final { counts_.restore(state); }

  void learn_counts(std::span<const std::vector<Outcome>> /*counts*/, double /*total*/) final {
    throw std::logic_error("counts of rewards have no contexts");
  }

  void learn(const Lesson& lesson) final {
    counts_.learn(lesson);
    teach(lesson, Evidence::of(lesson.reward), true);
  }
  void draw_and_learn(const Lesson& lesson, std::uint64_t /*seed*/) final { learn(lesson); }

  void replace(const Lesson& presumed, const Lesson& actual, double share) final {
    counts_.replace(presumed, actual, share);
    if (actual.reward == presumed.reward) return;
    const double age = static_cast<double>(steps() - std::min(steps(), presumed.t));
    const Evidence now = actual.reward == no_reward ? Evidence{} : Evidence::of(actual.reward);
    teach(presumed, now + Evidence::of(presumed.reward, -share * std::pow(discount(), age)), false);
  }

  void recount(const Lesson& lesson, int times) final {
    counts_.recount(lesson, times);
    if (lesson.reward != no_reward) teach(lesson, Evidence::of(lesson.reward, times), false);
  }

  double chance_of(std::uint32_t slot, const Mixture<double>& /*mixture*/,
                   const ChoiceRequest& request) const final {
    return chances_[request.offer.place_of(slot)];
  }

 protected:
  explicit ContextualModel(const Problem& problem)
      : features_(problem.features),
        arm_features_(problem.arm_features),
        counts_({}, without_contexts(problem)) {}

  virtual double discount() const = 0;
  virtual void teach(const double* context, std::size_t arm, const Evidence& seen, bool ages) = 0;

  const double* shown() const { return shown_; }
  Traits plain_traits() const { return counts_.traits(); }
  void rebind_counts(const Problem& problem) { counts_.rebind(without_contexts(problem)); }
  void set_chances(std::span<const double> chances) {
    chances_.assign(chances.begin(), chances.end());
  }

  ModelList ids_on_offer(const ChoiceRequest& request) {
    ids_.clear();
    request.offer.for_each([&](std::uint32_t slot) {
      ids_.push_back(static_cast<std::uint32_t>(request.roster.id_in(slot)));
    });
    return ids_;
  }

  static Occasion occasion_for(const ChoiceRequest& request) {
    return {request.options.seed, 0, request.round,
            std::min(1.0, request.options.min_probability * request.offer.count())};
  }

 private:
  static Problem without_contexts(Problem problem) {
    problem.features = problem.arm_features = 0;
    return problem;
  }

  /// A decision that is being opened has not been kept yet.
  void teach(const Lesson& lesson, const Evidence& seen, bool ages) {
    const KeptContext* const kept =
        lesson.decision.round > 0 ? kept_.find(lesson.decision) : nullptr;
    if (kept != nullptr && kept->values.size() >= features_ + (lesson.arm + 1) * arm_features_) {
      teach(kept->values.data(), lesson.arm, seen, ages);
    } else if (kept == nullptr && shown_ != nullptr) {
      teach(shown_, lesson.arm, seen, ages);
    }
  }

  std::size_t features_, arm_features_;
  Model<Uniform> counts_;
  KeptContexts kept_;
  const double* shown_ = nullptr;
  std::vector<std::uint32_t> ids_;
  std::vector<double> chances_;
};

/// One type serves every policy that binds to the rule.
template <ContextualRuleOver<double> Rule>
class ContextualModelOf final : public ContextualModel {
  using Choosing = ContextualChoice<Rule>;

 public:
  PULLARM_COLD ContextualModelOf(const Rule& rule, PolicyText text, const Problem& problem)
      : ContextualModel(problem),
        text_(std::move(text)),
        settings_(rule.model),
        choice_(rule, fitting(problem), infinity) {
    rebind(problem);
  }

  std::unique_ptr<ModelInterface> clone() const override {
    return std::make_unique<ContextualModelOf>(*this);
  }
  PolicyText text() const override { return text_; }
  Traits traits() const override {
    return {Choosing::draws, false, false, discount() == 1, plain_traits().sums_an_arm};
  }

  void rebind(const Problem& problem) override {
    rebind_counts(fitting(problem));
    choice_.grow(arms_ = problem.names.size());
  }

  Choice choose(const ChoiceRequest& request) override {
    const Occasion occasion = occasion_for(request);
    choice_.predict(shown(), ids_on_offer(request));
    if (awaited() > 0)
      choice_.allow_for([this](std::size_t arm) { return static_cast<double>(awaited(arm)); });
    const std::size_t place = choice_.choose(occasion);
    if (!Choosing::draws) set_chances(choice_.chances(occasion, 0));
    return {request.offer[place], {.uniform = occasion.floor, .is_a_draw = Choosing::draws}};
  }

  bool find_chances(const Mixture<double>& /*mixture*/, const ChoiceRequest& request) override {
    set_chances(choice_.chances(occasion_for(request), request.options.probability_draws));
    return false;
  }

  ContextSums context_sums() const override { return choice_.model().sums(); }

  void take_in(const ContextSums& gained, const ModelInterface& theirs) override {
    const auto& other = dynamic_cast<const ContextualModelOf&>(theirs);
    if (!gained.pulls.empty()) choice_.model().take_in(gained, other.choice_.model());
    if (&other != this) kept().add_all(other.kept());
  }

  ContextState context_state() const override {
    NumberWriter writer;
    // Writing changes nothing.
    const_cast<Choosing&>(choice_).model().pack(writer);
    return {std::move(writer.numbers), kept().list()};
  }

  void restore_contexts(const ContextState& state) override {
    NumberReader reader(state.model);
    choice_.model().pack(reader);
    reader.require_end();
    for (const KeptContext& context : state.kept) kept().add(context);
  }

 private:
  double discount() const override { return settings_.discount; }

  void teach(const double* context, std::size_t arm, const Evidence& seen, bool ages) override {
    choice_.model().learn(context, arm, seen);
    if (ages) choice_.model().age();
  }

  /// Throws unless there is memory for the new arms' models, and for merging's copy of their sums.
  const Problem& fitting(const Problem& problem) const {
    Problem all = problem;
    all.arms = problem.names.size();
    row_size_for(all);
    if (all.arms <= arms_) return problem;
    all.arms -= arms_;
    threads_that_fit(1, 2 * Choosing::Model::bytes_for(settings_, all, infinity), 1,
                     "try fewer arms or features, or give the arms features and share one model");
    return problem;
  }

  PolicyText text_;
  decltype(Rule::model) settings_;
  std::size_t arms_ = 0;
  Choosing choice_;
};

}  // namespace pullarm::detail
