#include "print.hpp"

#include <pullarm/io/output/table_json.hpp>
#include <pullarm/version.hpp>

namespace pullarm::command {

void print_notes(const Output& output, const std::vector<std::string>& notes) {
  const bool for_reading = output.format == "table";
  if (for_reading && !notes.empty()) output.out << '\n';
  for (const std::string& note : notes)
    (for_reading ? output.out : output.err) << io::printable(note) << '\n';
}

void print(const Output& output, const io::Table& table, const std::vector<std::string>& notes,
           const std::vector<NamedTable>& extras) {
  if (output.format != "json") {
    (output.format == "csv" ? io::write_csv : io::write_text)(output.out, table);
    return print_notes(output, notes);
  }
  io::Json json{{"version", version},
                {"arguments", output.arguments},
                {"results", io::to_json(table)},
                {"notes", notes}};
  for (const NamedTable& extra : extras) json[extra.name] = io::to_json(extra.table);
  io::write_json(output.out, json);
}

}  // namespace pullarm::command
