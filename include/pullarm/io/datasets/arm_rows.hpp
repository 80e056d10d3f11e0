// Turns rows of counts into arms: names them, pools those that `arm_column` names alike, and leaves
// out blank rows and totals.
#pragma once
#include <pullarm/io/datasets/group_column.hpp>
#include <pullarm/io/datasets/total_rows.hpp>

namespace pullarm::io::detail {

/// In one group, each arm's name and the sum of its rows.
struct ArmRows {
  std::vector<std::string> names{};
  std::vector<std::vector<double>> sums{};
};

class ArmRowsReader {
 public:
  /// `numeric` are the columns that hold a row's figures. Of the sums read from them, the first
  /// `counted` are counts of observations.
  ArmRowsReader(RowReader& table, GroupColumn& groups, const TableOptions& options,
                std::vector<std::size_t> numeric, std::size_t counted)
      : table_(table),
        groups_(groups),
        options_(options),
        numeric_(std::move(numeric)),
        named_(!options.arm_column.empty()),
        name_column_(named_ ? table.column(options.arm_column) : default_name_column()),
        totals_(counted),
        counts_(counted) {
    for (const std::size_t column : numeric_) table.expect_numbers(column);
    for (std::size_t column = 0; column < table.columns().size(); ++column) {
      const auto cells = table.first_cells(column);
      const auto labelled = [](std::string_view cell) {
        return total_label(cell) != TotalLabel::none;
      };
      // "All" in every row says nothing, but a blank where the first row has a value may.
      const bool constant = cells.size() == table.first_cells(numeric_.back()).size() &&
                            std::all_of(cells.begin(), cells.end(), labelled);
      roles_.push_back(constant || is_numeric(column) ? Role::none
                       : named_ && 2 * cells.size() > table.first_cells(numeric_.back()).size()
                           ? Role::key
                           : Role::label);
    }
  }

  /// read_sums(sums) reads the current row, or returns false to pass over it. moments_of(sums) says
  /// what one row holds.
  template <class ReadSums, class MomentsOf>
  std::vector<ArmRows> read(ReadSums read_sums, MomentsOf moments_of,
                            std::vector<std::string>& notes) && {
    for (std::vector<double> sums; table_.next_match();) {
      const bool blank = std::all_of(numeric_.begin(), numeric_.end(), [&](std::size_t column) {
        return table_.means_blank(table_.text(column));
      });
      if (blank || (named_ && table_.names_no_arm(name_column_, false)) ||
          groups_.is_missing(false) || !read_sums(sums)) {
        ++blank_rows_;
      } else {
        add_row(sums, groups_.log() ? moments_of(sums) : SampleMoments{});
      }
    }
    settle_totals(notes);
    if (blank_rows_ > 0)
      notes.push_back(fmt::format("Rows with no arm or no figures, skipped: {}.", blank_rows_));
    if (pooled_rows_ > 0 && !(groups_.log() && groups_.log()->has_periods()))
      notes.push_back(fmt::format("Rows added to an earlier one of their name: {}.", pooled_rows_));
    return named_arms(notes);
  }

 private:
  struct Arm {
    std::string name;
    std::uint64_t row;
    std::size_t group;
    std::vector<double> sums{};  ///< Empty if it has had only totals.
  };

  /// What a column can say of a row. SQL's totals leave the keys that they sum over blank.
  enum class Role : std::uint8_t { none, label, key };

  /// A row that may be a total.
  struct HeldBack {
    std::size_t arm, line, label_column;
    std::string label;
    std::vector<double> sums;
    std::optional<std::size_t> logged;
  };

  std::size_t default_name_column() const {
    const std::size_t first = table_.first_label_column();
    return groups_.is(first) && first + 1 < table_.columns().size() ? first + 1 : first;
  }

  /// The row's strongest sign of being a total, and its column.
  std::pair<TotalLabel, std::size_t> label_of_row() const {
    std::pair found{TotalLabel::none, name_column_};
    const auto fields = table_.fields();
    for (std::size_t column = 0; column < fields.size(); ++column) {
      const Role role = column < roles_.size() ? roles_[column] : Role::label;
      const bool blank = fields[column].empty() || is_word(fields[column], {"null", "\\n"});
      if (role == Role::none && !blank) continue;
      const TotalLabel label = !blank ? total_label(fields[column])
                               : role == Role::key || column == name_column_ || groups_.is(column)
                                   ? TotalLabel::possible
                                   : TotalLabel::none;
      if (label > found.first) found = {label, column < roles_.size() ? column : name_column_};
    }
    return found;
  }

  bool is_numeric(std::size_t column) const {
    return std::count(numeric_.begin(), numeric_.end(), column) > 0;
  }

  void add_row(const std::vector<double>& sums, const SampleMoments& seen) {
    const std::string_view name = table_.arm_name(name_column_);
    const std::size_t group = groups_.group();
    std::size_t arm = arms_.size();
    std::optional<std::size_t> logged;
    if (named_ && !name.empty()) {
      const std::size_t number = groups_.arm(group, name);
      if (number == arm_of_name_.size()) arm_of_name_.push_back(arm);
      arm = arm_of_name_[number];
      if (groups_.log()) logged = groups_.log()->add(table_, number, seen);
    }
    if (arm == arms_.size()) {
      require_arm_count(arm + 1);
      arms_.push_back({std::string(name), table_.row(), group});
    }
    std::copy_n(sums.begin(), counts_.size(), counts_.begin());
    const auto [label, column] = label_of_row();
    if (label == TotalLabel::none || options_.rows.as_is) {
      totals_.add_plain(counts_);
      add_to(arm, sums);
    } else {
      totals_.add_suspect({counts_, label, name.empty() || groups_.is_nameless(group)});
      held_back_.push_back(
          {arm, table_.line(), column, std::string(table_.text(column)), sums, logged});
    }
  }

  void add_to(std::size_t arm, const std::vector<double>& sums) {
    std::vector<double>& own = arms_[arm].sums;
    if (!own.empty()) ++pooled_rows_;
    own.resize(sums.size());
    for (std::size_t i = 0; i < sums.size(); ++i) own[i] += sums[i];
  }

  [[noreturn]] void refuse_row(std::string_view why, std::size_t column,
                               std::string_view cell) const {
    table_.fail_file(
        fmt::format("{}; leave it out with `where_not` {}, or give `as_is`", why,
                    in_quotes(fmt::format("{}!={}", table_.option_name(column), cell))));
  }

  /// Those that add up their own arm or group, or the arms of their name in all groups.
  void mark_subtotals() {
    std::map<std::size_t, TotalRows::Counts> by_group;
    std::map<std::string_view, TotalRows::Counts> by_name;
    for (std::size_t i = 0; groups_.column() && !held_back_.empty() && i < arms_.size(); ++i) {
      for (TotalRows::Counts* sum : {&by_group[arms_[i].group], &by_name[arms_[i].name]}) {
        sum->resize(std::max(sum->size(), arms_[i].sums.size()));
        std::transform(arms_[i].sums.begin(), arms_[i].sums.end(), sum->begin(), sum->begin(),
                       std::plus<>());
      }
    }
    std::set<TotalRows::Counts> of_groups;
    for (const auto& [group, sums] : by_group) {
      if (!sums.empty()) of_groups.emplace(sums.begin(), sums.begin() + std::ssize(counts_));
    }
    for (std::size_t i = 0; i < held_back_.size(); ++i) {
      const Arm& arm = arms_[held_back_[i].arm];
      const TotalRows::Counts& counts = totals_.suspects()[i].counts;
      const auto adds_up = [&](const std::vector<double>& sums) {
        return !sums.empty() && std::equal(counts.begin(), counts.end(), sums.begin());
      };
      if (adds_up(arm.sums) || adds_up(by_group[arm.group]) ||
          (groups_.is(held_back_[i].label_column) &&
           (of_groups.contains(counts) || adds_up(by_name[arm.name]))))
        totals_.mark(i);
    }
  }

  void settle_totals(std::vector<std::string>& notes) {
    mark_subtotals();
    if (const auto doubtful = totals_.settle()) {
      const HeldBack& row = held_back_[*doubtful];
      refuse_row(
          fmt::format("line {} looks like a total, but does not add up the other rows", row.line),
          row.label_column, row.label);
    }
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < held_back_.size(); ++i) {
      const HeldBack& row = held_back_[i];
      if (totals_.suspects()[i].is_total) {
        if (row.logged) groups_.log()->discard(*row.logged);
        if (lines.size() <= 10)
          lines.push_back(lines.size() < 10 ? std::to_string(row.line) : "...");
      } else if (named_ && arms_[row.arm].name.empty() &&
                 !groups_.is_nameless(arms_[row.arm].group)) {
        refuse_row(
            fmt::format("line {} names no arm; if it belongs to the one above, fill the names down",
                        row.line),
            name_column_, "");
      } else {
        add_to(row.arm, row.sums);
      }
    }
    if (!lines.empty()) notes.push_back("Totals, not arms, on lines: " + join(lines, ", ") + ".");
    const auto place = totals_.unlabelled_total();
    if (!place || !lines.empty() || options_.rows.as_is) return;
    const Arm& arm = place == "last" ? arms_.back() : arms_.front();
    // A day of an arm that has others is no total.
    if (pooled_rows_ > 0 && !totals_.is_edge_row(arm.sums)) return;
    if (totals_.sums_are_telling())
      refuse_row(fmt::format("its {} row adds up the others", *place), name_column_, arm.name);
    notes.push_back(fmt::format("The {} row adds up the others, but is read as an arm.", *place));
  }

  std::vector<ArmRows> named_arms(std::vector<std::string>& notes) {
    std::erase_if(arms_, [](const Arm& arm) { return arm.sums.empty(); });
    if (arms_.empty()) table_.fail_file("no row has both an arm and its figures");
    std::vector<bool> repeats(std::max<std::size_t>(groups_.names().size(), 1));
    std::set<std::pair<std::size_t, std::string_view>> distinct;
    for (const Arm& arm : arms_) {
      if (!distinct.emplace(arm.group, arm.name).second) repeats[arm.group] = true;
      if (!groups_.is_nameless(arm.group)) continue;
      table_.fail_file(
          fmt::format("row {} of the data names no group; if it belongs to the one above, fill the "
                      "names down, or "
                      "else leave it out with `where_not` '{}!='",
                      arm.row, table_.option_name(*groups_.column())));
    }
    if (!named_ && distinct.size() < arms_.size() && !NumberStyle::is_number(arms_[0].name))
      notes.emplace_back("Each row is its own arm; `arm_column` pools rows that it names alike.");
    std::vector<ArmRows> groups(repeats.size());
    for (Arm& arm : arms_) {
      const bool usable = named_ || !(repeats[arm.group] || is_numeric(name_column_));
      groups[arm.group].names.push_back(usable && !arm.name.empty() ? arm.name
                                                                    : std::to_string(arm.row));
      groups[arm.group].sums.push_back(std::move(arm.sums));
    }
    return groups;
  }

  RowReader& table_;
  GroupColumn& groups_;
  const TableOptions& options_;
  std::vector<std::size_t> numeric_;
  bool named_;
  std::size_t name_column_;
  std::vector<Role> roles_;
  TotalRows totals_;
  TotalRows::Counts counts_;
  std::vector<std::size_t> arm_of_name_;
  std::vector<Arm> arms_;
  std::vector<HeldBack> held_back_;  ///< For each suspect.
  std::uint64_t blank_rows_ = 0, pooled_rows_ = 0;
};

}  // namespace pullarm::io::detail
