// Brings what one agent knows into another.
#pragma once
#include <pullarm/online/checks/state_checks.hpp>
#include <pullarm/online/history/history.hpp>
#include <typeinfo>
#include <utility>

namespace pullarm::detail {

/// `gained` is the change in the agents' contributions, about the shift that `ours` has or takes.
inline ModelState merged_model(ModelState ours, const ModelState& theirs, const SparseRows& gained,
                               std::size_t arms) {
  const std::size_t width = ours.typical.size();
  if (!ours.shift) ours.shift = theirs.shift;
  ours.sums.resize(arms * width);
  add_rows(ours.sums, gained);
  double pulls = 0;
  for (std::size_t i = 0; i < gained.values.size(); i += width) pulls += gained.values[i];
  ours.rewards += static_cast<std::uint64_t>(static_cast<std::int64_t>(pulls));
  ours.steps += static_cast<std::uint64_t>(std::max(pulls, 0.0));

  // Where both added an arm, either start will do, so long as every order of merges picks the same.
  std::vector<double> starts(arms * width);
  std::vector<double> their_starts(arms * width);
  add_rows(starts, ours.starts);
  add_rows(their_starts, theirs.starts);
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const double larger = starts[i] == 0 || their_starts[i] == 0
                              ? starts[i] + their_starts[i]
                              : std::max(starts[i], their_starts[i]);
    ours.sums[i] += larger - std::exchange(starts[i], larger);
  }
  ours.starts = nonzero_rows(starts, width);

  for (std::size_t i = 0; i < theirs.extremes.size(); i += 2) {
    if (i == ours.extremes.size())
      ours.extremes.insert(ours.extremes.end(), {no_reward, -no_reward});
    ours.extremes[i] = std::min(ours.extremes[i], theirs.extremes[i]);
    ours.extremes[i + 1] = std::max(ours.extremes[i + 1], theirs.extremes[i + 1]);
  }
  ours.next_pooling = 0;
  return ours;
}

/// Copies may each correct or cancel the same silent selections, which have no identity. If that
/// has used up more misses than there were, each correction beyond them is a pull of its own.
inline void restore_misses(ModelInterface& model, std::size_t arm, double silence) {
  const double pulls = model.pulls(arm);
  const double gain =
      model.sums()[arm * model.traits().sums_an_arm + 1] - pulls * (silence - model.shift());
  const double furthest = model.extremes()[2 * arm + (gain > 0 ? 1 : 0)] - silence;
  const double least_pulls = furthest == 0 ? 0 : gain / furthest;
  const double missing = std::round(std::max(least_pulls, 0.0) - pulls + 0.499);
  if (missing >= 1 && missing < 1e9)
    model.recount({arm, silence, 1, model.steps() + 1, 0}, static_cast<int>(missing));
}

inline void require_mergeable(const ModelInterface& model) {
  if (model.order_matters()) {
    const std::string name = model.text().joined();
    throw std::invalid_argument((name.empty() ? "this policy" : name) +
                                " cannot fork or merge, because the order of its rewards matters");
  }
}

template <template <class> class Access>
struct AgentParts {
  const AgentOptions& options;
  Access<Roster> roster;
  Access<Problem> problem;
  Access<ModelInterface> model;
  Access<DecisionBook> book;
  Access<History> history;
};

/// Throws, and leaves what `ours` knows as it was, if the two do not fit together.
inline void merge_into(const AgentParts<std::add_lvalue_reference_t>& ours,
                       const AgentParts<Borrowed>& theirs) {
  require_mergeable(ours.model);
  if (ours.model.text() != theirs.model.text()) {
    refuse("the policy of an agent to merge", ours.model.text().joined(),
           theirs.model.text().joined());
  }
  // A policy with a name is known by its text, whether or not a policy string made it.
  if (ours.model.text().name.empty() ? typeid(ours.model) != typeid(theirs.model)
                                     : ours.model.traits() != theirs.model.traits())
    refuse("the policy of an agent to merge", "of the same type", "another");
  if (ours.options.rewards != theirs.options.rewards ||
      ours.options.minimise != theirs.options.minimise)
    throw std::invalid_argument("cannot merge agents whose rewards are described differently");
  const auto features = [](const auto& agent) {
    return std::tie(agent.problem.features, agent.problem.arm_features, agent.options.numbers,
                    agent.options.categories);
  };
  if (features(ours) != features(theirs))
    throw std::invalid_argument("cannot merge agents whose features differ");
  Roster roster = ours.roster.merged_with(theirs.roster);
  Problem problem = problem_of(ours.options, roster);

  ours.history.prepare_to_merge(ours.model, ours.book);
  const ModelState our_model = ours.model.state();
  const ModelState their_model = theirs.model.state();
  News news = ours.history.news_from(
      theirs.history.published(theirs.model, theirs.book), theirs.book.shared(), theirs.model,
      ours.model, ours.book, roster.ids(), our_model.shift.value_or(their_model.shift.value_or(0)));
  ours.history.credit_to_others(ours.model, [&] {
    ours.model.rebind(problem);
    ours.model.restore(merged_model(our_model, their_model, news.sums, roster.ids()));
    ours.model.take_in(news.context.gained(), theirs.model);
    ours.book.resize(roster.ids());
    ours.book.reconcile(news.changes, ours.model, news.others_open + ours.book.queue().open(),
                        [&](std::uint64_t agent) {
                          const Contribution* const maker = news.known.find(agent);
                          return maker != nullptr ? maker->settled_through : 0;
                        });
    if (const Silence& silence = ours.book.silence(); silence.declared()) {
      for (const std::uint32_t arm : news.sums.arms)
        restore_misses(ours.model, arm, silence.reward());
    }
  });
  ours.history.accept(std::move(news));
  for (const std::uint32_t id : ours.roster.state().order) {
    if (roster.removed(id)) ours.book.drop_arm(id, ours.model);
  }
  ours.roster = std::move(roster);
  ours.problem = std::move(problem);
}

}  // namespace pullarm::detail
