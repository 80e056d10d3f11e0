// The names and order of a saved agent's fields, which are the format. One list serves writing and
// reading.
#pragma once
#include <pullarm/online/data/agent_state.hpp>

namespace pullarm::io::detail {

template <class T, class... Types>
concept OneOf = (std::same_as<std::remove_const_t<T>, Types> || ...);

/// Only some agents have it. It is left out where it is empty or 0, as in the versions before it.
struct IfAny {};

void each_field(OneOf<AgentOptions> auto& x, auto visit) {
  visit("rewards", x.rewards);
  visit("seed", x.seed);
  visit("horizon", x.horizon);
  visit("minimise", x.minimise);
  visit("min_probability", x.min_probability);
  visit("probability_draws", x.probability_draws);
  visit("unreported", x.unreported);
  visit("features", x.features, IfAny{});
  visit("arm_features", x.arm_features, IfAny{});
  visit("numbers", x.numbers, IfAny{});
  visit("categories", x.categories, IfAny{});
  visit("slots", x.slots, IfAny{});
}

void each_field(OneOf<Decision> auto& x, auto visit) {
  visit("arm", x.arm);
  visit("round", x.round);
  visit("probability", x.probability);
  visit("exact", x.exact);
  visit("agent", x.agent);
}

void each_field(OneOf<pullarm::detail::ArmState> auto& x, auto visit) {
  visit("name", x.name);
  visit("removed", x.removed);
}

void each_field(OneOf<pullarm::detail::RosterState> auto& x, auto visit) {
  visit("arms", x.arms);
  visit("order", x.order);
}

void each_field(OneOf<pullarm::detail::SparseRows> auto& x, auto visit) {
  visit("arms", x.arms);
  visit("values", x.values);
}

void each_field(OneOf<pullarm::detail::ModelState> auto& x, auto visit) {
  visit("revision", x.revision);
  visit("shift", x.shift);
  visit("rewards", x.rewards);
  visit("steps", x.steps);
  visit("restarted", x.restarted);
  visit("draws", x.draws);
  visit("sums", x.sums);
  visit("extremes", x.extremes);
  visit("starts", x.starts);
  visit("window", x.window);
  visit("window_arms", x.window_arms);
  visit("window_next", x.window_next);
  visit("evidence", x.evidence);
  visit("pool", x.pool);
  visit("typical", x.typical);
  visit("next_pooling", x.next_pooling);
  visit("next_pooling_round", x.next_pooling_round);
  visit("threshold", x.threshold, IfAny{});
}

void each_field(OneOf<pullarm::detail::DecisionRecord> auto& x, auto visit) {
  visit("round", x.round);
  visit("arm", x.arm);
  visit("probability", x.probability);
  visit("step", x.step);
  visit("earlier_pulls", x.earlier_pulls);
  visit("time", x.time);
  visit("stage", x.stage);
  visit("turns", x.turns);
  visit("reward", x.reward);
  visit("exact", x.exact);
  visit("agent", x.agent);
}

void each_field(OneOf<pullarm::detail::Selections> auto& x, auto visit) {
  visit("count", x.count);
  visit("inverse_probabilities", x.inverse_probabilities);
  visit("step", x.step);
  visit("earlier_pulls", x.earlier_pulls);
  visit("probability", x.probability);
  visit("weight", x.weight);
}

void each_field(OneOf<pullarm::detail::SilenceState> auto& x, auto visit) {
  visit("reward", x.reward);
  visit("decisions", x.decisions);
  visit("withdrawn", x.withdrawn);
  visit("expired", x.expired);
  visit("answers", x.answers);
  visit("misses", x.misses);
  visit("reached", x.reached);
  visit("newest_answered", x.newest_answered);
  visit("longest_delay", x.longest_delay);
  visit("answers_by_arm", x.answers_by_arm);
  visit("first_expiry", x.first_expiry);
  visit("hit", x.hit);
  visit("hits_vary", x.hits_vary);
  visit("progress", x.progress);
}

void each_field(OneOf<pullarm::detail::SharedChange> auto& x, auto visit) {
  visit("round", x.round);
  visit("arm", x.arm);
  visit("probability", x.probability);
  visit("t", x.t);
  visit("version", x.version);
  visit("uniform", x.uniform);
  visit("stage", x.stage);
  visit("turns", x.turns);
  visit("before", x.before);
  visit("after", x.after);
  visit("agent", x.agent);
  visit("author", x.author);
}

void each_field(OneOf<pullarm::detail::BookState> auto& x, auto visit) {
  visit("round", x.round);
  visit("ignored", x.ignored);
  visit("selections", x.selections);
  visit("silence", x.silence);
  visit("presuming", x.presuming);
  visit("reviewed", x.reviewed);
  visit("expired_through", x.expired_through);
  visit("recent", x.recent);
  visit("most_open", x.most_open);
}

void each_field(OneOf<pullarm::detail::Pending> auto& x, auto visit) {
  visit("open", x.open);
  visit("recent", x.recent);
  visit("silence", x.silence);
  visit("presumed", x.presumed);
  visit("lapses", x.lapses);
  visit("patience", x.patience);
}

void each_field(OneOf<pullarm::detail::DecisionKey> auto& x, auto visit) {
  visit("agent", x.agent);
  visit("round", x.round);
}

void each_field(OneOf<KeptContext> auto& x, auto visit) {
  visit("decision", x.decision);
  visit("values", x.values);
  visit("arms", x.arms);
  visit("available", x.available);
}

void each_field(OneOf<pullarm::detail::ContextState> auto& x, auto visit) {
  visit("model", x.model);
  visit("kept", x.kept);
}

void each_field(OneOf<pullarm::detail::ContextSums> auto& x, auto visit) {
  visit("pulls", x.pulls);
  visit("plain", x.plain);
  visit("basis", x.basis);
  visit("in_basis", x.in_basis);
}

void each_field(OneOf<pullarm::detail::Contribution> auto& x, auto visit) {
  visit("agent", x.agent);
  visit("version", x.version);
  visit("seed", x.seed);
  visit("forks", x.forks);
  visit("shift", x.shift);
  visit("sums", x.sums);
  visit("pending", x.pending);
  visit("digests", x.digests);
  visit("settled_through", x.settled_through);
  visit("context", x.context, IfAny{});
  visit("rewards", x.rewards, IfAny{});
  visit("context_is_gone", x.context_is_gone, IfAny{});
  visit("is_regular", x.is_regular, IfAny{});
}

void each_field(OneOf<pullarm::detail::HistoryState> auto& x, auto visit) {
  visit("forks", x.forks);
  visit("holder", x.holder);
  visit("has_peers", x.has_peers);
  visit("contributions", x.contributions);
  visit("others_open", x.others_open);
  visit("others_recent", x.others_recent);
}

void each_field(OneOf<AgentState, AgentStateView> auto& x, auto visit) {
  visit("options", x.options);
  visit("roster", x.roster);
  visit("model", x.model);
  visit("book", x.book);
  visit("history", x.history);
  visit("decisions", x.decisions);
  visit("shared_changes", x.shared_changes);
  visit("contexts", x.contexts, IfAny{});
}

}  // namespace pullarm::io::detail
