// A table with a label and some features in each row.
#pragma once
#include <pullarm/io/datasets/feature_columns.hpp>
#include <pullarm/io/datasets/loaded_arms.hpp>

namespace pullarm::io::detail {

/// pandas writes the label 1 as 1.0 once its column has had a blank.
inline std::string_view without_point(std::string_view label) {
  return label.ends_with(".0") && to_number(label) ? label.substr(0, label.size() - 2) : label;
}

/// Arms go in the order of their names, so that the order of the rows leaves no trace.
inline void sort_labels(LabelledRows& rows) {
  std::vector<std::size_t> order(rows.names.size());
  std::iota(order.begin(), order.end(), 0);
  const auto key = [&](std::size_t arm) {
    return std::pair(to_number(rows.names[arm]).value_or(double{infinity}),
                     std::string_view(rows.names[arm]));
  };
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return key(a) < key(b); });
  std::vector<std::size_t> places(order.size());
  std::vector<std::string> names;
  for (const std::size_t arm : order) {
    places[arm] = names.size();
    names.push_back(rows.names[arm]);
  }
  for (std::size_t& label : rows.labels) label = places[label];
  rows.names = std::move(names);
}

inline std::vector<ArmSummary> label_shares(const LabelledRows& rows) {
  std::vector<ArmSummary> arms;
  for (const std::string& name : rows.names) arms.push_back({name, 0, 0, 0});
  for (const std::size_t label : rows.labels) arms[label].observations += 1;
  for (ArmSummary& arm : arms) {
    arm.mean = arm.observations / static_cast<double>(rows.labels.size());
    arm.sd = std::sqrt(arm.mean * (1 - arm.mean));
  }
  return arms;
}

inline LoadedArms read_labelled(const std::filesystem::path& path, const TableOptions& options) {
  RowReader table(path, options.rows, {options.label_column});
  const std::size_t label = table.column(options.label_column);
  std::vector<std::size_t> places(table.columns().size());
  std::iota(places.begin(), places.end(), 0);
  std::erase(places, label);
  for (const std::string& name : options.ignore_columns) std::erase(places, table.column(name));
  FeatureColumns columns(table, std::move(places), options.rows.as_is);

  LabelledRows rows;
  NameIndex labels;
  while (table.next_match()) {
    if (table.names_no_arm(label, true)) continue;
    const std::string_view name = without_point(table.arm_name(label));
    rows.labels.push_back(labels[without_case(name)]);
    if (rows.labels.back() == rows.names.size()) rows.names.emplace_back(name);
    columns.add_row(table);
  }
  if (rows.labels.empty()) table.fail_file("no row has a label");
  if (rows.names.size() > std::max<std::size_t>(20, rows.labels.size() / 2)) {
    table.fail_file(
        fmt::format("{} has {} different values in {} rows, so it is not a column of labels",
                    in_quotes(options.label_column), rows.names.size(), rows.labels.size()));
  }
  sort_labels(rows);
  std::vector<std::string> notes = table.notes();
  EncodedColumns encoded = columns.encode(table, notes);
  if (encoded.contexts.length() == 1)
    table.fail_file("besides the label it has no column, or only ids, so there are no features");
  rows.contexts = std::move(encoded.contexts);
  std::vector<ArmSummary> shares = label_shares(rows);
  return {LabelledArms(std::move(rows), options.reuse_rows),
          {},
          std::move(notes),
          std::move(shares),
          std::move(encoded.columns)};
}

}  // namespace pullarm::io::detail
