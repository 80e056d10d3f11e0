// Turns rows of counts into arms: names them, pools those that --arm-column names alike, and leaves
// out blank rows and totals.
#pragma once
#include <pullarm/io/row_reader.hpp>
#include <pullarm/io/tallies.hpp>
#include <pullarm/io/total_rows.hpp>

namespace pullarm::io::detail {

/// Each arm's name, and the sum of its rows.
struct ArmRows {
  std::vector<std::string> names{};
  std::vector<std::vector<double>> sums{};
};

class ArmRowsReader {
 public:
  /// `numeric` are the columns that hold a row's figures. Of the sums read from them, the first
  /// `counted` are counts of observations.
  ArmRowsReader(RowReader& table, const TableOptions& options, std::vector<std::size_t> numeric,
                std::size_t counted)
      : table_(table),
        options_(options),
        numeric_(std::move(numeric)),
        named_(!options.arm_column.empty()),
        name_column_(named_ ? table.column(options.arm_column) : table.first_label_column()),
        totals_(counted),
        counts_(counted) {
    for (const std::size_t column : numeric_) table.expect_numbers(column);
  }

  /// read_sums(sums) reads the current row, or returns false to pass over it.
  template <class ReadSums>
  ArmRows read(ReadSums read_sums, std::vector<std::string>& notes) && {
    for (std::vector<double> sums; table_.next_match();) {
      const bool blank = std::all_of(numeric_.begin(), numeric_.end(), [&](std::size_t column) {
        return table_.means_blank(table_.text(column));
      });
      if (blank || (named_ && table_.names_no_arm(name_column_, false)) || !read_sums(sums)) {
        ++blank_rows_;
      } else {
        add_row(sums);
      }
    }
    settle_totals(notes);
    if (blank_rows_ > 0)
      notes.push_back(fmt::format("Rows with no arm or no figures, skipped: {}.", blank_rows_));
    if (pooled_rows_ > 0)
      notes.push_back(fmt::format("Rows added to an earlier one of their name: {}.", pooled_rows_));
    return named_arms(notes);
  }

 private:
  struct Arm {
    std::string name;
    std::uint64_t row;
    std::vector<double> sums{};  ///< Empty if it has had only totals.
  };

  bool is_numeric(std::size_t column) const {
    return std::count(numeric_.begin(), numeric_.end(), column) > 0;
  }

  void add_row(const std::vector<double>& sums) {
    const std::string_view name = table_.arm_name(name_column_);
    std::size_t arm = arms_.size();
    if (named_ && !name.empty()) {
      const std::size_t number = index_[name];
      if (number == arm_of_name_.size()) arm_of_name_.push_back(arm);
      arm = arm_of_name_[number];
    }
    if (arm == arms_.size()) {
      require_arm_count(arm + 1);
      arms_.push_back({std::string(name), table_.row()});
    }
    std::copy_n(sums.begin(), counts_.size(), counts_.begin());
    const TotalLabel label =
        std::max(table_.total_label(), name.empty() ? TotalLabel::possible : TotalLabel::none);
    if (label == TotalLabel::none || options_.rows.as_is) {
      totals_.add_plain(counts_);
      add_to(arm, sums);
    } else {
      totals_.add_suspect({counts_, label, std::string(name), table_.line()});
      held_back_.emplace_back(arm, sums);
    }
  }

  void add_to(std::size_t arm, const std::vector<double>& sums) {
    std::vector<double>& own = arms_[arm].sums;
    if (!own.empty()) ++pooled_rows_;
    own.resize(sums.size());
    for (std::size_t i = 0; i < sums.size(); ++i) own[i] += sums[i];
  }

  [[noreturn]] void refuse_total(std::string_view why) const {
    table_.fail_file(fmt::format("{}; leave it out with --where '{}!=NAME', or give --as-is", why,
                                 table_.option_name(name_column_)));
  }

  void settle_totals(std::vector<std::string>& notes) {
    std::vector<std::string> lines;
    try {
      auto held = held_back_.begin();
      for (const TotalRows::Suspect& row : totals_.settle()) {
        if (!row.is_total) add_to(held->first, held->second);
        if (row.is_total && lines.size() <= 10)
          lines.push_back(lines.size() < 10 ? std::to_string(row.line) : "...");
        ++held;
      }
    } catch (const std::invalid_argument& doubt) {
      refuse_total(doubt.what());
    }
    if (!lines.empty()) notes.push_back("Totals, not arms, on lines: " + join(lines, ", ") + ".");
    const auto place = totals_.unlabelled_total();
    if (!place || !lines.empty() || options_.rows.as_is) return;
    if (totals_.sums_are_telling())
      refuse_total(fmt::format("its {} row adds up the others", *place));
    notes.push_back(fmt::format("The {} row adds up the others, but is read as an arm.", *place));
  }

  ArmRows named_arms(std::vector<std::string>& notes) {
    std::erase_if(arms_, [](const Arm& arm) { return arm.sums.empty(); });
    if (arms_.empty()) table_.fail_file("no row has both an arm and its figures");
    std::set<std::string_view> distinct;
    for (const Arm& arm : arms_) distinct.insert(arm.name);
    const bool repeats = distinct.size() < arms_.size();
    if (!named_ && repeats && !NumberStyle::is_number(arms_[0].name))
      notes.emplace_back("Each row is its own arm; --arm-column pools rows that it names alike.");
    const bool usable = named_ || !(repeats || is_numeric(name_column_));
    ArmRows rows;
    for (Arm& arm : arms_) {
      rows.names.push_back(usable && !arm.name.empty() ? arm.name : std::to_string(arm.row));
      rows.sums.push_back(std::move(arm.sums));
    }
    return rows;
  }

  RowReader& table_;
  const TableOptions& options_;
  std::vector<std::size_t> numeric_;
  bool named_;
  std::size_t name_column_;
  TotalRows totals_;
  TotalRows::Counts counts_;
  NameIndex index_;
  std::vector<std::size_t> arm_of_name_;
  std::vector<Arm> arms_;
  std::vector<std::pair<std::size_t, std::vector<double>>> held_back_;  ///< For each suspect.
  std::uint64_t blank_rows_ = 0, pooled_rows_ = 0;
};

}  // namespace pullarm::io::detail
