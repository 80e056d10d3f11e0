// Tables as JSON. Apart from table.hpp because nlohmann-json is slow to compile.
#pragma once
#include <nlohmann/json.hpp>
#include <pullarm/io/table.hpp>

namespace pullarm::io {

using Json = nlohmann::ordered_json;

/// An object for each row. A blank is null.
inline Json to_json(const Table& table) {
  Json rows = Json::array();
  for (const TableRow& row : table.rows) {
    Json& object = rows.emplace_back(Json::object());
    for (std::size_t column = 0; column < row.size(); ++column) {
      std::visit([&](const auto& value) { object[table.columns[column]] = value; }, row[column]);
    }
  }
  return rows;
}

/// Bytes that are not UTF-8 become U+FFFD.
inline void write_json(std::ostream& out, const Json& json) {
  out << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace pullarm::io
