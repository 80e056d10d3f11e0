// A built-in policy with its type erased, as a policy string gives it.
#pragma once
#include <memory>
#include <pullarm/policies/forgetting_keys.hpp>
#include <pullarm/policies/keys.hpp>

namespace pullarm {

namespace detail {

/// All that is particular to one type in BuiltInTypes.
struct BuiltInType {
  std::size_t index;
  bool may_forget, identifies, is_contextual;
  std::string (*name)();
  std::vector<Key> (*keys)(const void* policy);  ///< The defaults, given null.
  bool (*set_key)(void* policy, const std::string& owner, const Key& key);
  std::shared_ptr<void> (*copy)(const void* policy);
};

/// built_in_list.hpp defines it.
template <class Entry>
PULLARM_COLD std::vector<Entry> built_in_entries();

}  // namespace detail

class BuiltInPolicy {
 public:
  BuiltInPolicy(const detail::BuiltInType& type, const void* policy)
      : type_(&type), policy_(type.copy(policy)) {}

  /// The policy that the others wrap, and the position of its type in BuiltInTypes.
  const void* inner() const { return policy_.get(); }
  std::size_t type_index() const { return type_->index; }
  const ForgettingKeys& forgetting() const { return forgetting_; }

  /// Whether it samples to find the best arm, not to earn.
  bool identifies() const { return type_->identifies; }
  bool is_contextual() const { return type_->is_contextual; }

  /// Its own, without those that make it forget.
  std::vector<Key> keys() const { return type_->keys(inner()); }

  /// As a policy string, with its own keys that differ from their defaults.
  std::string description() const {
    return detail::text_of_changes(type_->name(), keys(), type_->keys(nullptr));
  }

  /// Throws, under the text's name, for a key that it lacks or a value of the wrong form.
  BuiltInPolicy with_keys(const PolicyText& text) const {
    BuiltInPolicy changed(*type_, inner());
    changed.forgetting_ = forgetting_;
    for (const Key& key : text.keys) {
      if (!type_->set_key(changed.policy_.get(), text.name, key) &&
          !(type_->may_forget && set_key(changed.forgetting_, text.name, key)))
        refuse_key(text.name, key.name);
    }
    return changed;
  }

 private:
  [[noreturn]] void refuse_key(const std::string& owner, const std::string& key) const {
    std::vector<std::string> names;
    for (const Key& known : keys()) names.push_back(known.name);
    for (const Key& known : type_->may_forget ? keys_of(forgetting_) : std::vector<Key>())
      names.push_back(known.name);
    refuse(owner + ": each key",
           names.empty() ? "left out, as it has none" : "one of " + join(names, ", "),
           in_quotes(key));
  }

  const detail::BuiltInType* type_;
  std::shared_ptr<void> policy_;
  ForgettingKeys forgetting_;
};

struct CatalogueEntry {
  std::string name;
  BuiltInPolicy policy;
  std::string summary;  ///< Empty for a preset, which its description explains.
};

}  // namespace pullarm
