// The sums behind a contextual model, which agents add up when they merge.
#pragma once
#include <algorithm>
#include <cstdint>
#include <vector>

namespace pullarm::detail {

/// Each list has one model's sums after another's, so an added arm lengthens it.
struct ContextSums {
  std::vector<double> pulls{};
  std::vector<double> plain{};     ///< Over the features as they were given.
  std::uint64_t basis = 0;         ///< Stands for the features that the model made for itself.
  std::vector<double> in_basis{};  ///< Over those. They mean nothing in another basis.

  std::size_t size() const { return plain.size() + in_basis.size(); }

  void add(const ContextSums& other, double times, bool with_basis = true) {
    add_list(pulls, other.pulls, times);
    add_list(plain, other.plain, times);
    if (with_basis && basis == other.basis) add_list(in_basis, other.in_basis, times);
  }

  bool operator==(const ContextSums&) const = default;

 private:
  static void add_list(std::vector<double>& to, const std::vector<double>& from, double times) {
    to.resize(std::max(to.size(), from.size()));
    for (std::size_t i = 0; i < from.size(); ++i) to[i] += times * from[i];
  }
};

}  // namespace pullarm::detail
