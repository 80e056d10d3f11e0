#include <pullarm/policies/contextual/contextual_list.hpp>

#include "print.hpp"

namespace pullarm::command {

void list_policies(const Output& output) {
  io::Table table{{"policy", "rule", "defaults"}};
  std::vector<CatalogueEntry> entries = catalogue();
  entries.insert(entries.end(), contextual_catalogue().begin(), contextual_catalogue().end());
  for (const CatalogueEntry& entry : entries) {
    std::vector<std::string> defaults;
    for (const auto& [name, value] : entry.policy.keys())
      defaults.push_back(value.empty() ? "[" + name + "]" : fmt::format("{}={}", name, value));
    table.rows.push_back({entry.name,
                          entry.summary.empty() ? entry.policy.description() : entry.summary,
                          join(defaults, " ")});
  }
  if (output.format != "table") return print(output, table);
  for (const io::TableRow& row : table.rows) {
    const auto text = [&](std::size_t column) { return std::get<std::string>(row[column]); };
    output.out << fmt::format("{:<22}{}\n", text(0), text(1));
    if (!text(2).empty()) output.out << fmt::format("{:<24}{}\n", "", text(2));
  }
  output.out
      << "\nWrite name:key=value,key=value. A [key] is unset, and follows from the problem.\n"
         "For changing arms, add window=ROUNDS, discount=FACTOR or restart=CHANGE to any policy\n"
         "but etc, uniform, fixed and those that identify. Those with contexts take only "
         "discount.\n"
         "t is the round, n the horizon, K the number of arms, T an arm's pulls and B the rewards' "
         "span.\n";
}

}  // namespace pullarm::command
