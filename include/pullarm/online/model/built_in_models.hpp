// Every built-in policy's model. pullarm::builtin compiles this once.
#pragma once
#include <pullarm/online/model/any_model.hpp>
#include <pullarm/policies/built_in_list.hpp>

namespace pullarm::detail {

/// One model serves a policy with and without forgetting, which halves what there is to compile.
template <class Erased>
Erased live_built_in(const BuiltInPolicy& policy) {
  return visit_built_in<BuiltInTypes>(policy, [&]<class P>(const P& inner) -> Erased {
    if constexpr (ForgettablePolicy<P>) {
      return Forgetful<P>{inner, policy.forgetting()};
    } else {
      return inner;
    }
  });
}

}  // namespace pullarm::detail
