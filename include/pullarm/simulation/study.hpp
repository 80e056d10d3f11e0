// Compares or sweeps policies of any types on the same arms and the same rewards.
#pragma once
#include <pullarm/simulation/axis.hpp>
#include <pullarm/simulation/group.hpp>
#include <pullarm/simulation/results/groups.hpp>
#include <pullarm/simulation/results/ranking.hpp>
#include <pullarm/simulation/simulator.hpp>
#include <unordered_set>

namespace pullarm {

template <ExplainedArms A, BackEnd On = Cpu>
class Study {
 public:
  using Planner = std::function<Plan(const std::shared_ptr<const A>&, const RunOptions&)>;

  explicit Study(A arms, On /*back_end*/ = {}) { use_arms(std::move(arms)); }

  /// Every policy plays every group. The ranking is of the totals, and holds one for each group.
  explicit Study(std::vector<Group<A>> groups, On /*back_end*/ = {}) {
    require_count("the number of groups", groups.size(), 1, limits::plans);
    std::unordered_set<std::string> names;
    for (auto& [facts, arms] : groups) {
      if (!names.insert(facts.name).second || facts.name.empty())
        refuse("each group's name", "its own, and not empty", in_quotes(facts.name));
      groups_.push_back({std::move(facts), detail::shared(std::move(arms))});
    }
    arms_ = groups_[0].arms;
  }

  /// Policies that are added from here on play these arms, and earlier ones keep theirs.
  Study& use_arms(A arms) {
    if (!groups_.empty()) refuse("use_arms", "for a study without groups", "one with them");
    arms_ = detail::shared(std::move(arms));
    return *this;
  }

  /// Policies that are added from here on get their rewards in this way, whatever run() is told.
  Study& use_delivery(const Delivery& delivery) {
    delivery_ = delivery;
    return *this;
  }

  template <ExplainedPolicy P>
  Study& add(std::string label, P policy, std::vector<Key> parameters = {}) {
    const auto planner = [policy = std::move(policy)](const std::shared_ptr<const A>& arms,
                                                      const RunOptions& options) {
      return On::plan(policy, arms, options);
    };
    return add_planner(std::move(label), planner, std::move(parameters));
  }

  /// For a policy whose type is erased or compiled elsewhere.
  Study& add_planner(std::string label, Planner planner, std::vector<Key> parameters = {}) {
    require_count("the number of policies", contenders_.size() + 1, 1, limits::cells);
    contenders_.push_back(
        {std::move(label), std::move(parameters), std::move(planner), arms_, delivery_});
    return *this;
  }

  /// Adds make_policy(value, ...) for every combination of the axes' values, labelled
  /// "label:name=value,...".
  template <class Make, class... Values>
  requires ExplainedPolicy<std::invoke_result_t<Make, Values...>> Study& sweep(
      const std::string& label, Make make_policy, const Axis<Values>&... axes) {
    const double cells = (1.0 * ... * static_cast<double>(axes.values.size()));
    require_within("the number of cells", cells, 1, limits::cells);
    add_cells({label, {}}, make_policy, axes...);
    return *this;
  }

  /// Every policy is checked before any is run.
  Ranking run(const RunOptions& options) const {
    std::vector<std::size_t> all(contenders_.size());
    std::iota(all.begin(), all.end(), 0);
    return run_only(all, options);
  }

  /// Throws what run() would before its first round, if it were to run only `most` of the policies.
  void check(const RunOptions& options, std::size_t most = limits::cells) const {
    std::vector<std::size_t> some(std::min(most, contenders_.size()));
    std::iota(some.begin(), some.end(), 0);
    together(options.ranks, [&] { check_plans(plans_for(some, options), for_totals(options)); });
  }

  /// The least of many noisy means flatters itself. This runs the leaders of a ranking that run()
  /// gave, and any labels in `also`, on fresh rewards: those of the next seed.
  Ranking confirm(const Ranking& ranking, RunOptions options, std::size_t leaders = 10,
                  const std::vector<std::string>& also = {}) const {
    require_count("the ranking's entries", ranking.entries.size(), contenders_.size(),
                  contenders_.size());
    for (const std::string& label : also) ranking[label];
    std::vector<std::size_t> chosen;
    for (const Placing& placing : ranking.placings({}, ranking_metric(options))) {
      if (placing.rank <= leaders || std::count(also.begin(), also.end(), placing.entry->label)) {
        chosen.push_back(static_cast<std::size_t>(placing.entry - ranking.entries.data()));
      }
    }
    options.seed = ranking.entries.at(0).result.seed() + 1;
    return run_only(chosen, options);
  }

  /// With groups, the first one's.
  const A& arms() const { return *arms_; }

 private:
  struct Contender {
    std::string label;
    std::vector<Key> parameters;
    Planner planner;
    std::shared_ptr<const A> arms;
    std::optional<Delivery> delivery;
  };

  struct HeldGroup {
    GroupFacts facts;
    std::shared_ptr<const A> arms;
  };

  template <class Make>
  void add_cells(const PolicyText& text, const Make& make) {
    add(text.joined(), make(), text.keys);
  }

  template <class Make, class Value, class... Others>
  void add_cells(const PolicyText& text, const Make& make, const Axis<Value>& axis,
                 const Axis<Others>&... others) {
    for (const Value& value : axis.values) {
      PolicyText longer = text;
      longer.keys.push_back({axis.name, detail::key_text(value)});
      add_cells(
          longer, [&](const Others&... rest) { return make(value, rest...); }, others...);
    }
  }

  RunOptions for_totals(RunOptions options) const {
    if (groups_.empty()) return options;
    if (options.stop) throw std::invalid_argument("a stopping rule does not go with groups");
    std::uint64_t longest = 0;
    for (const HeldGroup& group : groups_)
      longest = std::max(longest, group.facts.horizon_under(options));
    options.horizon = longest;
    options.expected_rewards = true;
    return options;
  }

  /// By group, then contender.
  std::vector<Plan> plans_for(const std::vector<std::size_t>& chosen, RunOptions options) const {
    require_count("the number of policies", chosen.size(), 1, limits::cells);
    require_count("policies times groups", chosen.size() * groups_.size(), 0, limits::plans);
    std::vector<Plan> plans;
    const auto add_plans = [&](const RunOptions& shared, const HeldGroup* group) {
      for (const std::size_t index : chosen) {
        const Contender& contender = contenders_[index];
        RunOptions own = shared;
        if (contender.delivery) own.set_delivery(*contender.delivery);
        plans.push_back(contender.planner(group ? group->arms : contender.arms, own));
        plans.back().label = contender.label;
      }
    };
    for_totals(options).check();
    if (groups_.empty()) add_plans(options, nullptr);
    options.expected_rewards = true;
    for (const HeldGroup& group : groups_) {
      try {
        add_plans(group.facts.own_options(options), &group);
      } catch (const std::invalid_argument& error) {
        throw std::invalid_argument(
            std::string(error.what()).append(", in group ").append(in_quotes(group.facts.name)));
      }
    }
    return plans;
  }

  Ranking run_only(const std::vector<std::size_t>& chosen, const RunOptions& options) const {
    const std::vector<Plan> plans =
        together(options.ranks, [&] { return plans_for(chosen, options); });
    const RunOptions whole = for_totals(options);
    std::vector<Result> results = run_plans(plans, whole);
    const auto ranking_from = [&](Result* next) {
      Ranking ranking;
      for (const std::size_t index : chosen)
        ranking.entries.push_back(
            {contenders_[index].label, contenders_[index].parameters, std::move(*next++)});
      return ranking;
    };
    if (groups_.empty()) return ranking_from(results.data());
    std::vector<Ranking> by_group;
    for (const HeldGroup& group : groups_) {
      Ranking& own = by_group.emplace_back(ranking_from(&results[by_group.size() * chosen.size()]));
      own.name = group.facts.name;
      for (Entry& entry : own.entries) entry.result.measure_rewards_from(group.facts.zero);
    }
    return total_of(std::move(by_group), whole);
  }

  std::shared_ptr<const A> arms_;
  std::optional<Delivery> delivery_;
  std::vector<HeldGroup> groups_;
  std::vector<Contender> contenders_;
};

}  // namespace pullarm
