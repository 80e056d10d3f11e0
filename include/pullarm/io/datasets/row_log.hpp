// Keeps the rows that a reader pools, for an analysis that must know when each came.
#pragma once
#include <pullarm/io/datasets/log_order.hpp>
#include <pullarm/statistics/interval.hpp>

namespace pullarm::io::detail {

class RowLog {
 public:
  /// A column's cells, hashed, by row.
  struct Labels {
    std::size_t column;
    std::string heading, option_name;
    bool is_time;
    bool by_date = false;  ///< Of a time such as 2024-03-01 09:30:00, only the date counts.
    std::vector<std::size_t> by_row{};
  };

  struct ArmName {
    std::string group, arm;
  };

  RowLog(std::string period_column, std::string order_column)
      : period_column_(std::move(period_column)), order_column_(std::move(order_column)) {}

  /// `unused` are the columns that no option has spoken of.
  void start(const RowReader& table, const TableOptions& options, std::vector<std::size_t> unused) {
    single_ = options.wide || (!options.reward_column.empty() && options.count_column.empty());
    if (single_ && !options.wide) order_.emplace(table, order_column_, !options.rows.as_is);
    if (!order_column_.empty() && !order_)
      throw std::invalid_argument("`order_column` needs a row for each observation");
    for (const std::size_t column : period_columns(table)) follow(periods_, table, column);
    // Every column that a wide table does not ignore is an arm.
    if (options.wide) unused.clear();
    for (const std::string& name :
         options.wide ? options.ignore_columns : std::vector{order_column_}) {
      if (!name.empty()) unused.push_back(table.column(name));
    }
    for (const std::size_t column : unused) {
      const auto is_given = [&](const Labels& own) { return own.column == column; };
      if (std::any_of(periods_.begin(), periods_.end(), is_given)) continue;
      if ((!single_ || names_a_time(table.columns()[column])) && labels_.size() < 16)
        follow(labels_, table, column);
    }
    wanted_ = !options.wide || has_periods() || !labels_.empty();
  }

  /// One, or several with commas between.
  std::vector<std::size_t> period_columns(const RowReader& table) const {
    if (table.has_column(period_column_) && has_periods()) return {table.column(period_column_)};
    std::vector<std::size_t> columns;
    for (const std::string_view name : split(period_column_, ','))
      columns.push_back(table.column(name));
    return columns;
  }

  bool wants_rows() const { return wanted_; }

  /// The table's current row, of the arm with that number. Returns the row's.
  std::size_t add(RowReader& table, std::size_t arm, const SampleMoments& seen) {
    arms_.push_back(static_cast<std::uint32_t>(arm));
    means_.push_back(seen.mean);
    if (!single_) spreads_.emplace_back(seen.count, seen.variance);
    for (std::vector<Labels>* some : {&periods_, &labels_}) {
      for (Labels& own : *some) {
        const std::string_view cell = table.text(own.column);
        own.by_row.push_back(
            std::hash<std::string_view>{}(own.by_date ? cell.substr(0, 10) : cell));
      }
    }
    if (has_periods() && table.means_blank(table.text(periods_[0].column)))
      without_period_.emplace_back(size() - 1, table.line());
    if (order_) order_->read(table);
    return size() - 1;
  }

  /// It was a total.
  void discard(std::size_t row) { spreads_[row].first = 0; }

  /// `names` are by the arms' numbers.
  void finish(const RowReader& table, std::vector<ArmName> names, std::vector<std::string>& notes) {
    names_ = std::move(names);
    for (const auto& [row, line] : without_period_) {
      if (seen(row).count == 0 || total_label(names_[arms_[row]].arm) == TotalLabel::plain)
        continue;
      table.fail_file(fmt::format(
          "line {} names no period; if it belongs to the one above, fill the names down, or else "
          "leave it out with `where_not` '{}!='",
          line, periods_[0].option_name));
    }
    if (order_) in_order_ = order_->sorted(table, notes);
  }

  std::size_t size() const { return arms_.size(); }
  bool has_periods() const { return !period_column_.empty(); }

  /// Whether each row is one observation, and whether they may be in time order.
  bool is_single() const { return single_; }
  bool is_sequence() const { return order_.has_value(); }

  /// Whether a column puts nearly every row in its own place in time.
  bool is_timed() const { return order_ && order_->tells_most_apart(in_order_); }

  /// The row that comes in that place in time, as far as the file says.
  std::size_t row_at(std::size_t place) const {
    return in_order_.empty() ? place : in_order_[place];
  }

  std::size_t arm(std::size_t row) const { return arms_[row]; }
  SampleMoments seen(std::size_t row) const {
    if (single_) return {1, means_[row], 0};
    return {spreads_[row].first, means_[row], spreads_[row].second};
  }
  const std::vector<ArmName>& names() const { return names_; }

  /// Those of `period_column`, and the others that might mark periods.
  const std::vector<Labels>& periods() const { return periods_; }
  const std::vector<Labels>& labels() const { return labels_; }

 private:
  void follow(std::vector<Labels>& list, const RowReader& table, std::size_t column) const {
    const std::string& heading = table.columns()[column];
    list.push_back({column, heading, table.option_name(column), names_a_time(heading)});
    const auto cells = table.first_cells(column);
    if (!single_ || cells.empty() || cells[0].size() <= 10 || !LogOrder::iso_time(cells[0])) return;
    list.push_back(list.back());
    list.back().by_date = true;
  }

  std::string period_column_, order_column_;
  bool single_ = false, wanted_ = false;
  std::vector<std::uint32_t> arms_;
  std::vector<double> means_;
  std::vector<std::pair<double, double>> spreads_;  ///< Count and variance.
  std::vector<Labels> periods_, labels_;
  std::vector<std::pair<std::size_t, std::size_t>> without_period_;  ///< Row and line.
  std::optional<LogOrder> order_;
  std::vector<std::size_t> in_order_;
  std::vector<ArmName> names_;
};

}  // namespace pullarm::io::detail
