// Tells the totals and subtotals in a table of counts from its arms. A label alone never decides,
// since an arm may be called "Total Gym": the row's counts must be those of a total too.
#pragma once
#include <numeric>
#include <pullarm/io/csv/labels.hpp>
#include <set>

namespace pullarm::io::detail {

class TotalRows {
 public:
  using Counts = std::vector<double>;

  /// A row whose label, or lack of a name, suggests a total.
  struct Suspect {
    Counts counts;
    TotalLabel label;
    bool nameless;
    bool is_total = false;
    Counts plain_before{};  ///< The sum of the other kind of row, up to this one.
  };

  explicit TotalRows(std::size_t columns) : plain_(columns) {}

  void add_plain(const Counts& counts) {
    if (plain_rows_++ == 0) first_ = counts;
    last_ = counts;
    add(plain_, counts, 1);
    largest_ = std::max(largest_, size_of(counts));
  }

  void add_suspect(Suspect row) {
    row.plain_before = plain_;
    suspects_.push_back(std::move(row));
  }

  const std::vector<Suspect>& suspects() const { return suspects_; }

  /// For one that adds up the other rows of its own arm.
  void mark(std::size_t suspect) { suspects_[suspect].is_total = true; }

  /// Judges each suspect, and returns the first that could be either.
  std::optional<std::size_t> settle() {
    mark_sums(false);
    mark_sums(true);
    // Two arms may well have the same counts, so a total of one row needs others beside it.
    const bool has_totals =
        std::any_of(suspects_.begin(), suspects_.end(), [&](const Suspect& row) {
          return row.is_total && (row.label == TotalLabel::plain || size_of(row.counts) > largest_);
        });
    for (Suspect& row : suspects_) row.is_total = row.is_total && has_totals;
    Counts arms = plain_;
    for (const Suspect& row : suspects_) {
      if (!row.is_total && row.label != TotalLabel::plain) add(arms, row.counts, 1);
    }
    if (size_of(arms) > 0) {
      mark_block(suspects_.rbegin(), suspects_.rend(), plain_, arms);
      mark_block(suspects_.begin(), suspects_.end(), Counts(plain_.size()), arms);
    }
    for (std::size_t i = 0; i < suspects_.size() && plain_rows_ > 0; ++i) {
      const Suspect& row = suspects_[i];
      const bool doubtful =
          row.label == TotalLabel::plain
              ? size_of(row.counts) > largest_
              : row.nameless && plain_rows_ > 1 && size_of(row.counts) >= size_of(plain_);
      if (!row.is_total && doubtful) return i;
    }
    return {};
  }

  /// "first" or "last" if that row has no such label and yet adds up all the others.
  std::optional<std::string_view> unlabelled_total() const {
    for (const auto& [place, counts] : {std::pair{"last", last_}, std::pair{"first", first_}}) {
      Counts twice = counts;
      add(twice, counts, 1);
      if (plain_rows_ > 2 && twice == plain_) return place;
    }
    return {};
  }

  /// Whether these sums start with the counts of the first or the last row.
  bool is_edge_row(const std::vector<double>& sums) const {
    const auto starts_with = [&](const Counts& row) {
      return sums.size() >= row.size() && std::equal(row.begin(), row.end(), sums.begin());
    };
    return starts_with(first_) || starts_with(last_);
  }

  /// Among a few small counts, a sum may be chance.
  bool sums_are_telling() const { return plain_rows_ > 3 || size_of(plain_) >= 2000; }

 private:
  static double size_of(const Counts& counts) {
    return std::accumulate(counts.begin(), counts.end(), 0.0);
  }
  static void add(Counts& sum, const Counts& counts, double times) {
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += times * counts[i];
  }

  /// Marks each suspect that adds up the arms between it and an earlier total or the table's edge.
  void mark_sums(bool upward) {
    Counts suspected_arms(plain_.size());
    std::set<Counts> at_boundaries{suspected_arms};
    for (std::size_t i = 0; i < suspects_.size(); ++i) {
      Suspect& row = suspects_[upward ? suspects_.size() - 1 - i : i];
      Counts so_far = suspected_arms;
      if (upward) add(so_far, plain_, 1);
      add(so_far, row.plain_before, upward ? -1 : 1);
      Counts start = so_far;
      add(start, row.counts, -1);
      row.is_total = row.is_total || at_boundaries.contains(start);
      if (row.is_total) at_boundaries.insert(so_far);
      if (!row.is_total && row.label != TotalLabel::plain) add(suspected_arms, row.counts, 1);
    }
  }

  /// Plainly labelled rows at the table's edge go together, if one is as large as all the arms.
  /// The others are then parts of it, or of a wider whole.
  template <class Iterator>
  static void mark_block(Iterator first, Iterator last, const Counts& edge, const Counts& arms) {
    last = std::find_if(first, last, [&](const Suspect& row) {
      return row.plain_before != edge || !(row.is_total || row.label == TotalLabel::plain);
    });
    const bool has_whole = std::any_of(first, last, [&](const Suspect& row) {
      return row.is_total || size_of(row.counts) >= size_of(arms);
    });
    for (; has_whole && first != last; ++first) first->is_total = true;
  }

  Counts plain_, first_, last_;
  std::uint64_t plain_rows_ = 0;
  double largest_ = 0;
  std::vector<Suspect> suspects_;
};

}  // namespace pullarm::io::detail
