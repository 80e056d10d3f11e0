// A policy and a model whose type is chosen at run time.
#pragma once
#include <pullarm/core/erased.hpp>
#include <pullarm/core/explained.hpp>
#include <pullarm/online/model/model.hpp>

namespace pullarm {

/// Any policy that an Agent can run, users' own included, with its type erased.
class AnyPolicy {
 public:
  template <FormulaPolicy P>
  // NOLINTNEXTLINE(google-explicit-constructor): converts as std::function does
  requires ExplainedFormulaPolicy<P> AnyPolicy(const P& policy)
      : policy_(detail::erased(policy)),
        make_(make<P>),
        learns_(!detail::IgnoresRewards<RuleOf<P>>) {}

  /// For a policy with a model of its own kind.
  AnyPolicy(std::shared_ptr<const void> policy,
            detail::ModelInterface* (*make_model)(const void*, const Problem&))
      : policy_(std::move(policy)), make_(make_model), learns_(true) {}

  /// False if it gives each arm the same chance in every round, whatever the rewards.
  bool learns() const { return learns_; }

  std::unique_ptr<detail::ModelInterface> model_for(const Problem& problem) const {
    return std::unique_ptr<detail::ModelInterface>(make_(policy_.get(), problem));
  }

 private:
  template <FormulaPolicy P>
  PULLARM_COLD static detail::ModelInterface* make(const void* policy, const Problem& problem) {
    return new detail::Model<P>(*static_cast<const P*>(policy), problem);
  }

  std::shared_ptr<const void> policy_;
  detail::ModelInterface* (*make_)(const void*, const Problem&);
  bool learns_;
};

namespace detail {

class AnyModel {
 public:
  static constexpr bool may_merge = true;

  AnyModel(const AnyPolicy& policy, const Problem& problem) : model_(policy.model_for(problem)) {}
  AnyModel(const AnyModel& other) : model_(other.model_->clone()) {}
  AnyModel(AnyModel&&) = default;
  AnyModel& operator=(AnyModel&&) = default;
  ~AnyModel() = default;

  ModelInterface* operator->() { return model_.get(); }
  const ModelInterface* operator->() const { return model_.get(); }
  ModelInterface& operator*() { return *model_; }
  const ModelInterface& operator*() const { return *model_; }

 private:
  std::unique_ptr<ModelInterface> model_;
};

template <class P>
struct ModelFor {
  using type = Model<P>;
};
template <>
struct ModelFor<AnyPolicy> {
  using type = AnyModel;
};

}  // namespace detail
}  // namespace pullarm
