// The latest contribution of each agent heard from, in an immutable tree. Forks share its branches,
// so a fork costs nothing and a merge visits only what differs, however many agents there have
// been.
#pragma once
#include <algorithm>
#include <array>
#include <memory>
#include <pullarm/online/data/agent_state.hpp>
#include <tuple>

namespace pullarm::detail {

class ContributionMap {
 public:
  const Contribution* find(std::uint64_t agent) const {
    const Node* node = root_.get();
    for (int shift = 0; node != nullptr && !node->leaf; shift += bits)
      node = node->children[digit(agent, shift)].get();
    return node != nullptr && node->leaf->agent == agent ? node->leaf.get() : nullptr;
  }

  /// One whose pending decisions lapse by that count of rewards, if there is any.
  const Contribution* lapsed_by(std::uint64_t rewards) const {
    const auto is_due = [&](const Branch& branch) { return branch && branch->lapses <= rewards; };
    if (!is_due(root_)) return nullptr;
    const Node* node = root_.get();
    while (!node->leaf)
      node = std::find_if(node->children.begin(), node->children.end(), is_due)->get();
    return node->leaf.get();
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    walk(root_, visit);
  }

  /// Unless there is a later version already.
  void put(Contribution contribution) {
    const auto leaf = std::make_shared<const Contribution>(std::move(contribution));
    const std::uint64_t lapses = leaf->pending.lapses == 0 ? never : leaf->pending.lapses;
    root_ = unite(root_, std::make_shared<const Node>(Node{leaf, {}, lapses}), 0, [](auto...) {});
  }

  /// Takes the later version of each. Calls meet(ours, theirs), with null for none, on all of
  /// theirs that are not the very same object here.
  template <class Meet>
  void take_from(const ContributionMap& other, const Meet& meet) {
    root_ = unite(root_, other.root_, 0, meet);
  }

 private:
  static constexpr int bits = 2;
  static constexpr std::uint64_t never = ~std::uint64_t{0};
  struct Node;
  using Branch = std::shared_ptr<const Node>;
  using Children = std::array<Branch, 1 << bits>;

  struct Node {
    std::shared_ptr<const Contribution> leaf;
    Children children;
    std::uint64_t lapses;  ///< The earliest beneath it.
  };

  static std::size_t digit(std::uint64_t agent, int shift) {
    return agent >> shift & ((1 << bits) - 1);
  }

  template <class Visit>
  static void walk(const Branch& branch, const Visit& visit) {
    if (!branch) return;
    if (branch->leaf) visit(*branch->leaf);
    for (const Branch& child : branch->children) walk(child, visit);
  }

  static Children children_of(const Branch& branch, int shift) {
    Children children = branch->children;
    if (branch->leaf) children[digit(branch->leaf->agent, shift)] = branch;
    return children;
  }

  // Where either would do it keeps theirs, so that agents that merge come to share their branches.
  template <class Meet>
  static Branch unite(const Branch& ours, const Branch& theirs, int shift, const Meet& meet) {
    if (!theirs || ours == theirs) return ours;
    if (!ours) {
      walk(theirs, [&](const Contribution& offered) { meet(nullptr, &offered); });
      return theirs;
    }
    if (ours->leaf && theirs->leaf && ours->leaf->agent == theirs->leaf->agent) {
      meet(ours->leaf.get(), theirs->leaf.get());
      return std::tie(ours->leaf->version, ours->lapses) >
                     std::tie(theirs->leaf->version, theirs->lapses)
                 ? ours
                 : theirs;
    }
    Children united = children_of(ours, shift);
    const Children offered = children_of(theirs, shift);
    for (std::size_t i = 0; i < united.size(); ++i)
      united[i] = unite(united[i], offered[i], shift + bits, meet);
    if (united == theirs->children) return theirs;
    if (united == ours->children) return ours;
    std::uint64_t lapses = never;
    for (const Branch& child : united) lapses = std::min(lapses, child ? child->lapses : never);
    return std::make_shared<const Node>(Node{nullptr, united, lapses});
  }

  Branch root_;
};

}  // namespace pullarm::detail
