// The column that `group_by` names, if any. It numbers the groups, and the arms within them, as
// rows stream past.
#pragma once
#include <pullarm/io/datasets/row_log.hpp>
#include <pullarm/io/datasets/tallies.hpp>

namespace pullarm::io::detail {

class GroupColumn {
 public:
  GroupColumn(RowReader& table, const TableOptions& options, RowLog* log)
      : table_(table), log_(log != nullptr && log->wants_rows() ? log : nullptr) {
    if (!options.group_by.empty()) column_ = table.column(options.group_by);
  }

  bool is(std::size_t column) const { return column_ == column; }
  const std::optional<std::size_t>& column() const { return column_; }

  /// Whether the current row's is blank, if `or_empty`, or is a value that means so.
  bool is_missing(bool or_empty) { return column_ && table_.names_no_arm(*column_, or_empty); }

  /// The current row's. Without such a column there is one group.
  std::size_t group() { return column_ ? groups_[table_.arm_name(*column_)] : 0; }

  /// Numbers the arms of all groups in the order they first appear.
  std::size_t arm(std::size_t group, std::string_view name) {
    if (!column_) return arms_[name];
    key_.assign(reinterpret_cast<const char*>(&group), sizeof group).append(name);
    return arms_[key_];
  }

  /// Where the rows are to be kept, if anywhere.
  RowLog* log() const { return log_; }

  /// By number.
  std::vector<RowLog::ArmName> arm_names() const {
    std::vector<RowLog::ArmName> all;
    for (const std::string& key : arms_.names()) {
      std::size_t group = 0;
      if (column_) key.copy(reinterpret_cast<char*>(&group), sizeof group);
      all.push_back({column_ ? names()[group] : "", key.substr(column_ ? sizeof group : 0)});
    }
    return all;
  }

  bool is_nameless(std::size_t group) const { return column_ && names()[group].empty(); }
  const std::vector<std::string>& names() const { return groups_.names(); }

 private:
  RowReader& table_;
  RowLog* log_;
  std::optional<std::size_t> column_;
  NameIndex groups_, arms_;
  std::string key_;
};

}  // namespace pullarm::io::detail
