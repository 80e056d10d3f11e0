// Samplers of a finite distribution. Each turns one uniform draw into a value.
#pragma once
#include <array>
#include <numeric>
#include <pullarm/numeric/math.hpp>
#include <span>
#include <variant>
#include <vector>

namespace pullarm {

/// A value and its weight. Samplers expect positive weights, on any scale.
struct Outcome {
  double value;
  double weight;
};

inline double total_weight(const std::vector<Outcome>& outcomes) {
  return std::accumulate(outcomes.begin(), outcomes.end(), 0.0,
                         [](double total, const Outcome& next) { return total + next.weight; });
}

/// Compares the draw with every cumulative probability, with no branch. For a few values only.
class CumulativeTable {
 public:
  static constexpr std::size_t most_values = 5;

  CumulativeTable() = default;
  explicit CumulativeTable(const std::vector<Outcome>& outcomes) {
    const double total = total_weight(outcomes);
    double below = 0;
    from_.fill(infinity);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      from_.at(i) = below / total;
      values_.at(i) = outcomes[i].value;
      below += outcomes[i].weight;
    }
  }

  template <Number Real>
  PULLARM_INLINE Real operator()(const Real& uniform) const {
    Real value(values_[0]);
    PULLARM_UNROLL(4)
    for (std::size_t i = 1; i < most_values; ++i) {
      value = math::select(uniform >= from_[i], Real(values_[i]), value);
    }
    return value;
  }

  // Compilers turn scalar selects into branches, which random draws defeat; a count has none.
  PULLARM_INLINE double operator()(double uniform) const {
    std::size_t passed = 0;
    PULLARM_UNROLL(4)
    for (std::size_t i = 1; i < most_values; ++i) passed += uniform >= from_[i] ? 1U : 0U;
    return values_[passed];
  }

 private:
  std::array<double, most_values> from_{}, values_{};
};

/// One lookup whatever the number of values. Vose (1991), "A Linear Algorithm for Generating Random
/// Numbers with a Given Distribution".
class AliasTable {
 public:
  struct Column {
    double split;
    double value[2];  ///< Below the split and above it.
  };

  /// The table, wherever its columns are.
  struct View {
    const Column* columns;
    double width;

    template <Number Real>
    PULLARM_INLINE Real operator()(const Real& uniform) const {
      double positions[lanes<Real>];
      NumberOps<Real>::store(positions, uniform * width);
      return NumberOps<Real>::generate([&](std::size_t lane) {
        const auto whole = static_cast<std::int64_t>(positions[lane]);
        const Column& column = columns[whole];
        return column.value[positions[lane] - static_cast<double>(whole) >= column.split ? 1 : 0];
      });
    }
  };

  explicit AliasTable(const std::vector<Outcome>& outcomes)
      : width_(static_cast<double>(outcomes.size())) {
    const double total = total_weight(outcomes);
    std::vector<std::size_t> short_ones;
    std::vector<std::size_t> tall_ones;
    for (const Outcome& outcome : outcomes) {
      const double height = outcome.weight / total * width_;
      (height < 1 ? short_ones : tall_ones).push_back(columns_.size());
      columns_.push_back({height, {outcome.value, outcome.value}});
    }
    while (!short_ones.empty() && !tall_ones.empty()) {
      Column& filled = columns_[short_ones.back()];
      Column& donor = columns_[tall_ones.back()];
      short_ones.pop_back();
      filled.value[1] = donor.value[0];
      donor.split -= 1 - filled.split;
      if (donor.split < 1) {
        short_ones.push_back(tall_ones.back());
        tall_ones.pop_back();
      }
    }
  }

  template <Number Real>
  PULLARM_HOST_INLINE Real operator()(const Real& uniform) const {
    return View{columns_.data(), width_}(uniform);
  }

  template <class Copy>
  View copied(Copy& copy) const {
    return {copy(std::span(columns_)), width_};
  }

 private:
  double width_;
  std::vector<Column> columns_;
};

/// Whichever of the two is faster for the number of values, so O(1) a draw.
class DiscreteTable {
 public:
  explicit DiscreteTable(const std::vector<Outcome>& outcomes)
      : table_(outcomes.size() <= CumulativeTable::most_values ? Table(CumulativeTable(outcomes))
                                                               : Table(AliasTable(outcomes))) {}

  template <Number Real>
  PULLARM_HOST_INLINE Real operator()(const Real& uniform) const {
    if (const auto* small = std::get_if<CumulativeTable>(&table_)) return (*small)(uniform);
    return (*std::get_if<AliasTable>(&table_))(uniform);
  }

  /// What a GPU samples from.
  struct Copied {
    CumulativeTable small;
    AliasTable::View large;

    PULLARM_INLINE double operator()(double uniform) const {
      return large.columns == nullptr ? small(uniform) : large(uniform);
    }
  };

  template <class Copy>
  Copied copied(Copy& copy) const {
    if (const auto* small = std::get_if<CumulativeTable>(&table_)) return {*small, {}};
    return {{}, std::get<AliasTable>(table_).copied(copy)};
  }

 private:
  using Table = std::variant<CumulativeTable, AliasTable>;
  Table table_;
};

}  // namespace pullarm
