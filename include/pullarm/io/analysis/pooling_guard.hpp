// Takes back the claims of a verdict that pooling may have invented.
#pragma once
#include <pullarm/io/analysis/changed_split.hpp>
#include <pullarm/statistics/verdict/verdict_of.hpp>

namespace pullarm::io::detail {

class PoolingGuard {
 public:
  /// `empty` has the arms and their scale, and `given` the periods that the verdict went by.
  PoolingGuard(const TestRows& rows, const Observations& empty, const Periods& given,
               const VerdictOptions& options, Better better)
      : rows_(rows), empty_(empty), given_(given), options_(options), better_(better) {}

  /// Why no winner is named, or nothing.
  const std::string& withheld() const { return withheld_; }
  bool saw_change() const { return saw_change_; }

  /// Returns whether there were any columns to go by.
  bool check_columns(Verdict& verdict, bool by_reward) {
    const std::vector<Cut> cuts = CutFinder(rows_, given_, by_reward).likely();
    // The last is the finest, and so makes the best advice.
    for (auto cut = cuts.rbegin(); cut != cuts.rend() && withheld_.empty(); ++cut) {
      const SplitChange change = split_change(rows_, given_, cut->periods);
      if (change == SplitChange::plain ||
          (change == SplitChange::slight && verdict_by(cut->periods).winner != verdict.winner))
        withhold(verdict, cut->columns, "seems to have changed between the rows that were pooled");
    }
    return !cuts.empty();
  }

  /// A log's own order is weaker evidence of periods than a column, as a bandit changes the split
  /// all the time. There a claim stands if it also holds within short stretches of rows.
  void check_order(Verdict& verdict) {
    const Periods short_ones = stretches_of(rows_, empty_.size(), 5000);
    saw_change_ =
        split_change(rows_, given_, short_ones) != SplitChange::none ||
        split_change(rows_, given_, stretches_of(rows_, empty_.size(), 20)) != SplitChange::none;
    if (!saw_change_) return;
    const bool had_winner = verdict.winner.has_value();
    keep_if_agreed(verdict, verdict_by(short_ones));
    if (had_winner && !verdict.winner)
      withhold(verdict, {}, "seems to have changed along the file");
  }

 private:
  Verdict verdict_by(const Periods& periods) const {
    return verdict_of(rows_.observations(empty_, periods), options_, better_);
  }

  void withhold(Verdict& verdict, const std::vector<const RowLog::Labels*>& columns,
                std::string_view without_columns) {
    std::vector<std::string> headings;
    std::vector<std::string> advice;
    for (const RowLog::Labels& given : rows_.log->periods()) {
      if (!given.by_date) advice.push_back(given.option_name);
    }
    for (const RowLog::Labels* column : columns) {
      headings.push_back(in_quotes(column->heading));
      advice.push_back(column->option_name);
    }
    withheld_ = fmt::format(
        "the split of traffic {}, so if rates moved too, pooling would invent one; give "
        "`period_column` {}",
        columns.empty() ? std::string(without_columns) : "changed with " + join(headings, " and "),
        columns.empty() ? "to compare within periods, or `as_is` if there were none"
                        : in_quotes(join(advice, ",")));
    verdict.winner.reset();
    verdict.more_needed = std::nan("");
    for (ArmVerdict& arm : verdict.arms) {
      arm.status = Status::undecided;
      arm.share = 1 / static_cast<double>(verdict.arms.size());
    }
  }

  const TestRows& rows_;
  const Observations& empty_;
  const Periods& given_;
  VerdictOptions options_;
  Better better_;
  std::string withheld_;
  bool saw_change_ = false;
};

}  // namespace pullarm::io::detail
