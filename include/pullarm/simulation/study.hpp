// Compares or sweeps policies of any types on the same arms and the same rewards.
#pragma once
#include <pullarm/simulation/axis.hpp>
#include <pullarm/simulation/results/ranking.hpp>
#include <pullarm/simulation/simulator.hpp>

namespace pullarm {

template <ExplainedArms A, BackEnd On = Cpu>
class Study {
 public:
  using Planner = std::function<Plan(const std::shared_ptr<const A>&, const RunOptions&)>;

  explicit Study(A arms, On /*back_end*/ = {}) { use_arms(std::move(arms)); }

  /// Policies that are added from here on play these arms, and earlier ones keep theirs.
  Study& use_arms(A arms) {
    arms_ = detail::shared(std::move(arms));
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
    contenders_.push_back({std::move(label), std::move(parameters), std::move(planner), arms_});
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
    together(options.ranks, [&] { check_plans(plans_for(some, options), options); });
  }

  /// The least of many noisy means flatters itself. This runs the leaders of a ranking that run()
  /// gave, and any labels in `also`, on fresh rewards: those of the next seed.
  Ranking confirm(const Ranking& ranking, RunOptions options, std::size_t leaders = 10,
                  const std::vector<std::string>& also = {}) const {
    require_count("the ranking's entries", ranking.entries.size(), contenders_.size(),
                  contenders_.size());
    for (const std::string& label : also) ranking[label];
    std::vector<std::size_t> chosen;
    for (const Placing& placing : ranking.placings()) {
      if (placing.rank <= leaders || std::count(also.begin(), also.end(), placing.entry->label)) {
        chosen.push_back(static_cast<std::size_t>(placing.entry - ranking.entries.data()));
      }
    }
    options.seed = ranking.entries.at(0).result.seed() + 1;
    return run_only(chosen, options);
  }

  const A& arms() const { return *arms_; }

 private:
  struct Contender {
    std::string label;
    std::vector<Key> parameters;
    Planner planner;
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

  std::vector<Plan> plans_for(const std::vector<std::size_t>& chosen,
                              const RunOptions& options) const {
    require_count("the number of policies", chosen.size(), 1, limits::cells);
    std::vector<Plan> plans;
    plans.reserve(chosen.size());
    for (const std::size_t index : chosen) {
      plans.push_back(contenders_[index].planner(contenders_[index].arms, options));
      plans.back().label = contenders_[index].label;
    }
    return plans;
  }

  Ranking run_only(const std::vector<std::size_t>& chosen, const RunOptions& options) const {
    const std::vector<Plan> plans =
        together(options.ranks, [&] { return plans_for(chosen, options); });
    std::vector<Result> results = run_plans(plans, options);
    Ranking ranking;
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      const Contender& contender = contenders_[chosen[i]];
      ranking.entries.push_back({contender.label, contender.parameters, std::move(results[i])});
    }
    return ranking;
  }

  std::shared_ptr<const A> arms_;
  std::vector<Contender> contenders_;
};

}  // namespace pullarm
