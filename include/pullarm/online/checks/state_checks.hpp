// Checks an agent's options, and a state that came from outside.
#pragma once
#include <pullarm/core/named_features.hpp>
#include <pullarm/online/model/roster.hpp>
#include <pullarm/online/model/rows.hpp>

namespace pullarm::detail {

inline void require_floor_fits(const AgentOptions& options, std::size_t arms) {
  require_within("min_probability, with " + std::to_string(arms) + " arms,",
                 options.min_probability, 0, 1 / static_cast<double>(arms));
}

/// Checks the arms and the options, and gives the problem that they pose.
inline Problem problem_of(const AgentOptions& options, const Roster& roster) {
  Problem problem{require_arm_count(roster.size()), options.horizon, options.rewards};
  require_arm_count(roster.ids());
  require_floor_fits(options, problem.arms);
  require_count("probability_draws", options.probability_draws, 0, 10'000'000);
  if (options.horizon) require_count("horizon", *options.horizon, 1, limits::horizon);
  if (options.unreported) options.rewards.require("unreported", *options.unreported);
  for (const ArmState& arm : roster.state().arms) problem.names.push_back(arm.name);
  problem.features = options.features;
  problem.arm_features = options.arm_features;
  if (!options.numbers.empty() || !options.categories.empty()) {
    if (options.features > 0)
      throw std::invalid_argument("give `features`, or `numbers` and `categories`, but not both");
    problem.features =
        NamedFeatures::length_for(options.numbers.size(), options.categories.size(), options.slots);
  }
  return problem;
}

/// All that can be checked without the policy.
class StateCheck {
 public:
  explicit StateCheck(const AgentState& state)
      : state_(state), arms_(state.roster.arms.size()), width_(state.model.typical.size()) {
    check_roster();
    check_model();
    check_book();
    check_decisions();
    check_history();
  }

 private:
  static constexpr std::uint64_t most = std::uint64_t{1} << 48;

  static void require(bool holds, const char* what) {
    if (!holds) throw std::invalid_argument(std::string("the agent's state is damaged: ") + what);
  }
  static bool finite(const std::vector<double>& values) {
    return std::all_of(values.begin(), values.end(), [](double x) { return std::isfinite(x); });
  }
  static bool is_probability(double value) { return value >= 0 && value <= 1; }
  static bool is_reward(double value) { return std::abs(value) <= no_reward; }

  bool fits(const SparseRows& rows, std::size_t width) const {
    return finite(rows.values) && rows.values.size() == rows.arms.size() * width &&
           std::all_of(rows.arms.begin(), rows.arms.end(), [&](auto arm) { return arm < arms_; });
  }

  void check_roster() const {
    std::vector<bool> listed(arms_);
    for (const std::uint32_t id : state_.roster.order) {
      require(id < arms_ && !listed[id], "the order of its arms");
      listed[id] = true;
    }
    for (std::size_t id = 0; id < arms_; ++id)
      require(listed[id] != state_.roster.arms[id].removed, "the order of its arms");
  }

  void check_model() const {
    const ModelState& model = state_.model;
    require(width_ >= moments_an_arm && model.sums.size() == arms_ * width_ && finite(model.sums),
            "its sums");
    for (std::size_t i = 0; i < model.sums.size(); i += width_)
      require(model.sums[i] >= 0, "a negative count");
    require(model.rewards < most && model.steps < most && is_reward(model.shift.value_or(0)),
            "its counts or shift");
    require(model.extremes.size() == 2 * arms_ && finite(model.extremes) && finite(model.window) &&
                finite(model.evidence) && finite(model.pool) && finite(model.typical) &&
                fits(model.starts, width_),
            "its statistics");
    require(model.threshold.empty() || (model.threshold.size() == 2 && finite(model.threshold)),
            "its threshold");
  }

  void check_book() const {
    const BookState& book = state_.book;
    require(book.round < most && book.most_open < most, "its round");
    require(book.recent.size() == arms_ * moments_an_arm && finite(book.recent) &&
                is_reward(book.silence.reward.value_or(0)),
            "its recent rewards");
    require(book.selections.size() == arms_, "its selections");
    for (const Selections& own : book.selections) {
      require(own.count <= book.round && is_probability(own.probability) &&
                  finite({own.inverse_probabilities, own.earlier_pulls, own.weight}),
              "its selections");
    }
  }

  void check_decisions() const {
    std::uint64_t round = 0;
    for (const DecisionRecord& each : state_.decisions) {
      require(each.round > round && each.round <= state_.book.round && each.arm < arms_ &&
                  each.stage <= Stage::answered && is_probability(each.probability) &&
                  is_reward(each.reward) && std::isfinite(each.earlier_pulls) &&
                  (each.is_open() ? !state_.roster.arms[each.arm].removed : round > 0),
              "an open decision");
      round = each.round;
    }
    for (const KeptContext& each : state_.contexts.kept) {
      require(each.arms <= arms_ &&
                  std::all_of(each.values.begin(), each.values.end(),
                              [](double x) { return std::abs(x) <= limits::feature; }),
              "a decision's context");
    }
    for (const SharedChange& each : state_.shared_changes) {
      require(each.arm < arms_ && each.stage <= Stage::answered &&
                  is_probability(each.probability) && is_reward(each.before) &&
                  is_reward(each.after) && std::abs(each.uniform) <= 1,
              "a settled decision");
    }
  }

  void check_history() const {
    const HistoryState& history = state_.history;
    require(finite(history.others_recent) && history.others_recent.size() % moments_an_arm == 0 &&
                history.others_recent.size() <= arms_ * moments_an_arm,
            "other agents' recent rewards");
    for (const Contribution& each : history.contributions) {
      require(is_reward(each.shift) && is_reward(each.pending.silence) && fits(each.sums, width_) &&
                  fits(each.pending.recent, moments_an_arm) && finite(each.context.pulls) &&
                  finite(each.context.plain) && finite(each.context.in_basis),
              "another agent's part");
    }
  }

  const AgentState& state_;
  std::size_t arms_, width_;
};

}  // namespace pullarm::detail
