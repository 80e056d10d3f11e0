// Puts a log's events in the order of a column of rounds or times, since a file may have been
// sorted by anything, and a service writes each event when its reward comes.
#pragma once
#include <numeric>
#include <pullarm/io/datasets/row_reader.hpp>
#include <pullarm/replay/log.hpp>

namespace pullarm::io::detail {

class LogOrder {
 public:
  /// With no column named, it looks for one.
  LogOrder(const RowReader& table, const std::string& named, bool searches)
      : required_(!named.empty()) {
    if (required_) column_ = table.column(named);
    for (std::size_t i = 0; i < table.columns().size() && searches && !column_; ++i) {
      if (is_word(column_key(table.columns()[i]), {"round", "timestamp"})) column_ = i;
    }
    // Under these headings a number could be how long something took.
    for (std::size_t i = 0; i < table.columns().size() && searches && !column_; ++i) {
      const auto cells = table.first_cells(i);
      if (!cells.empty() && iso_time(cells[0]) &&
          is_word(column_key(table.columns()[i]),
                  {"time", "datetime", "date", "ts", "eventtime", "createdat"}))
        column_ = i;
    }
    counts_rounds_ = column_ && column_key(table.columns()[*column_]) == "round";
  }

  /// For each event.
  void read(RowReader& table) {
    if (!column_ || unread_line_ != 0) return;
    const std::string_view cell = table.text(*column_);
    std::optional<double> key = iso_time(cell);
    if (!key && counts_rounds_ && NumberStyle::is_bare_number(cell))
      key = table.number(*column_, true);
    if (!key) key = to_number(cell);
    if (key) return keys_.push_back(*key);
    if (required_) table.fail(*column_, "expected a number, or a time such as 2024-03-01 09:30:00");
    unread_line_ = table.line();
  }

  /// The events' numbers in order, or none if there is nothing to go by.
  std::vector<std::size_t> sorted(const RowReader& table, std::vector<std::string>& notes) const {
    if (!column_ || (keys_.empty() && unread_line_ == 0)) return {};
    if (unread_line_ != 0) {
      notes.push_back(
          fmt::format("The file's order stands, as {} on line {} is not a time written year first.",
                      in_quotes(table.columns()[*column_]), unread_line_));
      return {};
    }
    // Rounds that start again and again are each visitor's own.
    const auto [least, most] = std::minmax_element(keys_.begin(), keys_.end());
    if (counts_rounds_ && !required_ &&
        16 * (*most - *least + 1) < static_cast<double>(keys_.size()))
      return {};
    std::vector<std::size_t> order(keys_.size());
    std::iota(order.begin(), order.end(), 0);
    if (std::is_sorted(keys_.begin(), keys_.end())) return order;
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t a, std::size_t b) { return keys_[a] < keys_[b]; });
    notes.push_back(
        fmt::format("The rows were put in order of {}.", in_quotes(table.columns()[*column_])));
    return order;
  }

  void apply(const RowReader& table, Log& log, std::vector<std::string>& notes) const {
    const std::vector<std::size_t> order = sorted(table, notes);
    if (order.empty()) return;
    if (!std::is_sorted(order.begin(), order.end())) {
      const auto reorder = [&](auto& list) {
        auto as_written = list;
        for (std::size_t i = 0; i < list.size(); ++i) list[i] = std::move(as_written[order[i]]);
      };
      reorder(log.events);
      reorder(log.available);
      reorder(log.targets);
      const Contexts as_written = std::exchange(log.contexts, Contexts(log.contexts.length()));
      for (std::size_t i = 0; i < as_written.size(); ++i) log.contexts.add(as_written[order[i]]);
    }
    const auto tied = [&](std::size_t a, std::size_t b) { return keys_[a] == keys_[b]; };
    log.order_is_known |= std::adjacent_find(order.begin(), order.end(), tied) == order.end();
  }

  /// Given what sorted() returned.
  bool tells_most_apart(const std::vector<std::size_t>& order) const {
    std::size_t steps = 0;
    for (std::size_t i = 1; i < order.size(); ++i)
      steps += keys_[order[i - 1]] < keys_[order[i]] ? 1 : 0;
    return 2 * steps > order.size();
  }

  /// A number that rises with a time written year first. Its zone is not read.
  static std::optional<double> iso_time(std::string_view text) {
    if (text.size() < 10 || (text[4] != '-' && text[4] != '/') || text[7] != text[4]) return {};
    constexpr std::pair<std::size_t, double> parts[] = {
        {2, 1}, {5, 13}, {8, 32}, {11, 24}, {14, 60}};
    double key = 0;
    for (const auto& [at, radix] : parts) {
      const auto part = at < text.size() ? to_number(text.substr(at, 2)) : 0;
      if (!part) return {};
      key = key * radix + *part;
    }
    const std::string_view rest = text.substr(std::min<std::size_t>(text.size(), 17));
    const bool has_seconds = text.size() > 17 && text[16] == ':';
    const std::string_view seconds = rest.substr(0, rest.find_first_not_of("0123456789."));
    return key * 61 + (has_seconds ? to_number(seconds).value_or(0) : 0);
  }

 private:
  bool required_, counts_rounds_ = false;
  std::size_t unread_line_ = 0;
  std::optional<std::size_t> column_;
  std::vector<double> keys_;
};

}  // namespace pullarm::io::detail
